"""Whose fault a failure was. Each failed check is traced to its causes, and the earliest cause takes the blame."""

from collections import Counter
from collections.abc import Iterator, Sequence

from usergraph.evaluation.loops import is_stuck
from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.ledger import Entry
from usergraph.schema.dialogue import DONT_CARE, Blame, Check, Dialogue
from usergraph.values.comparing import loosely_equal


def _blame_bot(reason: str, turn: int | None) -> Blame:
    """A `Blame` whose party is the bot, `system`."""
    return Blame(party="system", reason=reason, turn=turn)


def _blame_simulator(reason: str, turn: int | None) -> Blame:
    """A `Blame` whose party is the simulated user, `simulator`."""
    return Blame(party="simulator", reason=reason, turn=turn)


class BlameTracer:
    """Traces the failed checks of one task to their causes. `later` are the tasks after it."""

    def __init__(self, evidence: TaskEvidence, later: Sequence[TaskEvidence], dialogue: Dialogue) -> None:
        """Find the user's last turn, and the turn in which it left this task for a later one or said goodbye."""
        self._evidence, self._ledger, self._dialogue, self._domain = (
            evidence,
            evidence.ledger,
            dialogue,
            evidence.task.domain,
        )
        self._last_user_turn = max((n for n, turn in enumerate(dialogue.turns) if turn.speaker == "user"), default=0)
        self._is_leaving = dialogue.end_reason == "user_done"
        own = max((entry.turn for entry in evidence.ledger.entries if entry.speaker == "user"), default=-1)
        opened = [entry.turn for other in later for entry in other.ledger.values("user") if entry.turn >= own]
        if dialogue.end_reason not in ("user_done", "user_gave_up"):
            # A user who was cut off has dropped no task by starting with a later one, or by naming both at once.
            opened = [turn for turn in opened if 0 <= own < turn]
        self._left_at = min(opened, default=self._last_user_turn if self._is_leaving else None)

    def causes(self, failed: Sequence[Check]) -> Iterator[Blame]:
        """Each possible cause of the task's `failed` checks, with its party and turn. There may be none.

        The goal is to blame if no row meets it, and the user if it left without bringing the task up.
        """
        evidence = self._evidence
        if evidence.rows and not evidence.matching(evidence.constraints):
            yield Blame(party="goal", reason=f"No {self._domain} in the database meets the goal.")
        elif not self._ledger.find("user", "inform", "request", "book") and not self._is_taken_up():
            if self._left_at is not None:
                yield self._blame_leaving(f"bringing up the {self._domain}", pause=",")
        else:
            yield from self._blame_false_no_match()
            for check in failed:
                if check.kind == "claim":
                    yield _blame_bot(f"The bot said something false. {check.reason}", check.turn)
                    continue
                trace = {
                    "constraint": self._blame_constraint,
                    "request": self._blame_request,
                    "booking": self._blame_booking,
                }
                yield from trace.get(check.kind, self._blame_offer)(check)

    def _is_taken_up(self) -> bool:
        """Whether a model has read a reply as being about the task, which shows that the user brought it up."""
        return any(entry.is_targeted for entry in self._ledger.entries)

    def _entries_giving(self, slot: str, wanted: str) -> list[Entry]:
        """The entries in which the user gave the value or, failing that, the bot's first echo, dated a turn earlier."""
        echoes = (
            e
            for e in self._ledger.values("system", slot)
            if e.is_targeted and self._evidence.is_wanted_value(e, wanted)
        )
        return self._evidence.mentions(slot, wanted) or [echo._replace(turn=echo.turn - 1) for echo in echoes][:1]

    def _blame_false_no_match(self) -> Iterator[Blame]:
        """Blame on the bot for each "no match" that the database contradicts, and that no later offer made good."""
        evidence, ledger = self._evidence, self._ledger
        for refusal in ledger.find("system", "nooffer", slot=""):
            if refusal.turn > self._last_user_turn and self._dialogue.end_reason in ("user_done", "user_gave_up"):
                continue
            wishes = {
                slot: e.value for slot, e in ledger.wishes(refusal.turn).items() if slot not in evidence.task.booking
            }
            has_fallen_back = any(ledger.wishes()[slot].value != value for slot, value in wishes.items())
            is_made_good = not has_fallen_back and any(e.turn > refusal.turn for e in self._offers())
            if (found := next(iter(evidence.matching(wishes)), None)) is not None and not is_made_good:
                claim = f"that no {self._domain} matches, though {evidence.name_of(found)} does"
                yield _blame_bot(f"The bot said something false: {claim}.", refusal.turn)

    def _blame_constraint(self, check: Check) -> Iterator[Blame]:
        """The causes of a failed constraint: the user never gave it, or the bot ignored or misheard it."""
        wanted = self._evidence.constraints[check.slot]
        said = self._entries_giving(check.slot, wanted)
        if not said and self._evidence.is_unprompted_fallback(check.slot):
            yield from self._blame_missing_no_match()
        elif not said:
            yield from self._blame_unsaid_value(check.slot, wanted, self._ledger.find("user", "request", "book"))
        elif check.turn is not None and self._dialogue.turns[check.turn].speaker == "system":
            if said[0].turn < check.turn:
                yield _blame_bot(f"The bot ignored or misheard a wish. {check.reason}", check.turn)
            else:
                yield from self._blame_ignored(f"the wish for the {check.slot} {wanted}", said[-1].turn)

    def _blame_missing_no_match(self) -> Iterator[Blame]:
        """The cause where nothing meets the first choice, and the bot never said so.

        It is the bot's fault once it has heard the whole first choice, and otherwise may be the user's.
        """
        said = {slot: self._evidence.mentions(slot, value) for slot, value in self._evidence.first_choice.items()}
        if missing := [slot for slot in said if not said[slot]]:
            moves_on = self._ledger.find("user", "request", "book")
            yield from self._blame_unsaid_value(missing[0], self._evidence.first_choice[missing[0]], moves_on)
        elif (turn := max(entries[0].turn for entries in said.values()) + 1) < len(self._dialogue.turns):
            yield _blame_bot(
                f"The bot ignored or misheard a wish: no {self._domain} matches, and it did not say so.", turn
            )

    def _blame_request(self, check: Check) -> Iterator[Blame]:
        """The causes of a failed request: a false or stale answer, an ignored question, or a user who never asked."""
        asked, answer = self._ledger.find("user", "request", slot=check.slot), self._evidence.answers.get(check.slot)
        question = f"the question about the {check.slot}"
        is_stale = answer is not None and any(entry.turn > answer.turn for entry in self._evidence.offer)
        if answer and is_stale and all(entry.turn < answer.turn for entry in self._first_mentions()):
            yield _blame_bot(
                f"The bot changed its offer after it had answered. {check.reason}", self._evidence.subject_turn
            )
            return
        asked = [entry for entry in asked if not (answer and is_stale) or entry.turn > answer.turn]
        if answer and not is_stale:
            yield _blame_bot(
                f"The bot said something false. {check.reason}" if answer.value else check.reason, answer.turn
            )
        elif asked:
            # It counts if the last asking went unheeded, and then from the first that did.
            ignored = [list(self._blame_ignored(question, entry.turn)) for entry in asked]
            if not ignored[-1] and self._left_at is not None and self._left_at - 2 > asked[-1].turn:
                # The bot may ask things first, but it owes the answer once it has no more to ask.
                ignored.append(list(self._blame_ignored(question, self._left_at - 2)))
            for last in ignored[-1]:
                first = next(blame for blames in ignored for blame in blames if blame.party == last.party)
                yield last.model_copy(update={"turn": first.turn})
        elif unnamed := self._unanswered_questions():
            yield from self._blame_ignored(question, unnamed[0])
        elif self._evidence.is_read_by_model and (unnamed := self._unanswered_questions(even_if_moved_on=True)):
            reason = f"{check.reason} The words do not show whether the user's question was about that."
            yield Blame(party="unknown", reason=reason, turn=unnamed[0])
        elif self._left_at is not None and not self._evidence.claims.setback:
            yield self._blame_leaving(f"asking for the {self._domain}'s {check.slot}")

    def _unanswered_questions(self, *, even_if_moved_on: bool = False) -> list[int]:
        """The turns of the user's questions that name no request, and whose replies answered none.

        Unless `even_if_moved_on`, those whose reply asked, confirmed or booked something are left out.
        """
        answered = Counter(answer.turn - 1 for answer in self._evidence.answers.values())
        answered.subtract(e.turn for e in self._ledger.find("user", "request") if e.slot in self._evidence.answers)
        moved_on = {entry.turn - 1 for entry in self._ledger.find("system", "request", "confirm", "book")}
        return sorted(
            (Counter(self._ledger.unnamed_questions()) - +answered).keys() - (set() if even_if_moved_on else moved_on)
        )

    def _blame_booking(self, check: Check) -> Iterator[Blame]:
        """The causes of a failed booking: a failed call, a refusal, a wrong or missing value, or an ignored request."""
        evidence, setback = self._evidence, self._evidence.claims.setback
        made = evidence.done_at if evidence.completion.is_done is not None else evidence.completion.turn
        said = {slot: self._entries_giving(slot, value) for slot, value in evidence.booking.items()}
        slots = [check.slot] if check.slot else list(said) if made is None else []
        if not check.slot and evidence.completion.source == "calls" and not evidence.completion.is_done:
            yield _blame_bot(check.reason, check.turn)
        elif setback and made is None and setback.intent in ("put_off", "other_done"):
            yield _blame_bot(check.reason, self._ledger.find("system", setback.intent)[0].turn)
        elif missing := [slot for slot in slots if not said[slot]]:
            yield from self._blame_refusal(is_complete=False)
            if (
                any(said.values())
                or self._ledger.find("system", "nobook")
                or missing[0] in self._dialogue.goal.withhold
            ):
                begun = [entry for entries in said.values() for entry in entries]
                yield from self._blame_unsaid_value(missing[0], evidence.booking[missing[0]], sorted(begun))
            elif self._left_at is not None:
                yield self._blame_leaving(f"booking the {self._domain}")
        elif made is not None and check.turn is not None and all(said[slot][0].turn < made for slot in slots):
            if self._dialogue.turns[check.turn].speaker == "system":
                yield _blame_bot(f"The bot booked wrongly. {check.reason}", self._first_wrong_booking_turn(check))
        elif refusals := [] if made is not None else list(self._blame_refusal(is_complete=True)):
            yield from refusals
        elif asked := [said[slot][-1].turn for slot in slots] or self._last_request_turn():
            agreed = [entry.turn for entry in self._ledger.find("user", "affirm") if self._is_go_ahead(entry.turn)]
            yield from self._blame_ignored(
                "the booking" if evidence.task.booking else "the request", max([*asked, *agreed])
            )

    def _blame_refusal(self, *, is_complete: bool) -> Iterator[Blame]:
        """The blame for a booking that the bot refused or broke down on, if there is any.

        It is the bot's if it broke down or gave no reason. Otherwise, once the user has given every value
        (`is_complete`), it is the bot's if the goal expects `done`, and else the goal's.
        """
        ledger, expect = self._ledger, self._dialogue.goal.expect
        refusals = ledger.find("system", "nobook", *([] if self._evidence.rows else ["nooffer"]), slot="")
        if broken := ledger.find("system", "broke_down"):
            yield _blame_bot("The bot could not book, for a fault of its own.", broken[0].turn)
        elif refusals and not any(entry.has_reason for entry in refusals):
            yield _blame_bot("The bot refused, and gave no reason.", refusals[0].turn)
        elif refusals and is_complete and expect and expect.outcome == "done":
            yield _blame_bot("The bot refused what the goal expects it to do.", refusals[-1].turn)
        elif refusals and is_complete:
            yield Blame(
                party="goal", reason="The bot refused each booking that the goal allows.", turn=refusals[-1].turn
            )

    def _last_request_turn(self) -> list[int]:
        """The turn of the user's last wish or request to book, as a list of one, or an empty list."""
        return [entry.turn for entry in self._ledger.find("user", "inform", "book")][-1:]

    def _is_go_ahead(self, turn: int) -> bool:
        """Whether the user's `turn` follows a reply that asked for confirmation or offered to book."""
        return any(entry.turn == turn - 1 for entry in self._ledger.find("system", "confirm", "offerbook"))

    def _first_wrong_booking_turn(self, check: Check) -> int | None:
        """The first turn in which the bot booked with the check's wrong value, or else the check's own turn.

        A bot that is corrected may make the same wrong booking again.
        """
        booked = {entry.turn for entry in self._ledger.find("system", "book")}
        told = [entry for entry in self._ledger.values("system", check.slot) if entry.turn in booked]
        asked = self._entries_giving(check.slot, self._evidence.booking[check.slot])[0].turn if check.slot else 0
        wrong = {entry.value for entry in told if entry.turn == check.turn}
        return next((entry.turn for entry in told if entry.value in wrong and entry.turn > asked), check.turn)

    def _blame_offer(self, check: Check) -> Iterator[Blame]:
        """The cause of a failed offer, found in the reply to the user's last wish or request."""
        for asked in self._ledger.find("user", "inform", "request", "book")[-1:]:
            yield from self._blame_ignored(f"the wish for the {self._domain}", asked.turn)

    def _blame_unsaid_value(self, slot: str, wanted: str, moves_on: Sequence[Entry]) -> Iterator[Blame]:
        """The blame for a value that the user never gave: the user's, or the bot's if it had to ask and did not.

        It is the user's omission only once it has gone on to something else (`moves_on`), has left the task, or has let
        the bot's question pass.
        """
        asked = [entry.turn + 1 for entry in self._ledger.find("system", "request", slot=slot)]
        if slot in self._dialogue.goal.withhold and not asked:
            turn = self._evidence.served_at if self._evidence.served_at is not None else self._last_user_turn - 1
            yield _blame_bot(f"The bot never asked for the {slot}, which the user gives only when asked.", turn)
            return
        refused = self._ledger.find("system", "nooffer", "nobook")
        fallbacks = self._evidence.task.fallback | self._evidence.task.booking_fallback
        asked += (
            [refused[-1].turn + 1] if refused and slot in fallbacks and self._is_refusal_justified(refused[-1]) else []
        )
        is_booking = slot in self._evidence.task.booking
        passed = [entry.turn for entry in moves_on if entry.intent != "book" or self._is_booking_turn(entry.turn)]
        passed = passed if not is_booking or self._evidence.done_at is not None else []
        turns = [*passed[:1], *(turn for turn in asked if turn <= self._last_user_turn), self._left_at]
        if found := [turn for turn in turns if turn is not None]:
            yield _blame_simulator(f"The user never gave the {self._domain}'s {slot} as {wanted}.", min(found))

    def _is_booking_turn(self, turn: int) -> bool:
        """Whether the user gave a booking value in `turn`. "I want to book a taxi" only opens a task."""
        return any(
            entry.turn == turn and entry.slot in self._evidence.task.booking for entry in self._ledger.values("user")
        )

    def _is_refusal_justified(self, refusal: Entry) -> bool:
        """Whether the refusal is of a booking, or is a "no match" for wishes that no row meets."""
        wishes = {slot: entry.value for slot, entry in self._ledger.wishes(refusal.turn).items()}
        return refusal.intent == "nobook" or not self._evidence.matching(wishes)

    def _blame_ignored(self, what: str, turn: int) -> Iterator[Blame]:
        """Blame on the bot if its reply ignored `what` the user said in `turn`.

        A reply that asks for something new, or finds no match, is fair. If the user left a question that it could have
        answered, the blame is the user's.
        """
        if turn + 1 >= len(self._dialogue.turns):
            return
        reply = [entry for entry in self._ledger.entries if entry.turn == turn + 1]
        wishes = self._ledger.wishes(turn + 1)
        open_questions = [entry for entry in reply if entry.intent == "request" and entry.slot not in wishes]
        has_left = self._left_at == turn + 2 or (self._is_leaving and turn == self._last_user_turn)
        own = {*self._dialogue.goal.facts, *(slot for slot, _ in self._evidence.task.values())}
        could_answer = any(
            e.intent in ("offerbook", "confirm") or (e in open_questions and e.slot in own) for e in reply
        )
        if any(entry.intent == "nooffer" for entry in reply) or (open_questions and not (has_left and could_answer)):
            return
        if has_left and could_answer:
            yield self._blame_leaving("answering the bot's question", pause=",")
            return
        if any(entry.intent == "ask" for entry in reply) and has_left:
            return
        if any(entry.intent == "confirm" for entry in reply):
            for slot, wish in wishes.items():
                if self._is_read_back_wrongly(slot, wish.value, reply):
                    what = f"the wish for the {slot} {wish.value}"
        is_loop = is_stuck(self._dialogue.turns[: turn + 2], "system")
        yield _blame_bot(f"The bot {'looped, and ' if is_loop else ''}ignored {what}.", turn + 1)

    def _is_read_back_wrongly(self, slot: str, wanted: str, reply: Sequence[Entry]) -> bool:
        """Whether the reply gives values for the slot, and none of them can be the wanted one."""
        recap = [entry.value for entry in reply if entry.intent == "inform" and entry.slot == slot]
        return (
            bool(recap)
            and wanted != DONT_CARE
            and not any(loosely_equal(self._ledger.slot(slot), v, wanted) for v in recap)
        )

    def _blame_leaving(self, undone: str, pause: str = "") -> Blame:
        """Blame on the user for leaving early, or moving on, without doing `undone`. `pause` is a comma or empty.

        `undone` follows "without" in the reason, as "booking the hotel" does.
        """
        how = "left early" if self._is_leaving and self._left_at == self._last_user_turn else "moved on"
        return _blame_simulator(f"The user {how}{pause} without {undone}.", self._left_at)

    def _first_mentions(self) -> list[Entry]:
        """The first entry for each distinct slot and value that the user gave."""
        return list({(entry.slot, entry.value): entry for entry in reversed(self._ledger.values("user"))}.values())

    def _offers(self) -> list[Entry]:
        """The bot's entries that inform, offer or book, except in turns that also say that nothing matches."""
        refused = {entry.turn for entry in self._ledger.find("system", "nooffer")}
        return [e for e in self._ledger.find("system", "inform", "offerbook", "book") if e.turn not in refused]
