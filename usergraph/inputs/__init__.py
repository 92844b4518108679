"""What a user gives a command: goals, ontologies, transcripts and scores."""
