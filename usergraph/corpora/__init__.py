"""Readers of goal files, data sets and run folders."""
