"""Adapters for small models: their data, their training and their loading."""
