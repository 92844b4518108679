"""Connectors to bots."""
