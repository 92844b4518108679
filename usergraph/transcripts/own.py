"""Transcripts that a user wrote or exported: `{goal, turns: [{speaker, text}]}`, or a provider's messages."""

import math
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, NonNegativeInt, ValidationError

from usergraph.files.cells import NO_VALUE
from usergraph.schema.dialogue import EndReason, Speaker, Turn
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.goal_errors import explain_goal_error
from usergraph.support.validation import explain_validation_error
from usergraph.transcripts.content_blocks import flat_messages
from usergraph.transcripts.tool_calls import normalise_calls, result_fields
from usergraph.transcripts.transcript import Transcript

_SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(("user", "customer", "human"), "user"),
    **dict.fromkeys(("system", "assistant", "bot", "agent", "ai"), "system"),
}
_COLOUR_OR_NUL = re.compile(r"\x1b\[[\d;]*m|\x00")


def read_own_transcripts(data: Any, where: str) -> Iterator[Transcript]:
    """The transcripts in a user's own `data`, which is one dialogue or a list of them.

    Without a goal, the user's first message is its description. Raises `InputError`, naming `where`, for a malformed
    dialogue.
    """
    records = list(filter(None, data if isinstance(data, list) else [data]))
    if (
        records
        and isinstance(records[0], dict)
        and _normalise_fields(records[0]).keys() & {"role", "speaker", *_SPEAKERS}
    ):
        records = [records] if not _normalise_fields(records[0]).keys() & {"turns", "messages"} else records
    for number, record in enumerate(records, start=1):
        place = f"{where}, dialogue {number}"
        fields = _normalise_fields(record) if isinstance(record, dict) else {"turns": record}
        said = fields.get("turns") or fields.get("messages")
        if not isinstance(said, list):
            raise InputError(
                f"{place}: it needs `turns`, a list of {{speaker, text}}, or OpenAI's or Anthropic's `messages`."
            )
        turns = read_turns(said, place)
        opening = next((turn.text for turn in turns if turn.speaker == "user" and turn.text.strip()), None)
        if opening is None:
            raise InputError(f"{place}: the user never speaks.")
        goal = fields.get("goal") or opening
        goal = {"description": goal} if isinstance(goal, str) else goal
        beside = {key: fields.get(key) for key in ("id", "tasks", "expect", "environment")}
        try:
            goal = Goal.model_validate(beside | _normalise_fields(goal) if isinstance(goal, dict) else goal)
        except ValidationError as error:
            raise InputError(f"{place}: {explain_goal_error(error, 'goal')}") from error
        ending = _read_trial_and_end(fields, place)
        yield Transcript(goal, turns, ending.trial, ending.end_reason)


class _TrialAndEnd(BaseModel):
    """The trial number and the end reason that a transcript may record."""

    trial: NonNegativeInt | None = None
    end_reason: EndReason | None = None


def _read_trial_and_end(fields: dict[str, Any], place: str) -> _TrialAndEnd:
    """A dialogue's `trial` and `end_reason`, each None if it is missing. Raises `InputError` if one is invalid."""
    try:
        return _TrialAndEnd(
            **{key: fields.get(key) for key in _TrialAndEnd.model_fields if str(fields.get(key)) not in NO_VALUE}
        )
    except ValidationError as error:
        raise InputError(f"{place}: {explain_validation_error(error, _TrialAndEnd.model_fields)}") from error


def read_turns(items: list[Any], place: str) -> list[Turn]:
    """The turns in a list of messages. Consecutive messages of one speaker are merged into one turn.

    Tool results are attached to their calls. `role: system` is a prompt and is dropped, but `speaker: system` is the
    bot. Raises `InputError`, naming `place`, for a message without a speaker or text, or a call without a name.
    """
    turns: list[Turn] = []
    calls: dict[Any, dict[str, Any]] = {}
    messages = (_normalise_fields(item) if isinstance(item, dict) else {} for item in filter(None, items))
    for fields in (flat for message in messages for flat in flat_messages(message, place)):
        who, text = _speaker_and_text(fields)
        if "role" in fields and who in ("system", "developer", "tool", "function"):
            result = fields["content"] if isinstance(fields.get("content"), dict) else text or ""
            if who in ("tool", "function") and (call := _call_answered_by(fields, calls, turns)):
                call.update(
                    result_fields(result, failed=fields.get("status") == "error" or fields.get("error") is True)
                )
            continue
        written = fields.get("tool_calls") or fields.get("function_call") or []
        written = written if isinstance(written, list) else [written]
        if who not in _SPEAKERS or (text is None and not written and "role" not in fields):
            found = f"One of `{who}` has no text." if who in _SPEAKERS else f"One's speaker is `{who[:40]}`."
            raise InputError(f"{place}: a turn needs a `speaker`, user or system, and a `text`. {found}")
        try:
            turn = Turn(speaker=_SPEAKERS[who], text=text or "", tool_calls=normalise_calls(written) or None)
        except ValueError as error:
            raise InputError(f"{place}: a tool call needs a `name`.") from error
        calls |= {
            str(w["id"]): c for w, c in zip(written, turn.tool_calls or [], strict=True) if "id" in _dict_or_empty(w)
        }
        if turns and turns[-1].speaker == turn.speaker:
            turns[-1].text = "\n".join(filter(None, [turns[-1].text, turn.text]))
            turns[-1].tool_calls = [*(turns[-1].tool_calls or []), *(turn.tool_calls or [])] or None
        else:
            turns.append(turn)
    return turns


def _call_answered_by(
    result: dict[str, Any], by_id: dict[Any, dict[str, Any]], turns: list[Turn]
) -> dict[str, Any] | None:
    """The call that a tool's message answers: by its id, or else the last turn's first without a result, or None."""
    waiting = (call for turn in turns[-1:] for call in turn.tool_calls or [] if "result" not in call)
    return by_id.get(str(result.get("tool_call_id") or result.get("id"))) or next(waiting, None)


def _speaker_and_text(fields: dict[str, Any]) -> tuple[str, str | None]:
    """A message's speaker in lower case, and its text without colour codes or NULs, or None if it has no text."""
    if len(fields) == 1 and fields.keys() <= _SPEAKERS.keys():
        ((who, text),) = fields.items()
    else:
        who, text = str(fields.get("speaker") or fields.get("role")), fields.get("text", fields.get("content"))
    if isinstance(text, list):
        text = " ".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in text)
    # A colour code from a terminal's log would run into the next word, and hide it from `never_says`.
    plain = None if text is None else _COLOUR_OR_NUL.sub("", str(text)).encode(errors="replace").decode()
    return who.strip().lower(), plain


def _dict_or_empty(value: Any) -> dict[Any, Any]:
    """`value` if it is a dict, or else an empty one."""
    return value if isinstance(value, dict) else {}


def _normalise_fields(mapping: dict[Any, Any]) -> dict[str, Any]:
    """A copy with its keys stripped and in lower case, and None for the NaN that a data frame leaves for no value."""
    return {str(k).strip().lower(): None if isinstance(v, float) and math.isnan(v) else v for k, v in mapping.items()}
