"""Figures of dialogues and of runs."""
