"""One run, from its settings to its folder."""

import asyncio
import os
import time
from collections.abc import Callable, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from langsmith.utils import tracing_is_enabled

from usergraph.evaluation.metrics.statistics import import_scipy
from usergraph.evaluation.metrics.summary import summarise
from usergraph.graph.state import DialogueContext
from usergraph.inputs.goal_source import GoalList
from usergraph.preparation.prepared_run import PreparedRun, prepare
from usergraph.preparation.settings import Settings
from usergraph.report.html import compile_templates
from usergraph.runs.code import code_hashes
from usergraph.runs.dispatch import Dispatcher
from usergraph.runs.engines.local import Engine, LocalEngine, share_rate_limit, unplayed_dialogue
from usergraph.runs.engines.processes import ProcessEngine, worker_count
from usergraph.runs.prose import with_inferred_tasks
from usergraph.runs.record import make_record
from usergraph.runs.run import Run
from usergraph.runs.selection import selected_goal_ids
from usergraph.runs.settling import rescore_unsettled
from usergraph.runs.store import Store, open_store, record_in
from usergraph.schema.dialogue import Dialogue, reports_calls
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.stored.run_folder import Key, read_dialogues
from usergraph.support.console import print_notice, progress_bar
from usergraph.systems.human import HumanBot
from usergraph.tracing.dataset import open_experiment
from usergraph.tracing.revisions import (
    Revision,
    rescoring_revisions,
    send_revisions,
    traced_feedback,
    withdrawal_revisions,
)
from usergraph.tracing.tracer import Tracing

Watcher = Callable[[Dialogue, Ontology], None]


@dataclass(frozen=True)
class RunJob:
    """One run, ready to execute. `checked` makes it, so an experiment can check all its cells before any starts."""

    settings: Settings
    prepared: PreparedRun
    out: Path | None
    fresh: bool
    only: frozenset[str] | None
    """The ids of the goals that are run again, if not all are wanted."""
    cell: str = ""
    """The run's name in its experiment, or empty for a lone run."""

    @classmethod
    def checked(
        cls,
        settings: Settings,
        out: Path | None,
        fresh: bool = False,
        only: str | Sequence[str] | None = None,
        failed_in: Path | None = None,
    ) -> "RunJob":
        """A job with its parts prepared and its goals selected. Raises `InputError` for wrong or conflicting settings.

        `out` is None for a run in memory. `only` and `failed_in` are `--only` and `--only-failed`.
        """
        prepared = prepare(settings, None if fresh or out is None else record_in(out))
        ids = selected_goal_ids(prepared.goals, only, failed_in)
        if ids is not None and fresh and out and _has_other_goals(out, ids):
            raise InputError("--only keeps the other dialogues, and --fresh discards them. Give one of the two.")
        if settings.engine == "ray" and isinstance(prepared.context.bot, HumanBot):
            raise InputError("--engine ray cannot reach a person at this terminal.")
        if settings.engine == "ray" and not find_spec("ray"):
            raise InputError("--engine ray needs Ray: pip install ray.")
        if settings.langsmith_dataset and not tracing_is_enabled():
            raise InputError("--langsmith-dataset needs tracing. Set LANGSMITH_TRACING=true and LANGSMITH_API_KEY.")
        return cls(prepared.settings, prepared, out, fresh, ids)

    def check_inputs(self) -> None:
        """Raise now the `InputError` that `execute` would: for unreadable demonstrations, or another run's folder."""
        self.prepared.load_strategy()
        if self.out and self.out.exists():
            with open_store(self.out, self._make_record(), self.fresh, inputs_of(self.prepared)):
                pass

    async def execute(self, watcher: Watcher | None = None) -> Run:
        """The whole run, after the dialogues that are not yet finished have been played, scored and stored.

        With `only`, just those goals are played, finished or not. `watcher` is called with each dialogue, as it is
        stored, and the ontology. The summary is written even if the run is interrupted.
        """
        prepared, record, started = self.prepared, self._make_record(), time.monotonic()
        with open_store(self.out, record, self.fresh, inputs_of(prepared)) as store:
            finished = store.finished()
            wanted = [(goal.id, trial) for trial in range(self.settings.trials) for goal in prepared.goals]
            due = [key for key in wanted if (key not in finished if self.only is None else key[0] in self.only)]
            # Those that have failed before go last, where they cannot hold up the rest.
            due.sort(key=store.tried().__contains__)
            if finished:
                print_notice(f"Resuming {self.out}: {len(finished)} of {len(wanted)} dialogues are already there.")
            gaps = self._gaps(kept=len(finished - set(due)), played=len(due))
            if due and (self.settings.engine == "local" or prepared.in_prose):
                prepared.load()
            share_rate_limit(prepared.context, self.settings.rpm)
            prepared, unplayable = await with_inferred_tasks(prepared, store, {goal_id for goal_id, _ in due})
            record["ontology"] = prepared.context.ontology.model_dump(exclude_defaults=True)
            traced, revisions = await self._tracing_record(record, finished, due), list[Revision]()
            replaced = traced_feedback(store.dialogues(), set(due)) if finished and traced["destination"] else {}
            goals, engine = {goal.id: goal for goal in prepared.goals}, self._choose_engine(prepared, traced, len(due))
            try:
                await engine.start()
                store.begin()
            except BaseException:
                await engine.stop()
                raise
            try:
                todo = [(goals[goal_id], trial) for goal_id, trial in due]
                has_calls = await self._play_and_store(
                    prepared.context, engine, todo, unplayable, store, watcher, started
                )
                if has_calls or finished:
                    scoring, at_once = prepared.context.scoring, self.settings.concurrency
                    revisions += rescoring_revisions(
                        await rescore_unsettled(scoring, store, finished - set(due), at_once)
                    )
            finally:
                # First the summary: a cluster that is going down may take this process with it.
                try:
                    store.end(summary := summarise(store.dialogues(), record))
                finally:
                    await engine.stop()
                    send_revisions(traced, [*revisions, *withdrawal_revisions(replaced, store.dialogues())])
        return Run(self.out, record, summary, store.dialogues, _gaps=gaps)

    def _gaps(self, kept: int, played: int) -> list[str]:
        """A sentence for each thing that the results leave untested: goals left out, dialogues not played again.

        `kept` dialogues are from an earlier call, and `played` are due in this one.
        """
        source, gaps = self.prepared.source, []
        covered = len(self.prepared.goals if self.only is None else self.only)
        total = len(source.goals(None, 0) if isinstance(source, GoalList) else self.prepared.goals)
        if covered < total:
            gaps.append(f"These results cover {covered} of the {total} goals.")
        if kept and self.only is None:
            gaps.append(
                f"{kept} of these {kept + played} dialogues are from an earlier call, and do not show how the bot is "
                f"now{'' if played else ': it was not called at all'}. --fresh runs them again."
            )
        return gaps

    def _make_record(self) -> dict[str, Any]:
        """The contents of `run.json`, with the hashes of the user's code if the run has a folder."""
        code = code_hashes(self.prepared) if self.out else None
        return make_record(self.settings, self.prepared) | ({"code": code} if code else {})

    async def _tracing_record(self, record: dict[str, Any], finished: Set[Key], due: Sequence[Key]) -> dict[str, Any]:
        """`record` with the `run` name and LangSmith `destination` that `Tracing` needs.

        With `--langsmith-dataset` and dialogues `due`, it opens the experiment there. Otherwise the destination is
        None.
        """
        name, destination = self.cell or (self.out.absolute().name if self.out else "run"), None
        if dataset := self.settings.langsmith_dataset:
            if record.get("langsmith", {}).get("dataset") != dataset and (left_out := len(finished - set(due))):
                print_notice(
                    f"The {left_out} finished dialogues will not be in LangSmith's experiment without --fresh."
                )
            if due:
                destination = await open_experiment(record, name, self.prepared.goals)
        return record | {"run": name, "destination": destination}

    def _choose_engine(self, prepared: PreparedRun, record: Mapping[str, Any], dialogues: int) -> Engine:
        """An unstarted engine for this many `dialogues`: Ray, worker processes or local, or an idle one for 0."""
        if not dialogues:
            return Engine()
        if self.settings.engine == "ray":
            # Ray reads these as it is imported.
            os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1"}
            if not os.environ.get("RAY_ADDRESS"):
                os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
            from usergraph.runs.engines.cluster import RayEngine

            return RayEngine(self.settings, prepared, record)
        if (count := worker_count(self.settings, prepared.context, prepared.goals, dialogues)) > 1:
            return ProcessEngine(prepared.context, prepared.goals, record, count)
        return LocalEngine(prepared.context, Tracing(record))

    async def _play_and_store(
        self,
        context: DialogueContext,
        engine: Engine,
        todo: list[tuple[Goal, int]],
        unplayable: Mapping[str, str],
        store: Store,
        watcher: Watcher | None,
        started: float,
    ) -> bool:
        """Play and store the dialogues of `todo`, and return whether the bot reported tool calls in any of them.

        A goal in `unplayable` is stored as a simulator error, with its message there. A notice tells of an early stop.
        """
        has_calls = False
        is_human, loop = isinstance(context.bot, HumanBot), asyncio.get_running_loop()
        total = len(todo) if self.only is not None else len(self.prepared.goals) * self.settings.trials
        dispatcher = Dispatcher(self.settings, 1 if is_human else self.settings.concurrency, started)
        with (
            ThreadPoolExecutor(1) as writer,
            progress_bar("Dialogues", total, total - len(todo), live=not is_human) as advance,
        ):

            async def keep(dialogue: Dialogue) -> None:
                """Store a dialogue, note if it reports calls, pass it to `watcher` and advance the progress."""
                nonlocal has_calls
                await asyncio.shield(loop.run_in_executor(writer, store.add, dialogue))
                has_calls |= reports_calls(dialogue)
                if watcher:
                    watcher(dialogue, context.ontology)
                advance(1)

            # The summary and the report need these, and the writer is idle until the first dialogue ends.
            for preparation in (import_scipy, compile_templates) if self.out else (import_scipy,):
                writer.submit(preparation)
            for goal, trial in (pair for pair in todo if pair[0].id in unplayable):
                await keep(unplayed_dialogue(goal, trial, unplayable[goal.id]))
            reason = await dispatcher.play((pair for pair in todo if pair[0].id not in unplayable), engine, keep)
        if reason:
            print_notice(f"Stopped early: {reason}")
        return has_calls


def inputs_of(prepared: PreparedRun) -> list[object]:
    """The files and folders that a run reads its goals, ontology, demonstrations and bot from. Some may be None."""
    context = prepared.context
    goals = prepared.source.file if isinstance(prepared.source, GoalList) else None
    return [goals, prepared.settings.ontology, *context.strategy.traits.files, *context.bot.files]


def _has_other_goals(folder: Path, ids: Set[str]) -> bool:
    """Whether `folder` holds a run with a dialogue for a goal that is not in `ids`."""
    return bool(record_in(folder)) and any(dialogue.id not in ids for dialogue in read_dialogues(folder))
