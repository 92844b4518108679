"""Bots that are reached over HTTP or a WebSocket, as a connector describes."""
