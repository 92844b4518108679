"""Reference bots, each a LangGraph graph: something to test, and to compare your own with."""
