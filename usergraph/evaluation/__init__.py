"""Scores of dialogues and of runs."""
