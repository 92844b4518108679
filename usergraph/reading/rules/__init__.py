"""Reading text as acts from an ontology alone. Nothing here is trained, and no bot's understanding is asked."""
