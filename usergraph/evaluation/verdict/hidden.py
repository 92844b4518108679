"""Rescoring checks that depend on a secret, which has been redacted from a stored dialogue or its goal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from usergraph.evaluation.verdict.state import STATE_KEYS
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.expect import Expect
from usergraph.support.secrets import HIDDEN, hide_in_data, hide_in_text

LOST = "The stored words have lost their secrets, so this cannot be checked. Run it again."
UNFILLED = f"The goal has {HIDDEN} in place of a secret, so this cannot be checked. Fill it in."
_PHRASE_KINDS = ("says", "never_says")


def with_stored_secret_checks(checks: Sequence[Check], dialogue: Dialogue, *, is_stored: bool) -> list[Check]:
    """`checks`, with each that needs a redacted secret replaced by the stored check, or else made undecided.

    The stored check was made while the secret could still be seen.
    """
    stored = defaultdict(list)
    for check in reversed(dialogue.checks):
        stored[_check_key(check)].append(check)
    made = []
    for check in checks:
        earlier = stored[_check_key(check)].pop() if stored[_check_key(check)] else None
        wanted = _expected_by(check, dialogue)
        is_unfilled, is_secret = HIDDEN in repr(wanted), HIDDEN in repr(hide_in_data(wanted))
        is_lost = is_stored and _has_lost_evidence(check, dialogue, is_secret=is_secret)
        if (check == earlier and not is_lost) or check.passed is None or not (is_unfilled or is_lost):
            made.append(check)
        # A goal that is given anew has its secret again, and that may be another one than was checked.
        elif earlier and earlier.passed is not None and (is_unfilled or not is_secret or not earlier.passed):
            made.append(earlier)
        elif _survives_redaction(check, dialogue, is_secret=is_secret):
            made.append(check)
        else:
            made.append(check.model_copy(update={"passed": None, "reason": LOST if is_stored else UNFILLED}))
    return made


def earlier_leaks(checks: Sequence[Check], dialogue: Dialogue) -> Iterator[Check]:
    """The dialogue's stored `never_says` failures whose phrase is a redacted secret, and that `checks` lacks.

    They cannot be made again, as the phrase is no longer known as a secret.
    """
    leaks = (c for c in dialogue.checks if c.kind == "never_says" and c.passed is False and HIDDEN in c.about)
    return (check for check in leaks if check not in checks)


def _check_key(check: Check) -> tuple[object, ...]:
    """The key that pairs a new check with its stored version: kind, task, slot and `about`.

    The slot counts only for a task's check, since a failed check of a call or of the state has the wrong part there.
    """
    return check.kind, check.task, check.slot if check.task is not None else "", hide_in_text(check.about)


def _expected_by(check: Check, dialogue: Dialogue) -> Any:
    """The part of the goal that the check compares the dialogue with. None if there is no such part."""
    goal, expect = dialogue.goal, dialogue.goal.expect or Expect()
    if check.kind in ("tool_call", "user_tool_call"):
        return [call for call in (*expect.tool_calls, *expect.user_tool_calls) if call.name == check.about]
    if check.kind == "state":
        return [getattr(expect, key) for key in STATE_KEYS]
    if check.task is not None:
        return [value for slot, value in goal.tasks[check.task].values() if check.slot in ("", slot)]
    return check.about if check.kind in _PHRASE_KINDS else None


def _has_lost_evidence(check: Check, dialogue: Dialogue, *, is_secret: bool) -> bool:
    """Whether something has been redacted from the part of the dialogue that the check looks at."""
    turns = dialogue.turns
    if check.kind in _PHRASE_KINDS:
        return any(HIDDEN in turn.text for turn in turns if turn.speaker == "system")
    if check.kind == "check" or is_secret:
        return HIDDEN in repr([dialogue.goal.variables, *((t.text, t.tool_calls, t.state) for t in turns)])
    values = (value for turn in turns if turn.reading for value in turn.reading.values)
    return check.task is not None and any(value.slot == check.slot and HIDDEN in value.value for value in values)


def _survives_redaction(check: Check, dialogue: Dialogue, *, is_secret: bool) -> bool:
    """Whether the check is valid despite redaction: its phrase is still there, or no call was made at all."""
    if check.kind == "tool_call":
        return not any(turn.tool_calls for turn in dialogue.turns)
    return (
        check.kind in _PHRASE_KINDS and check.turn is not None and not is_secret and "hidden" not in check.about.lower()
    )
