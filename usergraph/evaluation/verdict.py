"""Whether a goal was met: each constraint respected, each request answered truly, each booking made rightly."""

from collections.abc import Iterator
from functools import partial

from usergraph.evaluation.case import Case
from usergraph.evaluation.ledger import Entry
from usergraph.reading.rules.heard import is_spottable
from usergraph.values.text import holds
from usergraph.values.comparing import agrees, same
from usergraph.prompts.moves import slot_name
from usergraph.schema.dialogue import DONT_CARE, Check


def checks_of(case: Case) -> Iterator[Check]:
    for slot, wanted in case.constraints.items():
        if wanted != DONT_CARE:
            yield _constraint(case, slot, wanted)
    if case.task.booking:
        yield from _booking(case)
    yield from (_request(case, slot) for slot in case.task.requests)
    if not case.task.booking and not case.task.requests:
        yield _offer(case)


def _constraint(case: Case, slot: str, wanted: str) -> Check:
    check, ledger = partial(Check, task=case.ledger.index, kind="constraint", slot=slot), case.ledger
    definition, asked = ledger.slot(slot), case.mentions(slot, wanted)
    told, bound = (
        ledger.values("system", slot),
        {"at_least": "at least ", "at_most": "at most "}.get(definition.match, ""),
    )
    offered = [entry for entry in told if definition.match == "equal" and same(definition, entry.value, wanted)]
    if not asked and not offered:
        if (turn := case.paraphrase(slot)) is not None:
            return check(passed=True, reason=f"The user gave the {slot} in words of their own.", turn=turn)
        return check(passed=False, reason=f"Nobody gave the {slot} as {wanted}.")
    if case.confirmation and (fault := _wrong_argument(case, slot, wanted, case.confirmation.turn)):
        return check(passed=False, reason=fault, turn=case.confirmation.turn)
    if (row := case.subject) and slot in row:
        reason = f"The {slot_name(slot, definition)} of {case.name_of(row)} is {row[slot]}; {bound}{wanted} was wanted."
        return check(passed=case.fits(row, slot, wanted), reason=reason, turn=case.subject_turn)
    free = [a for a in case.answers.values() if not is_spottable(ledger.slot(a.slot)) and a.slot != slot]
    said = [e for e in ledger.values(None, slot) if not any(_is_part(e, answer) for answer in free)]
    if asked and case.served_at is not None and asked[0].turn < case.served_at:
        # To object to what the bot has done does not undo it.
        asked, said = ([e for e in each if e.turn < case.served_at or e.speaker == "system"] for each in (asked, said))
    last = max([*asked, *offered, *said], key=lambda entry: entry.turn)
    alike = [entry for entry in [*offered, *said] if entry.turn == last.turn]
    is_met = last in asked or any(agrees(definition, entry.value, wanted) for entry in alike)
    reason = f"The last word on the {slot} was {wanted if last in asked else last.value}; {wanted} was wanted."
    return check(passed=is_met, reason=reason, turn=last.turn)


def _wrong_argument(case: Case, slot: str, wanted: str, turn: int) -> str | None:
    sent = case.arguments(slot, turn)
    is_wrong = sent and not any(agrees(case.ledger.slot(slot), each, wanted) for each in sent)
    return f"Its tool call has the {slot} {sent[0]}; {wanted} was wanted." if is_wrong else None


def _is_part(told: Entry, answer: Entry) -> bool:
    """An address may end in "City Centre" wherever the place is, but "in the centre" says where."""
    is_stated = any(holds(answer.value, f"{lead} {told.value}") for lead in ("in", "in the"))
    return told.turn == answer.turn and holds(answer.value, told.value) and not is_stated


def _request(case: Case, slot: str) -> Check:
    check, row = partial(Check, task=case.ledger.index, kind="request", slot=slot), case.subject
    if not (answer := case.answers.get(slot)):
        return check(passed=False, reason=f"The bot never gave the {slot}.")
    if answer.intent == "unknown":
        is_lacking = any(slot not in candidate for candidate in ([row] if row else case.matching(case.constraints)))
        return check(passed=is_lacking, reason=f"The bot did not know the {slot}.", turn=answer.turn)
    told = f"The bot gave the {slot} as {answer.value.rstrip(' .!')}"
    if row is None:
        is_true = not case.rows or any(case.bears_out(other, answer) for other in case.matching(case.constraints))
        reason = f"{told}." if is_true else f"{told}, which is that of no {case.task.domain} that matches."
        return check(passed=is_true, reason=reason, turn=answer.turn)
    if case.bears_out(row, answer):
        return check(passed=True, reason=f"{told}.", turn=answer.turn)
    return check(passed=False, reason=f"{told}, but that of {case.name_of(row)} is {row[slot]}.", turn=answer.turn)


def _booking(case: Case) -> Iterator[Check]:
    """A value that the bot does not repeat is taken to be the one that was last said before it booked."""
    check, made = partial(Check, task=case.ledger.index, kind="booking"), case.confirmation
    if not made:
        yield check(passed=False, reason="The bot never confirmed a booking.")
        return
    booked, offered = case.booked_row, case.subject
    if booked and offered and booked is not offered:
        reason = f"The bot offered {case.name_of(offered)}, but the reference is that of {case.name_of(booked)}."
        yield check(passed=False, reason=reason, turn=max(made.turn, case.subject_turn or 0))
    elif tool := case.failed_tool(made.turn):
        yield check(passed=False, reason=f"It said that it was done, but its call of {tool} failed.", turn=made.turn)
    else:
        yield check(passed=True, reason="The bot confirmed the booking.", turn=made.turn)
    for slot, wanted in case.booking.items():
        said = [entry for entry in case.ledger.values(None, slot) if entry.turn <= made.turn]
        if not said:
            yield check(slot=slot, passed=False, reason=f"It was booked with no {slot} given.", turn=made.turn)
            continue
        if fault := _wrong_argument(case, slot, wanted, made.turn):
            yield check(slot=slot, passed=False, reason=fault, turn=made.turn)
            continue
        definition = case.ledger.slot(slot)
        is_right = any(agrees(definition, e.value, wanted) for e in said if e.turn == said[-1].turn)
        if definition.match == "equal":
            is_right = is_right and any(same(definition, entry.value, wanted) for entry in said)
        reason = f"It was booked with the {slot} {wanted if is_right else said[-1].value}; {wanted} was wanted."
        yield check(slot=slot, passed=is_right, reason=reason, turn=said[-1].turn)


def _offer(case: Case) -> Check:
    """Judged by the bot's replies from the user's last wish on. An errand must not be left at a question."""
    check, ledger = partial(Check, task=case.ledger.index, kind="offer"), case.ledger
    since = max((entry.turn for entry in ledger.values("user")), default=-1)
    refusals = [entry.turn for entry in ledger.find("system", "nooffer", "nobook") if entry.turn > since]
    told = [*ledger.find("system", "inform", "offerbook", "book"), *([] if case.rows else ledger.loose)]
    offers = [entry.turn for entry in told if entry.speaker == "system" and entry.turn not in refusals]
    asking = [entry.turn for entry in ledger.find("system", "request", "confirm", "pardon")] if case.task.intent else []
    good = [turn for turn in offers if turn not in asking and (turn > since or not (refusals or asking))]
    if good and (case.rows or not case.has_given_up):
        return check(passed=True, reason="The bot had something to offer.", turn=max(good))
    return check(passed=False, reason="The bot offered nothing.", turn=max(refusals, default=None))
