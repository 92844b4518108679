"""Whose fault a failure was."""
