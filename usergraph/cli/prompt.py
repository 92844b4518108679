"""`usergraph prompt`."""

from typing import Annotated

from typer import Option

from usergraph.cli import options
from usergraph.schema.errors import InputError


def prompt(
    strategy: options.Strategy = None,
    model: options.Model = None,
    goals: options.Goals = None,
    ontology: options.Ontology = None,
    n: Annotated[int, Option("-n", metavar="N", help="Which goal, counting from 1.")] = 1,
    seed: options.Seed = None,
    set_: options.Set = None,
    history: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A turn so far. Repeat it; the last one is the bot's.")
    ] = None,
) -> None:
    """Show exactly what the model would get. The model is not called."""
    from usergraph.graph.preview import first_prompt
    from usergraph.preparation.prepared_run import prepare
    from usergraph.preparation.settings import make_settings
    from usergraph.schema.dialogue import Turn
    from usergraph.schema.lenient import escape_controls
    from usergraph.support.threads import run_coroutine
    from usergraph.systems.bot import Bot

    flags = {"strategy": strategy, "model": model, "system": Bot(), "goals": goals, "n": n, "seed": seed}
    given = {key: value for key, value in options.parse_set(set_).items() if not key.startswith("system.")}
    prepared = prepare(make_settings(flags | {"ontology": ontology, "reader": "rules"}, given))
    if prepared.goals[-1].id in prepared.in_prose:
        raise InputError("This strategy needs the goal's `tasks`. `usergraph goals --model` writes them from prose.")
    prepared.load_strategy()
    said = history or []
    turns = [Turn(speaker="system" if (len(said) - i) % 2 else "user", text=text) for i, text in enumerate(said)]
    print(escape_controls(run_coroutine(first_prompt(prepared.context, prepared.goals[-1], turns))))
