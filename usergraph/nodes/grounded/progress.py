"""How far the customer has got: what was said, what the bot confirmed, what is open."""

from collections.abc import Iterable

from pydantic import BaseModel

from usergraph.language.actions import is_look_up, is_reservation
from usergraph.nodes.grounded.manner import Behaviour
from usergraph.prompts.goals import spoken_value
from usergraph.prompts.intents import is_action, is_business, lacks_object
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.goal import Goal, Reference, Values
from usergraph.schema.move import Move
from usergraph.schema.ontology import Ontology, is_identifying_slot
from usergraph.schema.reading import Reading
from usergraph.values.comparing import loosely_equal, same_value

NOT_KNOWN = "?"


class TaskProgress(BaseModel):
    """What has been said, told, asked and done in one of the goal's tasks."""

    said: dict[str, str] = {}
    confirmed: list[str] = []
    told: dict[str, str] = {}
    """What the bot has said of the thing on offer."""
    asked: list[str] = []
    asked_of_me: list[str] = []
    opened: bool = False
    booked: bool = False
    dropped: bool = False
    """Whether the customer has accepted that it will not be done."""
    checked: bool = False
    """Whether the customer has asked if it is done."""
    released: list[str] = []
    """The withheld slots that the bot has asked for."""
    changed: list[str] = []
    """The slots of `changed_from` whose first value has been taken back."""
    fell_back: bool = False
    rebooked: bool = False
    setbacks: int = 0


class GoalProgress(BaseModel):
    """The grounded user's memory: each task's progress, the current task and the last move."""

    tasks: list[TaskProgress]
    current: int = 0
    last: Move | None = None
    decoy: str | None = None
    """The slot whose value the customer is about to take back."""
    choices: list[str] = []
    """The options that it has picked where the goal is silent."""
    facts_given: list[str] = []
    behaviours: list[Behaviour] = []
    """Those that are still to be shown. Anger stays."""
    put_aside: Reading | None = None
    """The reply that a side question left unanswered."""


class Agenda:
    """A view of the current task and its progress, which says what is left to do and records what is said."""

    def __init__(self, goal: Goal, progress: GoalProgress, ontology: Ontology) -> None:
        """Bind to the task that is current now. Changes are made in `progress` itself."""
        self._goal, self._progress, self._ontology = goal, progress, ontology
        self.task, self.state = goal.tasks[progress.current], progress.tasks[progress.current]
        self.domain = self.task.domain

    @property
    def constraints(self) -> dict[str, str]:
        """The task's current search constraints, without those that are still withheld."""
        return self._without_withheld(self._all_constraints)

    @property
    def booking(self) -> dict[str, str]:
        """The task's current booking values, without those that are still withheld."""
        return self._without_withheld(self._all_booking)

    @property
    def wants(self) -> dict[str, str]:
        """The values that the customer may say now, by slot: `constraints` and `booking` together, said yet or not."""
        return self.constraints | self.booking

    @property
    def all_wants(self) -> dict[str, str]:
        """All the current constraints and booking values, including those that are withheld."""
        return self._all_constraints | self._all_booking

    @property
    def _all_constraints(self) -> dict[str, str]:
        """All the task's constraints, withheld ones too, with the fallback applied once it has been taken."""
        return self._resolve_values(self.task.constraints | (self.task.fallback if self.state.fell_back else {}))

    @property
    def _all_booking(self) -> dict[str, str]:
        """All the task's booking values, withheld ones too, with their fallback applied once it has been taken."""
        return self._resolve_values(self.task.booking | (self.task.booking_fallback if self.state.rebooked else {}))

    def _without_withheld(self, values: dict[str, str]) -> dict[str, str]:
        """`values` without the slots that the goal withholds and that have not been released."""
        kept = {*self._goal.withhold} - {*self.state.released}
        return {slot: value for slot, value in values.items() if slot not in kept}

    @property
    def to_take_back(self) -> dict[str, str]:
        """`{slot: first value}` for those of the task's `changed_from` that the customer has not yet taken back."""
        return {slot: first for slot, first in self.task.changed_from.items() if slot not in self.state.changed}

    def release_values(self, slots: Iterable[str]) -> dict[str, str]:
        """The task's values for those of `slots` that it has. Marks any that were withheld as released."""
        values = {slot: self.all_wants[slot] for slot in slots if slot in self.all_wants}
        self.state.released += [slot for slot in values if slot in self._goal.withhold]
        return values

    @property
    def is_pending(self) -> bool:
        """Whether the task has a booking or another action for the bot that is neither done nor dropped."""
        return bool(self.task.booking or self.is_errand) and not (self.state.booked or self.state.dropped)

    @property
    def is_all_said(self) -> bool:
        """Whether the task has been opened, and every value that is not withheld has been said."""
        return self.state.opened and not self.unsaid(self.wants)

    @property
    def subject(self) -> list[Act]:
        """The acts that bring the task up: its domain, its intent, or both where the domain is the verb's object.

        The domain's is `Act("inform", domain)`, and the intent's `Act("inform", domain, "intent", intent)`.
        """
        intent, named = self.task.intent, [Act("inform", self.domain)]
        if not intent:
            return named
        has_object = lacks_object(intent) and intent.lower() != self.domain
        return [
            *(named if has_object and not is_business(self.domain) else []),
            Act("inform", self.domain, "intent", intent),
        ]

    @property
    def is_errand(self) -> bool:
        """Whether the task's intent is an action for the bot, and not a look-up. Its `booking` does not count."""
        intent, domain = self.task.intent or "", self._ontology.domains.get(self.domain)
        if declared := domain and domain.intents.get(intent.lower()):
            return declared.transaction
        return bool(intent and is_action(intent) and not is_look_up(intent))

    @property
    def is_reservation(self) -> bool:
        """Whether the task is a reservation, so that "book" is the word for it. A payment is not.

        The intent decides. Without one, a booking slot for a date, a time or a number of people does.
        """
        if self.task.intent:
            return is_reservation(self.task.intent)
        slots = [self._ontology.slot(self.domain, name) for name in self.task.booking]
        return any(slot.kind in ("date", "time") or "people" in slot.cues or slot.phrase == "on {}" for slot in slots)

    def unsaid(self, values: dict[str, str]) -> list[str]:
        """The slots of `values` that the customer has not said, or last said with another value."""
        return [slot for slot, value in values.items() if self.state.said.get(slot) != value]

    def unanswered(self) -> list[str]:
        """The slots that the bot has yet to tell: the task's requests, and then those that a later task refers to.

        One that only a later task needs is asked for once.
        """
        later = [v for task in self._goal.tasks[self._progress.current + 1 :] for _, v in task.values()]
        needed = [v.slot for v in later if isinstance(v, Reference) and self._goal.task(v) is self.task]
        wanted = [*self.task.requests, *(s for s in needed if s not in self.wants and s not in self.state.asked)]
        return [slot for slot in dict.fromkeys(wanted) if slot not in self.state.told]

    def say(self, move: Move) -> None:
        """Record the customer's `move`: the slots asked for and given and, unless it is vague, the task as opened.

        Giving one of the task's values, even again, voids the booking. A constraint also voids what the bot has told,
        unless the bot had confirmed it and the move is an `inform` or an `answer`.
        """
        self.state.opened |= Act("vague", self.domain) not in move.acts
        for act in move.acts:
            if act.intent == "request":
                self.state.asked.append(act.slot)
            elif act.intent == "inform" and act.slot in self._goal.facts.keys() - self.all_wants.keys():
                self._progress.facts_given.append(act.slot)
            elif act.intent == "inform" and act.slot and act.value:
                is_settled = act.slot in self.state.confirmed and move.name in ("inform", "answer")
                if act.slot in self.constraints and not is_settled:
                    self.state.told = {}
                self.state.booked = self.state.booked and act.slot not in self.wants
                self.state.said[act.slot] = act.value

    def hear(self, acts: list[Act]) -> None:
        """Record the bot's `acts` in the progress: the values that it told or confirmed, and whether it booked.

        An offer of another entity clears what was told of the one before. A slot that the bot does not know counts as
        told, with NOT_KNOWN. A booking counts only once all of `wants` has been said.
        """
        told = {
            act.slot: act.value for act in acts if act.intent == "inform" and act.value and not self._confused_slot(act)
        }
        if any(
            is_identifying_slot(self.domain, s) and self.state.told.get(s, value) != value for s, value in told.items()
        ):
            self.state.told = {}
        self.state.told |= {act.slot: NOT_KNOWN for act in acts if act.intent == "unknown"} | told
        self.state.confirmed = sorted({*self.state.confirmed, *(told.keys() & self.state.said.keys())})
        # Where it may have been done, asking for it again could do it twice.
        is_done = any(act.intent == "book" or (act.intent == "unclear" and self.state.checked) for act in acts)
        if is_done and not self.unsaid(self.wants):
            self.state.booked = True

    def corrections_for(self, acts: list[Act]) -> dict[str, str]:
        """`{slot: right value}` for each slot where the bot's `acts` differ from what was said or is withheld.

        It is DONT_CARE for a constraint that the bot blames for finding nothing, and that the customer never had.
        """
        wrong: dict[str, str] = {}
        stated = [act for act in acts if act.value and act.intent in ("inform", "nooffer", "nobook")]
        if any(act.intent == "nooffer" for act in acts):
            # Whatever is offered in place of what is lacking is no misunderstanding.
            stated = [act for act in stated if act.intent == "nooffer"]
        for act in stated:
            slot, mine = self._ontology.slot(self.domain, act.slot), self.state.said.get(act.slot, DONT_CARE)
            if act.slot in self._goal.withhold and act.slot in self.all_wants:
                mine = self.all_wants[act.slot]
            if mine != DONT_CARE:
                if not any(other.slot == act.slot and loosely_equal(slot, other.value, mine) for other in stated):
                    wrong[act.slot] = mine
            elif source := self._confused_slot(act):
                wrong[source] = self.state.said[source]
            if mine == DONT_CARE and act.intent == "nooffer" and slot.informable and act.slot not in self.wants:
                wrong[act.slot] = DONT_CARE
        return wrong

    def _confused_slot(self, act: Act) -> str | None:
        """The slot for which the customer said the value that `act` gives to another slot, or None.

        For example, "leave at 9" comes back as "arrive at 9".
        """
        slot = self._ontology.slot(self.domain, act.slot)
        for name, value in self.state.said.items():
            other = self._ontology.slot(self.domain, name)
            is_rival = name != act.slot and other.kind == slot.kind != "number" and other.cues and slot.cues
            if is_rival and same_value(slot, value, act.value):
                return name
        return None

    def _resolve_values(self, values: Values) -> dict[str, str]:
        """`values` with references to earlier tasks filled in, and `changed_from` values until they are taken back."""
        own = {
            slot: value if isinstance(value, str) else self._referenced_value(value) for slot, value in values.items()
        }
        return own | {slot: first for slot, first in self.to_take_back.items() if slot in own}

    def _referenced_value(self, reference: Reference) -> str:
        """The value said or told in the earlier task that `reference` points to, or else words such as "the hotel"."""
        earlier = self._progress.tasks[self._goal.tasks.index(self._goal.task(reference))]
        value = (earlier.told | earlier.said).get(reference.slot, NOT_KNOWN)
        return spoken_value(self._goal, reference) if value in (NOT_KNOWN, DONT_CARE) else value
