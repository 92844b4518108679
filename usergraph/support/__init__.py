"""Plumbing that the other layers share."""
