"""Typed values: finding them in text, normalising and comparing them."""
