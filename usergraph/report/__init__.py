"""Runs for people to read: tables, CSV, a Markdown summary and the HTML report."""
