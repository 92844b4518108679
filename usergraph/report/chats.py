"""A dialogue as the JSON data from which the HTML page shows it."""

import json
from collections import defaultdict
from typing import Any

from usergraph.prompts.goals import goal_as_prose
from usergraph.report.calls import as_indented_text, call_view
from usergraph.report.replies import reply_marks
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.ontology import Ontology

OUTCOMES = {True: "passed", False: "failed", None: "unscored"}


def chat_view(dialogue: Dialogue, ontology: Ontology) -> dict[str, Any]:
    """The dialogue as a dict for the page: its goal in prose, blame, reason, checks, scores, turns and ending."""
    blame, domains = dialogue.blame, [task.domain for task in dialogue.goal.tasks]
    checks = [
        {
            "outcome": OUTCOMES[check.passed],
            "text": ("" if check.task is None else f"{domains[check.task]}: ")
            + _without_call_json(check.reason, dialogue),
            "quote": check.quote,
            "turn": check.turn,
        }
        for check in dialogue.checks
    ]
    return {
        "goal": goal_as_prose(dialogue.goal, ontology),
        "blame": blame and {"party": blame.party, "turn": blame.turn},
        "reason": _without_call_json(blame.reason, dialogue) if blame else dialogue.unscored_reason or dialogue.error,
        "checks": checks,
        "scores": as_indented_text(dialogue.scores) if dialogue.scores else None,
        "turns": [_turn_view(dialogue, number) for number in range(len(dialogue.turns))],
        "end": ": ".join(filter(None, [dialogue.end_reason, dialogue.error])),
    }


def _turn_view(dialogue: Dialogue, number: int) -> dict[str, Any]:
    """Turn `number` as a dict for the page: its text, time, reading, calls, faults and what lay `behind` it.

    A fault is (party, reason), and `behind` is one text of its raw output, acts, state and details. Empty entries are
    left out, but for `text`.
    """
    turn, expected = dialogue.turns[number], defaultdict(list)
    for check in dialogue.checks:
        if check.wrong_call and check.turn == number:
            expected[check.wrong_call.place].append(check.wrong_call.expected)
    marks = reply_marks(turn.text) if turn.speaker == "system" else None
    faults = [fault for fault in (dialogue.blame, *dialogue.slips) if fault and fault.turn == number]
    behind = {"raw output": turn.raw, "acts": turn.acts, "state": turn.state, "details": turn.details}
    view = {
        "speaker": turn.speaker,
        "text": turn.text,
        "marks": marks,
        "source": turn.source,
        "seconds": f"{dialogue.turn_seconds[number]:.2f} s" if number < len(dialogue.turn_seconds) else None,
        "read": str(turn.reading or ""),
        "calls": [call_view(call, expected[place]) for place, call in enumerate(turn.tool_calls or [])],
        "faults": list(dict.fromkeys((fault.party, _without_call_json(fault.reason, dialogue)) for fault in faults)),
        "behind": "\n".join(f"{name}: {_as_text(value)}" for name, value in behind.items() if value),
    }
    return {key: value for key, value in view.items() if value or key == "text"}


def _as_text(value: Any) -> str:
    """`value` itself if it is a string, or else its JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _without_call_json(reason: str, dialogue: Dialogue) -> str:
    """The reason with each failed check's cut-off JSON of a call taken out, since the page shows the call in full."""
    for check in dialogue.checks:
        if check.passed is False and (sentence := _short_call_reason(check)):
            reason = reason.replace(check.reason, sentence)
    return reason


def _short_call_reason(check: Check) -> str | None:
    """The check's reason without JSON, if it is about a call with wrong arguments or one made unasked. Else None."""
    if check.wrong_call:
        return f"The bot called {check.about} with the wrong {', '.join(check.wrong_call.expected)}."
    start, _, rest = check.reason.partition(" with ")
    return f"{start} unasked." if check.kind == "other_calls" and ", unasked." in rest else None
