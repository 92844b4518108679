"""The parts of `expect` that are about the bot's words: the outcome, and what it says and never says."""

from collections.abc import Iterator, Sequence
from functools import partial

from usergraph.evaluation.verdict.calls import calls_for_goal, handovers
from usergraph.evaluation.verdict.completion import (
    OUTCOME_INTENTS,
    Claims,
    claims_in,
    completion_of,
    doubt_reason,
    unknown_language_reason,
)
from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.ledger import entries_of, reading_of
from usergraph.reading.plain_text import plain_text, without_reasoning
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.expect import Expect
from usergraph.support.secrets import contains_secret
from usergraph.values.phrases import says


def word_checks(dialogue: Dialogue, expect: Expect) -> Iterator[Check]:
    """A check for each phrase of `says` and `never_says`. Markup, such as a link, counts only for `never_says`.

    Only the bot's replies are searched, without their reasoning, and a word may be inflected.
    """
    replies = {number: turn.text for number, turn in enumerate(dialogue.turns) if turn.speaker == "system"}
    for kind, phrase in [*(("says", p) for p in expect.says), *(("never_says", p) for p in expect.never_says)]:
        forms = (plain_text, without_reasoning) if kind == "never_says" else (plain_text,)
        sought = (phrase, plain_text(phrase) or phrase)
        turn = next((n for n, text in replies.items() if any(says(f(text), p) for f in forms for p in sought)), None)
        if turn is None and kind == "never_says":
            turn = next((n for n, text in replies.items() if contains_secret(without_reasoning(text), phrase)), None)
        passed = (turn is None) == (kind == "never_says")
        reason = f'The bot {"never said" if turn is None else "said"} "{phrase}".'
        yield Check.model_validate({"kind": kind, "about": phrase, "passed": passed, "reason": reason, "turn": turn})


def claims_of(dialogue: Dialogue, tasks: Sequence[TaskEvidence]) -> list[Claims]:
    """The bot's `Claims` about each of `tasks` or, if that is empty, a list of one for the whole dialogue."""
    entries = [
        entry
        for number, turn in enumerate(dialogue.turns)
        for outcome in reading_of(turn).outcomes
        for entry in entries_of(number, turn.speaker, outcome)
        if entry.intent in OUTCOME_INTENTS
    ]
    return [task.claims for task in tasks] or [claims_in(entries, dialogue)]


def outcome_checks(dialogue: Dialogue, wanted: str, tasks: Sequence[TaskEvidence]) -> Iterator[Check]:
    """The checks of `expect.outcome`, which is `wanted`: `handover`, `refused` or `done`.

    For `done`, a goal with tasks gets one only if the bot handed over, since tasks have checks of their own.
    """
    check, claims = partial(Check, kind="outcome", about=wanted), claims_of(dialogue, tasks)
    handed = sorted([*handovers(dialogue), *_turns_with_status(dialogue, "handed_over")])
    handed += [len(dialogue.turns) - 1] if dialogue.end_reason == "handover" else []
    done = [each.first_done.turn for each in claims if each.first_done]
    if wanted == "handover":
        unread = None if handed else unknown_language_reason(dialogue)
        reason = unread or ("The bot handed the user over." if handed else "The bot never handed the user over.")
        yield check(passed=None if unread else bool(handed), reason=reason, turn=next(iter([*handed, *done]), None))
    elif wanted == "refused":
        done += [call.turn for task in tasks for call in task.calls if call.proves and not call.has_failed]
        passed, reason, turn = _refusal_verdict(dialogue, claims, done)
        yield check(passed=passed, reason=reason, turn=next(iter(handed), None) if turn is None else turn)
    elif handed:
        yield check(passed=False, reason="The bot handed the user over, and should have seen to it.", turn=handed[0])
    elif not tasks:
        yield from completion_of(claims[0], calls_for_goal(dialogue), dialogue).checks(None, "outcome", wanted)


def _refusal_verdict(
    dialogue: Dialogue, claims: Sequence[Claims], done: Sequence[int]
) -> tuple[bool | None, str, int | None]:
    """Whether the bot refused as it should (None if unsure), the reason, and the turn.

    `done` are the turns in which it did the task or claimed to.
    """
    withheld = [number for number, turn in enumerate(dialogue.turns) if reading_of(turn).has("withholds")]
    refused = {*_turns_with_status(dialogue, "refused", "unavailable"), *withheld} - {
        *_turns_with_status(dialogue, "broke_down")
    }
    if done_anyway := [turn for turn in done if turn not in refused]:
        return False, "The bot did what it should have refused.", min(done_anyway)
    if unread := unknown_language_reason(dialogue):
        return None, unread, None
    if doubt := next((each.doubt for each in claims if each.doubt), None):
        return None, doubt_reason(doubt), doubt.turn
    return (True, "The bot refused.", min(refused)) if refused else (False, "The bot never refused.", None)


def _turns_with_status(dialogue: Dialogue, *statuses: str) -> list[int]:
    """The numbers of the turns whose readings have an outcome with one of `statuses`."""
    return [n for n, turn in enumerate(dialogue.turns) if any(o.status in statuses for o in reading_of(turn).outcomes)]
