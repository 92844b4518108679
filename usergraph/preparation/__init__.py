"""From flags to the checked parts of a run."""
