"""The bot's tool calls, held against those that the goal expects, forbids and allows."""

import json
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from usergraph.values.shapes import as_time
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.expect import Expect, ToolCall

_LONGEST_SHOWN = 200


class Made(NamedTuple):
    turn: int
    name: str
    arguments: Any
    has_failed: bool


def call_checks(dialogue: Dialogue, expect: Expect) -> Iterator[Check]:
    """A call that failed changed nothing, so it counts only against `forbidden_tools`."""
    made = [
        Made(number, str(call.get("name")), call.get("arguments", {}), bool(call.get("error")))
        for number, turn in enumerate(dialogue.turns)
        for call in turn.tool_calls or []
    ]
    effective = [call for call in made if not call.has_failed]
    pairs = _paired(expect.tool_calls, effective, _is_call)
    spare = [call for place, call in enumerate(effective) if place not in pairs.values()]
    for place, wanted in enumerate(expect.tool_calls):
        if place in pairs:
            turn = effective[pairs[place]].turn
            yield Check(
                kind="tool_call", about=wanted.name, passed=True, reason=f"The bot called {wanted.name}.", turn=turn
            )
        else:
            yield _missing(wanted, spare, made)
    for pattern in expect.forbidden_tools:
        call = next((call for call in made if _is_named(call.name, pattern)), None)
        reason = f"The bot called {call.name}, which is forbidden." if call else f"The bot did not call {pattern}."
        yield Check(kind="forbidden_tool", about=pattern, passed=not call, reason=reason, turn=call and call.turn)
    if expect.allowed_tools is not None:
        call = next((c for c in spare if not any(_is_named(c.name, pattern) for pattern in expect.allowed_tools)), None)
        reason = (
            f"The bot called {call.name} with {_shown(call.arguments)}, unasked." if call else "No other call was made."
        )
        yield Check(kind="other_calls", passed=not call, reason=reason, turn=call and call.turn)


def _missing(wanted: ToolCall, spare: Sequence[Made], made: Sequence[Made]) -> Check:
    def wrong(call: Made) -> list[str]:
        given = call.arguments if isinstance(call.arguments, dict) else {}
        return [key for key, value in wanted.arguments.items() if not _is_like(value, given.get(key))]

    key, turn, reason = (
        "",
        None,
        f"The bot never called {wanted.name}." + ("" if made else " It reported no tool call at all."),
    )
    if near := min(
        (call for call in spare if _is_named(call.name, wanted.name)), key=lambda c: len(wrong(c)), default=None
    ):
        key = wrong(near)[0]
        given = _shown(near.arguments.get(key) if isinstance(near.arguments, dict) else near.arguments)
        turn, reason = near.turn, f"The bot called {near.name} with {key} {given}, not {_shown(wanted.arguments[key])}."
    elif failed := [call for call in made if call.has_failed and _is_named(call.name, wanted.name)]:
        turn, reason = failed[-1].turn, f"The bot's call of {wanted.name} failed."
    return Check(kind="tool_call", about=wanted.name, slot=key, passed=False, reason=reason, turn=turn)


def _is_named(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower(), pattern.lower())


def _is_call(wanted: ToolCall, call: Made) -> bool:
    return _is_named(call.name, wanted.name) and (not wanted.arguments or _is_like(wanted.arguments, call.arguments))


def _is_like(wanted: Any, given: Any) -> bool:
    """Mappings by the wanted keys, lists in any order, and the rest whatever its type or letter case."""
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(_is_like(value, given.get(key)) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(given, list) and len(wanted) == len(given) == len(_paired(wanted, given, _is_like))
    if any(isinstance(value, int | float) and not isinstance(value, bool) for value in (wanted, given)):
        try:
            return float(wanted) == float(given)
        except (TypeError, ValueError, OverflowError):
            return False
    return _spelt(wanted) == _spelt(given)


def _spelt(value: Any) -> str:
    text = str(value).strip().casefold()
    return {"yes": "true", "no": "false"}.get(text) or as_time(text) or text


def _paired(wanted: Sequence[Any], given: Sequence[Any], fits: Callable[[Any, Any], bool]) -> dict[int, int]:
    """As many of `wanted` as can be, each with one of `given` to itself, by their places."""
    owners: dict[int, int] = {}

    def settle(place: int, tried: set[int]) -> bool:
        fitting = [other for other, item in enumerate(given) if fits(wanted[place], item)]
        for other in sorted(fitting, key=owners.__contains__):
            if other not in tried:
                tried.add(other)
                if other not in owners or settle(owners[other], tried):
                    owners[other] = place
                    return True
        return False

    for place in range(len(wanted)):
        settle(place, set())
    return {place: other for other, place in owners.items()}


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:_LONGEST_SHOWN]
