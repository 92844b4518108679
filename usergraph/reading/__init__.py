"""From the words of a turn to its `Reading`."""
