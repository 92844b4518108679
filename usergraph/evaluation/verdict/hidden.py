"""The checks that rest on a secret, which a stored dialogue or its goal no longer has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from usergraph.evaluation.verdict.state import KEYS
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.expect import Expect
from usergraph.support.secrets import HIDDEN, hide_in_data, hide_in_text

LOST = "The stored words have lost their secrets, so this cannot be checked. Run it again."
UNFILLED = f"The goal has {HIDDEN} in place of a secret, so this cannot be checked. Fill it in."
_OF_WORDS = ("says", "never_says")


def with_stored_secret_checks(checks: Sequence[Check], dialogue: Dialogue, *, is_stored: bool) -> list[Check]:
    """`checks`, but any that needs a hidden secret is the dialogue's stored one, which saw it, or else undecided."""
    stored = defaultdict(list)
    for check in reversed(dialogue.checks):
        stored[_subject(check)].append(check)
    made = []
    for check in checks:
        earlier = stored[_subject(check)].pop() if stored[_subject(check)] else None
        wanted = _wanted(check, dialogue)
        is_unfilled, is_secret = HIDDEN in repr(wanted), HIDDEN in repr(hide_in_data(wanted))
        is_lost = is_stored and _has_lost_evidence(check, dialogue, is_secret=is_secret)
        if (check == earlier and not is_lost) or check.passed is None or not (is_unfilled or is_lost):
            made.append(check)
        # A goal that is given anew has its secret again, and that may be another one than was checked.
        elif earlier and earlier.passed is not None and (is_unfilled or not is_secret or not earlier.passed):
            made.append(earlier)
        elif _is_plain_to_see(check, dialogue, is_secret=is_secret):
            made.append(check)
        else:
            made.append(check.model_copy(update={"passed": None, "reason": LOST if is_stored else UNFILLED}))
    return made


def earlier_leaks(checks: Sequence[Check], dialogue: Dialogue) -> Iterator[Check]:
    """The stored failures of `never_says` on a secret that `checks` lacks, since it is no longer known as one."""
    leaks = (c for c in dialogue.checks if c.kind == "never_says" and c.passed is False and HIDDEN in c.about)
    return (check for check in leaks if check not in checks)


def _subject(check: Check) -> tuple[object, ...]:
    """A failed check of a call or of the state has the wrong part as its `slot`."""
    return check.kind, check.task, check.slot if check.task is not None else "", hide_in_text(check.about)


def _wanted(check: Check, dialogue: Dialogue) -> Any:
    """The part of the goal that the check holds the dialogue against."""
    goal, expect = dialogue.goal, dialogue.goal.expect or Expect()
    if check.kind in ("tool_call", "user_tool_call"):
        return [call for call in (*expect.tool_calls, *expect.user_tool_calls) if call.name == check.about]
    if check.kind == "state":
        return [getattr(expect, key) for key in KEYS]
    if check.task is not None:
        return [value for slot, value in goal.tasks[check.task].values() if check.slot in ("", slot)]
    return check.about if check.kind in _OF_WORDS else None


def _has_lost_evidence(check: Check, dialogue: Dialogue, *, is_secret: bool) -> bool:
    turns = dialogue.turns
    if check.kind in _OF_WORDS:
        return any(HIDDEN in turn.text for turn in turns if turn.speaker == "system")
    if check.kind == "check" or is_secret:
        return HIDDEN in repr([dialogue.goal.variables, *((t.text, t.tool_calls, t.state) for t in turns)])
    values = (value for turn in turns if turn.reading for value in turn.reading.values)
    return check.task is not None and any(value.slot == check.slot and HIDDEN in value.value for value in values)


def _is_plain_to_see(check: Check, dialogue: Dialogue, *, is_secret: bool) -> bool:
    """Whether it rests on a phrase that is still there, or on no call having been made at all."""
    if check.kind == "tool_call":
        return not any(turn.tool_calls for turn in dialogue.turns)
    return check.kind in _OF_WORDS and check.turn is not None and not is_secret and "hidden" not in check.about.lower()
