"""The blackboard on 200 user turns of SGD: `python benchmarks/blackboard.py SGD [--adapter FOLDER]`.

SGD holds `dev` and `train`. Services that `train` has are seen, and the others unseen. Whole dialogues are drawn from
`dev` with a fixed seed, and the last is cut short. A prompt that two passes share is answered once.
"""

import asyncio
import json
import random
import shutil
import tempfile
from pathlib import Path
from typing import Any

import typer
from langchain_core.caches import InMemoryCache
from langchain_core.globals import set_llm_cache

from usergraph.corpora.sgd_releases import read_sgd_release
from usergraph.evaluation.metrics.components import ComponentScores
from usergraph.evaluation.metrics.statistics import paired_difference
from usergraph.experiments.components import collect_component_scores
from usergraph.preparation.settings import make_settings

JOINT = "joint_goal_accuracy"


class Empty:
    def track(self, turns: object) -> dict:
        return {}


def sampled(dialogues: list[dict[str, Any]], turns: int) -> list[dict[str, Any]]:
    sample = []
    for dialogue in random.Random(0).sample(dialogues, len(dialogues)):
        if turns:
            sample.append(dialogue | {"turns": dialogue["turns"][: 2 * turns]})
            turns -= len(sample[-1]["turns"]) // 2
    return sample


def measured(name: str, folder: Path, system: object, *, generates_history: bool = False) -> ComponentScores:
    settings = make_settings({"system": system, "concurrency": 16})
    marks = asyncio.run(collect_component_scores(folder, settings, generates_history=generates_history))
    print(name)
    for score, figure in marks.figures().items():
        interval = f" ({figure['low']:.2f} to {figure['high']:.2f}; {figure['n']})" if figure["low"] is not None else ""
        print(f"  {score}: {figure['rate']:.3f}{interval}", flush=True)
    return marks


def main(sgd: Path, adapter: Path | None = None, turns: int = 200, split: str = "dev") -> None:
    set_llm_cache(InMemoryCache())
    trained, dialogues = read_sgd_release(sgd / "train")[0], read_sgd_release(sgd / split)[1]
    bot = {"name": "blackboard", **({"adapter": str(adapter)} if adapter else {})}
    for kind, is_seen in (("seen", True), ("unseen", False)):
        sample = sampled([each for each in dialogues if (trained.keys() >= {*each["services"]}) == is_seen], turns)
        if not sample:
            continue
        print(f"== {kind}: {len(sample)} dialogues of {sorted({name for each in sample for name in each['services']})}")
        with tempfile.TemporaryDirectory() as name:
            shutil.copy(sgd / split / "schema.json", folder := Path(name))
            (folder / "dialogues_001.json").write_text(json.dumps(sample))
            measured("always empty", folder, "python:__main__:Empty")
            without = measured("without the validator", folder, bot | {"validator": False}).by_dialogue(JOINT)
            with_it = measured("with the validator", folder, bot).by_dialogue(JOINT)
            print(
                "the validator's effect, by dialogue:",
                paired_difference([(without[key], with_it[key]) for key in without]),
            )
            if adapter and is_seen:
                measured("with it, on generated history", folder, bot, generates_history=True)


if __name__ == "__main__":
    typer.run(main)
