"""A simulated user against the bots in `bots/`, by their logs: `python benchmarks/customer.py OUT BOT... [--each N]`.

Each goal is played with no bug and with a bug. OUT/sample.txt has 100 user turns of the correct dialogues, goodbyes
aside, each with its goal and the dialogue before it, to be labelled. OUT/misses.txt has the dialogues that went wrong.
The same command carries on with what is in OUT.
"""

import importlib
import json
import random
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import typer
from ruamel.yaml import YAML
from verdicts import BOTS, BUGS, CORRECT, errors_in, print_rates

from usergraph import Dialogue, simulate


def played(
    name: str, goals: list[dict[str, Any]], out: Path, flags: dict[str, Any]
) -> list[tuple[Dialogue, Any, bool]]:
    """Each dialogue, with its bot and whether that bot's log shows the goal met."""
    module, bots = importlib.import_module(f"bots.{name}"), {}

    def system(message: str, session_id: str, variables: dict[str, Any]) -> str:
        if variables["seed"] not in bots:
            bots[variables["seed"]] = module.Bot(variables["seed"], variables["bug"] or None)
        return bots[variables["seed"]].reply(message)

    def replayed(dialogue: Dialogue) -> Any:
        bot = module.Bot(dialogue.goal.variables["seed"], dialogue.goal.variables["bug"] or None)
        for message, reply in zip(dialogue.turns[::2], dialogue.turns[1::2], strict=False):
            if bot.reply(message.text) != reply.text:
                raise SystemExit(f"{out} holds dialogues with another version of the bot.")
        return bot

    run, by_id = simulate(system=system, goals=goals, out=out, **flags), {g["id"]: g for g in goals}
    pairs = [(dialogue, replayed(dialogue)) for dialogue in run.dialogues]
    return [(dialogue, bot, module.goal_met(by_id[dialogue.id], bot.log)) for dialogue, bot in pairs]


def goals_of(name: str, each: int, buggy: int, seed: int) -> list[dict[str, Any]]:
    """`each` goals for the correct bot, and `buggy` that have a bug among their variables, where it has a chance."""
    goals, rng = YAML(typ="safe").load(BOTS / f"{name}.yaml"), random.Random(seed)
    forbidden = [goal for goal in goals if "expect" in goal]
    allowed = [goal for goal in goals if "expect" not in goal]
    suited = {"policy": forbidden, "dodge": [g for g in allowed if any("requests" in task for task in g["tasks"])]}
    drawn = [("", goal) for goal in islice(cycle(goals), each)]
    drawn += [(bug, rng.choice(suited.get(bug, allowed))) for bug in islice(cycle(BUGS), buggy)]
    return [
        goal | {"id": f"{goal['id']}-{number}", "variables": {"seed": seed * 1000 + number, "bug": bug}}
        for number, (bug, goal) in enumerate(drawn)
    ]


def sample(dialogues: list[Dialogue], seed: int) -> str:
    """100 user turns that are no goodbye, each after what was said before it."""
    places = [
        (dialogue, place)
        for dialogue in dialogues
        for place, turn in enumerate(dialogue.turns)
        if turn.speaker == "user" and (turn.details or {}).get("move") != "goodbye"
    ]
    items = []
    for number, (dialogue, place) in enumerate(random.Random(seed).sample(places, min(100, len(places))), start=1):
        goal = dialogue.goal.model_dump(include={"tasks", "facts"}, exclude_defaults=True, by_alias=True)
        before = (f"{turn.speaker}: {' '.join(turn.text.split())}" for turn in dialogue.turns[:place][-5:])
        items += [f"=== {number}", f"goal: {json.dumps(goal)}", *before, f"TURN: {dialogue.turns[place].text}"]
    return "\n".join(items)


def main(
    out: Path,
    bots: list[str],
    each: int = 55,
    buggy: int = 60,
    seed: int = 0,
    phrasing: str = "model",
    reader: str = "local",
) -> None:
    """Print how often the goal was reached, and the verdict's rates."""
    flags = {"strategy": {"name": "grounded", "phrasing": phrasing}, "reader": reader, "seed": seed}
    hits, totals, misses, correct = Counter[str](), Counter[str](), [], []
    for name in bots:
        for dialogue, bot, is_met in played(name, goals_of(name, each, buggy, seed), out / name, flags):
            bug, measures = dialogue.goal.variables["bug"], {}
            if not bug:
                correct.append(dialogue)
                measures["goal reached"] = is_met
                measures |= {} if is_met else {"not reached, yet passed": dialogue.success is True}
            if is_met != (bot.bug_shown_at is not None):
                measures |= errors_in(CORRECT if is_met else str(bug), dialogue)
            hits.update(measure for measure, is_hit in measures.items() if is_hit)
            totals.update(measures.keys())
            if False in (measures.get("goal reached"), measures.get("agrees with the log")) or measures.get(
                "wrong blame"
            ):
                read = [f"{number:>4} read  {turn.reading}" for number, turn in enumerate(dialogue.turns)]
                misses += [f"=== bug {bug or None}, met {is_met}: {dialogue.success}", str(dialogue), *read]
    (out / "misses.txt").write_text("\n".join(misses), encoding="utf-8")
    (out / "sample.txt").write_text(sample(correct, seed), encoding="utf-8")
    print_rates(hits, totals)


if __name__ == "__main__":
    typer.run(main)
