"""The steps of `grounded`: code decides what to say, and a model only how."""
