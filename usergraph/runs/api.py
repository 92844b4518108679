"""The functions that `usergraph` exports."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack

from usergraph.graph.dialogue import build_dialogue_graph, memory_checkpointer
from usergraph.graph.strategy import Compiled
from usergraph.preparation.goal_resources import build_source
from usergraph.preparation.prepared_run import prepare
from usergraph.preparation.settings import make_settings
from usergraph.runs.replay import settings_from_run
from usergraph.runs.run import Run
from usergraph.runs.runner import RunJob
from usergraph.schema.goal import Goal
from usergraph.support.threads import run_coroutine
from usergraph.systems.human import HumanBot


class Flags(TypedDict, total=False):
    """The flags of `usergraph run`. The first four take a name, an object, or `{"name": ..., option: value}`."""

    strategy: Any
    model: Any
    system: Any
    goals: Any
    ontology: Any
    environment: Any
    reader: Any
    date_order: str
    judge: Any
    scorer: Any
    min_success: float
    price: tuple[float, float]
    bot_price: tuple[float, float]
    n: int
    trials: int
    seed: int
    concurrency: int
    engine: str
    workers: int
    rpm: float
    budget_tokens: int
    budget_minutes: float
    max_turns: int
    langsmith_dataset: str


async def asimulate(
    *,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    only: str | Sequence[str] | None = None,
    only_failed: str | PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **flags: Unpack[Flags],
) -> Run:
    """Run dialogues and return the run, as `simulate` does, but as a coroutine."""
    folder = None if out is None else Path(out).expanduser()
    failed_in = None if only_failed is None else Path(only_failed)
    settings = settings_from_run(failed_in, flags, set or {}) if failed_in else make_settings(flags, set)
    return await RunJob.checked(settings, folder, fresh, only, failed_in).execute()


def simulate(
    *,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    only: str | Sequence[str] | None = None,
    only_failed: str | PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **flags: Unpack[Flags],
) -> Run:
    """Run dialogues, as `usergraph run` does. Without `out` they are kept in memory only.

    >>> simulate(strategy="agenda", system="convlab", goals="multiwoz", n=5).summary["scored"]
    5
    """
    return run_coroutine(asimulate(out=out, fresh=fresh, only=only, only_failed=only_failed, set=set, **flags))


def load_goals(source: Any = None, *, n: int | None = None, seed: int = 0, ontology: Any = None) -> list[Goal]:
    """The goals that `--goals source -n n --seed seed --ontology ontology` would play."""
    settings = make_settings({"goals": source, "n": n, "seed": seed, "ontology": ontology})
    return build_source(settings.goals, settings.ontology).goals(settings.n, settings.seed)


def dialogue_graph(*, set: Mapping[str, Any] | None = None, **flags: Unpack[Flags]) -> Compiled:
    """The LangGraph graph of one dialogue. `await graph.ainvoke({"goal": goal})` gives `{"dialogue": ...}`.

    The same goal gives the same dialogue, unless the input has another `"trial"`. With `system="human"` the graph is
    interrupted at each of the user's messages, and `Command(resume=reply)` carries it on.
    """
    prepared = prepare(make_settings(flags, set))
    prepared.load()
    if not isinstance(prepared.context.bot, HumanBot):
        return build_dialogue_graph(prepared.context)
    return build_dialogue_graph(prepared.context, memory_checkpointer()).with_config(configurable={"thread_id": "main"})
