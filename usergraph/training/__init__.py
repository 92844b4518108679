"""Training adapters for small models, and the data that they are trained on."""
