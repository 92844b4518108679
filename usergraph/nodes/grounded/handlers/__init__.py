"""One small function for each kind of reply. The planner tries them in order."""
