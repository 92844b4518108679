"""The dialogue graph's state, and the parts that it runs on."""

from collections.abc import Callable, Sequence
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
from usergraph.support.secrets import hide_in_data
from usergraph.systems.bot import Bot, Session


@dataclass
class Originals:
    """A dialogue's real goal, and those of its turns that contain a secret. The traced state has the secrets hidden."""

    goal: Goal
    turns: dict[int, Turn] = field(default_factory=dict)

    def hide(self, number: int, turn: Turn) -> Turn:
        """`turn` with its secrets hidden. If it had any, the original is kept here as turn `number`.

        What the goal has the user say is not hidden, or the user would not recognise it when the bot reads it back.
        """
        if hide_in_data(turn) == turn:
            return turn
        self.turns[number] = turn
        return hide_in_data(turn, unless_in=self.goal.model_dump_json(exclude={"variables", "expect", "environment"}))

    def restore(self, turns: Sequence[Turn]) -> list[Turn]:
        """`turns`, with the original in place of each one whose secrets were hidden."""
        return [self.turns.get(number, turn) for number, turn in enumerate(turns)]


@dataclass(frozen=True)
class DialogueContext:
    """The dialogue graph's runtime context: the strategy, model, bot and scoring. One serves many dialogues."""

    strategy: Strategy
    model: Model | None
    bot: Bot
    ontology: Ontology
    scoring: Scoring
    max_turns: int = 20
    seed: int = 0
    examples: ExampleBank | None = None
    sessions: dict[str, Session] = field(default_factory=dict)
    """The open bot sessions by id, so that a run that is stopped can tear them down."""
    originals: dict[str, Originals] = field(default_factory=dict)
    """Each dialogue's goal and turns with their secrets, by session id."""
    goal: Goal | None = None
    """The current dialogue's real goal, if the graph's input has its secrets hidden."""
    on_hang_up: Callable[[], object] | None = None
    """Called if that dialogue's session is closed before it is scored, so that another can take its place."""

    @property
    def user_can_act(self) -> bool:
        """Whether the user can call its own tools: that needs a large model, and a strategy that reads notes."""
        traits = self.strategy.traits
        return bool(self.model and not self.model.only_chooses and traits.needs_model and traits.reads_notes)


class DialogueInput(TypedDict):
    goal: Goal
    trial: NotRequired[int]


class DialogueOutput(TypedDict):
    dialogue: Dialogue


class DialogueState(TypedDict, total=False):
    """The state that the dialogue graph's nodes share during one dialogue."""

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
    dialogue: Dialogue | None
