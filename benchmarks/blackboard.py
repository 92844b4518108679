"""The blackboard's state on 200 user turns of SGD: `python benchmarks/blackboard.py SGD_FOLDER [TURNS]`.

Whole dialogues are drawn with a fixed seed, and the last is cut short. The validator comes after the model, whose
prompts do not depend on it, so the second pass takes the model's answers from a cache.
"""

import asyncio
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from langchain_core.caches import InMemoryCache
from langchain_core.globals import set_llm_cache

from usergraph.runs.components import score_components
from usergraph.runs.settings import make_settings


class Empty:
    def track(self, turns: object) -> dict:
        return {}

    def plan(self, turns: object) -> dict:
        return {}


if __name__ == "__main__":
    corpus, left, sample = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 200, []
    dialogues = [each for file in sorted(corpus.glob("dialogues_*.json")) for each in json.loads(file.read_bytes())]
    for dialogue in random.Random(0).sample(dialogues, len(dialogues)):
        if left:
            sample.append(dialogue | {"turns": dialogue["turns"][: 2 * left]})
            left -= len(sample[-1]["turns"]) // 2
    set_llm_cache(InMemoryCache())
    systems = {
        "empty": "python:__main__:Empty",
        "without the validator": {"name": "blackboard", "validator": False},
        "with the validator": "blackboard",
    }
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(corpus / "schema.json", folder)
        (Path(folder) / "dialogues_001.json").write_text(json.dumps(sample))
        for name, system in systems.items():
            print(f"{name}, {len(sample)} dialogues")
            for score, figure in asyncio.run(score_components(Path(folder), make_settings({"system": system}))).items():
                print(f"  {score}: {figure['rate']:.3f} ({figure['low']:.2f} to {figure['high']:.2f}; {figure['n']})")
