"""The dialogue graph's state, and the parts that it runs on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NotRequired

# Studio draws its input form from these, which pydantic can do with the standard TypedDict only from Python 3.12.
from typing_extensions import TypedDict

from usergraph.evaluation.scoring import Scoring
from usergraph.graph.strategy import Strategy
from usergraph.models.model import Model
from usergraph.retrievers.examples import ExampleBank
from usergraph.schema.dialogue import Dialogue, EndReason, Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.systems.bot import Bot, Session


@dataclass(frozen=True)
class Cast:
    """The dialogue graph's runtime context: everyone who takes part. One cast serves any number of dialogues."""

    strategy: Strategy
    model: Model | None
    bot: Bot
    ontology: Ontology
    scoring: Scoring
    max_turns: int = 20
    seed: int = 0
    examples: ExampleBank | None = None
    sessions: dict[str, Session] = field(default_factory=dict)
    """Those that are open, so that a run that is stopped can tear them down."""
    variables: Mapping[str, Any] = field(default_factory=dict)
    """Those of one dialogue's goal, where the graph's input has their secrets hidden."""


class DialogueInput(TypedDict):
    goal: Goal
    trial: NotRequired[int]


class DialogueOutput(TypedDict):
    dialogue: Dialogue


class DialogueState(TypedDict, total=False):
    goal: Goal
    trial: int
    seed: int
    started: float
    session_id: str
    """The session itself holds the goal's secrets, so it stays out of the state and its traces."""
    turns: list[Turn]
    history: list[Turn]
    """The turns as the strategy last saw them."""
    turn_seconds: list[float]
    prompts: list[str]
    """What the model was asked for the last user turn."""
    memory: dict[str, Any]
    end_reason: EndReason | None
    error: str | None
    dialogue: Dialogue
