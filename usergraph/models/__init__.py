"""Model specs, and the fast local model."""
