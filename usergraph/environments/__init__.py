"""Tools and state that a dialogue acts on."""

from usergraph.environments.environment import Environment

__all__ = ["Environment"]
