"""Prompt text and its builder."""

from usergraph.prompts.builder import PromptStyle
from usergraph.prompts.goals import goal_as_prose

__all__ = ["PromptStyle", "goal_as_prose"]
