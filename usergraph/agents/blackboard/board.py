"""The blackboard: all that the modules share. Each reads what it needs, and writes what it has found."""

from collections.abc import Mapping
from typing import Any, TypedDict

from pydantic import BaseModel

from usergraph.schema.act import Act
from usergraph.schema.database import Row
from usergraph.schema.dialogue import Turn

Values = dict[str, str]


class Symbols(BaseModel):
    """What lasts from turn to turn, and is never forgotten."""

    service: str = ""
    intent: str = ""
    state: dict[str, Values] = {}
    requested: list[str] = []
    called: dict[str, Values] = {}
    """The arguments of each method's last call."""
    results: dict[str, list[Row]] = {}
    offered: dict[str, int] = {}
    """Which row of each service's results is in hand."""
    references: Values = {}


class Board(TypedDict, total=False):
    history: list[Turn]
    memory: Symbols
    window: list[Turn]
    """What is left of the history after forgetting."""
    service: str
    intent: str
    proposed: Values
    requested: list[str]
    calls: list[dict[str, Any]]
    missing: list[str]
    """The slots that the intent still needs."""
    is_due: bool
    """Whether a transaction waits for nothing but a yes."""
    draft: str
    sequence: str
    """What a tuned model has read and written in this turn."""
    accepts: bool
    """Whether, by a tuned model, the user takes what was offered or read back."""
    acts: list[Act]
    recorded: Mapping[str, list[Row]]
    """A corpus's results by method, which stand in for the database."""
    reply: str
    state: dict[str, Values]
