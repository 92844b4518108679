"""What the agent remembers of a dialogue, and what it works on in one turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from usergraph.agents.worksheet.form import Form
from usergraph.agents.worksheet.knowledge import Limit, Ranking
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology

WHAT_TO_CHANGE = "What would you like to change?"
Values = dict[str, str]


class Sheet(BaseModel):
    """How far one form has got. The last three hold, by checkpoint, the values that it was passed or failed with."""

    values: Values = {}
    wishes: Values = {}
    limits: list[Limit] = []
    ranking: Ranking | None = None
    is_started: bool = False
    is_finished: bool = False
    agreed: dict[int, Values] = {}
    done: dict[int, Values] = {}
    refused: dict[int, Values] = {}


class Memory(BaseModel):
    sheets: dict[str, Sheet] = {}
    """The one that was spoken of last comes last."""
    asked: tuple[str, str] | None = None
    pending: tuple[str, int, Values] | None = None
    """What the last reply read back, or at -1, the form that it offered to start."""


@dataclass
class Work:
    """`searched` are the domains whose wishes have changed. When it `is_stuck`, the reply is complete as it is."""

    forms: Mapping[str, Form]
    ontology: Ontology
    memory: Memory
    heard: list[Act]
    is_changing: bool
    """Whether the last reply asked what to change."""
    searched: set[str] = field(default_factory=set)
    new_limits: list[Limit] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    """For each domain that is ranked in this turn, how many rows to name."""
    has_changed: bool = False
    is_stuck: bool = False
    said: list[str] = field(default_factory=list)
    calls: list[dict[str, Any]] = field(default_factory=list)

    @property
    def intents(self) -> set[str]:
        return {act.intent for act in self.heard}
