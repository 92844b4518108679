"""Running `expect.check`: a function of the user's that can look where we cannot, as into the bot's database."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Any

from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.callbacks import Callback
from usergraph.support.secrets import describe_error

_TIMEOUT_SECONDS = 120
_PARAMETERS = ("dialogue", "goal", "variables", "session_id", "state", "bot_state")


def load_check(goal: Goal) -> Callback | None:
    """The goal's `expect.check` function, or None if it has none. Raises InputError if it cannot be loaded."""
    if not (goal.expect and goal.expect.check):
        return None
    try:
        return Callback(goal.expect.check, _PARAMETERS, "the check")
    except InputError as error:
        raise InputError(f"Goal `{goal.id}`, expect.check: {error}") from error


async def run_own_check(dialogue: Dialogue, spec: str, session: Mapping[str, Any]) -> Check:
    """Run the goal's `expect.check` on a copy of the dialogue, and return the result as a `Check`.

    True passes. False or an AssertionError fails. Any other result or error, or a timeout, leaves it undecided. That
    includes None, which is also what a lookup that finds nothing returns. `spec` only labels the check. `session` has
    further arguments for the function, such as `session_id`.
    """
    check, name = partial(Check, kind="check", about=spec), spec.rpartition(":")[2]
    state = next((turn.state for turn in reversed(dialogue.turns) if turn.state is not None), None)
    given = {"session_id": None, "variables": dialogue.goal.variables, "bot_state": state, **session}
    given.setdefault("state", given["bot_state"])
    try:
        function = load_check(dialogue.goal)
        copy = dialogue.model_copy(deep=True)
        result = function and await asyncio.wait_for(
            function(given | {"dialogue": copy, "goal": copy.goal}), _TIMEOUT_SECONDS
        )
    except AssertionError as error:
        return check(passed=False, reason=f"The check {name} failed: {describe_error(error)}")
    except Exception as error:
        return check(passed=None, reason=f"The check {name} broke: {describe_error(error)}")
    if not isinstance(result, bool):
        return check(passed=None, reason=f"The check {name} returned {type(result).__name__}, not True or False.")
    return check(passed=result, reason=f"The check {name} {'passed' if result else 'failed'}.")
