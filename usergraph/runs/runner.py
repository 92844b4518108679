"""One run, from its settings to its folder."""

import asyncio
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from usergraph.corpora.run_folder import Key, read_record
from usergraph.evaluation.metrics.summary import summarise
from usergraph.evaluation.scoring import awaits_judge, awaits_reader, expects_calls, with_calls_reported
from usergraph.evaluation.verdict.calls import UNREPORTED
from usergraph.graph.state import Cast
from usergraph.runs.casting import Production, prepare
from usergraph.runs.dispatch import Dispatcher
from usergraph.runs.engines.player import Engine, Player, share_rate, unplayed
from usergraph.runs.engines.processes import Processes, worker_count
from usergraph.runs.prose import with_tasks
from usergraph.runs.record import make_record
from usergraph.runs.run import Run
from usergraph.runs.settings import Settings
from usergraph.runs.store import Store, open_store
from usergraph.runs.tracing import Tracing
from usergraph.schema.dialogue import Dialogue, reports_calls
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.console import notice, progress
from usergraph.support.threads import for_each
from usergraph.support.validation import suggest
from usergraph.systems.human import HumanBot

Watcher = Callable[[Dialogue, Ontology], None]


@dataclass(frozen=True)
class Job:
    """One run. Making it checks all input, so an experiment's last cell is checked before its first starts."""

    settings: Settings
    production: Production
    out: Path | None
    fresh: bool
    only: str | None

    @classmethod
    def checked(cls, settings: Settings, out: Path | None, fresh: bool = False, only: str | None = None) -> "Job":
        production = prepare(settings, None if fresh or out is None else _record_in(out))
        ids = [goal.id for goal in production.goals]
        if only is not None and only not in ids:
            raise InputError(f"--only: the run has no goal `{only}`. {suggest(only, ids[:1000])[:300]}")
        if only is not None and fresh:
            raise InputError("--only keeps the other dialogues, and --fresh discards them. Give one of the two.")
        if settings.engine == "ray" and isinstance(production.cast.bot, HumanBot):
            raise InputError("--engine ray cannot reach a person at this terminal.")
        if settings.engine == "ray" and not find_spec("ray"):
            raise InputError("--engine ray needs Ray: pip install ray.")
        return cls(production.settings, production, out, fresh, only)

    def check_inputs(self) -> None:
        """Find now what `execute` would refuse: demonstrations that cannot be read, a folder of another run."""
        self.production.load_strategy()
        if self.out and self.out.exists():
            with open_store(self.out, make_record(self.settings, self.production), self.fresh):
                pass

    async def execute(self, watcher: Watcher | None = None) -> Run:
        production, record, started = self.production, make_record(self.settings, self.production), time.monotonic()
        with open_store(self.out, record, self.fresh) as store:
            finished = store.finished()
            wanted = [(goal.id, trial) for trial in range(self.settings.trials) for goal in production.goals]
            due = [key for key in wanted if (key[0] == self.only if self.only else key not in finished)]
            # Those that have failed before go last, where they cannot hold up the rest.
            due.sort(key=store.tried().__contains__)
            if finished:
                notice(f"Resuming {self.out}: {len(finished)} of {len(wanted)} dialogues are already there.")
            if due and (self.settings.engine == "local" or production.in_prose):
                production.load()
            share_rate(production.cast, self.settings.rpm)
            production, unplayable = await with_tasks(production, store, {goal_id for goal_id, _ in due})
            record["ontology"] = production.cast.ontology.model_dump(exclude_defaults=True)
            goals, engine = {goal.id: goal for goal in production.goals}, self._engine(production, record, len(due))
            try:
                await engine.start()
                store.begin()
            except BaseException:
                await engine.stop()
                raise
            try:
                todo = [(goals[goal_id], trial) for goal_id, trial in due]
                await self._play(production.cast, engine, todo, unplayable, store, watcher, started)
                await self._score_again(production, store, finished - set(due))
            finally:
                # First the summary: a cluster that is going down may take this process with it.
                try:
                    store.end(summary := summarise(store.dialogues(), record))
                finally:
                    await engine.stop()
        return Run(self.out, record, summary, store.dialogues)

    def _engine(self, production: Production, record: Mapping[str, Any], dialogues: int) -> Engine:
        if not dialogues:
            return Engine()
        if self.settings.engine == "ray":
            # Ray reads these as it is imported.
            os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1"}
            if not os.environ.get("RAY_ADDRESS"):
                os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
            from usergraph.runs.engines.cluster import Cluster

            return Cluster(self.settings, production, record)
        if (count := worker_count(self.settings, production.cast, production.goals, dialogues)) > 1:
            return Processes(production.cast, production.goals, record, count)
        return Player(production.cast, Tracing(record))

    async def _play(
        self,
        cast: Cast,
        engine: Engine,
        todo: list[tuple[Goal, int]],
        unplayable: Mapping[str, str],
        store: Store,
        watcher: Watcher | None,
        started: float,
    ) -> None:
        is_human, loop = isinstance(cast.bot, HumanBot), asyncio.get_running_loop()
        total = len(todo) if self.only else len(self.production.goals) * self.settings.trials
        dispatcher = Dispatcher(self.settings, 1 if is_human else self.settings.concurrency, started)
        with (
            ThreadPoolExecutor(1) as writer,
            progress("Dialogues", total, total - len(todo), live=not is_human) as advance,
        ):

            async def keep(dialogue: Dialogue) -> None:
                await asyncio.shield(loop.run_in_executor(writer, store.add, dialogue))
                if watcher:
                    watcher(dialogue, cast.ontology)
                advance(1)

            for goal, trial in (pair for pair in todo if pair[0].id in unplayable):
                await keep(unplayed(goal, trial, unplayable[goal.id]))
            reason = await dispatcher.play((pair for pair in todo if pair[0].id not in unplayable), engine, keep)
        if reason:
            notice(f"Stopped early: {reason}")

    async def _score_again(self, production: Production, store: Store, earlier: set[Key]) -> None:
        """Settle what can now be: `earlier` dialogues that lacked a judge or a reader, and unreported calls.

        A bot that has reported a call in any dialogue is taken to report them all.
        """
        scoring = production.cast.scoring
        if not earlier and not any(map(expects_calls, production.goals)):
            return
        waiting, unreported, is_reporting = [], [], False
        for dialogue in store.dialogues():
            is_reporting |= reports_calls(dialogue)
            is_due = awaits_reader(dialogue) or (scoring.judge and awaits_judge(dialogue))
            waiting += [dialogue] if is_due and (dialogue.id, dialogue.trial) in earlier else []
            unreported += [dialogue] if any(check.reason == UNREPORTED for check in dialogue.checks) else []
        due = {(d.id, d.trial): d for d in (*waiting, *(unreported if is_reporting else []))}.values()

        async def score(dialogue: Dialogue) -> None:
            store.add(await scoring(with_calls_reported(dialogue) if is_reporting else dialogue))

        await for_each(due, score, self.settings.concurrency)


def _record_in(folder: Path) -> dict[str, Any] | None:
    """The record of the run in `folder`. What is wrong with a damaged one is said when the folder is opened."""
    try:
        return read_record(folder)
    except InputError:
        return None
