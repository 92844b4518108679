"""A dialogue as it is stored."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

from usergraph.schema.goal import Goal

Speaker = Literal["user", "system"]
Source = Literal["model", "retry", "template"]
EndReason = Literal[
    "user_done",
    "user_gave_up",
    "system_ended",
    "handover",
    "max_turns",
    "loop",
    "system_error",
    "simulator_error",
    "setup_error",
]
# These say nothing about the bot, so they get no score and are run again on resume.
UNFINISHED: frozenset[EndReason] = frozenset({"simulator_error", "setup_error"})
DONT_CARE = "dontcare"


class Act(NamedTuple):
    """One thing that an utterance does, such as `Act("inform", "train", "arrive by", "15:00")`."""

    intent: str
    domain: str = "general"
    slot: str = ""
    value: str = ""


class Usage(BaseModel):
    """Calls to the simulator's model, and their tokens."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, other: "Usage") -> None:
        self.calls += other.calls
        self.input_tokens += other.input_tokens
        self.output_tokens += other.output_tokens


class Turn(BaseModel):
    """One utterance. `tool_calls` and `state` are the bot's; `raw`, `source`, `tokens` and `details` the user's."""

    speaker: Speaker
    text: str
    acts: list[Act] | None = None
    tool_calls: list[dict[str, Any]] | None = None
    state: dict[str, Any] | None = None
    raw: str | None = None
    source: Source | None = None
    tokens: Usage | None = None
    details: dict[str, Any] | None = None

    @model_serializer(mode="wrap")
    def _omit_absent(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in serialize(self).items() if value is not None}


class Blame(BaseModel):
    """Whose fault a failure was. `turn` is an index into the dialogue's turns."""

    party: Literal["system", "simulator", "goal", "unknown"]
    reason: str
    turn: int | None = None


class Check(BaseModel):
    """One thing that the goal needs, and whether it came about. `task` and `turn` are indexes."""

    task: int
    kind: Literal["constraint", "offer", "booking", "request"]
    slot: str = ""
    passed: bool
    reason: str
    turn: int | None = None


class Dialogue(BaseModel):
    """One try at one goal. `error` says what went wrong when `end_reason` is an error.

    `slips` are the simulator's errors, whether or not the dialogue failed of them.
    """

    id: str
    trial: int = 0
    goal: Goal
    turns: list[Turn]
    end_reason: EndReason
    error: str | None = None
    success: bool | None = None
    unscored_reason: str | None = None
    blame: Blame | None = None
    checks: list[Check] = []
    slips: list[Blame] = []
    scores: dict[str, dict[str, Any]] = {}
    seconds: float = 0.0
    trace_id: str | None = None
