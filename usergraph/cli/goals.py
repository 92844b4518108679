"""`usergraph goals`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from usergraph.cli import options
from usergraph.schema.errors import InputError


def goals(
    file: Annotated[str | None, Argument(help="The same as --goals.", show_default=False)] = None,
    goals: options.Goals = None,
    ontology: options.Ontology = None,
    model: Annotated[str | None, Option(metavar="SPEC", help="Have this model write tasks for goals in prose.")] = None,
    n: options.Count = None,
    seed: options.Seed = None,
    set_: options.Set = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A .yaml, .json or .jsonl file. Default: print.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Overwrite --out.")] = False,
    as_json: options.Json = False,
) -> None:
    """Check a file of goals, or generate some, and print or write them as `run --goals` reads them."""
    from usergraph.corpora.goal_files import SUFFIXES, format_goals
    from usergraph.evaluation.verdict.own_checks import load_check
    from usergraph.models.specs import build_model
    from usergraph.runs.prose import inferred_goals
    from usergraph.runs.settings import make_settings
    from usergraph.runs.world import World, build_source
    from usergraph.schema.ontology import Ontology
    from usergraph.schema.written import printable
    from usergraph.support.console import notice
    from usergraph.support.threads import wait_for

    if out and out.suffix.lower() not in SUFFIXES:
        raise InputError(f"--out {out} should end in one of {', '.join(SUFFIXES)}.")
    flags = {"goals": goals or file, "ontology": ontology, "model": model, "n": n, "seed": seed}
    settings = make_settings(flags, options.parse_set(set_))
    ontology = settings.ontology
    source = build_source(settings.goals, ontology)
    chosen = source.goals(settings.n, settings.seed)
    known = (
        World.of(source, ontology).ontology(chosen)
        if ontology or not getattr(source, "is_corpus", True)
        else Ontology()
    )
    for goal in chosen:
        load_check(goal)
    failures: dict[str, str] = {}
    if (in_prose := [goal for goal in chosen if not goal.tasks]) and model:
        writer = build_model(settings.model.target, settings.model.options)
        writer.load()
        written, failures = wait_for(inferred_goals(in_prose, writer, known, is_closed=bool(ontology)))
        chosen = [written.get(goal.id, goal) for goal in chosen]
    elif in_prose:
        notice(
            f"{len(in_prose)} of the {len(chosen)} goals are in prose alone. Add --model to have their tasks written."
        )
    if out is None:
        print(printable(format_goals(chosen, ".json" if as_json else ".yaml")), end="")
    else:
        _write(out, format_goals(chosen, out.suffix.lower()).encode(), fresh)
        notice(f"Wrote {len(chosen)} goals to {out}")
    if failures:
        notice("\n".join(f"Goal `{goal_id}`: {reason}" for goal_id, reason in failures.items()))
        raise Exit(3)


def _write(out: Path, text: bytes, fresh: bool) -> None:
    try:
        if out.exists() and not fresh and out.read_bytes() != text:
            raise InputError(f"{out} exists and holds something else. Add --fresh to overwrite it.")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(text)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
