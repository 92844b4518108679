"""What nodes are built from: the state, the context, traits and hooks."""
