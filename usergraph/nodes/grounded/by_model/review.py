"""A model's draft, with all that it is checked against."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from usergraph.language.derivation import derive_ontology
from usergraph.nodes.grounded.by_model.forms import Draft, Notebook
from usergraph.prompts.goals import goal_as_prose
from usergraph.reading.briefs import language_of
from usergraph.reading.utterances import read_message
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology, Slot
from usergraph.schema.reading import Reading


@dataclass
class DraftReview:
    """The input of every veto check: a draft, the goal and the history. `notes` already have what the draft adds."""

    draft: Draft
    notes: Notebook
    goal: Goal
    history: Sequence[Turn]
    ontology: Ontology
    patience: int
    seen: Sequence[str] = ()
    """The turn's notes, which have what the user saw with its own tools."""

    @cached_property
    def brief(self) -> str:
        """The goal in prose, as the model is shown it."""
        return goal_as_prose(self.goal, self.ontology)

    @cached_property
    def is_english(self) -> bool:
        """Whether the goal asks for no language other than English."""
        return not language_of(self.goal)

    @cached_property
    def reply(self) -> Reading:
        """The reading of the bot's last reply, or an empty one."""
        return (self.history[-1].reading if self.history else None) or Reading()

    @cached_property
    def said(self) -> Reading:
        """The draft's message as the rules read it. Empty if the goal is not in English."""
        return read_message(self.draft.message, self.history, *self._structured_goal) if self.is_english else Reading()

    @property
    def agrees(self) -> bool:
        """Whether the draft says yes, by its move `confirm` or by its words."""
        return self.draft.move == "confirm" or self.said.has("yes")

    def slot(self, name: str) -> Slot:
        """The definition of the slot `name` in the first task's domain that has it, or else a default `Slot`."""
        goal, ontology = self._structured_goal
        return next((ontology.slot(t.domain, name) for t in goal.tasks if name in ontology.slots(t.domain)), Slot())

    @cached_property
    def _structured_goal(self) -> tuple[Goal, Ontology]:
        """The goal with tasks, and its ontology. A goal in prose becomes one task that has the notebook's details.

        A sum of money in prose may be a limit, and is left out.
        """
        if self.goal.tasks:
            return self.goal, self.ontology
        details = {
            each.name: each.value
            for each in self.notes.details
            if each.name not in self.goal.facts and each.value.strip()
        }
        slots = derive_ontology([Goal(tasks=[Task(domain="matter", constraints=dict(details))])]).slots("matter")
        task = Task(domain="matter", constraints={n: v for n, v in details.items() if slots[n].kind != "money"})
        goal = self.goal.model_copy(update={"tasks": [task]})
        return goal, derive_ontology([goal])
