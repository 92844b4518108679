"""A dialogue as it is stored."""

import json
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    ValidationInfo,
    model_serializer,
)

from usergraph.schema.act import Act
from usergraph.schema.goal import Goal
from usergraph.schema.lenient import escape_controls
from usergraph.schema.reading import Reading
from usergraph.schema.storable import parse_json_int, storable

_LONGEST_RESULT_SHOWN = 200
Speaker = Literal["user", "system"]
TurnSource = Literal["model", "retry", "template", "goal"]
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
CheckKind = Literal[
    "constraint",
    "offer",
    "booking",
    "request",
    "outcome",
    "claim",
    "says",
    "never_says",
    "tool_call",
    "forbidden_tool",
    "other_calls",
    "order",
    "criterion",
    "check",
    "state",
    "user_tool_call",
    "set_up",
    "recommendation",
]

# Dialogues that end so say nothing about the bot, so they get no score and are run again on resume.
UNFINISHED: frozenset[EndReason] = frozenset({"simulator_error", "setup_error"})
DONT_CARE = "dontcare"


def _make_storable(value: Any, info: ValidationInfo) -> Any:
    """`value` made `storable`, or unchanged if it is being read from JSON."""
    return value if info.mode == "json" else storable(value)


_Stored = AfterValidator(_make_storable)


class Usage(BaseModel):
    """A count of calls to a model, and of their tokens."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, other: "Usage") -> None:
        """Add the calls and tokens of `other` to these, in place."""
        self.calls += other.calls
        self.input_tokens += other.input_tokens
        self.output_tokens += other.output_tokens


class Turn(BaseModel):
    """One utterance. `tool_calls` are the speaker's; `state` is the bot's; `raw`, `source` and `details` the user's."""

    speaker: Speaker
    text: Annotated[str, _Stored]
    reading: Reading | None = None
    acts: list[Act] | None = None
    tool_calls: Annotated[list[dict[str, Any]], _Stored] | None = None
    state: Annotated[dict[str, Any], _Stored] | None = None
    raw: Annotated[str, _Stored] | None = None
    source: TurnSource | None = None
    tokens: Usage | None = None
    details: Annotated[dict[str, Any], _Stored] | None = None

    @model_serializer(mode="wrap")
    def _omit_absent(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """The turn's serialised fields, without those that are None."""
        return {key: value for key, value in serialize(self).items() if value is not None}


def text_with_calls(turn: Turn) -> str:
    """The turn's text, followed by each of its tool calls in brackets with the start of its result or error.

    For example, `Done. [calls book {'day': 'friday'} -> ok]`, with `failed:` in place of the arrow for an error.
    """
    shown = [turn.text]
    for call in turn.tool_calls or []:
        back = call.get("error") or call.get("result")
        ending = (
            "" if back is None else f" {'failed:' if call.get('error') else '->'} {str(back)[:_LONGEST_RESULT_SHOWN]}"
        )
        shown.append(f"[calls {call.get('name')} {call.get('arguments') or ''}{ending}]")
    return " ".join(shown)


class Blame(BaseModel):
    """Whose fault a failure was. `turn` is an index into the dialogue's turns."""

    party: Literal["system", "simulator", "goal", "unknown"]
    reason: str
    turn: int | None = None

    def __str__(self) -> str:
        return f"{self.party}{'' if self.turn is None else f', turn {self.turn}'}: {self.reason}"


class WrongCall(BaseModel):
    """The call nearest to an expected one: its index (`place`) in its turn, and each wrong argument's right value."""

    place: int
    expected: dict[str, Any]


class Check(BaseModel):
    """One requirement of the goal, and whether it `passed`: None if that could not be decided.

    `task` and `turn` are indexes. A check of a task has a `slot`; one of `expect` has what it is `about`, and a judge's
    has the words that it rests on as its `quote`.
    """

    task: int | None = None
    kind: CheckKind
    slot: str = ""
    about: str = ""
    passed: bool | None
    reason: str
    turn: int | None = None
    quote: str | None = None
    wrong_call: WrongCall | None = Field(None, exclude_if=not_)


class Dialogue(BaseModel):
    """One trial of one goal: its turns, how it ended, and its verdict.

    `error` says what went wrong when `end_reason` is an error. `slips` are the simulator's mistakes, whether or not
    they made the dialogue fail. A bot that `acts_by_tools` is known to do nothing without a call that it reports.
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
    turn_seconds: list[float] = []
    trace_id: str | None = None
    acts_by_tools: bool = Field(False, exclude_if=not_)

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        """The dialogue in the JSON, even an old one that is too deep for pydantic's parser or has a huge number."""
        try:
            return super().model_validate_json(json_data, **options)
        except ValidationError as error:
            if not any(cause in str(error.errors()[0]["msg"]) for cause in ("recursion limit", "number out of range")):
                raise
            try:
                data = json.loads(json_data, parse_int=parse_json_int)
            except (ValueError, RecursionError):
                raise error from None
            return cls.model_validate(storable(data), **options)

    def __str__(self) -> str:
        """The turns and the verdict, for a person to read."""
        culprit = self.blame.turn if self.blame else None
        lines = [
            f"Goal {self.id}, trial {self.trial}" + (f": {self.goal.description}" if self.goal.description else "")
        ]
        for number, turn in enumerate(self.turns):
            who = "user" if turn.speaker == "user" else "bot"
            lines.append(f"{'>' if number == culprit else ' '} {number:>2} {who:<4}  {text_with_calls(turn)}")
        lines.append(": ".join(filter(None, [f"End: {self.end_reason}", self.error])))
        lines += [f"Failed check: {check.reason}" for check in self.checks if check.passed is False]
        lines.append(f"Blame: {self.blame}" if self.blame else self.unscored_reason or "Success" * bool(self.success))
        return "\n".join(escape_controls(" ".join(line.splitlines())) for line in lines if line)


def bot_calls(dialogue: Dialogue) -> list[tuple[int, dict[str, Any]]]:
    """Each tool call that the bot reported, in order, as (index of its turn, call)."""
    replies = ((number, turn) for number, turn in enumerate(dialogue.turns) if turn.speaker == "system")
    return [(number, call) for number, turn in replies for call in turn.tool_calls or []]


def reports_calls(dialogue: Dialogue) -> bool:
    """Whether any of the bot's turns has a list of tool calls, even an empty one."""
    return any(turn.speaker == "system" and turn.tool_calls is not None for turn in dialogue.turns)


def was_answered(dialogue: Dialogue) -> bool:
    """Whether the bot replied at least once, with text or a tool call."""
    return any(turn.speaker == "system" and (turn.text.strip() or turn.tool_calls) for turn in dialogue.turns)


def is_inconclusive(dialogue: Dialogue) -> bool:
    """Whether the dialogue has no verdict only because a check could not be decided from what was said and done.

    Its `unscored_reason` must be an undecided check's. It is not inconclusive if a judge's criterion, a custom check or
    the set-up was left undecided.
    """
    undecided = {check.kind for check in dialogue.checks if check.passed is None}
    is_judged = any(check.passed is None and check.reason == dialogue.unscored_reason for check in dialogue.checks)
    return dialogue.success is None and is_judged and undecided.isdisjoint({"criterion", "check", "set_up"})


def bot_was_down(dialogue: Dialogue) -> bool:
    """Whether the dialogue ended in an error of the bot's before the bot had replied at all."""
    return dialogue.end_reason == "system_error" and not was_answered(dialogue)
