"""`usergraph shrink`: the smallest goal and script that still fail in the same way."""
