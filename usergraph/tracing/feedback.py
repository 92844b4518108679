"""A dialogue's verdict and scores as LangSmith's feedback on its trace."""

import math
import time
from collections.abc import Mapping
from typing import Any
from uuid import UUID, uuid5

from langsmith import Client
from langsmith.utils import LangSmithNotFoundError

from usergraph.schema.dialogue import Dialogue
from usergraph.support.secrets import hide_in_data

Feedback = Mapping[str, Mapping[str, Any]]
"""By its key, each entry's `score`, `value` and `comment`."""

_TRIES = 4


def feedback_of(dialogue: Dialogue) -> Feedback:
    """The dialogue's feedback by key, with secrets hidden: `success`, `blame`, `end_reason` and `<scorer>.<name>`.

    Each is a dict of `score`, `value` and `comment`. Of the scorers' scores, only finite numbers are there. `success`
    has a score only if there is a verdict, so LangSmith's mean is of the scored dialogues, as ours is.
    """
    blame, success = dialogue.blame, dialogue.success
    reason = blame.reason if blame else dialogue.unscored_reason or dialogue.error
    feedback = {
        "success": _feedback_entry(
            score=None if success is None else int(success),
            value={True: "passed", False: "failed", None: "not scored"}[success],
            comment=f"Checks passed: {len(dialogue.checks)}." if success else reason,
        ),
        "blame": _feedback_entry(value=blame.party, comment=str(blame)) if blame else _feedback_entry(value="none"),
        "end_reason": _feedback_entry(value=dialogue.end_reason),
    }
    for scorer, scores in dialogue.scores.items():
        numbers = {name: s for name, s in scores.items() if isinstance(s, int | float) and math.isfinite(s)}
        feedback |= {f"{scorer}.{name}": _feedback_entry(score=round(score, 4)) for name, score in numbers.items()}
    return hide_in_data(feedback)


def withdrawn_feedback(feedback: Feedback) -> Feedback:
    """Feedback with the same keys, each with no score and the value "replaced".

    It is for a dialogue that was run again, and is to count in no mean.
    """
    return dict.fromkeys(feedback, _feedback_entry(value="replaced", comment="This dialogue was run again."))


def send_feedback(client: Client, project: UUID, trace: str, before: Feedback, after: Feedback) -> None:
    """Create or update the trace's entries in LangSmith, so that its feedback goes from `before` to `after`.

    A key that only `before` has is blanked. An entry's id follows from its trace and key.
    """
    for key, entry in ({key: _feedback_entry() for key in before} | dict(after)).items():
        entry_id = uuid5(UUID(trace), key)
        if key not in before or (entry != before[key] and not _try_update(client, entry_id, entry)):
            client.create_feedback(trace, key, trace_id=trace, session_id=project, feedback_id=entry_id, **entry)


def _feedback_entry(score: float | None = None, value: str | None = None, comment: str | None = None) -> dict[str, Any]:
    """One entry of feedback, as a dict of `score`, `value` and `comment`."""
    return {"score": score, "value": value, "comment": comment}


def _try_update(client: Client, entry_id: UUID, entry: Mapping[str, Any]) -> bool:
    """Update the feedback entry in LangSmith, and return whether it was found in any of four tries.

    It sleeps between them, since LangSmith takes a moment to store what it has just been sent.
    """
    for wait in range(_TRIES):
        time.sleep(wait / 2)
        try:
            client.update_feedback(entry_id, **entry)
        except LangSmithNotFoundError:
            continue
        return True
    return False
