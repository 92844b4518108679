"""One `usergraph shrink`: loading the failed dialogue and its run's settings, and shrinking its goal."""

import glob
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from usergraph.inputs.goal_source import GoalList
from usergraph.preparation.goal_resources import build_source
from usergraph.preparation.prepared_run import prepare
from usergraph.preparation.settings import Spec
from usergraph.runs.engines.local import share_rate_limit
from usergraph.runs.record import make_record
from usergraph.runs.replay import settings_from_run
from usergraph.runs.run import run_folder
from usergraph.schema.dialogue import Dialogue, bot_was_down
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.schema.suite import Suite
from usergraph.stored.run_folder import read_dialogues, read_record
from usergraph.suites.failures import bot_fault
from usergraph.suites.shrinking.shrinker import STEADY_TRIES, ShrinkResult, shrink_goal
from usergraph.suites.shrinking.trials import Trials
from usergraph.support.secrets import HIDDEN, without_secrets
from usergraph.support.validation import suggest_name
from usergraph.tracing.tracer import Tracing

DEFAULT_DIALOGUES = 60
_TEMPLATE_STRATEGY = {"name": "grounded", "phrasing": "template"}


class ShrinkJob:
    """The shrinking of one failed dialogue of a stored run."""

    def __init__(
        self, run: Path, goal_id: str, trial: int | None, flags: Mapping[str, Any], options: Mapping[str, Any]
    ) -> None:
        """Load the failed dialogue and prepare a run with the stored settings. Raises `InputError` for bad input.

        `flags` and `options` override the run's. `flags["n"]` is the most dialogues to play.
        """
        folder, self.budget = run_folder(run.expanduser()), flags.get("n") or DEFAULT_DIALOGUES
        self._record, self.dialogue = read_record(folder), _find_failed_dialogue(folder, goal_id, trial)
        if self.budget < 2 * STEADY_TRIES:
            raise InputError(f"-n should be at least {2 * STEADY_TRIES}, to see the failure before and after.")
        self._goal = self._restore_secrets(self.dialogue.goal, flags.get("goals"))
        source = GoalList([self._goal.model_copy(update={"script": ["Hello."], "opening": None})])
        own = {"goals": source, "strategy": _TEMPLATE_STRATEGY, "model": "local", "n": 1}
        settings = settings_from_run(folder, {**flags, **own}, options)
        self._has_ontology = settings.ontology is not None or bool(self._record.get("world"))
        source.given, source.source_name = self.suite_for(self._goal).ontology, self._record.get("world")
        self._prepared = prepare(settings)

    async def execute(self) -> ShrinkResult:
        """A `ShrinkResult`: the smallest scripted goal that still fails, with secrets hidden, and how often it does.

        It plays dialogues with the bot, and writes no file. Raises `SetupError` if the failure does not come again, or
        a dialogue cannot be run.
        """
        self._prepared.load()
        share_rate_limit(self._prepared.context, self._prepared.settings.rpm)
        tracing = Tracing(make_record(self._prepared.settings, self._prepared))
        trials = Trials(
            self._prepared, tracing, str(bot_fault(self.dialogue)), self.budget, bot_was_down(self.dialogue)
        )
        try:
            shrunk = await shrink_goal(self._goal, self.dialogue, trials)
        finally:
            tracing.finish()
        return ShrinkResult(without_secrets(shrunk.goal), shrunk.failed, shrunk.tried, shrunk.is_smallest)

    def suite_for(self, goal: Goal) -> Suite:
        """A `Suite` whose ontology lists the values that the run knew for the goal's text slots.

        The shrunk goal's file needs them, so that a wrong value is still recognised without the run's other goals. The
        suite has no ontology if the run was given one, or no slot had several values.
        """
        known, domains = Ontology.model_validate(self._record["ontology"]), dict[str, Any]()
        for task in () if self._has_ontology else goal.tasks:
            for name, slot in known.slots(task.domain).items():
                if slot.kind == "text" and slot.values[1:] and name in {*dict(task.values()), *task.requests}:
                    kept = slot.model_dump(include={"values", "synonyms"}, exclude_defaults=True)
                    domains.setdefault(task.domain, {"slots": {}})["slots"][name] = kept
        return Suite.model_validate({"ontology": {"domains": domains} if domains else None})

    def _restore_secrets(self, goal: Goal, goals: str | None) -> Goal:
        """The stored goal, with its hidden secrets restored from the goal source `goals`, or else the run's.

        A goal with nothing hidden comes back as it is. Raises `InputError` if no goal of the source matches.
        """
        secret = {"variables", "expect", "environment"}
        if HIDDEN not in (stored := goal.model_dump_json(include=secret)):
            return goal
        # Each hidden part matches any text, since what was hidden then may not be known as a secret now.
        pattern = "*".join(map(glob.escape, stored.replace(f'"{HIDDEN}"', HIDDEN).split(HIDDEN)))
        with suppress(InputError):
            originals = build_source(Spec.of(goals or self._record["settings"]["goals"], "goals")).goals(None, 0)
            for original in sorted(originals, key=lambda each: each.id != goal.id):
                if fnmatchcase(original.model_dump_json(include=secret), pattern):
                    return goal.model_copy(update={key: getattr(original, key) for key in secret})
        raise InputError(f"Goal `{goal.id}` has a secret, which the run does not hold. Give its file as --goals.")


def _find_failed_dialogue(folder: Path, goal_id: str, trial: int | None) -> Dialogue:
    """The run's first dialogue of this goal that failed by the bot's fault. `trial` None means any trial.

    Raises `InputError` if there is no such dialogue, or the bot failed before the user spoke.
    """
    failing, own = [], []
    for dialogue in read_dialogues(folder):
        failing += [dialogue.id] * bool(bot_fault(dialogue))
        own += [dialogue] * (dialogue.id == goal_id and trial in (None, dialogue.trial))
    if not own:
        place = f"`{goal_id}`" + ("" if trial is None else f", trial {trial}")
        raise InputError(f"{folder} has no dialogue {place}. {suggest_name(goal_id, failing[:1000])[:300]}")
    if not (found := next(filter(bot_fault, own), None)):
        why = str(own[0].blame or own[0].unscored_reason or own[0].error or "It passed.")
        raise InputError(f"Dialogue `{goal_id}` shows no fault of the bot's, so there is nothing to shrink. {why}")
    if not any(turn.speaker == "user" for turn in found.turns):
        raise InputError(f"In `{goal_id}` the bot failed before the user had spoken, so there is nothing to shrink.")
    return found
