"""From `simulate`'s keywords to a loaded user that has no bot."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

from usergraph.inputs.goal_files import as_goals
from usergraph.interactive.blocking import run_blocking
from usergraph.interactive.steps import GivenBot, Snapshot, build_step_graph
from usergraph.preparation.prepared_run import prepare
from usergraph.preparation.settings import make_settings
from usergraph.runs.engines.local import share_rate_limit
from usergraph.runs.prose import infer_goals
from usergraph.schema.errors import InputError, SimulatorError
from usergraph.schema.goal import Goal
from usergraph.support.validation import suggest_name

_UNSUPPORTED = {
    "environment": "a bot that is not called cannot reach its tools. Report its `tool_calls` with each reply.",
    "budget_tokens": "a budget stops a run, and here the caller decides when to stop. Add up each turn's `tokens`.",
    "budget_minutes": "a budget stops a run, and here the caller decides when to stop.",
}


class Simulator:
    """A prepared run without a bot, and its goals.

    A `system` among the flags lends its settings, and is never called.
    """

    def __init__(self, flags: Mapping[str, Any], overrides: Mapping[str, Any] | None) -> None:
        """Prepare and load the run, and have the model, if there is one, write tasks for goals in prose that need them.

        Raises InputError for an environment or a budget, which only a run can use.
        """
        if name := next((name for name in _UNSUPPORTED if flags.get(name) is not None), None):
            raise InputError(f"{name}: {_UNSUPPORTED[name]}")
        prepared = prepare(make_settings({**flags, "system": flags.get("system") or "human"}, overrides))
        prepared = replace(prepared, context=replace(prepared.context, bot=GivenBot(prepared.context.bot)))
        prepared.load()
        share_rate_limit(prepared.context, prepared.settings.rpm)
        self._failures: dict[str, str] = {}
        self._in_prose = {goal.id: goal for goal in prepared.goals if goal.id in prepared.in_prose}
        if (in_prose := list(self._in_prose.values())) and (model := prepared.context.model):
            is_closed = bool(prepared.resources.given or prepared.resources.name)
            inferring = infer_goals(in_prose, model, prepared.context.ontology, is_closed=is_closed)
            written, self._failures = run_blocking(inferring)
            prepared = prepared.with_goals([written.get(goal.id, goal) for goal in prepared.goals])
        self._prepared, self._graph = prepared, build_step_graph(prepared.context)
        self._goals = {goal.id: goal for goal in prepared.goals}
        self.goals, self.bot_opens = prepared.goals, prepared.context.bot.opens

    def goal(self, given: Any) -> Goal:
        """The goal that an id, a mapping or a `Goal` stands for. Raises InputError for an unknown id.

        One of the run's goals in prose comes back with the tasks that were written for it.
        """
        if isinstance(given, str):
            if given not in self._goals:
                raise InputError(f"There is no goal with the id `{given}`. {suggest_name(given, self._goals)}")
            return self._goals[given]
        goal = given if isinstance(given, Goal) else as_goals([given]).goals(None, 0)[0]
        return self._goals[goal.id] if goal == self._in_prose.get(goal.id) else goal

    async def begin(self, goal: Goal, trial: int) -> Snapshot:
        """The dialogue before its first turn.

        Raises InputError if a goal that is not among `goals` fails the run's checks, and SimulatorError for one whose
        tasks could not be written from its prose.
        """
        prepared = self._prepared
        if goal != self._goals.get(goal.id):
            try:
                for check in prepared.goal_checks:
                    check(goal)
            except InputError as error:
                raise InputError(f"{error} This goal is not among the user's `goals`: give it there.") from error
            prepared = prepared.with_goals([goal])
        elif goal.id in self._failures:
            raise SimulatorError(f"Goal `{goal.id}`: {self._failures[goal.id]}")
        return await Snapshot.begin(self._graph, prepared.context, goal, trial)


def checked_trial(trial: Any) -> int:
    """`trial` as a plain int. Raises InputError unless it is a whole number from 0 up.

    A NumPy integer is accepted and converted, since a seed is derived from how the number is written.
    """
    if not isinstance(trial, Integral) or int(trial) < 0:
        raise InputError(f"trial should be a whole number from 0 up, not {trial!r}.")
    return int(trial)
