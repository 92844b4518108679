"""A user for conversational recommenders, after Zhang and Balog (2020)."""
