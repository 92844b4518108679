"""One run: playing its dialogues, and writing its folder."""
