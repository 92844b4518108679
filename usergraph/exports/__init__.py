"""Stored dialogues in the formats of other tools."""
