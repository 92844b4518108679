"""The verdict against DSTC2's callers' own: `python benchmarks/dstc2_verdict.py FOLDER [READER]`.

The words are the transcribed ones, and the ontology is the corpus's list of values. There is no database.
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scoring import scored

from usergraph import Dialogue, Goal, Ontology, Turn
from usergraph.language.derivation import derive_ontology

SPELT_OUT = {"addr": "address", "pricerange": "price range"}


def calls(folder: Path) -> Iterator[tuple[Dialogue, bool]]:
    with gzip.open(folder / "train.jsonl.gz") as lines:
        for call in map(json.loads, lines):
            about = call["label"]["task-information"]
            task = {
                "domain": "restaurant",
                "constraints": {SPELT_OUT.get(slot, slot): value for slot, value in about["goal"]["constraints"]},
                "requests": [SPELT_OUT.get(slot, slot) for slot in about["goal"]["request-slots"]],
            }
            turns = [
                Turn(speaker=speaker, text=text)
                for logged, heard in zip(call["log"]["turns"], call["label"]["turns"], strict=True)
                for speaker, text in (("system", logged["output"]["transcript"]), ("user", heard["transcription"]))
            ]
            goal = Goal.model_validate({"id": call["path"], "tasks": [task]})
            yield Dialogue(id=goal.id, goal=goal, turns=turns, end_reason="user_done"), about["feedback"]["success"]


def verdicts(folder: Path, reader: str) -> Iterator[tuple[Dialogue, bool]]:
    listed = json.loads((folder / "ontology_dstc2.json").read_bytes())["informable"]
    slots = {SPELT_OUT.get(slot, slot): values for slot, values in listed.items()}
    labelled = list(calls(folder))
    given = Ontology.model_validate({"domains": {"restaurant": {"slots": slots}}})
    ontology = derive_ontology([dialogue.goal for dialogue, _ in labelled], given)
    return zip(scored([d for d, _ in labelled], ontology, reader), (theirs for _, theirs in labelled), strict=True)


if __name__ == "__main__":
    pairs = Counter(
        (theirs, dialogue.success) for dialogue, theirs in verdicts(Path(sys.argv[1]), [*sys.argv, "local"][2])
    )
    for theirs, name in ((True, "successes"), (False, "failures")):
        agreed, total = pairs[theirs, theirs], sum(count for (said, _), count in pairs.items() if said == theirs)
        print(f"The callers' {name}: the verdict agrees on {agreed} of {total} ({agreed / total:.3f})")
