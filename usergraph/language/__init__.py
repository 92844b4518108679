"""What the names of slots, intents and tools imply; cleaning a model's output; deriving ontologies and goals."""
