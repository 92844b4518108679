"""`--system blackboard`: one model for state, policy and response, with symbolic modules in between."""
