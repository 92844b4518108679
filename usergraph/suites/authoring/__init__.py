"""`usergraph goals --from`: goals from a policy, from tool schemas and from transcripts."""
