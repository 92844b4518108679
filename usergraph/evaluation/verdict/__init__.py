"""The checks that a dialogue passes or fails, from its readings, its tool calls, its goal and the database."""
