"""`usergraph run` and `usergraph chat`."""

import inspect
from collections.abc import Callable
from copy import copy
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from usergraph.cli import options


def run(
    out: Annotated[Path, Option(metavar="DIR", help="The run folder. Give it again to resume.")],
    experiment: options.Experiment = None,
    strategy: options.Strategy = None,
    model: options.Model = None,
    system: options.System = None,
    goals: options.Goals = None,
    ontology: options.Ontology = None,
    environment: options.Environment = None,
    n: options.Count = None,
    trials: Annotated[int | None, Option(metavar="K", help="Dialogues for each goal. Default: 1.")] = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    engine: Annotated[str | None, Option(metavar="NAME", help="local (the default), or ray.")] = None,
    workers: Annotated[int | None, Option(metavar="N", help="Worker processes. Default: as many as help.")] = None,
    rpm: Annotated[float | None, Option(metavar="R", help="At most this many requests a minute to a model.")] = None,
    budget_tokens: Annotated[int | None, Option(metavar="N", help="Stop before this many tokens are spent.")] = None,
    budget_minutes: Annotated[float | None, Option(metavar="M", help="Stop after this many minutes.")] = None,
    max_turns: options.MaxTurns = None,
    set_: options.Set = None,
    scorer: options.Scorer = None,
    reader: options.Reader = None,
    date_order: options.DateOrder = None,
    judge: options.Judge = None,
    min_success: options.MinSuccess = None,
    junit: options.Junit = None,
    price: Annotated[str | None, Option(metavar="IN,OUT", help="Of a million of the simulator's tokens.")] = None,
    bot_price: Annotated[str | None, Option(metavar="IN,OUT", help="Of a million of the bot's tokens.")] = None,
    only: options.Only = None,
    only_failed: Annotated[
        Path | None, Option(metavar="RUN", help="Run the goals that failed there. Its flags are the defaults.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Discard the run in --out and start over.")] = False,
    show: options.Show = False,
    as_json: options.Json = False,
    langsmith_dataset: Annotated[
        str | None, Option(metavar="NAME", help="Add the goals to this dataset, and trace the run as its experiment.")
    ] = None,
) -> None:
    """Run dialogues between a simulated user and a bot, store them and print their scores."""
    from functools import partial

    from usergraph.cli.display import print_dialogue
    from usergraph.cli.outcome import report_outcome
    from usergraph.experiments.cells import run_jobs
    from usergraph.experiments.experiment_file import read_cells
    from usergraph.exports.junit import write_junit
    from usergraph.runs.replay import settings_from_run
    from usergraph.runs.run import load_run
    from usergraph.runs.runner import RunJob
    from usergraph.support.console import print_notice

    flags: dict[str, Any] = {"strategy": strategy, "model": model, "system": system, "goals": goals, "scorer": scorer}
    flags |= {"n": n, "trials": trials, "seed": seed, "concurrency": concurrency, "max_turns": max_turns}
    flags |= {"ontology": ontology, "judge": judge, "min_success": min_success, "price": price, "bot_price": bot_price}
    flags |= {"engine": engine, "workers": workers, "rpm": rpm, "reader": reader, "date_order": date_order}
    flags |= {"budget_tokens": budget_tokens, "budget_minutes": budget_minutes, "environment": environment}
    flags |= {"langsmith_dataset": langsmith_dataset}
    if only_failed and not experiment:
        cells = {"": settings_from_run(only_failed, flags, options.parse_set(set_))}
    else:
        cells = read_cells(experiment, flags, options.parse_set(set_))
    jobs = {name: RunJob.checked(cell, out / name, fresh, only or None, only_failed) for name, cell in cells.items()}
    if all(job.only == frozenset() for job in jobs.values()):
        print_notice(f"None of these goals failed in {only_failed}, so nothing was run.")
        summary = load_run(only_failed or out).summary
        if missing := summary["requested"] - summary["scored"]:
            print_notice(
                f"That is no pass: {missing} of its {summary['requested']} dialogues were not run or not scored."
            )
            raise Exit(3)
        if junit:
            write_junit({}, junit)
        return
    try:
        runs = run_jobs(jobs, partial(print_dialogue, aside=as_json) if show else None)
    except KeyboardInterrupt:
        print_notice(
            f"\nStopped. The finished dialogues are in {out}; run the same command, without --fresh, to resume."
        )
        raise Exit(3) from None
    report_outcome(runs, junit, as_json=as_json, only={name: job.only for name, job in jobs.items()})


def signature_with_run_flags(command: Callable[..., None]) -> inspect.Signature:
    """The signature of `command`, with its `**others` replaced by the rest of `run`'s flags, hidden and optional."""
    *own, _ = inspect.signature(command).parameters.values()
    taken = {"experiment", *(parameter.name for parameter in own)}
    for name, parameter in inspect.signature(run).parameters.items():
        if name not in taken:
            kind, option = parameter.annotation.__origin__, copy(parameter.annotation.__metadata__[0])
            option.hidden = True
            default = None if parameter.default is parameter.empty else parameter.default
            own.append(parameter.replace(annotation=Annotated[kind, option], default=default))
    return inspect.Signature(own)


def chat(
    strategy: options.Strategy = None,
    model: options.Model = None,
    goals: options.Goals = None,
    ontology: options.Ontology = None,
    n: Annotated[int, Option("-n", metavar="N", help="How many goals to play.")] = 1,
    seed: options.Seed = None,
    max_turns: options.MaxTurns = None,
    set_: options.Set = None,
    only: options.Only = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The run folder. Default: runs/chat-DATE-TIME.")] = None,
    as_json: options.Json = False,
) -> None:
    """Play the bot yourself, against a simulated user. The dialogue is stored like any other."""
    out = out or Path("runs") / f"chat-{datetime.now():%Y%m%d-%H%M%S}"
    run(
        out,
        None,
        strategy,
        model,
        "human",
        goals,
        ontology,
        n=n,
        seed=seed,
        max_turns=max_turns,
        set_=set_,
        only=only,
        as_json=as_json,
    )
