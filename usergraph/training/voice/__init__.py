"""Training the local voice, which phrases a move."""
