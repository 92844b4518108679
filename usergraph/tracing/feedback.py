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
    """`success` has a score only if there is a verdict, so LangSmith's mean is of the scored dialogues, as ours is."""
    blame, success = dialogue.blame, dialogue.success
    reason = blame.reason if blame else dialogue.unscored_reason or dialogue.error
    feedback = {
        "success": _entry(
            score=None if success is None else int(success),
            value={True: "passed", False: "failed", None: "not scored"}[success],
            comment=f"Checks passed: {len(dialogue.checks)}." if success else reason,
        ),
        "blame": _entry(value=blame.party, comment=str(blame)) if blame else _entry(value="none"),
        "end_reason": _entry(value=dialogue.end_reason),
    }
    for scorer, scores in dialogue.scores.items():
        numbers = {name: s for name, s in scores.items() if isinstance(s, int | float) and math.isfinite(s)}
        feedback |= {f"{scorer}.{name}": _entry(score=round(score, 4)) for name, score in numbers.items()}
    return hide_in_data(feedback)


def withdrawn(feedback: Feedback) -> Feedback:
    """The same keys with no score, for a dialogue that was run again and is to count in no mean."""
    return dict.fromkeys(feedback, _entry(value="replaced", comment="This dialogue was run again."))


def send_feedback(client: Client, project: UUID, trace: str, before: Feedback, after: Feedback) -> None:
    """Make the trace's feedback `after`, where `before` has been sent. An entry's id follows from its trace and key."""
    for key, entry in ({key: _entry() for key in before} | dict(after)).items():
        entry_id = uuid5(UUID(trace), key)
        if key not in before or (entry != before[key] and not _update(client, entry_id, entry)):
            client.create_feedback(trace, key, trace_id=trace, session_id=project, feedback_id=entry_id, **entry)


def _entry(score: float | None = None, value: str | None = None, comment: str | None = None) -> dict[str, Any]:
    return {"score": score, "value": value, "comment": comment}


def _update(client: Client, entry_id: UUID, entry: Mapping[str, Any]) -> bool:
    """Whether the entry was there. LangSmith takes a moment to store what it has just been sent."""
    for wait in range(_TRIES):
        time.sleep(wait / 2)
        try:
            client.update_feedback(entry_id, **entry)
        except LangSmithNotFoundError:
            continue
        return True
    return False
