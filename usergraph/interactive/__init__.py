"""The simulated user, one turn at a time."""
