"""The grounded user's nodes: code keeps the goal, and checks every message against it."""

from usergraph.nodes.grounded.by_model.steps import draft_and_veto
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.phrasing import move_phraser, template_phraser, verifier
from usergraph.nodes.grounded.planning import move_planner, understand
from usergraph.nodes.grounded.state import GroundedState
from usergraph.prompts.parts import is_set_phrase
from usergraph.schema.move import Move

__all__ = [
    "GroundedState",
    "Manner",
    "Move",
    "draft_and_veto",
    "is_set_phrase",
    "move_phraser",
    "move_planner",
    "template_phraser",
    "understand",
    "verifier",
]
