"""Prompt text and its builder."""

from usergraph.prompts.builder import PromptStyle

__all__ = ["PromptStyle"]
