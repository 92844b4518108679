"""`usergraph explore`: a search for failures, and for what brings each on."""
