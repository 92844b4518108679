"""One `usergraph explore`: checking its settings, playing the search's rounds, and writing the run folder."""

import json
import random
import time
from dataclasses import replace
from pathlib import Path

from usergraph.evaluation.metrics.summary import summarise
from usergraph.inputs.goal_source import GoalList
from usergraph.preparation.prepared_run import PreparedRun, prepare
from usergraph.preparation.settings import Settings
from usergraph.runs.dispatch import Dispatcher
from usergraph.runs.engines.local import LocalEngine, share_rate_limit
from usergraph.runs.prose import with_inferred_tasks
from usergraph.runs.record import make_record
from usergraph.runs.run import Run
from usergraph.runs.runner import Watcher, inputs_of
from usergraph.runs.selection import selected_goal_ids
from usergraph.runs.store import FINDINGS, Store, open_store
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError, SetupError
from usergraph.schema.goal import Goal
from usergraph.suites.exploring.findings import Finding, findings_of
from usergraph.suites.exploring.search import Search
from usergraph.suites.exploring.variation import Variation
from usergraph.support.console import print_notice, progress_bar
from usergraph.support.secrets import hide_in_text
from usergraph.tracing.tracer import Tracing

DEFAULT_DIALOGUES, MOST_DIALOGUES = 100, 10_000
_ROUND_SIZE, _GENERATED_GOALS = 8, 30


class Exploration:
    """A search for the bot's failures, which plays at most `settings.n` variants of the goals."""

    def __init__(self, settings: Settings, only: list[str] | None = None) -> None:
        """Prepare the run and choose the goals to vary: those without a script, limited to `only` if given.

        `settings.n` is the most dialogues to play, not a number of goals: a file gives all of its goals, and a
        generator 30. Raises `InputError` for settings that a search cannot use, or if no goal is left.
        """
        if settings.min_success is not None:
            raise InputError("A search has no success rate for --min-success. It exits with 1 if it finds a failure.")
        if settings.trials > 1 or settings.engine != "local" or (settings.workers or 1) > 1:
            raise InputError(
                "A search runs in one process, and repeats what it must: leave out --trials, --engine and --workers."
            )
        if (budget := settings.n or DEFAULT_DIALOGUES) > MOST_DIALOGUES:
            raise InputError(f"-n is {budget:,}, and a search plays at most {MOST_DIALOGUES:,} dialogues.")
        self._budget, self._prepared = budget, prepare(settings.model_copy(update={"n": None}))
        source = self._prepared.source
        goals = self._prepared.goals if isinstance(source, GoalList) else source.goals(_GENERATED_GOALS, settings.seed)
        ids = selected_goal_ids(goals, only, None)
        self._prepared = replace(self._prepared, goals=[g for g in goals if not g.script and (not ids or g.id in ids)])
        if not self._prepared.goals:
            raise InputError("Every goal has a `script`, so there is nothing to vary.")

    async def execute(self, out: Path | None, fresh: bool, watcher: Watcher | None = None) -> tuple[Run, list[Finding]]:
        """Play the search, and return its dialogues as a run, and the distinct failures among them.

        With `out`, both are written to that folder. Raises `SetupError` if no goal can be played.
        """
        prepared = self._prepared
        record = make_record(prepared.settings, prepared) | {"exploration": True, "requested": self._budget}
        with open_store(out, record, fresh, inputs_of(prepared)) as store:
            prepared.load()
            share_rate_limit(prepared.context, prepared.settings.rpm)
            prepared, unplayable = await with_inferred_tasks(prepared, store, {goal.id for goal in prepared.goals})
            if not (goals := [goal for goal in prepared.goals if goal.id not in unplayable]):
                raise SetupError(next(iter(unplayable.values())))
            record["ontology"] = prepared.context.ontology.model_dump(exclude_defaults=True)
            store.begin()
            search, engine = self.search_for(goals, prepared), LocalEngine(prepared.context, Tracing(record))
            try:
                await self._play_rounds(search, engine, store, watcher)
            finally:
                findings = findings_of(search)
                store.end(summary := summarise(store.dialogues(), record))
                if out:
                    found = json.dumps([finding.model_dump() for finding in findings], indent=2, ensure_ascii=False)
                    (out / FINDINGS).write_text(hide_in_text(found) + "\n", encoding="utf-8")
                await engine.stop()
        return Run(out, record, summary, store.dialogues), findings

    def search_for(self, goals: list[Goal], prepared: PreparedRun) -> Search:
        """A new, seeded `Search` that chooses variants of `goals`."""
        rng, resources = random.Random(prepared.settings.seed), prepared.resources
        variation = Variation(goals, prepared.context.ontology, resources.given, resources.database, rng)
        variation.can_correct = not prepared.context.strategy.traits.reads_notes
        return Search(variation, goals, rng)

    async def _play_rounds(self, search: Search, engine: LocalEngine, store: Store, watcher: Watcher | None) -> None:
        """Play the search's rounds and store each dialogue, until the budget is spent or the run stops early."""
        settings, ended = self._prepared.settings, dict[str, Dialogue]()
        dispatcher = Dispatcher(settings, settings.concurrency, time.monotonic())
        with progress_bar("Dialogues", self._budget) as advance:

            async def keep(dialogue: Dialogue) -> None:
                """Store an ended dialogue, hold it for the search, show it to the watcher and count it as done."""
                store.add(ended.setdefault(dialogue.id, dialogue))
                if watcher:
                    watcher(dialogue, self._prepared.context.ontology)
                advance(1)

            while left := self._budget - len(search.evidence.probes):
                goals = search.next_round(min(left, max(_ROUND_SIZE, settings.concurrency)))
                reason = await dispatcher.play(((goal, 0) for goal in goals), engine, keep)
                search.learn([(goal, ended.pop(goal.id)) for goal in goals if goal.id in ended])
                if reason:
                    print_notice(f"Stopped early: {reason}")
                    return
