"""Traces, feedback and experiments in LangSmith."""
