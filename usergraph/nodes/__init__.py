"""The steps that strategies are made of. The grounded user's are in `usergraph.nodes.grounded`."""

from usergraph.nodes.base.context import Context
from usergraph.nodes.base.state import TurnState
from usergraph.nodes.reasoning import reasoner
from usergraph.nodes.selection import Selection
from usergraph.nodes.shots import Retrieval, shot_retriever
from usergraph.nodes.speaking import clean, generate, prompt_builder, turn_writer
from usergraph.nodes.subgoals import decompose, reveal_subgoal
from usergraph.nodes.tracking import TrackedState, check_goodbye, state_tracker

__all__ = [
    "Context",
    "Retrieval",
    "Selection",
    "TrackedState",
    "TurnState",
    "check_goodbye",
    "clean",
    "decompose",
    "generate",
    "prompt_builder",
    "reasoner",
    "reveal_subgoal",
    "shot_retriever",
    "state_tracker",
    "turn_writer",
]
