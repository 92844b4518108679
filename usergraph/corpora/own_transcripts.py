"""Transcripts that a user wrote or exported: `{goal, turns: [{speaker, text}]}`, or OpenAI messages."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from usergraph.corpora.transcript import Transcript
from usergraph.schema.dialogue import Speaker, Turn
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal, Task
from usergraph.support.validation import explain

_SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(("user", "customer", "human"), "user"),
    **dict.fromkeys(("system", "assistant", "bot", "agent", "ai"), "system"),
}


def read_own(records: list[Any], where: str) -> Iterator[Transcript]:
    """Without a goal, what the user said first stands for it."""
    for number, record in enumerate(filter(None, records), start=1):
        place = f"{where}, dialogue {number}"
        fields = _lowered(record) if isinstance(record, dict) else {"turns": record}
        said = fields.get("turns") or fields.get("messages")
        if not isinstance(said, list):
            raise InputError(f"{place}: it needs `turns`, a list of {{speaker, text}}, or OpenAI `messages`.")
        turns = [turn for item in filter(None, said) for turn in _turn(item, place)]
        opening = next((turn.text for turn in turns if turn.speaker == "user"), None)
        if opening is None:
            raise InputError(f"{place}: the user never speaks.")
        goal = fields.get("goal") or opening
        goal = {"description": goal} if isinstance(goal, str) else goal
        try:
            yield Transcript(
                Goal.model_validate({"id": fields.get("id")} | goal if isinstance(goal, dict) else goal), turns
            )
        except ValidationError as error:
            raise InputError(f"{place}: {explain(error, [*Goal.model_fields, *Task.model_fields], 'goal')}") from error


def _turn(item: Any, place: str) -> Iterator[Turn]:
    fields = _lowered(item) if isinstance(item, dict) else {}
    if len(fields) == 1 and fields.keys() <= _SPEAKERS.keys():
        ((who, text),) = fields.items()
    else:
        who, text = (
            str(fields.get("speaker") or fields.get("role")).strip().lower(),
            fields.get("text", fields.get("content")),
        )
    if "role" in fields and (who in ("system", "developer", "tool", "function") or text is None):
        return
    if isinstance(text, list):
        text = " ".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in text)
    if who not in _SPEAKERS or text is None:
        raise InputError(f"{place}: a turn needs a `speaker`, user or system, and a `text`.")
    yield Turn(speaker=_SPEAKERS[who], text=str(text))


def _lowered(mapping: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in mapping.items()}
