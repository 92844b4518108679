"""Dialogues as lines of CSV."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from usergraph.evaluation.blame.causes import cause_of
from usergraph.report.formats import csv_line
from usergraph.schema.dialogue import Dialogue

DIALOGUE_COLUMNS = [
    *("run", "id", "trial", "success", "end_reason", "party", "cause", "reason", "turn", "turns", "text"),
    *("tool_calls", "scores", "settings", "tags", "rerun"),
]
_SPEAKERS = {"user": "user", "system": "bot"}
_LONGEST_RESULT = 300


def dialogue_line(run: str, dialogue: Dialogue, settings: Mapping[str, Any], rerun: str | None) -> str:
    """The dialogue as a line of CSV, under `DIALOGUE_COLUMNS`. `settings` are its run's, and `rerun` is a command."""
    blame = dialogue.blame
    reason = blame.reason if blame else dialogue.unscored_reason or dialogue.error
    head = [run, dialogue.id, dialogue.trial, dialogue.success, dialogue.end_reason]
    verdict = [blame and blame.party, cause_of(dialogue), reason, blame and blame.turn]
    text = "\n".join(f"{_SPEAKERS[turn.speaker]}: {turn.text}" for turn in dialogue.turns)
    said = [len(dialogue.turns), text, "\n".join(_call_lines(dialogue))]
    given = {name: value for name, value in settings.items() if value not in (None, [])}
    return csv_line(
        [*head, *verdict, *said, _json(dialogue.scores), _json(given), ", ".join(dialogue.goal.tags), rerun]
    )


def _call_lines(dialogue: Dialogue) -> Iterator[str]:
    """Yield a line for each tool call: its turn, whose it is, its name and arguments, and the start of its result."""
    for number, turn in enumerate(dialogue.turns):
        for call in turn.tool_calls or []:
            returned = call.get("error") or call.get("result")
            text = " ".join((returned if isinstance(returned, str) else _json(returned)).split())
            ending = "" if returned is None else f" -> {text[:_LONGEST_RESULT]}{'…' * (len(text) > _LONGEST_RESULT)}"
            called = f"{call.get('name')} {_json(call.get('arguments', {}))}"
            yield f"turn {number}, {_SPEAKERS[turn.speaker]}: {called}{ending}"


def _json(value: Any) -> str:
    """`value` as JSON, with non-ASCII characters as they are, and `str` of whatever JSON cannot hold."""
    return json.dumps(value, ensure_ascii=False, default=str)
