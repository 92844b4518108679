"""Checks of the environment's final state against `expect.state`, `state_after` and `assertions`."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from usergraph.environments.instance import EnvironmentInstance, LoggedCall
from usergraph.environments.states import Path, differences, expand_dotted_keys, snapshot
from usergraph.evaluation.verdict.matching import data_matches, json_excerpt, maximum_matching
from usergraph.schema.dialogue import Check
from usergraph.schema.errors import SetupError
from usergraph.schema.expect import Assertion, Expect, ToolCall
from usergraph.schema.goal import Goal
from usergraph.support.secrets import describe_error, without_secrets

STATE_KEYS = ("state", "state_after", "assertions")


def expected_state_keys(goal: Goal) -> list[str]:
    """Which of `state`, `state_after` and `assertions` the goal's `expect` sets."""
    return [key for key in STATE_KEYS if goal.expect and getattr(goal.expect, key) != Expect.model_fields[key].default]


def state_fingerprint(goal: Goal) -> str:
    """A short hash of the goal's environment and expected state. A stored check is valid while it is the same."""
    parts = without_secrets(goal).model_dump_json(include={"environment": True, "expect": set(STATE_KEYS)})
    return hashlib.sha256(parts.encode()).hexdigest()[:10]


def state_checks(instance: EnvironmentInstance) -> list[Check]:
    """A check for each expectation about the state. Its `turn` is that of the call which decided it, or None.

    Each has the goal's `state_fingerprint` as its `about`.
    """
    expect, final = instance.goal.expect or Expect(), snapshot(instance.state)
    checks = [_assertion_check(instance, assertion) for assertion in expect.assertions]
    if isinstance(expect.state, dict):
        wanted = expand_dotted_keys(expect.state, final)
        checks.append(
            _check_from_differences(
                instance, list(_mismatches(wanted, final)), list(_mismatches(wanted, instance.start))
            )
        )
    elif expect.state:
        checks.append(_check_from_differences(instance, list(differences(instance.start, final)), []))
    if expect.state_after is not None:
        checks.append(_state_after_check(instance, expect.state_after, final))
    return [check.model_copy(update={"about": state_fingerprint(instance.goal)}) for check in checks]


Difference = tuple[Path, Any, Any]


def _check_from_differences(
    instance: EnvironmentInstance, at_end: Sequence[Difference], at_start: Sequence[Difference]
) -> Check:
    """A state check that passes if there are no differences `at_end`, and otherwise fails and names one.

    `at_start` are the differences before the dialogue. They show which call brought the wanted state about. Each
    difference is a (path, wanted value, found value).
    """
    if not at_end:
        turns = [call.turn for path, _, _ in at_start if (call := _last_writer(instance, path))]
        reason = "The state has become what it should be." if at_start else "The state has stayed as it should."
        return Check(kind="state", passed=True, reason=reason, turn=max(turns, default=None))
    path, wanted, found = next((each for each in at_end if _last_writer(instance, each[0])), at_end[0])
    reason, call = (
        f"`{'.'.join(path)}` is {json_excerpt(found)}, not {json_excerpt(wanted)}",
        _last_writer(instance, path),
    )
    if call:
        reason += f", after the {'user' if call.speaker == 'user' else 'bot'}'s call of {call.stored['name']}"
    return Check(kind="state", slot=".".join(path), passed=False, reason=f"{reason}.", turn=call and call.turn)


def _last_writer(instance: EnvironmentInstance, path: Path) -> LoggedCall | None:
    """The last call that changed the state at, above or below `path`. None if none did."""
    writers = (call for call in reversed(instance.log) for own in call.paths if own[: len(path)] == path[: len(own)])
    return next(writers, None)


def _mismatches(wanted: Any, found: Any, path: Path = ()) -> Iterator[Difference]:
    """The path, wanted value and found value of each place where `found` does not match `wanted`.

    Only the wanted keys count, and a list may be in any order.
    """
    if wanted and isinstance(wanted, dict) and isinstance(found, dict):
        for key, value in wanted.items():
            yield from _mismatches(value, found.get(key), (*path, key))
    elif isinstance(wanted, list) and isinstance(found, list):
        fitting = maximum_matching(wanted, found, lambda one, other: not any(_mismatches(one, other)))
        yield from [] if len(wanted) == len(found) == len(fitting) else [(path, wanted, found)]
    elif wanted != found and (wanted in (None, {}) or found is None or not data_matches(wanted, found)):
        yield path, wanted, found


def _state_after_check(instance: EnvironmentInstance, calls: Sequence[ToolCall], final: Any) -> Check:
    """The check that `final` is the state which `calls` produce in a fresh environment.

    As in tau2-bench, a listed call may fail. One that no tool accepts is the goal's fault, and leaves the check
    undecided.
    """
    reference = EnvironmentInstance(instance.toolkit, instance.goal)
    for call in calls:
        try:
            if call.name not in instance.toolkit.all_functions:
                raise SetupError(f"The environment has no function `{call.name}`.")
            instance.toolkit.all_functions[call.name].checked(call.arguments)
        except Exception as error:
            return Check(kind="state", passed=None, reason=f"`state_after`, {call.name}: {describe_error(error)}")
        with suppress(Exception):
            reference.run(call.name, call.arguments)
    wanted = snapshot(reference.state)
    return _check_from_differences(
        instance, list(differences(wanted, final)), list(differences(wanted, instance.start))
    )


def _assertion_check(instance: EnvironmentInstance, wanted: Assertion) -> Check:
    """The check that an assertion returns what is wanted on the final state. Undecided if the assertion breaks."""
    try:
        found, held = (
            _run_assertion(instance, wanted),
            _run_assertion(EnvironmentInstance(instance.toolkit, instance.goal), wanted),
        )
    except Exception as error:
        return Check(kind="state", passed=None, reason=f"The assertion {wanted.name} broke: {describe_error(error)}")
    if any(_mismatches(wanted.returns, found)):
        reason = f"The assertion {wanted.name} gives {json_excerpt(found)}, not {json_excerpt(wanted.returns)}."
        return Check(kind="state", slot=wanted.name, passed=False, reason=reason)
    turns = [call.turn for call in instance.log if call.paths and any(_mismatches(wanted.returns, held))]
    return Check(kind="state", passed=True, reason=f"The assertion {wanted.name} holds.", turn=max(turns, default=None))


def _run_assertion(instance: EnvironmentInstance, wanted: Assertion) -> Any:
    """What the assertion's function returns on this instance. False if it raises AssertionError."""
    try:
        return snapshot(instance.run(wanted.name, wanted.arguments))
    except AssertionError:
        return False
