"""Whether a goal was met: each constraint respected, each request answered truly, each booking made rightly."""

from collections.abc import Iterator, Sequence
from functools import partial

from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.ledger import Entry
from usergraph.prompts.intents import is_action
from usergraph.prompts.values import slot_name
from usergraph.schema.dialogue import DONT_CARE, Check
from usergraph.values.comparing import ambiguity, ambiguity_among, compare, loosely_equal, same
from usergraph.values.mentions import is_spottable
from usergraph.values.phrases import stems
from usergraph.values.shapes import is_ambiguous_date
from usergraph.values.text import contains_phrase

_SETTLES_AN_ANSWER = "A larger --reader, or a database, would settle it."
_NO_OFFER = ("nooffer", "nobook", "broke_down", "put_off")
_SAY_WHICH = "Give the task a `booking` if something is to be done, or leave its `intent` out."


def checks_of(case: TaskEvidence) -> Iterator[Check]:
    """The checks of one task."""
    for slot, wanted in case.first_choice.items() if case.rows and not case.matching(case.first_choice) else ():
        if advice := ambiguity_among(case.ledger.slot(slot), wanted):
            reason = f"Whether any {case.task.domain} has the {slot} {wanted} cannot be told. {advice}"
            yield Check(task=case.ledger.index, kind="constraint", slot=slot, passed=None, reason=reason)
            return
    for slot, wanted in case.constraints.items():
        if wanted != DONT_CARE:
            yield _constraint(case, slot, wanted)
    if case.is_errand and not _may_be_a_look_up(case):
        yield from _errand(case)
    elif case.is_errand and (is_action(case.task.intent or "") or not case.task.requests):
        reason = f"The bot never spoke of doing it, but `{case.task.intent}` may be only a question. {_SAY_WHICH}"
        yield Check(task=case.ledger.index, kind="booking", passed=None, reason=reason)
    elif not case.task.requests:
        yield _offer(case)
    yield from (_request(case, slot) for slot in case.task.requests)


def _may_be_a_look_up(case: TaskEvidence) -> bool:
    """Whether only its intent makes the task an errand, and nothing in the dialogue bears that out."""
    outcomes = case.ledger.find("system", "book", "nobook", "confirm", "put_off", "other_done", "unclear", "offerbook")
    is_plain_verb = is_action(case.task.intent or "") and not case.task.requests
    return not (case.task.booking or outcomes or case.calls or case.completion.is_done or is_plain_verb)


def _held_against(case: TaskEvidence, said: Sequence[Entry], wanted: str) -> tuple[bool | None, str]:
    """Whether one of the values that a turn has for a slot is the wanted one, and what would settle it if unsure.

    Other words may be a paraphrase, unless the bot has used the wanted ones before.
    """
    slot = case.ledger.slot(said[-1].slot)
    answers = [compare(slot, entry.value, wanted) for entry in said]
    if any(answers) or None not in answers:
        return any(answers), ""
    if slot.kind == "date" and any(map(is_ambiguous_date, (wanted, said[-1].value))):
        return None, " Say how the date is meant, with --date-order."
    if advice := ambiguity(slot, said[-1].value, wanted):
        return None, f" {advice}"
    was_echoed = any(case.is_value(entry, wanted) for entry in case.ledger.values("system", said[-1].slot))
    if was_echoed and slot.kind == "text" and not any(stems(entry.value) & stems(wanted) for entry in said):
        return False, ""
    return None, " If the two mean the same, list one among the slot's `synonyms`; if not, list both as `values`."


def _constraint(case: TaskEvidence, slot: str, wanted: str) -> Check:
    check, ledger = partial(Check, task=case.ledger.index, kind="constraint", slot=slot), case.ledger
    definition, asked = ledger.slot(slot), case.mentions(slot, wanted)
    told, bound = (
        ledger.values("system", slot),
        {"at_least": "at least ", "at_most": "at most "}.get(definition.match, ""),
    )
    offered = [entry for entry in told if definition.match == "equal" and case.is_value(entry, wanted)]
    if not asked and not offered and not _is_sent(case, slot, wanted):
        if (turn := case.paraphrase(slot)) is not None:
            return check(passed=True, reason=f"The user gave the {slot} in words of their own.", turn=turn)
        return check(passed=False, reason=f"Nobody gave the {slot} as {wanted}.")
    if fault := _wrong_argument(case, slot, wanted):
        return check(passed=False, reason=fault, turn=case.done_at)
    if (row := case.subject) and slot in row:
        reason = f"The {slot_name(slot, definition)} of {case.name_of(row)} is {row[slot]}; {bound}{wanted} was wanted."
        if advice := ambiguity(definition, row[slot], wanted):
            return check(passed=None, reason=f"{reason} {advice}", turn=case.subject_turn)
        return check(passed=case.fits(row, slot, wanted), reason=reason, turn=case.subject_turn)
    free = [a for a in case.answers.values() if not is_spottable(ledger.slot(a.slot)) and a.slot != slot]
    said = [e for e in ledger.values(None, slot) if not any(_is_part(e, answer) for answer in free)]
    # Once a model's reading has it done or answered, a farewell or another task's news changes nothing.
    if (end := case.served_at if not case.is_errand else case.completion.turn) is not None:
        offered, said = ([e for e in each if e.turn <= end or not e.is_targeted] for each in (offered, said))
    served = end if case.is_read_by_model and end is not None else case.served_at
    if asked and served is not None and asked[0].turn < served:
        # To object to what the bot has done, or to name the wanted value in a later question, does not undo it.
        asked, said = ([e for e in each if e.turn < served or e.speaker == "system"] for each in (asked, said))
    if not (last := max([*asked, *offered, *said], key=lambda entry: entry.turn, default=None)):
        return check(passed=True, reason=f"Its tool call has the {slot} {wanted}.", turn=case.done_at)
    if last in asked and (doubt := _never_put_right(case, slot, wanted)):
        return check(passed=None, reason=doubt, turn=case.done_at)
    alike = [entry for entry in [*offered, *said] if entry.turn == last.turn]
    is_met, advice = (True, "") if last in asked else _held_against(case, alike, wanted)
    reason = f"The last word on the {slot} was {wanted if is_met else last.value}; {wanted} was wanted.{advice}"
    return check(passed=is_met, reason=reason, turn=last.turn)


def _never_put_right(case: TaskEvidence, slot: str, wanted: str) -> str | None:
    """Why the user's correction is no evidence: the bot had done it with another value, and named no new one since."""
    told, claims = case.ledger.values("system", slot), [entry.turn for entry in case.ledger.find("system", "book")]
    last = [entry for entry in told if entry.turn == told[-1].turn]
    is_claimed_again = bool(last) and last[0].turn in claims and last[0].turn < (case.done_at or 0)
    if not is_claimed_again or case.task.booking_fallback or case.subject or _is_sent(case, slot, wanted):
        return None
    is_wrong = _held_against(case, last, wanted)[0] is False
    return (
        f"It was done with the {slot} {last[-1].value}, and no reply says that it is now {wanted}."
        if is_wrong
        else None
    )


def _is_sent(case: TaskEvidence, slot: str, wanted: str) -> bool:
    return any(same(case.ledger.slot(slot), each, wanted) for each in case.arguments(slot))


def _wrong_argument(case: TaskEvidence, slot: str, wanted: str) -> str | None:
    sent = case.arguments(slot)
    is_wrong = sent and not any(loosely_equal(case.ledger.slot(slot), each, wanted) for each in sent)
    return f"Its tool call has the {slot} {sent[0]}; {wanted} was wanted." if is_wrong else None


def _is_part(told: Entry, answer: Entry) -> bool:
    """An address may end in "City Centre" wherever the place is, but "in the centre" says where."""
    is_stated = any(contains_phrase(answer.value, f"{lead} {told.value}") for lead in ("in", "in the"))
    return told.turn == answer.turn and contains_phrase(answer.value, told.value) and not is_stated


def _request(case: TaskEvidence, slot: str) -> Check:
    check, row = partial(Check, task=case.ledger.index, kind="request", slot=slot), case.subject
    if not (answer := case.answers.get(slot)):
        unasked = [] if case.ledger.find("user", "request", slot=slot) else case.ledger.values("system", slot)
        if unsure := [e for e in unasked if e.is_targeted] + case.ledger.find("system", "unsure", slot=slot):
            reason = f"The reader cannot tell whether turn {unsure[-1].turn} gives the {slot}. {_SETTLES_AN_ANSWER}"
            return check(passed=None, reason=reason, turn=unsure[-1].turn)
        return check(passed=False, reason=f"The bot never gave the {slot}.")
    if answer.intent == "unknown":
        is_lacking = slot not in row if row else bool(case.matching(case.constraints) & case.rows.lacking(slot))
        return check(passed=is_lacking, reason=f"The bot did not know the {slot}.", turn=answer.turn)
    told = f"The bot gave the {slot} as {answer.value.rstrip(' .!')}"
    if row is None:
        bearing_out = case.told_of(answer) | case.rows.lacking(slot)
        is_true = not case.rows or bool(case.matching(case.constraints) & bearing_out)
        if not is_true and (advice := ambiguity_among(case.ledger.slot(slot), answer.value)):
            return check(passed=None, reason=f"{told}. {advice}", turn=answer.turn)
        reason = f"{told}." if is_true else f"{told}, which is that of no {case.task.domain} that matches."
        return check(passed=is_true, reason=reason, turn=answer.turn)
    if case.bears_out(row, answer):
        return check(passed=True, reason=f"{told}.", turn=answer.turn)
    if advice := ambiguity(case.ledger.slot(slot), row[slot], answer.value):
        return check(passed=None, reason=f"{told}. {advice}", turn=answer.turn)
    return check(passed=False, reason=f"{told}, but that of {case.name_of(row)} is {row[slot]}.", turn=answer.turn)


def _errand(case: TaskEvidence) -> Iterator[Check]:
    """Whether it was done, for the entity on offer, and with the right values."""
    booked, offered, index = case.booked_row, case.subject, case.ledger.index
    if case.done_at is not None and booked and offered and booked is not offered:
        reason = f"The bot offered {case.name_of(offered)}, but the reference is that of {case.name_of(booked)}."
        yield Check(
            task=index, kind="booking", passed=False, reason=reason, turn=max(case.done_at, case.subject_turn or 0)
        )
    else:
        yield from case.completion.checks(index, "booking")
    # Whether or not the reader is sure of the reply, another value in it is not what was wanted.
    turn = case.completion.turn if case.completion.is_done is None else case.done_at
    for slot, wanted in case.booking.items() if turn is not None else ():
        yield _booked_value(case, slot, wanted, turn or 0)


def _booked_value(case: TaskEvidence, slot: str, wanted: str, turn: int) -> Check:
    """A value that the bot does not repeat is taken to be the one that was last said before it booked."""
    check = partial(Check, task=case.ledger.index, kind="booking", slot=slot)
    said = [entry for entry in case.ledger.values(None, slot) if entry.turn <= turn]
    if fault := _wrong_argument(case, slot, wanted):
        return check(passed=False, reason=fault, turn=turn)
    if not said:
        is_sent = _is_sent(case, slot, wanted)
        reason = f"Its tool call has the {slot} {wanted}." if is_sent else f"It was booked with no {slot} given."
        return check(passed=is_sent or (False if case.completion.is_done else None), reason=reason, turn=turn)
    if doubt := _never_put_right(case, slot, wanted):
        return check(passed=None, reason=doubt, turn=turn)
    is_right, advice = _held_against(case, [entry for entry in said if entry.turn == said[-1].turn], wanted)
    if is_right and case.ledger.slot(slot).match == "equal":
        is_right = any(case.is_value(entry, wanted) for entry in said)
    reason = f"It was booked with the {slot} {wanted if is_right else said[-1].value}; {wanted} was wanted.{advice}"
    return check(passed=is_right, reason=reason, turn=said[-1].turn)


def _offer(case: TaskEvidence) -> Check:
    """Judged by the bot's replies from the user's last wish on. An errand must not be left at a question."""
    check, ledger = partial(Check, task=case.ledger.index, kind="offer"), case.ledger
    since = max((entry.turn for entry in ledger.values("user")), default=-1)
    refusals = [entry.turn for entry in ledger.find("system", *_NO_OFFER) if entry.turn > since]
    told = [*ledger.find("system", "inform", "offerbook", "book"), *([] if case.rows else ledger.unparsed)]
    offers = [entry.turn for entry in told if entry.speaker == "system" and entry.turn not in refusals]
    asking = [entry.turn for entry in ledger.find("system", "request", "confirm", "pardon")] if case.task.intent else []
    good = [turn for turn in offers if turn not in asking and (turn > since or not (refusals or asking))]
    if good and (case.rows or not case.has_given_up):
        return check(passed=True, reason="The bot had something to offer.", turn=max(good))
    is_told_nothing = not any(entry.speaker == "system" and entry.turn > since for entry in ledger.entries)
    if is_told_nothing and case.is_read_by_model and not case.has_given_up:
        reason = "The reader finds no value in the bot's replies. Give the task `requests`, or the goal `expect.says`."
        return check(passed=None, reason=reason)
    return check(passed=False, reason="The bot offered nothing.", turn=max(refusals, default=None))
