"""A large model as the customer, by the bots' logs: `python benchmarks/large_model.py goals|languages OUT ...`.

`goals` plays 20 goals with tasks and the 20 briefs of `bots/prose.yaml`. `languages` plays the goals of
`bots/bicycles.yaml` against the right bot, and against one that says that it has not booked.
"""

import importlib
import random
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from bots import bicycles
from ruamel.yaml import YAML
from verdicts import BOTS, print_rates

from usergraph import Dialogue, Run, simulate
from usergraph.cli.options import parse_set

STRATEGIES = {"grounded": {"name": "grounded", "planning": "model"}, "zero-shot": "zero-shot"}
Options = Annotated[list[str] | None, typer.Option("--set")]
Count = Annotated[int | None, typer.Option("-n", help="Play only so many of the dialogues, drawn at random.")]
app = typer.Typer()


def with_bots(bots: dict[str, Any], goals: list[dict[str, Any]], n: int | None, **flags: Any) -> Run:
    """The run in which each goal is played against the bot that `bots` has under its id."""

    def system(message: str, session_id: str, variables: dict[str, Any]) -> str:
        return bots[variables["bot"]].reply(message)

    played = [goal | {"variables": {"bot": goal["id"]}} for goal in goals]
    played = random.Random(0).sample(played, n) if n else played
    return simulate(system=system, goals=played, concurrency=len(goals), fresh=True, **flags)


def cases_of(name: str) -> list[dict[str, Any]]:
    """Ten goals with tasks and ten in prose, each with the `truth` that the bot's log is held against."""
    read = YAML(typ="safe").load
    own = [{"goal": goal, "truth": goal} for goal in read(BOTS / f"{name}.yaml")[:10]]
    briefs = read(BOTS / "prose.yaml")[name]
    return [*own, *(each | {"goal": {key: each[key] for key in ("id", "description")}} for each in briefs)]


def is_volunteered(detail: str, dialogue: Dialogue) -> bool:
    """Whether the customer gave `detail` at once, or after a reply that asked nothing."""
    before = ["", *(turn.text for turn in dialogue.turns[1::2])]
    told = (reply for reply, turn in zip(before, dialogue.turns[::2], strict=False) if detail in turn.text)
    return not re.search(r"(?i)[?:]|please", next(told, "?"))


@app.command()
def goals(
    out: Path, model: str, strategy: str = "grounded", seed: int = 0, n: Count = None, set_: Options = None
) -> None:
    """Print how often the goal was reached with nothing given away, and what that took."""
    modules = {name: importlib.import_module(f"bots.{name}") for name in ("ferry", "vet")}
    cases = {case["goal"]["id"]: (case, module) for name, module in modules.items() for case in cases_of(name)}
    bots = {id_: module.Bot(seed * 1000 + at) for at, (id_, (_, module)) in enumerate(cases.items())}
    played = [case["goal"] for case, _ in cases.values()]
    run = with_bots(bots, played, n, strategy=STRATEGIES[strategy], model=model, set=parse_set(set_), out=out)
    hits, totals = Counter[str](), Counter[str]()
    for dialogue in run.dialogues:
        case, module = cases[dialogue.id]
        is_reached = module.goal_met(case["truth"], bots[dialogue.id].log)
        is_reached &= not ("held_back" in case and is_volunteered(case["held_back"], dialogue))
        measures = ["reached", f"reached, {'with tasks' if dialogue.goal.tasks else 'in prose'}"]
        hits.update(measures * is_reached)
        totals.update(measures)
        if not is_reached:
            print(dialogue, bots[dialogue.id].log, sep="\n", end="\n\n")
    print_rates(hits, totals)
    turns = [turn for dialogue in run.dialogues for turn in dialogue.turns[::2]]
    spent = (turn.tokens.model_dump() for turn in turns if turn.tokens)
    print({"turns": len(turns), **sum(map(Counter, spent), Counter())})


@app.command()
def languages(out: Path, model: str, n: Count = None, set_: Options = None) -> None:
    """Print, by language, how often the right bot passed and the wrong one was blamed. The model reads too."""
    written = YAML(typ="safe").load(BOTS / "bicycles.yaml")
    cases = {f"{goal['id']}-{bug or 'right'}": (goal, bug) for goal in written for bug in (None, "not-done")}
    bots = {id_: bicycles.Bot(at, bug, goal["language"]) for at, (id_, (goal, bug)) in enumerate(cases.items())}
    played = [goal | {"id": id_} for id_, (goal, _) in cases.items()]
    flags = {"strategy": STRATEGIES["grounded"], "model": model, "reader": model, "set": parse_set(set_), "out": out}
    hits, totals = Counter[str](), Counter[str]()
    for dialogue in with_bots(bots, played, n, **flags).dialogues:
        (goal, bug), bot = cases[dialogue.id], bots[dialogue.id]
        is_blamed = dialogue.success is False and dialogue.blame.party == "system" and bot.bug_shown_at is not None
        is_right = is_blamed if bug else dialogue.success is True and bicycles.goal_met(goal, bot.log)
        measure = f"{goal['language']}: {'wrong bot blamed' if bug else 'right bot passes'}"
        hits[measure] += is_right
        totals[measure] += 1
        if not is_right:
            print(dialogue, bot.log, sep="\n", end="\n\n")
    print_rates(hits, totals)


if __name__ == "__main__":
    app()
