"""`usergraph goals`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from usergraph.cli import options
from usergraph.schema.errors import InputError


def goals(
    goals: options.Goals = None,
    n: options.Count = None,
    seed: options.Seed = None,
    set_: options.Set = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A .yaml, .json or .jsonl file. Default: print.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Overwrite --out.")] = False,
    as_json: options.Json = False,
) -> None:
    """Write a set of goals to a file, which `run --goals` reads."""
    from usergraph.corpora.goal_files import SUFFIXES, format_goals
    from usergraph.runs.casting import build_source
    from usergraph.runs.settings import make_settings
    from usergraph.support.console import notice, printable

    if out and out.suffix.lower() not in SUFFIXES:
        raise InputError(f"--out {out} should end in one of {', '.join(SUFFIXES)}.")
    settings = make_settings({"goals": goals, "n": n, "seed": seed}, options.parse_set(set_))
    chosen = build_source(settings.goals).goals(settings.n, settings.seed)
    if out is None:
        print(printable(format_goals(chosen, ".json" if as_json else ".yaml")), end="")
        return
    text = format_goals(chosen, out.suffix.lower()).encode()
    try:
        if out.exists() and not fresh and out.read_bytes() != text:
            raise InputError(f"{out} exists and holds something else. Add --fresh to overwrite it.")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(text)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
    notice(f"Wrote {len(chosen)} goals to {out}")
