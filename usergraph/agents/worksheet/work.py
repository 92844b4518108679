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


class FormProgress(BaseModel):
    """The progress of one form in a dialogue.

    `values` are its fields', and `wishes` its search constraints. `agreed`, `done` and `refused` hold, by checkpoint
    index, the values that the customer confirmed, that it was passed with, and that its action refused.
    """

    values: Values = {}
    wishes: Values = {}
    limits: list[Limit] = []
    ranking: Ranking | None = None
    is_started: bool = False
    is_finished: bool = False
    agreed: dict[int, Values] = {}
    done: dict[int, Values] = {}
    refused: dict[int, Values] = {}


class WorksheetMemory(BaseModel):
    """What the agent keeps between turns. `asked` is the domain and slot that the last reply asked for."""

    sheets: dict[str, FormProgress] = {}
    """By domain, with the one that was spoken of most recently last."""
    asked: tuple[str, str] | None = None
    pending: tuple[str, int, Values] | None = None
    """The domain, checkpoint index and values that await a yes. The index -1 is an offer to start the form."""


@dataclass
class TurnWork:
    """The working state of one turn: the acts `heard`, the sentences `said` so far, and the `calls` made.

    `searched` are the domains whose wishes have changed. If it `is_stuck`, the policy adds nothing to the reply.
    """

    forms: Mapping[str, Form]
    ontology: Ontology
    memory: WorksheetMemory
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
        """The intents of the acts in `heard`."""
        return {act.intent for act in self.heard}
