"""`usergraph explore`: a search for failures, and for the conditions that cause each."""
