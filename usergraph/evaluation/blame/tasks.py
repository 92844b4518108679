"""Whose fault a failure was. Each failed check is traced to its causes, and the earliest cause takes the blame."""

from collections import Counter
from collections.abc import Iterator, Sequence

from usergraph.evaluation.loops import is_stuck
from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.ledger import Entry
from usergraph.schema.dialogue import DONT_CARE, Blame, Check, Dialogue
from usergraph.values.comparing import loosely_equal


def _system(reason: str, turn: int | None) -> Blame:
    return Blame(party="system", reason=reason, turn=turn)


def _simulator(reason: str, turn: int | None) -> Blame:
    return Blame(party="simulator", reason=reason, turn=turn)


class BlameTracer:
    """Into one failed task. `later` are the tasks after it."""

    def __init__(self, case: TaskEvidence, later: Sequence[TaskEvidence], dialogue: Dialogue) -> None:
        self._case, self._ledger, self._dialogue, self._domain = case, case.ledger, dialogue, case.task.domain
        self._last_word = max((n for n, turn in enumerate(dialogue.turns) if turn.speaker == "user"), default=0)
        self._is_leaving = dialogue.end_reason == "user_done"
        own = max((entry.turn for entry in case.ledger.entries if entry.speaker == "user"), default=-1)
        opened = [entry.turn for other in later for entry in other.ledger.values("user") if entry.turn >= own]
        if dialogue.end_reason not in ("user_done", "user_gave_up"):
            # A user who was cut off has dropped no task by starting with a later one, or by naming both at once.
            opened = [turn for turn in opened if 0 <= own < turn]
        self._left_at = min(opened, default=self._last_word if self._is_leaving else None)

    def causes(self, failed: Sequence[Check]) -> Iterator[Blame]:
        case = self._case
        if case.rows and not case.matching(case.constraints):
            yield Blame(party="goal", reason=f"No {self._domain} in the database meets the goal.")
        elif not self._ledger.find("user", "inform", "request", "book") and not self._is_taken_up():
            if self._left_at is not None:
                yield self._left(f"bringing up the {self._domain}", pause=",")
        else:
            yield from self._refusals()
            for check in failed:
                if check.kind == "claim":
                    yield _system(f"The bot said something false. {check.reason}", check.turn)
                    continue
                trace = {"constraint": self._constraint, "request": self._request, "booking": self._booking}
                yield from trace.get(check.kind, self._offer)(check)

    def _is_taken_up(self) -> bool:
        """Whether a model has read a reply as being about the task, which shows that the user brought it up."""
        return any(entry.is_targeted for entry in self._ledger.entries)

    def _heard(self, slot: str, wanted: str) -> list[Entry]:
        """Where the user gave the value or, failing that, the message that the bot first read it back to."""
        echoes = (e for e in self._ledger.values("system", slot) if e.is_targeted and self._case.is_value(e, wanted))
        return self._case.mentions(slot, wanted) or [echo._replace(turn=echo.turn - 1) for echo in echoes][:1]

    def _refusals(self) -> Iterator[Blame]:
        """A "no match" that the database belies, and that the bot never made good."""
        case, ledger = self._case, self._ledger
        for refusal in ledger.find("system", "nooffer", slot=""):
            if refusal.turn > self._last_word and self._dialogue.end_reason in ("user_done", "user_gave_up"):
                continue
            wishes = {slot: e.value for slot, e in ledger.wishes(refusal.turn).items() if slot not in case.task.booking}
            has_fallen_back = any(ledger.wishes()[slot].value != value for slot, value in wishes.items())
            is_made_good = not has_fallen_back and any(e.turn > refusal.turn for e in self._offers())
            if (found := next(iter(case.matching(wishes)), None)) is not None and not is_made_good:
                claim = f"that no {self._domain} matches, though {case.name_of(found)} does"
                yield _system(f"The bot said something false: {claim}.", refusal.turn)

    def _constraint(self, check: Check) -> Iterator[Blame]:
        wanted = self._case.constraints[check.slot]
        said = self._heard(check.slot, wanted)
        if not said and self._case.is_unprompted(check.slot):
            yield from self._not_refused()
        elif not said:
            yield from self._never_said(check.slot, wanted, self._ledger.find("user", "request", "book"))
        elif check.turn is not None and self._dialogue.turns[check.turn].speaker == "system":
            if said[0].turn < check.turn:
                yield _system(f"The bot ignored or misheard a wish. {check.reason}", check.turn)
            else:
                yield from self._unheeded(f"the wish for the {check.slot} {wanted}", said[-1].turn)

    def _not_refused(self) -> Iterator[Blame]:
        """Nothing meets the first choice. The bot has to say so, once it has heard all of it."""
        said = {slot: self._case.mentions(slot, value) for slot, value in self._case.first_choice.items()}
        if missing := [slot for slot in said if not said[slot]]:
            moves_on = self._ledger.find("user", "request", "book")
            yield from self._never_said(missing[0], self._case.first_choice[missing[0]], moves_on)
        elif (turn := max(entries[0].turn for entries in said.values()) + 1) < len(self._dialogue.turns):
            yield _system(
                f"The bot ignored or misheard a wish: no {self._domain} matches, and it did not say so.", turn
            )

    def _request(self, check: Check) -> Iterator[Blame]:
        asked, answer = self._ledger.find("user", "request", slot=check.slot), self._case.answers.get(check.slot)
        question = f"the question about the {check.slot}"
        is_stale = answer is not None and any(entry.turn > answer.turn for entry in self._case.offer)
        if answer and is_stale and all(entry.turn < answer.turn for entry in self._new_wishes()):
            yield _system(f"The bot changed its offer after it had answered. {check.reason}", self._case.subject_turn)
            return
        asked = [entry for entry in asked if not (answer and is_stale) or entry.turn > answer.turn]
        if answer and not is_stale:
            yield _system(
                f"The bot said something false. {check.reason}" if answer.value else check.reason, answer.turn
            )
        elif asked:
            # It counts if the last asking went unheeded, and then from the first that did.
            ignored = [list(self._unheeded(question, entry.turn)) for entry in asked]
            if not ignored[-1] and self._left_at is not None and self._left_at - 2 > asked[-1].turn:
                # The bot may ask things first, but it owes the answer once it has no more to ask.
                ignored.append(list(self._unheeded(question, self._left_at - 2)))
            for last in ignored[-1]:
                first = next(blame for blames in ignored for blame in blames if blame.party == last.party)
                yield last.model_copy(update={"turn": first.turn})
        elif unnamed := self._unanswered_questions():
            yield from self._unheeded(question, unnamed[0])
        elif self._case.is_read_by_model and (unnamed := self._unanswered_questions(even_if_moved_on=True)):
            reason = f"{check.reason} The words do not show whether the user's question was about that."
            yield Blame(party="unknown", reason=reason, turn=unnamed[0])
        elif self._left_at is not None and not self._case.claims.setback:
            yield self._left(f"asking for the {self._domain}'s {check.slot}")

    def _unanswered_questions(self, *, even_if_moved_on: bool = False) -> list[int]:
        """The user's questions in words that name no request, whose replies answered none and moved nothing on."""
        answered = Counter(answer.turn - 1 for answer in self._case.answers.values())
        answered.subtract(e.turn for e in self._ledger.find("user", "request") if e.slot in self._case.answers)
        moved_on = {entry.turn - 1 for entry in self._ledger.find("system", "request", "confirm", "book")}
        return sorted(
            (Counter(self._ledger.unnamed_questions()) - +answered).keys() - (set() if even_if_moved_on else moved_on)
        )

    def _booking(self, check: Check) -> Iterator[Blame]:
        case, setback = self._case, self._case.claims.setback
        made = case.done_at if case.completion.is_done is not None else case.completion.turn
        said = {slot: self._heard(slot, value) for slot, value in case.booking.items()}
        slots = [check.slot] if check.slot else list(said) if made is None else []
        if not check.slot and case.completion.source == "calls" and not case.completion.is_done:
            yield _system(check.reason, check.turn)
        elif setback and made is None and setback.intent in ("put_off", "other_done"):
            yield _system(check.reason, self._ledger.find("system", setback.intent)[0].turn)
        elif missing := [slot for slot in slots if not said[slot]]:
            yield from self._refused(is_complete=False)
            if (
                any(said.values())
                or self._ledger.find("system", "nobook")
                or missing[0] in self._dialogue.goal.withhold
            ):
                begun = [entry for entries in said.values() for entry in entries]
                yield from self._never_said(missing[0], case.booking[missing[0]], sorted(begun))
            elif self._left_at is not None:
                yield self._left(f"booking the {self._domain}")
        elif made is not None and check.turn is not None and all(said[slot][0].turn < made for slot in slots):
            if self._dialogue.turns[check.turn].speaker == "system":
                yield _system(f"The bot booked wrongly. {check.reason}", self._first_booked(check))
        elif refusals := [] if made is not None else list(self._refused(is_complete=True)):
            yield from refusals
        elif asked := [said[slot][-1].turn for slot in slots] or self._requests_for_it():
            agreed = [entry.turn for entry in self._ledger.find("user", "affirm") if self._is_go_ahead(entry.turn)]
            yield from self._unheeded("the booking" if case.task.booking else "the request", max([*asked, *agreed]))

    def _refused(self, *, is_complete: bool) -> Iterator[Blame]:
        """A refusal is the bot's fault if it gives no reason, or if the goal shows that the task can be done."""
        ledger, expect = self._ledger, self._dialogue.goal.expect
        refusals = ledger.find("system", "nobook", *([] if self._case.rows else ["nooffer"]), slot="")
        if broken := ledger.find("system", "broke_down"):
            yield _system("The bot could not book, for a fault of its own.", broken[0].turn)
        elif refusals and not any(entry.has_reason for entry in refusals):
            yield _system("The bot refused, and gave no reason.", refusals[0].turn)
        elif refusals and is_complete and expect and expect.outcome == "done":
            yield _system("The bot refused what the goal expects it to do.", refusals[-1].turn)
        elif refusals and is_complete:
            yield Blame(
                party="goal", reason="The bot refused each booking that the goal allows.", turn=refusals[-1].turn
            )

    def _requests_for_it(self) -> list[int]:
        return [entry.turn for entry in self._ledger.find("user", "inform", "book")][-1:]

    def _is_go_ahead(self, turn: int) -> bool:
        return any(entry.turn == turn - 1 for entry in self._ledger.find("system", "confirm", "offerbook"))

    def _first_booked(self, check: Check) -> int | None:
        """A bot that is corrected may make the same wrong booking again."""
        booked = {entry.turn for entry in self._ledger.find("system", "book")}
        told = [entry for entry in self._ledger.values("system", check.slot) if entry.turn in booked]
        asked = self._heard(check.slot, self._case.booking[check.slot])[0].turn if check.slot else 0
        wrong = {entry.value for entry in told if entry.turn == check.turn}
        return next((entry.turn for entry in told if entry.value in wrong and entry.turn > asked), check.turn)

    def _offer(self, check: Check) -> Iterator[Blame]:
        for asked in self._ledger.find("user", "inform", "request", "book")[-1:]:
            yield from self._unheeded(f"the wish for the {self._domain}", asked.turn)

    def _never_said(self, slot: str, wanted: str, moves_on: Sequence[Entry]) -> Iterator[Blame]:
        """It is an omission only once the user has gone on to something else, or has let the bot's question pass."""
        asked = [entry.turn + 1 for entry in self._ledger.find("system", "request", slot=slot)]
        if slot in self._dialogue.goal.withhold and not asked:
            turn = self._case.served_at if self._case.served_at is not None else self._last_word - 1
            yield _system(f"The bot never asked for the {slot}, which the user gives only when asked.", turn)
            return
        refused = self._ledger.find("system", "nooffer", "nobook")
        fallbacks = self._case.task.fallback | self._case.task.booking_fallback
        asked += [refused[-1].turn + 1] if refused and slot in fallbacks and self._is_true(refused[-1]) else []
        is_booking = slot in self._case.task.booking
        passed = [entry.turn for entry in moves_on if entry.intent != "book" or self._is_booking_turn(entry.turn)]
        passed = passed if not is_booking or self._case.done_at is not None else []
        turns = [*passed[:1], *(turn for turn in asked if turn <= self._last_word), self._left_at]
        if found := [turn for turn in turns if turn is not None]:
            yield _simulator(f"The user never gave the {self._domain}'s {slot} as {wanted}.", min(found))

    def _is_booking_turn(self, turn: int) -> bool:
        """ "I want to book a taxi" only opens a task."""
        return any(
            entry.turn == turn and entry.slot in self._case.task.booking for entry in self._ledger.values("user")
        )

    def _is_true(self, refusal: Entry) -> bool:
        wishes = {slot: entry.value for slot, entry in self._ledger.wishes(refusal.turn).items()}
        return refusal.intent == "nobook" or not self._case.matching(wishes)

    def _unheeded(self, what: str, turn: int) -> Iterator[Blame]:
        """The user said `what` in `turn`. A reply that asks for something new, or finds nothing, is a fair one."""
        if turn + 1 >= len(self._dialogue.turns):
            return
        reply = [entry for entry in self._ledger.entries if entry.turn == turn + 1]
        wishes = self._ledger.wishes(turn + 1)
        open_questions = [entry for entry in reply if entry.intent == "request" and entry.slot not in wishes]
        has_left = self._left_at == turn + 2 or (self._is_leaving and turn == self._last_word)
        own = {*self._dialogue.goal.facts, *(slot for slot, _ in self._case.task.values())}
        could_answer = any(
            e.intent in ("offerbook", "confirm") or (e in open_questions and e.slot in own) for e in reply
        )
        if any(entry.intent == "nooffer" for entry in reply) or (open_questions and not (has_left and could_answer)):
            return
        if has_left and could_answer:
            yield self._left("answering the bot's question", pause=",")
            return
        if any(entry.intent == "ask" for entry in reply) and has_left:
            return
        if any(entry.intent == "confirm" for entry in reply):
            for slot, wish in wishes.items():
                if self._is_read_back_wrongly(slot, wish.value, reply):
                    what = f"the wish for the {slot} {wish.value}"
        is_loop = is_stuck(self._dialogue.turns[: turn + 2], "system")
        yield _system(f"The bot {'looped, and ' if is_loop else ''}ignored {what}.", turn + 1)

    def _is_read_back_wrongly(self, slot: str, wanted: str, reply: Sequence[Entry]) -> bool:
        recap = [entry.value for entry in reply if entry.intent == "inform" and entry.slot == slot]
        return (
            bool(recap)
            and wanted != DONT_CARE
            and not any(loosely_equal(self._ledger.slot(slot), v, wanted) for v in recap)
        )

    def _left(self, undone: str, pause: str = "") -> Blame:
        how = "left early" if self._is_leaving and self._left_at == self._last_word else "moved on"
        return _simulator(f"The user {how}{pause} without {undone}.", self._left_at)

    def _new_wishes(self) -> list[Entry]:
        return list({(entry.slot, entry.value): entry for entry in reversed(self._ledger.values("user"))}.values())

    def _offers(self) -> list[Entry]:
        refused = {entry.turn for entry in self._ledger.find("system", "nooffer")}
        return [e for e in self._ledger.find("system", "inform", "offerbook", "book") if e.turn not in refused]
