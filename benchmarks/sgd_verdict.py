"""The verdict on SGD's dialogues: `python benchmarks/sgd_verdict.py FOLDER [READER]`, such as the corpus's `dev`.

The verdict gets the words, the goal, and an ontology derived from the schema and the goals. It gets no label and no
database. By the labels, a goal was met if every transaction ended in success, no search came up empty and every
question was answered.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scoring import scored

from usergraph import Dialogue, Goal, Ontology
from usergraph.corpora.sgd import read_sgd
from usergraph.files.archives import read_data_file
from usergraph.inputs.goal_files import read_goal_file
from usergraph.preparation.goal_resources import GoalResources
from usergraph.values.comparing import same_value


def was_met(labelled: dict[str, Any], goal: Goal) -> bool:
    acts = [
        (a["act"], a["slot"], turn["speaker"])
        for turn in labelled["turns"]
        for f in turn["frames"]
        for a in f["actions"]
    ]
    outcomes = [act for act, *_ in acts if act in ("NOTIFY_SUCCESS", "NOTIFY_FAILURE")]
    asked = {slot for act, slot, speaker in acts if (act, speaker) == ("REQUEST", "USER")}
    told = {slot for act, slot, speaker in acts if (act, speaker) == ("INFORM", "SYSTEM")}
    is_done = outcomes.count("NOTIFY_SUCCESS") >= sum(bool(task.booking) for task in goal.tasks)
    return is_done and asked <= told and outcomes[-1:] != ["NOTIFY_FAILURE"]


def changed(goal: Goal, ontology: Ontology, rng: random.Random) -> Goal | None:
    """With one value, drawn at random, swapped for another of the same slot."""
    places = [
        (index, part, slot, others)
        for index, task in enumerate(goal.tasks)
        for part in ("constraints", "booking")
        for slot, value in getattr(task, part).items()
        if (
            others := [
                v
                for v in ontology.slot(task.domain, slot).values
                if not same_value(ontology.slot(task.domain, slot), v, value)
            ]
        )
    ]
    if not places:
        return None
    index, part, slot, others = rng.choice(places)
    data = goal.model_dump()
    data["tasks"][index][part][slot] = rng.choice(others)
    return Goal.model_validate(data)


def verdicts(folder: Path, reader: str) -> Iterator[tuple[str, str, Dialogue]]:
    labelled, source, rng = read_data_file(folder), read_goal_file(folder), random.Random(0)
    ontology = GoalResources.of(source, None).ontology([])
    kinds, dialogues = [], []
    for original, (goal, turns, *_) in zip(labelled, read_sgd(labelled), strict=True):
        is_met = was_met(original, goal)
        for kind, wanted in (
            {"met": goal, "changed": changed(goal, ontology, rng)} if is_met else {"unmet": goal}
        ).items():
            if wanted:
                kinds.append((original["services"][0], kind))
                dialogues.append(Dialogue(id=goal.id, goal=wanted, turns=turns, end_reason="user_done"))
    return ((*kind, dialogue) for kind, dialogue in zip(kinds, scored(dialogues, ontology, reader), strict=True))


if __name__ == "__main__":
    tried, passed, unsure = Counter[str](), Counter[str](), Counter[str]()
    for service, kind, dialogue in verdicts(Path(sys.argv[1]), [*sys.argv, "local"][2]):
        half = "odd" if int(dialogue.id[-1]) % 2 else "even"
        for key in (kind, f"{kind}, {half} ids", *([f"{kind}, {service}"] if kind == "met" else [])):
            tried[key] += 1
            passed[key] += bool(dialogue.success)
            unsure[key] += dialogue.success is None
    for key in sorted(tried):
        print(f"{key}: {passed[key]} of {tried[key]} pass ({passed[key] / tried[key]:.3f}), {unsure[key]} not scored")
