"""LangGraph agents as the bot."""
