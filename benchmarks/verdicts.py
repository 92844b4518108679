"""The verdict against what the bots in `bots/` really did: `python benchmarks/verdicts.py OUT BOT... [--reader R]`.

Each bot's scripted customer plays its goals, with no bug and with each bug. The transcripts are then scored as a user
would score them, by the goals alone. In some further dialogues the customer leaves at one of the bot's questions.
"""

import importlib
import json
import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path
from typing import Annotated, Any

import typer
from ruamel.yaml import YAML

from usergraph import Dialogue
from usergraph.cli.options import parse_set
from usergraph.evaluation.metrics.statistics import rate
from usergraph.preparation.settings import make_settings
from usergraph.runs.rescoring import Rescoring
from usergraph.support.threads import run_coroutine

BOTS = Path(__file__).parent / "bots"
BUGS = ("wrong-value", "stall", "opposite", "dodge", "policy")
CORRECT, LEFT = "correct", "user left"


def play(module: Any, goal: dict[str, Any], bug: str | None, seed: int, *, leaves: bool = False) -> dict[str, Any]:
    """A transcript, with its `truth`: the bug that showed, `correct`, `user left`, or None if it is none of these."""
    bot, turns, is_cut = module.Bot(seed, bug), [], False
    for message in module.customer(goal, bot, seed):
        if is_cut := leaves and len(turns) >= 2 and not bot.log and "?" in turns[-1]["text"]:
            message = "Sorry, I have to go. Bye."
        turns += [{"speaker": "user", "text": message}, {"speaker": "system", "text": bot.reply(message)}]
        if is_cut:
            break
    is_met = module.goal_met(goal, bot.log)
    if bot.bug_shown_at is not None:
        truth = None if is_met else bug
    else:
        truth = (CORRECT if is_met else None) if not is_cut else (None if is_met else LEFT)
    turn = None if bot.bug_shown_at is None else 2 * bot.bug_shown_at + 1
    return {"id": goal["id"], "turns": turns, "truth": truth, "turn": turn}


def dialogues_of(name: str, each: int, seed: int) -> Iterator[dict[str, Any]]:
    """`each` correct dialogues, as many buggy ones with the bugs in equal shares, and a fifth as many that are left."""
    module, goals = importlib.import_module(f"bots.{name}"), YAML(typ="safe").load(BOTS / f"{name}.yaml")
    seeds = count(seed * 1_000_000)
    for truth, wanted in {CORRECT: each, LEFT: each // 5, **dict.fromkeys(BUGS, each // 5)}.items():
        order = islice(cycle(random.Random(f"{seed} {truth}").sample(goals, len(goals))), 100 * each)
        played = (play(module, g, truth if truth in BUGS else None, next(seeds), leaves=truth == LEFT) for g in order)
        yield from islice((dialogue for dialogue in played if dialogue["truth"] == truth), wanted)


def scored(name: str, played: list[dict[str, Any]], folder: Path, flags: dict[str, Any]) -> list[Dialogue]:
    """The dialogues with their verdicts, in the order of `played`."""
    folder.mkdir(parents=True, exist_ok=True)
    transcripts = [{"id": each["id"], "trial": trial, "turns": each["turns"]} for trial, each in enumerate(played)]
    (file := folder / "transcripts.json").write_text(json.dumps(transcripts), encoding="utf-8")
    settings = make_settings({"reader": flags["reader"], "concurrency": flags["concurrency"]}, flags["options"])
    run = run_coroutine(Rescoring.checked(file, BOTS / f"{name}.yaml", None, settings).execute(folder / "run", True))
    return sorted(run.dialogues, key=lambda dialogue: dialogue.trial)


def errors_in(truth: str, dialogue: Dialogue) -> dict[str, bool]:
    """For each measure that the dialogue counts in, whether it counts as a hit."""
    party = {CORRECT: None, LEFT: "simulator"}.get(truth, "system")
    blamed = dialogue.blame.party if dialogue.blame else None
    measures = {"wrong blame": blamed not in (None, party, "unknown"), "not scored": dialogue.success is None}
    if truth == LEFT:
        return {"user left: blamed on the user": blamed == party, "user left: on the bot": blamed == "system"}
    measures["agrees with the log"] = dialogue.success is (truth == CORRECT)
    if truth == CORRECT:
        return measures | {"correct pass": dialogue.success is True, "false alarms": dialogue.success is False}
    return measures | {"false passes": dialogue.success is True, "bug blamed on nobody": blamed == "unknown"}


def main(
    out: Path,
    bots: list[str],
    reader: str = "local",
    each: int = 60,
    seed: int = 0,
    concurrency: int = 8,
    set_: Annotated[list[str] | None, typer.Option("--set")] = None,
) -> None:
    """Print the measures, and write each dialogue that was misjudged or not scored to OUT/misses.txt."""
    flags = {"reader": reader, "concurrency": concurrency, "options": parse_set(set_)}
    hits, totals, misses = Counter[str](), Counter[str](), []
    for name in bots:
        played = list(dialogues_of(name, each, seed))
        for known, dialogue in zip(played, scored(name, played, out / name, flags), strict=True):
            measures = errors_in(known["truth"], dialogue)
            if dialogue.blame and dialogue.blame.party == "system" and known["turn"] is not None:
                measures["blamed at the bug's turn"] = dialogue.blame.turn == known["turn"]
            hits.update(measure for measure, is_hit in measures.items() if is_hit)
            totals.update(measures.keys())
            is_right = measures.get("agrees with the log") or measures.get("user left: blamed on the user")
            if not is_right or measures.get("wrong blame") or measures.get("bug blamed on nobody"):
                read = [f"{number:>4} read  {turn.reading}" for number, turn in enumerate(dialogue.turns)]
                misses.append("\n".join([f"=== {known['truth']}: {dialogue.success}", str(dialogue), *read]))
    (out / "misses.txt").write_text("\n".join(misses), encoding="utf-8")
    print_rates(hits, totals)


def print_rates(hits: Counter[str], totals: Counter[str]) -> None:
    for measure in sorted(totals):
        figure = rate([(1, 1)] * hits[measure] + [(0, 1)] * (totals[measure] - hits[measure]))
        interval = f"{figure['rate']:.3f} ({figure['low']:.3f} to {figure['high']:.3f})"
        print(f"{measure:32} {hits[measure]:>4} of {totals[measure]:<4} {interval}")


if __name__ == "__main__":
    typer.run(main)
