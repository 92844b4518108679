"""The bot's tool calls, held against those that the goal expects, forbids and allows."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from usergraph.corpora.tool_calls import has_failed
from usergraph.language.actions import is_action_tool, is_handover_tool, name_parts
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.expect import Expect, ToolCall
from usergraph.schema.goal import Task
from usergraph.values.phrases import stems
from usergraph.values.shapes import as_time
from usergraph.values.text import words

_LONGEST_SHOWN = 200
UNREPORTED = "The bot reported no tool call, and may report none. Have it send `tool_calls`, empty if it made none."


class MadeCall(NamedTuple):
    """A call of the bot's. It `proves` that a task was done if it worked, and `is_certain` to be of that very task."""

    turn: int
    name: str
    arguments: Any
    has_failed: bool
    has_result: bool
    proves: bool = False
    is_certain: bool = False


def made_calls(dialogue: Dialogue) -> list[MadeCall]:
    """Every call that the bot reported, in order."""
    return [
        MadeCall(number, str(call.get("name")), call.get("arguments", {}), has_failed(call), "result" in call)
        for number, turn in enumerate(dialogue.turns)
        for call in turn.tool_calls or []
    ]


def handovers(dialogue: Dialogue) -> list[int]:
    """The turns in which a call passed the user to a person."""
    return [call.turn for call in made_calls(dialogue) if is_handover_tool(call.name) and not call.has_failed]


def calls_for_task(dialogue: Dialogue, task: Task) -> list[MadeCall]:
    """The calls that set out to do `task`: named for its verb and its object, or given its booking's slots."""
    verb, *rest = (task.intent or "book").split()
    slots, found = [words(slot) for slot, _ in task.values()], []
    for call in _actions(dialogue):
        given = [words(key) for key in call.arguments] if isinstance(call.arguments, dict) else []
        is_of_it = stems(call.name) & stems(" ".join([task.domain, *rest])) or any(key in slots for key in given)
        is_named = bool(stems(name_parts(call.name)[0]) & stems(verb) and (is_of_it or not name_parts(call.name)[1:]))
        is_given = any(words(slot) in given for slot in task.booking)
        is_expected = _is_expected(call, dialogue)
        if is_named or is_given:
            proves = (is_named and call.has_result) or (is_expected and (is_named or len(dialogue.goal.tasks) == 1))
            found.append(call._replace(proves=proves, is_certain=is_named))
    return found


def calls_for_goal(dialogue: Dialogue) -> list[MadeCall]:
    """For a goal without tasks, every call that changes something. One that the goal expects proves it done."""
    return [call._replace(proves=_is_expected(call, dialogue)) for call in _actions(dialogue)]


def _actions(dialogue: Dialogue) -> list[MadeCall]:
    return [call for call in made_calls(dialogue) if is_action_tool(call.name)]


def _is_expected(call: MadeCall, dialogue: Dialogue) -> bool:
    return any(_is_call(wanted, call) for wanted in (dialogue.goal.expect or Expect()).tool_calls)


def call_checks(dialogue: Dialogue, expect: Expect) -> Iterator[Check]:
    """The checks of `tool_calls`, `forbidden_tools` and `allowed_tools`. A bot that reports no calls passes none."""
    is_reported = any(turn.tool_calls is not None for turn in dialogue.turns)
    for check in _call_checks(made_calls(dialogue), expect):
        yield check if is_reported else check.model_copy(update={"passed": None, "reason": UNREPORTED})


def _call_checks(made: Sequence[MadeCall], expect: Expect) -> Iterator[Check]:
    """A call that failed changed nothing, so it counts only against `forbidden_tools`."""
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


def _missing(wanted: ToolCall, spare: Sequence[MadeCall], made: Sequence[MadeCall]) -> Check:
    def wrong(call: MadeCall) -> list[str]:
        given = call.arguments if isinstance(call.arguments, dict) else {}
        return [key for key, value in wanted.arguments.items() if not _is_like(value, given.get(key))]

    key, turn, reason = "", None, f"The bot never called {wanted.name}."
    if near := min(
        (call for call in spare if _is_named(call.name, wanted.name)), key=lambda c: len(wrong(c)), default=None
    ):
        key = next(iter(wrong(near)), None) or _parallel_lists(wanted.arguments)[0][-1]
        given = _shown(near.arguments.get(key) if isinstance(near.arguments, dict) else near.arguments)
        turn, reason = near.turn, f"The bot called {near.name} with {key} {given}, not {_shown(wanted.arguments[key])}."
    elif failed := [call for call in made if call.has_failed and _is_named(call.name, wanted.name)]:
        turn, reason = failed[-1].turn, f"The bot's call of {wanted.name} failed."
    return Check(kind="tool_call", about=wanted.name, slot=key, passed=False, reason=reason, turn=turn)


def _is_named(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower(), pattern.lower())


def _is_call(wanted: ToolCall, call: MadeCall) -> bool:
    return _is_named(call.name, wanted.name) and (not wanted.arguments or _is_like(wanted.arguments, call.arguments))


def _is_like(wanted: Any, given: Any) -> bool:
    """Mappings by the wanted keys, lists in any order but with their pairs, the rest whatever its type or case."""
    if isinstance(wanted, dict):
        if not isinstance(given, dict) or not all(_is_like(value, given.get(key)) for key, value in wanted.items()):
            return False
        return all(_is_like(_rows(wanted, keys), _rows(given, keys)) for keys in _parallel_lists(wanted))
    if isinstance(wanted, list):
        return isinstance(given, list) and len(wanted) == len(given) == len(_paired(wanted, given, _is_like))
    if any(isinstance(value, int | float) and not isinstance(value, bool) for value in (wanted, given)):
        try:
            return float(wanted) == float(given)
        except (TypeError, ValueError, OverflowError):
            return False
    return _spelt(wanted) == _spelt(given)


def _parallel_lists(arguments: dict[str, Any]) -> list[list[str]]:
    """The groups of keys whose values are lists of plain values, of one length, as `old` and `new` items are."""
    by_length = defaultdict(list)
    for key, value in arguments.items():
        if isinstance(value, list) and value[1:] and not any(isinstance(item, dict | list) for item in value):
            by_length[len(value)].append(key)
    return [keys for keys in by_length.values() if keys[1:]]


def _rows(arguments: dict[str, Any], keys: list[str]) -> list[dict[str, Any]]:
    return [dict(zip(keys, row, strict=True)) for row in zip(*(arguments[key] for key in keys), strict=True)]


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
