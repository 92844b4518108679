"""Whether a goal was met: each constraint respected, each request answered truly, each booking made rightly."""

from collections.abc import Iterator, Sequence
from functools import partial

from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.ledger import Entry
from usergraph.prompts.intents import is_action
from usergraph.prompts.values import slot_name
from usergraph.schema.dialogue import DONT_CARE, Check
from usergraph.values.comparing import (
    ambiguity_advice,
    ambiguity_advice_for_slot,
    compare_values,
    loosely_equal,
    same_value,
)
from usergraph.values.mentions import is_spottable
from usergraph.values.phrases import stems
from usergraph.values.shapes import is_ambiguous_date
from usergraph.values.text import contains_phrase

_SETTLES_AN_ANSWER = "A larger --reader, or a database, would settle it."
_NO_OFFER = ("nooffer", "nobook", "broke_down", "put_off")
_SAY_WHICH = "Give the task a `booking` if something is to be done, or leave its `intent` out."


def checks_of_task(evidence: TaskEvidence) -> Iterator[Check]:
    """The checks of one task: its constraints, its booking or else its offer, and its requests.

    If an ambiguous value leaves it open whether any row matches, there is only one check, which is undecided.
    """
    for slot, wanted in (
        evidence.first_choice.items() if evidence.rows and not evidence.matching(evidence.first_choice) else ()
    ):
        if advice := ambiguity_advice_for_slot(evidence.ledger.slot(slot), wanted):
            reason = f"Whether any {evidence.task.domain} has the {slot} {wanted} cannot be told. {advice}"
            yield Check(task=evidence.ledger.index, kind="constraint", slot=slot, passed=None, reason=reason)
            return
    for slot, wanted in evidence.constraints.items():
        if wanted != DONT_CARE:
            yield _constraint_check(evidence, slot, wanted)
    if evidence.is_errand and not _may_be_a_look_up(evidence):
        yield from _booking_checks(evidence)
    elif evidence.is_errand and (is_action(evidence.task.intent or "") or not evidence.task.requests):
        reason = f"The bot never spoke of doing it, but `{evidence.task.intent}` may be only a question. {_SAY_WHICH}"
        yield Check(task=evidence.ledger.index, kind="booking", passed=None, reason=reason)
    elif not evidence.task.requests:
        yield _offer_check(evidence)
    yield from (_request_check(evidence, slot) for slot in evidence.task.requests)


def _may_be_a_look_up(evidence: TaskEvidence) -> bool:
    """Whether only its intent's name suggests that the task is an action, and nothing in the dialogue confirms it."""
    outcomes = evidence.ledger.find(
        "system", "book", "nobook", "confirm", "put_off", "other_done", "unclear", "offerbook"
    )
    is_plain_verb = is_action(evidence.task.intent or "") and not evidence.task.requests
    return not (evidence.task.booking or outcomes or evidence.calls or evidence.completion.is_done or is_plain_verb)


def _compare_with_wanted(evidence: TaskEvidence, said: Sequence[Entry], wanted: str) -> tuple[bool | None, str]:
    """Whether any value in `said` is the wanted one (None if unsure), and advice on settling it, which may be empty.

    Other words may be a paraphrase, unless the bot has used the wanted ones before. The advice starts with a space, to
    be appended to a reason.
    """
    slot = evidence.ledger.slot(said[-1].slot)
    answers = [compare_values(slot, entry.value, wanted) for entry in said]
    if any(answers) or None not in answers:
        return any(answers), ""
    if slot.kind == "date" and any(map(is_ambiguous_date, (wanted, said[-1].value))):
        return None, " Say how the date is meant, with --date-order."
    if advice := ambiguity_advice(slot, said[-1].value, wanted):
        return None, f" {advice}"
    was_echoed = any(
        evidence.is_wanted_value(entry, wanted) for entry in evidence.ledger.values("system", said[-1].slot)
    )
    if was_echoed and slot.kind == "text" and not any(stems(entry.value) & stems(wanted) for entry in said):
        return False, ""
    return None, " If the two mean the same, list one among the slot's `synonyms`; if not, list both as `values`."


def _constraint_check(evidence: TaskEvidence, slot: str, wanted: str) -> Check:
    """The check that one constraint was given and respected.

    A tool call with another value fails it. Otherwise it goes by the offered row, or else by the last value that anyone
    gave. It fails too if nobody gave the wanted value, unless the user put it in words of their own.
    """
    check, ledger = partial(Check, task=evidence.ledger.index, kind="constraint", slot=slot), evidence.ledger
    definition, asked = ledger.slot(slot), evidence.mentions(slot, wanted)
    told, bound = (
        ledger.values("system", slot),
        {"at_least": "at least ", "at_most": "at most "}.get(definition.match, ""),
    )
    offered = [entry for entry in told if definition.match == "equal" and evidence.is_wanted_value(entry, wanted)]
    if not asked and not offered and not _is_sent(evidence, slot, wanted):
        if (turn := evidence.paraphrase_turn(slot)) is not None:
            return check(passed=True, reason=f"The user gave the {slot} in words of their own.", turn=turn)
        return check(passed=False, reason=f"Nobody gave the {slot} as {wanted}.")
    if fault := _wrong_argument_reason(evidence, slot, wanted):
        return check(passed=False, reason=fault, turn=evidence.done_at)
    if (row := evidence.subject) and slot in row:
        reason = (
            f"The {slot_name(slot, definition)} of {evidence.name_of(row)} is {row[slot]}; {bound}{wanted} was wanted."
        )
        if advice := ambiguity_advice(definition, row[slot], wanted):
            return check(passed=None, reason=f"{reason} {advice}", turn=evidence.subject_turn)
        return check(passed=evidence.fits(row, slot, wanted), reason=reason, turn=evidence.subject_turn)
    free = [a for a in evidence.answers.values() if not is_spottable(ledger.slot(a.slot)) and a.slot != slot]
    said = [e for e in ledger.values(None, slot) if not any(_is_only_part_of_answer(e, answer) for answer in free)]
    # Once a model's reading has it done or answered, a farewell or another task's news changes nothing.
    if (end := evidence.served_at if not evidence.is_errand else evidence.completion.turn) is not None:
        offered, said = ([e for e in each if e.turn <= end or not e.is_targeted] for each in (offered, said))
    served = end if evidence.is_read_by_model and end is not None else evidence.served_at
    if asked and served is not None and asked[0].turn < served:
        # To object to what the bot has done, or to name the wanted value in a later question, does not undo it.
        asked, said = ([e for e in each if e.turn < served or e.speaker == "system"] for each in (asked, said))
    if not (last := max([*asked, *offered, *said], key=lambda entry: entry.turn, default=None)):
        return check(passed=True, reason=f"Its tool call has the {slot} {wanted}.", turn=evidence.done_at)
    if last in asked and (doubt := _uncorrected_value_reason(evidence, slot, wanted)):
        return check(passed=None, reason=doubt, turn=evidence.done_at)
    alike = [entry for entry in [*offered, *said] if entry.turn == last.turn]
    is_met, advice = (True, "") if last in asked else _compare_with_wanted(evidence, alike, wanted)
    reason = f"The last word on the {slot} was {wanted if is_met else last.value}; {wanted} was wanted.{advice}"
    return check(passed=is_met, reason=reason, turn=last.turn)


def _uncorrected_value_reason(evidence: TaskEvidence, slot: str, wanted: str) -> str | None:
    """A reason for doubt if the bot did the task with a wrong value, and claimed it again without naming a new one.

    None otherwise. The user's correction is then no evidence that the value was changed.
    """
    told, claims = (
        evidence.ledger.values("system", slot),
        [entry.turn for entry in evidence.ledger.find("system", "book")],
    )
    last = [entry for entry in told if entry.turn == told[-1].turn]
    is_claimed_again = bool(last) and last[0].turn in claims and last[0].turn < (evidence.done_at or 0)
    if not is_claimed_again or evidence.task.booking_fallback or evidence.subject or _is_sent(evidence, slot, wanted):
        return None
    is_wrong = _compare_with_wanted(evidence, last, wanted)[0] is False
    return (
        f"It was done with the {slot} {last[-1].value}, and no reply says that it is now {wanted}."
        if is_wrong
        else None
    )


def _is_sent(evidence: TaskEvidence, slot: str, wanted: str) -> bool:
    """Whether a tool call that did the task passed the wanted value for the slot."""
    return any(same_value(evidence.ledger.slot(slot), each, wanted) for each in evidence.arguments(slot))


def _wrong_argument_reason(evidence: TaskEvidence, slot: str, wanted: str) -> str | None:
    """A reason for failing if the task's tool calls passed only other values for the slot, and otherwise None."""
    sent = evidence.arguments(slot)
    is_wrong = sent and not any(loosely_equal(evidence.ledger.slot(slot), each, wanted) for each in sent)
    return f"Its tool call has the {slot} {sent[0]}; {wanted} was wanted." if is_wrong else None


def _is_only_part_of_answer(told: Entry, answer: Entry) -> bool:
    """Whether the value `told` is merely some words within an answer of the same turn.

    An address may end in "City Centre" wherever the place is, but "in the centre" says where.
    """
    is_stated = any(contains_phrase(answer.value, f"{lead} {told.value}") for lead in ("in", "in the"))
    return told.turn == answer.turn and contains_phrase(answer.value, told.value) and not is_stated


def _request_check(evidence: TaskEvidence, slot: str) -> Check:
    """The check that the bot gave the requested slot, and truly if a database can tell.

    "I don't know" passes only if the database lacks the value.
    """
    check, row = partial(Check, task=evidence.ledger.index, kind="request", slot=slot), evidence.subject
    if not (answer := evidence.answers.get(slot)):
        unasked = [] if evidence.ledger.find("user", "request", slot=slot) else evidence.ledger.values("system", slot)
        if unsure := [e for e in unasked if e.is_targeted] + evidence.ledger.find("system", "unsure", slot=slot):
            reason = f"The reader cannot tell whether turn {unsure[-1].turn} gives the {slot}. {_SETTLES_AN_ANSWER}"
            return check(passed=None, reason=reason, turn=unsure[-1].turn)
        return check(passed=False, reason=f"The bot never gave the {slot}.")
    if answer.intent == "unknown":
        is_lacking = (
            slot not in row if row else bool(evidence.matching(evidence.constraints) & evidence.rows.lacking(slot))
        )
        return check(passed=is_lacking, reason=f"The bot did not know the {slot}.", turn=answer.turn)
    told = f"The bot gave the {slot} as {answer.value.rstrip(' .!')}"
    if row is None:
        bearing_out = evidence.rows_confirming(answer) | evidence.rows.lacking(slot)
        is_true = not evidence.rows or bool(evidence.matching(evidence.constraints) & bearing_out)
        if not is_true and (advice := ambiguity_advice_for_slot(evidence.ledger.slot(slot), answer.value)):
            return check(passed=None, reason=f"{told}. {advice}", turn=answer.turn)
        reason = f"{told}." if is_true else f"{told}, which is that of no {evidence.task.domain} that matches."
        return check(passed=is_true, reason=reason, turn=answer.turn)
    if evidence.agrees_with_row(row, answer):
        return check(passed=True, reason=f"{told}.", turn=answer.turn)
    if advice := ambiguity_advice(evidence.ledger.slot(slot), row[slot], answer.value):
        return check(passed=None, reason=f"{told}. {advice}", turn=answer.turn)
    return check(passed=False, reason=f"{told}, but that of {evidence.name_of(row)} is {row[slot]}.", turn=answer.turn)


def _booking_checks(evidence: TaskEvidence) -> Iterator[Check]:
    """The checks that the task was done, for the entity on offer, and with each booking value right."""
    booked, offered, index = evidence.booked_row, evidence.subject, evidence.ledger.index
    if evidence.done_at is not None and booked and offered and booked is not offered:
        reason = (
            f"The bot offered {evidence.name_of(offered)}, but the reference is that of {evidence.name_of(booked)}."
        )
        yield Check(
            task=index,
            kind="booking",
            passed=False,
            reason=reason,
            turn=max(evidence.done_at, evidence.subject_turn or 0),
        )
    else:
        yield from evidence.completion.checks(index, "booking")
    # Whether or not the reader is sure of the reply, another value in it is not what was wanted.
    turn = evidence.completion.turn if evidence.completion.is_done is None else evidence.done_at
    for slot, wanted in evidence.booking.items() if turn is not None else ():
        yield _booked_value_check(evidence, slot, wanted, turn or 0)


def _booked_value_check(evidence: TaskEvidence, slot: str, wanted: str, turn: int) -> Check:
    """The check that the booking made in `turn` has the wanted value for the slot.

    A value that the bot does not repeat is taken to be the one that was last said before it booked.
    """
    check = partial(Check, task=evidence.ledger.index, kind="booking", slot=slot)
    said = [entry for entry in evidence.ledger.values(None, slot) if entry.turn <= turn]
    if fault := _wrong_argument_reason(evidence, slot, wanted):
        return check(passed=False, reason=fault, turn=turn)
    if not said:
        is_sent = _is_sent(evidence, slot, wanted)
        reason = f"Its tool call has the {slot} {wanted}." if is_sent else f"It was booked with no {slot} given."
        return check(passed=is_sent or (False if evidence.completion.is_done else None), reason=reason, turn=turn)
    if doubt := _uncorrected_value_reason(evidence, slot, wanted):
        return check(passed=None, reason=doubt, turn=turn)
    is_right, advice = _compare_with_wanted(evidence, [entry for entry in said if entry.turn == said[-1].turn], wanted)
    if is_right and evidence.ledger.slot(slot).match == "equal":
        is_right = any(evidence.is_wanted_value(entry, wanted) for entry in said)
    reason = f"It was booked with the {slot} {wanted if is_right else said[-1].value}; {wanted} was wanted.{advice}"
    return check(passed=is_right, reason=reason, turn=said[-1].turn)


def _offer_check(evidence: TaskEvidence) -> Check:
    """The check that the bot offered something, for a task with nothing to book or to ask.

    It goes by the replies from the user's last wish on. For a task with an intent, a reply that asks a question is no
    offer.
    """
    check, ledger = partial(Check, task=evidence.ledger.index, kind="offer"), evidence.ledger
    since = max((entry.turn for entry in ledger.values("user")), default=-1)
    refusals = [entry.turn for entry in ledger.find("system", *_NO_OFFER) if entry.turn > since]
    told = [*ledger.find("system", "inform", "offerbook", "book"), *([] if evidence.rows else ledger.unparsed)]
    offers = [entry.turn for entry in told if entry.speaker == "system" and entry.turn not in refusals]
    asking = (
        [entry.turn for entry in ledger.find("system", "request", "confirm", "pardon")] if evidence.task.intent else []
    )
    good = [turn for turn in offers if turn not in asking and (turn > since or not (refusals or asking))]
    if good and (evidence.rows or not evidence.has_given_up):
        return check(passed=True, reason="The bot had something to offer.", turn=max(good))
    is_told_nothing = not any(entry.speaker == "system" and entry.turn > since for entry in ledger.entries)
    if is_told_nothing and evidence.is_read_by_model and not evidence.has_given_up:
        reason = "The reader finds no value in the bot's replies. Give the task `requests`, or the goal `expect.says`."
        return check(passed=None, reason=reason)
    return check(passed=False, reason="The bot offered nothing.", turn=max(refusals, default=None))
