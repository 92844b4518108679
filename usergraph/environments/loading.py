"""Loading `--environment`, and checking goals against it."""

from typing import Any

from usergraph.environments.environment import Environment, Toolkit
from usergraph.environments.instance import EnvironmentInstance
from usergraph.schema.errors import InputError, SetupError
from usergraph.schema.expect import Expect
from usergraph.schema.goal import Goal
from usergraph.schema.scenario import Scenario
from usergraph.support.plugins import import_object
from usergraph.support.validation import suggest_name


def load_toolkit(target: Any) -> Toolkit | None:
    """The toolkit of an `Environment`, or of the one that `python:module:attr` names. None for None.

    Raises `InputError` for anything else.
    """
    found = import_object(target) if isinstance(target, str) else target
    if found is not None and not isinstance(found, Environment):
        raise InputError(f"--environment should be a usergraph.environments.Environment, not a {type(found).__name__}.")
    return Toolkit(found) if found else None


def check_goal_in_environment(goal: Goal, toolkit: Toolkit) -> None:
    """Raise `InputError` if the goal names a function or state key that the environment lacks, or fails to set up.

    Only top-level keys are checked, against the state as it is before the goal's set-up. That set-up is really run, on
    a copy of the state.
    """
    scenario, expect = goal.environment or Scenario(), goal.expect or Expect()
    named = {
        "environment.calls": ([call.name for call in scenario.calls], toolkit.all_functions),
        "environment.tools": (list(scenario.tools), toolkit.tools_of_bot | toolkit.tools_of_user),
        "environment.user_tools": (scenario.user_tools or [], toolkit.tools_of_user),
        "expect.state_after": ([call.name for call in expect.state_after or []], toolkit.all_functions),
        "expect.assertions": ([call.name for call in expect.assertions], toolkit.all_functions),
    }
    for key, (names, known) in named.items():
        if name := next((name for name in names if name not in known), None):
            raise InputError(f"Goal `{goal.id}`, {key}: the environment has no `{name}`. {suggest_name(name, known)}")
    if not (scenario.state or scenario.calls or isinstance(expect.state, dict)):
        return
    try:
        known_keys = EnvironmentInstance(toolkit, Goal(description="as it starts")).start
        EnvironmentInstance(toolkit, goal)
    except SetupError as error:
        raise InputError(f"Goal `{goal.id}`: {error}") from error
    for key, state in (("environment.state", scenario.state), ("expect.state", expect.state)):
        for name in state if isinstance(state, dict) else ():
            if name not in known_keys and name.partition(".")[0] not in known_keys:
                raise InputError(
                    f"Goal `{goal.id}`, {key}: the state has no `{name}`. {suggest_name(name, known_keys)}"
                )
