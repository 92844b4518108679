"""Many dialogues side by side."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from usergraph.evaluation.summary import summarise
from usergraph.graph.dialogue import build_dialogue_graph
from usergraph.graph.state import Cast
from usergraph.runs.casting import prepare
from usergraph.runs.record import make_record
from usergraph.runs.run import Run
from usergraph.runs.settings import Settings
from usergraph.runs.store import open_store
from usergraph.schema.dialogue import UNFINISHED, Dialogue
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.console import notice, stderr

# When this many fail and none has finished, the cause is the set-up, and the rest would fail the same way.
_HOPELESS = 10


async def execute(
    settings: Settings,
    out: Path | None,
    fresh: bool = False,
    on_dialogue: Callable[[Dialogue, Ontology], None] | None = None,
) -> Run:
    production = prepare(settings)
    record = make_record(settings, production)
    requested = record["requested"]
    with open_store(out, record, fresh) as store:
        finished = store.finished()
        todo = [(g, t) for t in range(settings.trials) for g in production.goals if (g.id, t) not in finished]
        if finished:
            notice(f"Resuming {out}: {requested - len(todo)} of {requested} dialogues are already there.")
        if todo:
            production.load()
        store.begin()
        try:
            with _progress(requested - len(todo), requested) as advance:

                def keep(dialogue: Dialogue) -> None:
                    store.add(dialogue)
                    if on_dialogue:
                        on_dialogue(dialogue, production.cast.ontology)
                    advance()

                await _play(production.cast, todo, settings.concurrency, keep, proven=bool(finished))
        finally:
            summary = summarise(store.dialogues(), requested)
            store.end(summary)
    return Run(out, record, summary, store.dialogues)


async def _play(
    cast: Cast, todo: list[tuple[Goal, int]], concurrency: int, keep: Callable[[Dialogue], None], proven: bool
) -> None:
    graph, queue, failures = build_dialogue_graph(cast), iter(todo), 0

    async def worker() -> None:
        nonlocal failures, proven
        for goal, trial in queue:
            dialogue = (await graph.ainvoke({"goal": goal, "trial": trial}, context=cast))["dialogue"]
            keep(dialogue)
            failures += dialogue.end_reason in UNFINISHED
            proven = proven or dialogue.end_reason not in UNFINISHED or len(dialogue.turns) > 1
            if failures >= _HOPELESS and not proven:
                return

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(min(concurrency, len(todo))):
                workers.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


@contextmanager
def _progress(done: int, total: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal. A log gets a line at each tenth of the way."""
    columns = ("Dialogues", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
    is_live = stderr.is_terminal or stderr.is_jupyter
    with Progress(*columns, console=stderr, disable=not is_live, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=total, completed=done)

        def advance() -> None:
            nonlocal done
            done += 1
            bar.advance(task)
            if not is_live and done * 10 // total > (done - 1) * 10 // total:
                notice(f"Dialogues: {done} of {total}")

        yield advance
