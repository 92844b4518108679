"""Keeping LangSmith's feedback true to the run, where a dialogue is scored again or run again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from langsmith.utils import tracing_is_enabled

from usergraph.schema.dialogue import Dialogue
from usergraph.stored.run_folder import Key
from usergraph.tracing.feedback import Feedback, feedback_of, withdrawn_feedback
from usergraph.tracing.tracer import Tracing

Revision = tuple[str, Feedback, Feedback]
"""A trace, the feedback that it was sent, and what it should have."""


def rescoring_revisions(pairs: Iterable[tuple[Dialogue, Dialogue]]) -> list[Revision]:
    """(Trace id, old feedback, new feedback) for each (old, new) pair of dialogues whose feedback has changed.

    A pair is skipped if its old dialogue has no trace.
    """
    found = ((old.trace_id, feedback_of(old), feedback_of(new)) for old, new in pairs if old.trace_id)
    return [(trace, before, after) for trace, before, after in found if before != after]


def traced_feedback(dialogues: Iterable[Dialogue], keys: Set[Key]) -> dict[str, Feedback]:
    """By trace id, the feedback of each dialogue that has a trace and whose (id, trial) is in `keys`."""
    return {each.trace_id: feedback_of(each) for each in dialogues if each.trace_id and (each.id, each.trial) in keys}


def withdrawal_revisions(earlier: Mapping[str, Feedback], dialogues: Iterable[Dialogue]) -> Iterator[Revision]:
    """(Trace id, its feedback, that feedback without scores) for each `earlier` trace that no dialogue still has.

    `earlier` has feedback by trace id. Nothing is sent here.
    """
    kept = {dialogue.trace_id for dialogue in dialogues} if earlier else set()
    return ((trace, feedback, withdrawn_feedback(feedback)) for trace, feedback in earlier.items() if trace not in kept)


def send_revisions(record: Mapping[str, Any], revisions: Sequence[Revision]) -> None:
    """Send the revisions to LangSmith and wait for them, if tracing is on.

    The feedback that they change must have been sent first.
    """
    if revisions and tracing_is_enabled():
        tracing = Tracing(record)
        for revision in revisions:
            tracing.revise(*revision)
        tracing.finish()
