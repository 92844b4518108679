"""The blackboard: all that the modules share. Each reads what it needs, and writes what it has found."""

from collections.abc import Mapping
from typing import Any, TypedDict

from pydantic import BaseModel

from usergraph.schema.act import Act
from usergraph.schema.database import Row
from usergraph.schema.dialogue import Turn

Values = dict[str, str]


class Symbols(BaseModel):
    """The symbolic memory that lasts from turn to turn, even when old turns are dropped from the window."""

    service: str = ""
    intent: str = ""
    state: dict[str, Values] = {}
    requested: list[str] = []
    called: dict[str, Values] = {}
    """The arguments of each method's last call."""
    results: dict[str, list[Row]] = {}
    offered: dict[str, int] = {}
    """For each service, the index of the result that is on offer."""
    references: Values = {}


class Board(TypedDict, total=False):
    """The state of the blackboard's graph during one turn."""

    history: list[Turn]
    memory: Symbols
    window: list[Turn]
    """The latest turns of the history, which fit the token limit."""
    service: str
    intent: str
    proposed: Values
    requested: list[str]
    calls: list[dict[str, Any]]
    missing: list[str]
    """The slots that the intent still needs."""
    is_due: bool
    """Whether a transaction has all its arguments, and waits for the user's confirmation."""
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
