"""Many dialogues: settings, the runner and the run folder."""
