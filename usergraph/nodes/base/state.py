"""What a strategy is given, what it hands back, and what its nodes pass between them."""

import operator
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypedDict

from usergraph.nodes.base.channels import LastWritten, LastWrittenOrUnset, ListOfTexts, MemoryChannel
from usergraph.schema.dialogue import Turn, TurnSource
from usergraph.schema.goal import Goal

Node = Callable[..., Awaitable[dict[str, Any]]]
Details = Annotated[dict[str, Any], operator.or_]


class TurnInput(TypedDict):
    """What a strategy is given for one turn."""

    goal: Goal
    persona: str | None
    history: list[Turn]
    notes: Annotated[list[str], ListOfTexts]
    """Advice for this turn, from the strategies around this one."""
    memory: Annotated[dict[str, Any], MemoryChannel]
    """The strategy's own, as plain data. What it returns is what it gets next turn, with what built-in nodes keep."""


class TurnOutput(TypedDict, total=False):
    """What a strategy returns for one turn."""

    utterance: str
    leaving: bool
    gave_up: bool
    """Why the user is leaving: unmet, rather than done."""
    memory: dict[str, Any]
    raw: str
    source: TurnSource
    details: Details
    """Merged across nodes, stored with the turn, and never sent to the bot."""


class TurnState(TurnInput, total=False):
    """What a strategy's nodes read and write during one turn."""

    shots: list[dict[str, Any]]
    prompt: str
    lines: int
    """How many lines the prompt asks for."""
    truncated: bool
    utterance: Annotated[str, LastWritten]
    leaving: Annotated[bool, LastWritten]
    gave_up: Annotated[bool, LastWritten]
    raw: Annotated[str, LastWrittenOrUnset]
    source: Annotated[TurnSource, LastWrittenOrUnset]
    details: Details
    nested_turns: Annotated[dict[str, dict[str, Any]], operator.or_]
    """The turn that each nested strategy wrote, by its name. A node that returns one of them picks it."""
