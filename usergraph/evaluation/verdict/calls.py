"""Checks of tool calls against those that the goal expects, forbids and allows."""

from collections.abc import Iterator, Sequence, Set
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple

from usergraph.evaluation.verdict.matching import data_matches, json_excerpt, maximum_matching, parallel_lists
from usergraph.language.actions import is_action_tool, is_handover_tool, name_parts
from usergraph.schema.dialogue import Check, Dialogue, Speaker, WrongCall, reports_calls
from usergraph.schema.expect import Expect, ToolCall
from usergraph.schema.goal import Task
from usergraph.transcripts.tool_calls import has_failed
from usergraph.values.phrases import stems
from usergraph.values.text import words

_KINDS = {"tool_calls": "tool_call", "allowed_tools": "other_calls"}
UNREPORTED = "The bot reported no tool call, and may report none. Have it send `tool_calls`, empty if it made none."


class MadeCall(NamedTuple):
    """A tool call that was made in the dialogue.

    If it `proves`, its success shows that a task was done. If it `is_certain`, it is named for that very task.
    """

    turn: int
    place: int
    """Its index among the calls of its turn."""
    name: str
    arguments: Any
    has_failed: bool
    has_result: bool
    is_declined: bool = False
    """Whether it waited for an approval, and did not get one."""
    proves: bool = False
    is_certain: bool = False


def made_calls(dialogue: Dialogue) -> list[MadeCall]:
    """Every call that the bot reported, in order."""
    return _calls_of(dialogue, "system")


def _calls_of(dialogue: Dialogue, speaker: Speaker) -> list[MadeCall]:
    """Every call in the speaker's turns, in order."""
    turns = [(number, turn) for number, turn in enumerate(dialogue.turns) if turn.speaker == speaker]
    return [
        _as_made_call(number, place, call) for number, turn in turns for place, call in enumerate(turn.tool_calls or [])
    ]


def _as_made_call(turn: int, place: int, call: dict[str, Any]) -> MadeCall:
    """A turn's stored call as a `MadeCall`."""
    name, arguments, is_declined = str(call.get("name")), call.get("arguments", {}), call.get("approved") is False
    return MadeCall(turn, place, name, arguments, has_failed(call), "result" in call, is_declined)


def handovers(dialogue: Dialogue) -> list[int]:
    """The turns in which a call passed the user to a person, by the tool's name. Failed calls do not count."""
    return [call.turn for call in made_calls(dialogue) if is_handover_tool(call.name) and not call.has_failed]


def calls_for_task(dialogue: Dialogue, task: Task) -> list[MadeCall]:
    """The action calls that set out to do `task`: named for its verb and its object, or given a slot of its booking.

    Failed calls are included. One `is_certain` if it is so named. It `proves` the task if it is so named and has a
    result, or if the goal expects it and it is so named or there is only one task.
    """
    verb, *rest = (task.intent or "book").split()
    slots, found = [words(slot) for slot, _ in task.values()], []
    for call in _action_calls(dialogue):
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
    """Every action call of the bot's, for a goal without tasks. Those that the goal expects have `proves` set."""
    return [call._replace(proves=_is_expected(call, dialogue)) for call in _action_calls(dialogue)]


def _action_calls(dialogue: Dialogue) -> list[MadeCall]:
    """The bot's calls whose names show that they may change something, failed ones too."""
    return [call for call in made_calls(dialogue) if is_action_tool(call.name)]


def _is_expected(call: MadeCall, dialogue: Dialogue) -> bool:
    """Whether the call matches one of the goal's `expect.tool_calls`."""
    return any(_matches_call(wanted, call) for wanted in (dialogue.goal.expect or Expect()).tool_calls)


def call_checks(dialogue: Dialogue, expect: Expect) -> Iterator[Check]:
    """The checks of `tool_calls`, `forbidden_tools` and `allowed_tools`. All undecided if the bot reports no calls.

    Declined calls are ignored. Checks that only stand in for the state are left out once the state itself is checked.
    """
    standing_in = {_KINDS[key] for key in expect.stand_ins}
    skipped = standing_in if any(check.kind == "state" for check in dialogue.checks) else set()
    for check in _call_checks([call for call in made_calls(dialogue) if not call.is_declined], expect, skipped):
        label = " (The calls stand in for the state.)" if check.kind in standing_in else ""
        update = {"reason": check.reason + label} if reports_calls(dialogue) else {"passed": None, "reason": UNREPORTED}
        yield check.model_copy(update=update)


def user_call_checks(dialogue: Dialogue, expect: Expect) -> Iterator[Check]:
    """A check for each of `user_tool_calls`: whether the user made it with success. Undecided if it had no tools."""
    made = [call for call in _calls_of(dialogue, "user") if not call.has_failed]
    had_tools = any(turn.speaker == "user" and turn.tool_calls is not None for turn in dialogue.turns)
    pairs = maximum_matching(expect.user_tool_calls, made, _matches_call)
    for place, wanted in enumerate(expect.user_tool_calls):
        check = partial(Check, kind="user_tool_call", about=wanted.name)
        if place in pairs:
            yield check(passed=True, reason=f"The user called {wanted.name}.", turn=made[pairs[place]].turn)
        elif had_tools:
            yield check(passed=False, reason=f"The user never called {wanted.name} as it should.")
        else:
            yield check(passed=None, reason=f"The user had no tools, and so could not call {wanted.name}.")


def _call_checks(made: Sequence[MadeCall], expect: Expect, skipped: Set[str]) -> Iterator[Check]:
    """The checks of the expected, forbidden and allowed calls, except for the kinds in `skipped`.

    A call that failed counts only against `forbidden_tools`.
    """
    effective = [call for call in made if not call.has_failed]
    pairs = maximum_matching(expect.tool_calls, effective, _matches_call)
    spare = [call for place, call in enumerate(effective) if place not in pairs.values()]
    faulted = set()
    for place, wanted in () if "tool_call" in skipped else enumerate(expect.tool_calls):
        if place in pairs:
            turn = effective[pairs[place]].turn
            yield Check(
                kind="tool_call", about=wanted.name, passed=True, reason=f"The bot called {wanted.name}.", turn=turn
            )
        else:
            yield (check := _missing_call_check(wanted, spare, made))
            faulted |= {(check.turn, check.wrong_call.place)} if check.wrong_call else set()
    for pattern in expect.forbidden_tools:
        call = next((call for call in made if matches_tool(call.name, pattern)), None)
        reason = f"The bot called {call.name}, which is forbidden." if call else f"The bot did not call {pattern}."
        yield Check(kind="forbidden_tool", about=pattern, passed=not call, reason=reason, turn=call and call.turn)
    if expect.allowed_tools is not None and "other_calls" not in skipped:
        # A call that already failed a check by its arguments does not count as unasked too.
        others = [call for call in spare if (call.turn, call.place) not in faulted]
        call = next((c for c in others if not any(matches_tool(c.name, name) for name in expect.allowed_tools)), None)
        reason = (
            f"The bot called {call.name} with {json_excerpt(call.arguments)}, unasked."
            if call
            else "No other call was made."
        )
        yield Check(kind="other_calls", passed=not call, reason=reason, turn=call and call.turn)


def _missing_call_check(wanted: ToolCall, spare: Sequence[MadeCall], made: Sequence[MadeCall]) -> Check:
    """The failed check of an expected call: it had wrong arguments, or failed, or was never made.

    `spare` are the successful calls that match no expected one. The nearest of them is reported.
    """

    def wrong_keys(call: MadeCall) -> list[str]:
        """The names of the expected arguments that the call lacks or has wrong."""
        given = call.arguments if isinstance(call.arguments, dict) else {}
        return [key for key, value in wanted.arguments.items() if not data_matches(value, given.get(key))]

    check = partial(Check, kind="tool_call", about=wanted.name, passed=False)
    if near := min(
        (call for call in spare if matches_tool(call.name, wanted.name)), key=lambda c: len(wrong_keys(c)), default=None
    ):
        key, *others = wrong_keys(near) or parallel_lists(wanted.arguments)[0][-1:]
        given = json_excerpt(near.arguments.get(key) if isinstance(near.arguments, dict) else near.arguments)
        reason = f"The bot called {near.name} with {key} {given}, not {json_excerpt(wanted.arguments[key])}."
        reason += f" Also wrong: {', '.join(others)}." if others else ""
        call = WrongCall(place=near.place, expected={name: wanted.arguments[name] for name in (key, *others)})
        return check(slot=key, reason=reason, turn=near.turn, wrong_call=call)
    if failed := [call for call in made if call.has_failed and matches_tool(call.name, wanted.name)]:
        return check(reason=f"The bot's call of {wanted.name} failed.", turn=failed[-1].turn)
    return check(reason=f"The bot never called {wanted.name}.")


def matches_tool(name: str, pattern: str) -> bool:
    """Whether a tool's name fits the pattern, in any letter case. `*` stands for anything."""
    return fnmatchcase(name.lower(), pattern.lower())


def _matches_call(wanted: ToolCall, call: MadeCall) -> bool:
    """Whether the call has the wanted name, and loosely the wanted arguments if any are listed."""
    return matches_tool(call.name, wanted.name) and (
        not wanted.arguments or data_matches(wanted.arguments, call.arguments)
    )
