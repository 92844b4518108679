"""Many dialogues side by side."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from usergraph.corpora.run_folder import Key
from usergraph.evaluation.scoring import awaits_judge
from usergraph.evaluation.summary import summarise
from usergraph.graph.dialogue import build_dialogue_graph, memory_checkpointer
from usergraph.graph.state import Cast
from usergraph.runs.casting import Production, prepare
from usergraph.runs.prose import with_tasks
from usergraph.runs.record import make_record
from usergraph.runs.run import Run
from usergraph.runs.settings import Settings
from usergraph.runs.store import Store, open_store
from usergraph.runs.tracing import Tracing
from usergraph.runs.wizard import Wizard
from usergraph.schema.dialogue import UNFINISHED, Dialogue
from usergraph.schema.errors import InputError, SetupError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.console import notice, progress
from usergraph.support.secrets import hide_in_options
from usergraph.support.validation import suggest
from usergraph.systems.human import HumanBot

# When this many fail and none has got going, the cause is the set-up, and the rest would fail the same way.
_HOPELESS = 10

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
        production = prepare(settings)
        ids = [goal.id for goal in production.goals]
        if only is not None and only not in ids:
            raise InputError(f"--only: the run has no goal `{only}`. {suggest(only, ids[:1000])[:300]}")
        if only is not None and fresh:
            raise InputError("--only keeps the other dialogues, and --fresh discards them. Give one of the two.")
        return cls(settings, production, out, fresh, only)

    def check_inputs(self) -> None:
        """Find now what `execute` would refuse: demonstrations that cannot be read, a folder of another run."""
        self.production.load_strategy()
        if self.out and self.out.exists():
            with open_store(self.out, make_record(self.settings, self.production), self.fresh):
                pass

    async def execute(self, watcher: Watcher | None = None) -> Run:
        production, record = self.production, make_record(self.settings, self.production)
        requested = record["requested"]
        with open_store(self.out, record, self.fresh) as store:
            finished = store.finished()
            wanted = [(goal, trial) for trial in range(self.settings.trials) for goal in production.goals]
            due = {(g.id, t) for g, t in wanted if (g.id == self.only if self.only else (g.id, t) not in finished)}
            if finished:
                notice(f"Resuming {self.out}: {len(finished)} of {requested} dialogues are already there.")
            if due:
                production.load()
            production, unplayable = await with_tasks(production, store, {goal_id for goal_id, _ in due})
            record["ontology"] = production.cast.ontology.model_dump(exclude_defaults=True)
            todo = [(g, t) for t in range(self.settings.trials) for g in production.goals if (g.id, t) in due]
            store.begin()
            tracing = Tracing(record)
            total = len(todo) if self.only else requested
            try:
                with progress("Dialogues", total, total - len(todo), live=not self._is_human) as advance:

                    def keep(dialogue: Dialogue) -> None:
                        store.add(dialogue)
                        if watcher:
                            watcher(dialogue, production.cast.ontology)
                        advance(1)

                    for goal, trial in (pair for pair in todo if pair[0].id in unplayable):
                        keep(_unplayed(goal, trial, unplayable[goal.id]))
                    todo = [pair for pair in todo if pair[0].id not in unplayable]
                    await self._play(production.cast, todo, tracing, keep, proven=bool(finished))
                if finished and production.cast.scoring.judge:
                    await self._judge_again(production.cast, store, finished - due)
            finally:
                await _tear_down(production.cast)
                summary = summarise(store.dialogues(), record)
                store.end(summary)
                tracing.finish()
        return Run(self.out, record, summary, store.dialogues)

    @property
    def _is_human(self) -> bool:
        return isinstance(self.production.cast.bot, HumanBot)

    async def _judge_again(self, cast: Cast, store: Store, keys: set[Key]) -> None:
        waiting = iter([d for d in store.dialogues() if (d.id, d.trial) in keys and awaits_judge(d)])

        async def worker() -> None:
            for dialogue in waiting:
                store.add(await cast.scoring(dialogue))

        await asyncio.gather(*(worker() for _ in range(self.settings.concurrency)))

    async def _play(
        self, cast: Cast, todo: list[tuple[Goal, int]], tracing: Tracing, keep: Callable[[Dialogue], None], proven: bool
    ) -> None:
        queue, failures = iter(todo), 0
        graph = build_dialogue_graph(cast, memory_checkpointer() if self._is_human else None)
        wizard = Wizard(graph, cast) if self._is_human else None

        async def worker() -> None:
            nonlocal failures, proven
            for goal, trial in queue:
                given, config = {"goal": goal, "trial": trial}, tracing.config(goal, trial)
                if wizard:
                    dialogue = await wizard.play(given, config)
                else:
                    dialogue = (await graph.ainvoke(given, config, context=cast))["dialogue"]
                tracing.report(dialogue, config)
                keep(dialogue)
                failures += dialogue.end_reason in UNFINISHED
                proven = proven or dialogue.end_reason not in UNFINISHED or len(dialogue.turns) > 1
                if (failures >= _HOPELESS and not proven) or (wizard and wizard.has_left):
                    return

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(1 if wizard else min(self.settings.concurrency, len(todo))):
                    workers.create_task(worker())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None


def _unplayed(goal: Goal, trial: int, error: str) -> Dialogue:
    goal = goal.model_copy(update={"variables": hide_in_options(goal.variables)})
    return Dialogue(id=goal.id, trial=trial, goal=goal, turns=[], end_reason="simulator_error", error=error)


async def _tear_down(cast: Cast) -> None:
    """The sessions that a stopped run has left open."""
    while cast.sessions:
        try:
            await cast.bot.close(cast.sessions.popitem()[1])
        except SetupError as error:
            notice(str(error))
