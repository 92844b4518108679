"""The evidence about one task of a finished dialogue: what was wanted, offered, answered and done."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from operator import or_

from usergraph.evaluation.verdict.answers import guessed_answers, is_answer, later_question
from usergraph.evaluation.verdict.calls import MadeCall, calls_for_task, made_calls
from usergraph.evaluation.verdict.completion import OUTCOME_INTENTS, Claims, CompletionVerdict, claims_in, completion_of
from usergraph.evaluation.verdict.ledger import Entry, Ledger, reading_of
from usergraph.language.actions import is_look_up
from usergraph.prompts.goals import spoken_value
from usergraph.schema.database import Row
from usergraph.schema.dialogue import DONT_CARE, Dialogue
from usergraph.schema.goal import Reference, Values
from usergraph.schema.ontology import is_identifying_slot
from usergraph.values.comparing import compare_values, same_value, satisfies, states_value
from usergraph.values.index import IndexedTable, RowSet
from usergraph.values.mentions import is_recognisable
from usergraph.values.pointing import points_to
from usergraph.values.text import contains_phrase, words


class TaskEvidence:
    """What a finished dialogue and the database show about one task.

    `rows` are the domain's, and empty without a database. `earlier` is the evidence of the tasks before, which a value
    may refer to.
    """

    def __init__(
        self, ledger: Ledger, dialogue: Dialogue, rows: IndexedTable, earlier: Sequence["TaskEvidence"]
    ) -> None:
        self.ledger, self.task, self.rows = ledger, ledger.task, rows
        self._dialogue, self._earlier, self.facts = dialogue, earlier, dialogue.goal.facts

    @cached_property
    def first_choice(self) -> dict[str, str]:
        """The task's constraints before any fallback, with references to earlier tasks resolved."""
        return self.resolve_references(self.task.constraints)

    @cached_property
    def constraints(self) -> dict[str, str]:
        """The constraints that apply in the end: the first choice, updated by the fallback if nothing matches it.

        The database says whether anything matches or, without one, the bot does.
        """
        is_lacking = not self.matching(self.first_choice) if self.rows else bool(self.ledger.find("system", "nooffer"))
        return self.first_choice | (self.resolve_references(self.task.fallback) if is_lacking else {})

    def is_unprompted_fallback(self, slot: str) -> bool:
        """Whether the slot's fallback applies, though the bot never said that nothing matches."""
        return self.constraints[slot] != self.first_choice.get(slot) and not self.ledger.find("system", "nooffer")

    @cached_property
    def booking(self) -> dict[str, str]:
        """The booking values that apply in the end: the task's, updated by its fallback if the bot refused them.

        A "no match" counts as a refusal if it is the first outcome after the user gave a booking value, unless it is
        the one that the search's own fallback answers.
        """
        asked = [entry.turn for slot in self.task.booking for entry in self.ledger.values("user", slot)]
        outcomes = self.ledger.find("system", "book", "nobook", "nooffer")
        if self.task.fallback and (lacking := self.ledger.find("system", "nooffer")):
            # The first "no match" is about the search.
            outcomes = [entry for entry in outcomes if entry.intent != "nooffer" or entry.turn > lacking[0].turn]
        first = next((entry for entry in outcomes if asked and entry.turn > min(asked)), None)
        is_refused = first is not None and (first.intent != "book" or bool(self.ledger.find("system", "nobook")))
        return self.resolve_references(self.task.booking | (self.task.booking_fallback if is_refused else {}))

    def resolve_references(self, values: Values) -> dict[str, str]:
        """`values`, with each reference to an earlier task replaced by the value that it stands for."""
        return {
            slot: value if isinstance(value, str) else self._referenced_value(value) for slot, value in values.items()
        }

    def matching(self, wishes: Mapping[str, str]) -> RowSet:
        """The database rows that meet `wishes`, which are wanted values by slot.

        A missing cell meets any wish. Without a database, the set is empty.
        """
        return self.rows.matching(wishes, self.ledger.ontology.slots(self.task.domain))

    def fits(self, row: Row, slot: str, wanted: str) -> bool:
        """Whether the row's cell meets `wanted`. True too if any value will do, or the row has no such cell."""
        return wanted == DONT_CARE or slot not in row or satisfies(self.ledger.slot(slot), row[slot], wanted)

    def rows_confirming(self, told: Entry) -> RowSet:
        """The rows that have a value for the entry's slot, and whose value is the one that the entry states."""
        return self.rows.stated_by(told.slot, self.ledger.slot(told.slot), told.value)

    def agrees_with_row(self, row: Row, told: Entry) -> bool:
        """Whether the entry states the row's value for its slot. True too if the row has no such cell."""
        return told.slot not in row or states_value(self.ledger.slot(told.slot), told.value, row[told.slot])

    def is_wanted_value(self, said: Entry, wanted: str) -> bool:
        """Whether `said` is surely the wanted value. What a model has read may be in other words."""
        slot = self.ledger.slot(said.slot)
        is_free = said.is_targeted and slot.kind in ("text", "code", "phone") and slot.match == "equal"
        return bool(compare_values(slot, said.value, wanted)) if is_free else same_value(slot, said.value, wanted)

    def mentions(self, slot: str, wanted: str) -> list[Entry]:
        """The entries in which the user asked for this value, in turn order.

        Asking about a yes-or-no slot counts as wanting yes, and pointing back ("from the hotel") as naming the value.
        """
        definition, ledger = self.ledger.slot(slot), self.ledger
        found = [entry for entry in ledger.values("user", slot) if self.is_wanted_value(entry, wanted)]
        if definition.kind == "boolean" and same_value(definition, wanted, "yes"):
            found += ledger.find("user", "request", slot=slot)
        if wanted.lower() == self.task.domain:
            found += ledger.find("user", "inform", slot="")
        reference = (self.task.constraints | self.task.booking).get(slot)
        if isinstance(reference, Reference) and ledger.entries and not ledger.values("user", slot):
            found += [
                Entry(turn, "user", "inform", slot, wanted) for turn in self._turns_pointing_at(slot, wanted, reference)
            ]
        return sorted(found)

    def _turns_pointing_at(self, slot: str, wanted: str, reference: Reference) -> list[int]:
        """The user's turns that point back at a value from an earlier task, as "the hotel" does.

        A turn with "between" counts too, unless the user has given the value as the other end of the journey.
        """
        ledger, definition, kinds = self.ledger, self.ledger.slot(slot), self._referenced_evidence(reference).kinds
        slots = ledger.ontology.slots(self.task.domain)
        rivals = [other for name, other in slots.items() if name != slot and other.kind == definition.kind]
        turns = list(enumerate(self._dialogue.turns))[ledger.entries[0].turn :]
        texts = {number: turn.text for number, turn in turns if turn.speaker == "user"}
        pointed = {number: points_to(text, wanted, kinds, definition, rivals) for number, text in texts.items()}
        is_open = False not in pointed.values()
        return [
            number
            for number, text in texts.items()
            if pointed[number] or (is_open and contains_phrase(text, "between"))
        ]

    @cached_property
    def kinds(self) -> list[str]:
        """The nouns that may stand for the task's entity: its domain, its type, and the type's synonyms."""
        types = [self.subject["type"]] if self.subject and "type" in self.subject else []
        types = types or [entry.value for entry in self.ledger.values(None, "type")[-1:]]
        synonyms = self.ledger.slot("type").synonyms
        return [self.task.domain, *types, *(other for each in types for other in synonyms.get(each, []))]

    def paraphrase_turn(self, slot: str) -> int | None:
        """The turn in which the user answered the bot's last question about the slot in words of their own.

        None if there is no such turn, if no reply followed it, if anyone gave the slot a known value, or if there is a
        database.
        """
        ledger, turns = self.ledger, self._dialogue.turns
        asked = ledger.find("system", "request", slot=slot)
        if self.rows or ledger.values(None, slot) or not asked or (turn := asked[-1].turn + 1) + 1 >= len(turns):
            return None
        return turn if reading_of(turns[turn]).has("own_words") else None

    @cached_property
    def answers(self) -> dict[str, Entry]:
        """By requested slot, the bot's last answer, which may be that it does not know.

        A time that the user gave, repeated unasked as another slot's, is no answer. Without a database, other
        statements may be taken for the missing answers.
        """
        own = {(self.ledger.slot(slot).kind, entry.value) for slot, entry in self.ledger.wishes().items()}
        asked = {(entry.turn + 1, entry.slot) for entry in self.ledger.find("user", "request")}
        found = {
            entry.slot: entry
            for entry in self.ledger.find("system", "inform", "unknown")
            if entry.slot in self.task.requests
            and (entry.is_targeted or is_answer(self.ledger, entry))
            and (self.rows or later_question(self.ledger, entry) is None)
            and (
                (entry.turn, entry.slot) in asked
                or entry.is_targeted
                or entry.intent == "unknown"
                or ("time", entry.value) not in own
            )
        }
        return found if self.rows else guessed_answers(self.ledger, found)

    @cached_property
    def calls(self) -> list[MadeCall]:
        """The bot's tool calls that set out to do this task."""
        return calls_for_task(self._dialogue, self.task)

    @cached_property
    def claims(self) -> Claims:
        """What the bot's words claim about whether the task was done."""
        return claims_in(self.ledger.find("system", *OUTCOME_INTENTS, slot=""), self._dialogue)

    @cached_property
    def is_errand(self) -> bool:
        """Whether the task has something for the bot to do, and not only to find or to tell.

        It has if it has a `booking`, or else if its intent is declared a transaction or, undeclared, is no look-up by
        name.
        """
        intent, domain = self.task.intent, self.ledger.ontology.domains.get(self.task.domain)
        declared = domain.intents.get(intent.lower()) if intent and domain else None
        return bool(self.task.booking or (declared.transaction if declared else intent and not is_look_up(intent)))

    @cached_property
    def completion(self) -> CompletionVerdict:
        """The verdict on whether the task was done, by the goal's check, the state, the calls or the words."""
        return completion_of(self.claims, self.calls, self._dialogue)

    @cached_property
    def done_at(self) -> int | None:
        """The turn in which the task was done, or said to be. None if it was not, or it is only a look-up.

        It is the dialogue's last turn where only the check or the state shows that it was done.
        """
        if not self.is_errand or not (self.completion.is_done or self.claims.done):
            return None
        return len(self._dialogue.turns) - 1 if self.completion.turn is None else self.completion.turn

    @property
    def booked_row(self) -> Row | None:
        """The database row that has the booking reference which the bot last gave, or None."""
        return next(iter(self._booked_rows), None)

    @cached_property
    def _booked_rows(self) -> RowSet:
        """The first row with the bot's last booking reference. Empty if there is none, or nothing was booked."""
        if self.done_at is None or not (references := self.ledger.values("system", "ref")):
            return RowSet(self.rows)
        return self.rows.with_cell("ref", self.ledger.slot("ref"), references[-1].value).first()

    @cached_property
    def served_at(self) -> int | None:
        """The turn in which the bot last answered a request or did the task. None if it did neither."""
        return max([*(entry.turn for entry in self.answers.values()), *self._done_turns], default=None)

    @cached_property
    def offer(self) -> list[Entry]:
        """The entries that name the entities on offer when the bot last answered or booked, or else at the end.

        Each is a name or id, from either speaker. A new wish of the user's, other than a booking value, cancels the
        offers of earlier turns.
        """
        end = len(self._dialogue.turns) if self.served_at is None else self.served_at
        offer: list[Entry] = []
        wished: dict[str, str] = {}
        for entry in (entry for entry in self.ledger.values(None) if entry.turn <= end):
            if is_identifying_slot(self.task.domain, entry.slot) and entry.value != DONT_CARE:
                # A user who accepts an offer by name narrows it to the entry that made it.
                taken = [named for named in offer if entry.speaker == "user" and named.value == entry.value]
                offer = taken or [*(named for named in offer if named.turn == entry.turn), entry]
            elif (
                entry.speaker == "user"
                and entry.slot not in self.task.booking
                and wished.get(entry.slot) != entry.value
            ):
                offer = [named for named in offer if named.turn == entry.turn]
                wished[entry.slot] = entry.value
        return offer

    @cached_property
    def subject(self) -> Row | None:
        """The database row that the bot was speaking of. None if nothing narrows the rows down, or there are none.

        They are narrowed by the `offer`, a code of the customer's or the booking reference, and then by the answers.
        Where that leaves a choice, it is the row that meets the most constraints.
        """
        named = reduce(or_, map(self.rows_confirming, self.offer), RowSet(self.rows)) or self._row_by_customer_code()
        pool = named or self._booked_rows or self.rows.all_rows()
        for answer in self.answers.values():
            pool = pool & self.rows_confirming(answer) or pool
        if len(pool) == len(self.rows) and not named:
            return None
        best = pool.in_most(self.matching({slot: wanted}) for slot, wanted in self.constraints.items())
        return next(iter(best & self._booked_rows or best))

    def _row_by_customer_code(self) -> RowSet:
        """The one row that holds a code of the customer's, such as an order number. Empty unless just one does."""
        own = (*self.constraints.values(), *self._dialogue.goal.facts.values())
        codes = [value for value in own if re.fullmatch(r"(?=.*\d)[\w-]{5,}", value)]
        slots = self.ledger.ontology.slots(self.task.domain)
        found = reduce(or_, (self.rows.with_code(code, slots) for code in codes), RowSet(self.rows))
        return found if len(found) == 1 else RowSet(self.rows)

    @property
    def is_read_by_model(self) -> bool:
        """Whether no turn was read by the rules. A model notes the task's slots alone, and nothing else in a reply."""
        return not any(reading_of(turn).reader.startswith("rules") for turn in self._dialogue.turns)

    @property
    def has_given_up(self) -> bool:
        """Whether the user gave the dialogue up, and this is the goal's last task."""
        return self._dialogue.end_reason == "user_gave_up" and self.task is self._dialogue.goal.tasks[-1]

    def arguments(self, slot: str) -> list[str]:
        """The values passed under the slot's name by the last successful call that `proves` the task.

        Without one, they are from all successful calls in the turn `done_at`. Only those that can be recognised as
        values of the slot are included.
        """
        proofs = [call for call in self.calls if call.proves and not call.has_failed][-1:]
        calls = proofs or [call for call in made_calls(self._dialogue) if call.turn == self.done_at]
        given = (call.arguments for call in calls if isinstance(call.arguments, dict) and not call.has_failed)
        values = [str(value) for each in given for name, value in each.items() if words(name) == words(slot)]
        return [value for value in values if is_recognisable(self.task.domain, slot, value, self.ledger.ontology)]

    @property
    def subject_turn(self) -> int | None:
        """The turn of the latest offer or, without one, `served_at`."""
        return max(entry.turn for entry in self.offer) if self.offer else self.served_at

    @property
    def _done_turns(self) -> list[int]:
        """`done_at` as a list of one turn, or an empty list."""
        return [] if self.done_at is None else [self.done_at]

    def name_of(self, row: Row) -> str:
        """The row's name or id or, if it has neither, words such as "the hotel"."""
        return next(
            (value for slot, value in row.items() if is_identifying_slot(self.task.domain, slot)),
            f"the {self.task.domain}",
        )

    def _referenced_evidence(self, reference: Reference) -> "TaskEvidence":
        """The evidence of the earlier task that `reference` points to."""
        goal = self._dialogue.goal
        return self._earlier[goal.tasks.index(goal.task(reference))]

    def _referenced_value(self, reference: Reference) -> str:
        """The last value that anyone gave for the referenced task's slot, or else the goal's words for it."""
        goal, source = self._dialogue.goal, self._referenced_evidence(reference)
        told = [entry for entry in source.ledger.values(None, reference.slot) if entry.value != DONT_CARE]
        return told[-1].value if told else spoken_value(goal, reference)
