"""Training the models that find a customer out of character, and their model-written sentences."""
