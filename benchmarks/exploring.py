"""`explore` and `shrink` on the ten bugs of `bots/leisure.py`: `python benchmarks/exploring.py search|shrink OUT`.

All ten are switched on at once. A bug is found if it took effect, by the bot's own record, in the dialogue that one of
the findings gives as its example. It is seen if it took effect in any dialogue that failed by the bot's fault.
"""

import json
import random
from collections.abc import Callable, Collection
from pathlib import Path
from statistics import fmean
from typing import Any

import typer
from bots import leisure
from verdicts import BOTS

from usergraph import Dialogue, Goal, load_run, simulate
from usergraph.inputs.goal_files import format_goals
from usergraph.preparation.prepared_run import PreparedRun
from usergraph.preparation.settings import make_settings
from usergraph.suites.exploring.exploration import Exploration
from usergraph.suites.exploring.search import Search
from usergraph.suites.exploring.variation import Variation
from usergraph.suites.failures import bot_fault, with_strict_customer
from usergraph.suites.shrinking.job import ShrinkJob
from usergraph.support.threads import run_coroutine

FLAGS = {
    "goals": str(BOTS / "leisure.yaml"),
    "strategy": {"name": "grounded", "phrasing": "template"},
    "reader": "rules",
}
app = typer.Typer()


def system_with(bugs: Collection[str]) -> Callable[[str, str], str]:
    bots = dict[str, Any]()

    def system(message: str, session_id: str) -> str:
        return bots.setdefault(session_id, leisure.Bot(bugs)).reply(message)

    return system


def fired_in(dialogue: Dialogue) -> set[str]:
    """The bugs that its messages bring on."""
    bot = leisure.Bot(leisure.BUGS)
    for turn in dialogue.turns[::2]:
        try:
            bot.reply(turn.text)
        except Exception:
            break
    return set(bot.fired)


class AtRandom(Search):
    """Goals with random values and nothing else or, if `varies_all`, random draws of all that `explore` varies."""

    varies_all = False

    def next_round(self, size: int) -> list[Goal]:
        goals = [self._variation.random_variant() for _ in range(size)]
        for at, goal in enumerate(() if self.varies_all else goals):
            task = goal.tasks[0].model_copy(update={"changed_from": {}})
            goals[at] = goal.model_copy(update={"tasks": [task], "behaviours": [], "withhold": []})
        numbered = enumerate(goals, start=len(self.evidence.probes) + 1)
        return [with_strict_customer(goal).model_copy(update={"id": f"probe-{number}"}) for number, goal in numbered]

    def learn(self, played: Any) -> None:
        for goal, dialogue in played:
            self._variation.learn(dialogue)
            self.evidence.add(goal, dialogue)


class RandomExploration(Exploration):
    varies_all = False

    def search_for(self, goals: list[Goal], prepared: PreparedRun) -> Search:
        rng = random.Random(prepared.settings.seed)
        search = AtRandom(Variation(goals, prepared.context.ontology, None, {}, rng), goals, rng)
        search.varies_all = self.varies_all
        return search


class RandomVariants(RandomExploration):
    varies_all = True


@app.command()
def search(out: Path, seeds: int = 5, n: int = 300, first_seed: int = 0) -> None:
    """Print the bugs that are found and seen in `n` dialogues, for each way and seed."""
    for name, way in {
        "explore": Exploration,
        "random goals": RandomExploration,
        "random variants": RandomVariants,
    }.items():
        rows = []
        for seed in range(first_seed, first_seed + seeds):
            settings = make_settings(FLAGS | {"system": system_with(leisure.BUGS), "n": n, "seed": seed})
            run, findings = run_coroutine(way(settings).execute(out / f"{name}-{seed}", fresh=True))
            fired = {dialogue.id: fired_in(dialogue) for dialogue in run.dialogues if bot_fault(dialogue)}
            found, seen = {bug for each in findings for bug in fired[each.example]}, set().union(*fired.values())
            others = sum(not fired[each.example] for each in findings)
            rows.append({"found": len(found), "seen": len(seen), "findings": len(findings), "of no bug": others})
            print(name, seed, rows[-1], "not seen:", sorted(leisure.BUGS.keys() - seen), flush=True)
        print(name, json.dumps({key: fmean(row[key] for row in rows) for key in rows[0]}), flush=True)


@app.command()
def shrink(out: Path) -> None:
    """Print, for the first failure of each bug alone in OUT's searches, its script's length and its two verdicts."""
    runs = [load_run(folder) for folder in sorted(out.glob("explore-*")) + sorted(out.glob("random variants-*"))]
    for bug, shortest in leisure.SHORTEST.items():
        own = ((run, d) for run in runs for d in run.dialogues if bot_fault(d) and not d.slips and fired_in(d) == {bug})
        if not (first := next(own, None)):
            print(bug, "was never seen")
            continue
        job = ShrinkJob(first[0].path, first[1].id, None, {"system": system_with([bug])}, {})
        shrunk = run_coroutine(job.execute())
        (file := out / f"{bug}.yaml").write_text(format_goals([shrunk.goal], ".yaml", job.suite_for(shrunk.goal)))
        runs_of = (simulate(system=system_with(bugs), goals=file, reader="rules") for bugs in ([bug], []))
        buggy, mended = (run.dialogues[0].success for run in runs_of)
        lengths = f"{len(first[1].turns[::2])} to {len(shrunk.goal.script)}, shortest {len(shortest)}"
        print(bug, lengths, {"buggy": buggy, "mended": mended}, flush=True)


if __name__ == "__main__":
    app()
