"""`usergraph run`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from usergraph.cli import options


def run(
    out: Annotated[Path, Option(metavar="DIR", help="The run folder. Give it again to resume.")],
    strategy: options.Strategy = None,
    model: options.Model = None,
    system: options.System = None,
    goals: options.Goals = None,
    n: options.Count = None,
    trials: Annotated[int | None, Option(metavar="K", help="Dialogues for each goal. Default: 1.")] = None,
    seed: options.Seed = None,
    concurrency: Annotated[int | None, Option(metavar="C", help="Dialogues at once. Default: 8.")] = None,
    max_turns: Annotated[int | None, Option(metavar="N", help="User turns before the cut-off. Default: 20.")] = None,
    set_: options.Set = None,
    scorer: Annotated[list[str] | None, Option(metavar="NAME", help="convlab or python:module:attr.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Discard the run in --out and start over.")] = False,
    show: Annotated[bool, Option("--show", help="Print each dialogue as it ends.")] = False,
    as_json: options.Json = False,
) -> None:
    """Run dialogues between a simulated user and a bot, store them and print their scores."""
    from functools import partial

    from usergraph.cli.display import print_dialogue, print_summary
    from usergraph.runs.runner import execute
    from usergraph.runs.settings import make_settings
    from usergraph.support.console import notice
    from usergraph.support.threads import wait_for

    flags = {"strategy": strategy, "model": model, "system": system, "goals": goals, "scorer": scorer, "n": n}
    flags |= {"trials": trials, "seed": seed, "concurrency": concurrency, "max_turns": max_turns}
    settings = make_settings(flags, options.parse_set(set_))
    try:
        done = wait_for(execute(settings, out, fresh, partial(print_dialogue, aside=as_json) if show else None))
    except KeyboardInterrupt:
        notice(f"Stopped. The finished dialogues are in {out}; run the same command, without --fresh, to resume.")
        raise Exit(3) from None
    if as_json:
        print(json.dumps(done.summary, indent=2))
    else:
        print_summary(done.summary)
    notice(f"The dialogues are in {out / 'dialogues.jsonl'}")
    if problem := _shortfall(done.summary):
        notice(problem)
        raise Exit(3)


def _shortfall(summary: dict[str, Any]) -> str | None:
    if missing := summary["requested"] - summary["scored"]:
        return f"{missing} of {summary['requested']} dialogues were not run or not scored. Run again to resume."
    return None if summary["answered"] else "The bot never answered."
