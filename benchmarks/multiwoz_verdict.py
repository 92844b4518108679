"""False passes on MultiWOZ's dialogues: `python benchmarks/multiwoz_verdict.py val.json.zip [N]`.

Each of the first N dialogues that passes by `rules` is scored again with one value of its goal changed, and with the
ends of its taxi ride swapped. None of these should pass.
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

from usergraph import Dialogue, Goal
from usergraph.evaluation.scoring import Scoring
from usergraph.inputs.transcript_files import read_recorded
from usergraph.multiwoz.database import database
from usergraph.multiwoz.ontology import ontology
from usergraph.reading.specs import build_reader
from usergraph.support.threads import run_coroutine

TIMES = [f"{hour:02}:{minute:02}" for hour in range(8, 22) for minute in (0, 15, 30, 45)]
NUMBERS = list("12345678")


def changed(goal: Goal) -> Goal:
    """With one value, drawn at random, swapped for another of its slot. A first choice that may fall back is spared."""
    data, rng = goal.model_dump(), random.Random(goal.id)
    places = [
        (task, part, name)
        for task in sorted(data["tasks"], key=lambda task: task["domain"])
        for part, fallback in (("constraints", "fallback"), ("booking", "booking_fallback"))
        for name, value in sorted(task[part].items())
        if isinstance(value, str) and name not in task[fallback]
    ]
    task, part, name = rng.choice(places)
    slot = ontology().slot(task["domain"], name)
    values = {"time": TIMES, "number": NUMBERS, "boolean": ["yes", "no"]}.get(slot.kind, slot.values)
    task[part][name] = rng.choice([value for value in values if value != task[part][name]])
    return Goal.model_validate(data)


def reversed_ride(goal: Goal) -> Goal:
    """With the ends of the last task swapped."""
    data = goal.model_dump()
    ride = data["tasks"][-1]["constraints"]
    ride["departure"], ride["destination"] = ride["destination"], ride["departure"]
    return Goal.model_validate(data)


async def passing(dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    scoring = Scoring(ontology(), build_reader("rules", {}), database())
    return [dialogue for dialogue in dialogues if (await scoring(dialogue)).success]


if __name__ == "__main__":
    transcripts = read_recorded(Path(sys.argv[1]), "test")[0][: int([*sys.argv, "200"][2])]
    dialogues = [
        Dialogue(id=goal.id, goal=goal, turns=turns, end_reason="user_done") for goal, turns, *_ in transcripts
    ]
    met = run_coroutine(passing(dialogues))
    print(f"as they are: {len(met)} of {len(dialogues)} pass")
    rides = [dialogue for dialogue in met if dialogue.goal.tasks[-1].domain == "taxi"]
    for name, change, chosen in (("one value changed", changed, met), ("ride reversed", reversed_ride, rides)):
        passed = run_coroutine(passing([each.model_copy(update={"goal": change(each.goal)}) for each in chosen]))
        print(f"{name}: {len(passed)} of {len(chosen)} pass", *(each.id for each in passed))
