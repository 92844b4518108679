"""Where dialogues are played: in this process, in worker processes, or on a Ray cluster."""
