"""All that a handler may go by: the goal, the progress and the reading of the bot's last reply."""

import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from usergraph.nodes.grounded.manner import Behaviour, Manner
from usergraph.nodes.grounded.progress import Agenda, GoalProgress
from usergraph.schema.act import Act
from usergraph.schema.goal import Goal
from usergraph.schema.move import AnyMoveName, Move, MoveLead
from usergraph.schema.ontology import Ontology, Slot
from usergraph.schema.reading import Outcome, Question, Reading, ReadingItem


@dataclass
class Exchange:
    """A handler's input: the goal, the progress with the customer's last move, and the reading of the reply to it."""

    goal: Goal
    progress: GoalProgress
    reading: Reading
    ontology: Ontology
    manner: Manner
    rng: random.Random

    @property
    def agenda(self) -> Agenda:
        """A new `Agenda` for the task that is current now."""
        return Agenda(self.goal, self.progress, self.ontology)

    @property
    def last(self) -> Move:
        """The customer's last move, or an `open` move with no acts if it has made none."""
        return self.progress.last or Move(name="open", acts=[])

    @cached_property
    def heard(self) -> list[Act]:
        """The reply's acts, whatever their domain."""
        return self.reading.acts(self.progress.current)

    @cached_property
    def acts(self) -> list[Act]:
        """The reply's acts in the current task's domain, or in `general`."""
        return [act for act in self.heard if act.domain in (self.agenda.domain, "general")]

    @cached_property
    def questions(self) -> list[Question]:
        """The reply's questions that concern the current task."""
        return [question for question in self.reading.questions if self._concerns_current_task(question)]

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """The outcomes that the reply reports for the current task."""
        return [outcome for outcome in self.reading.outcomes if self._concerns_current_task(outcome)]

    def says(self, *intents: str) -> bool:
        """Whether the bot's reply has an act of one of `intents`, in the current task's domain or in `general`."""
        return any(act.intent in intents for act in self.acts)

    def slot(self, name: str) -> Slot:
        """The ontology's definition of the slot `name` in the current task's domain."""
        return self.ontology.slot(self.agenda.domain, name)

    def consume_behaviour(self, behaviour: Behaviour) -> bool:
        """Remove `behaviour` from those that are still to be shown, and return whether it was among them."""
        is_due = behaviour in self.progress.behaviours
        self.progress.behaviours = [other for other in self.progress.behaviours if other != behaviour]
        return is_due

    def move(
        self, name: AnyMoveName, values: Mapping[str, str], lead: MoveLead = "none", more: Iterable[Act] = ()
    ) -> Move:
        """A move that informs of `values`, in the ontology's order, and then has `more` acts. Nothing is recorded.

        `lead` is the kind of opener that ties it to the bot's reply: "regret" may give "That's a shame."
        """
        domain, order = self.agenda.domain, list(self.ontology.slots(self.agenda.domain))
        slots = sorted(values, key=lambda slot: order.index(slot) if slot in order else len(order))
        acts = [*(Act("inform", domain, slot, values[slot]) for slot in slots), *more]
        return Move(name=name, domain=domain, acts=acts, lead=lead)

    def booking(self, lead: MoveLead) -> Move:
        """The move that asks for the task to be done, with its booking values. Without any, it restates the task.

        Only a reservation gets a `book` act. `lead` is the kind of opener, as in `move`.
        """
        agenda = self.agenda
        if not agenda.booking:
            return self.restating_move(lead)
        move = self.move("book", agenda.booking, lead)
        return (
            move.model_copy(update={"acts": [Act("book", move.domain), *move.acts]}) if agenda.is_reservation else move
        )

    def restating_move(self, lead: MoveLead = "again") -> Move:
        """An `open` move that brings the task up once more, with its constraints. `lead` is as in `move`."""
        return self.move("open", self.agenda.constraints, lead, self.agenda.subject)

    def retry_or_give_up(self, move: Move) -> Move:
        """`move`, or a `give_up` move if the task's setbacks now exceed `manner.setbacks`. Each call adds one."""
        self.agenda.state.setbacks += 1
        is_spent = self.agenda.state.setbacks > self.manner.setbacks
        return Move(name="give_up", acts=[Act("quit")]) if is_spent else move

    def _concerns_current_task(self, item: ReadingItem) -> bool:
        """Whether a reading's item is of the current task or of none, and in its domain or in `general`."""
        return item.task in (None, self.progress.current) and item.domain in (self.agenda.domain, "general")


Handler = Callable[[Exchange], Move | None]
"""The move that one kind of reply calls for. None if the reply is of another kind."""
