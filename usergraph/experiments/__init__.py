"""Studies of several runs or parts: experiment files, comparisons and component scores."""
