"""What a reply asks for. Code completes what any reader has found, from the reply's lists and its English."""
