"""Runs for people to read: tables, CSV and the HTML report."""
