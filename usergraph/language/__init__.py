"""Text to acts and acts to text, for any ontology."""
