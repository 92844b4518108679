"""Verdict and blame on planted faults: `python benchmarks/planted_faults.py SEED OUT`.

Each fault is planted, at a random place, in those of 600 generated goals that succeed without it and have such a place.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import faulty
from faulty import bot_with, faultless

from usergraph import Dialogue, Task, simulate
from usergraph.multiwoz.database import database
from usergraph.multiwoz.ontology import ontology
from usergraph.values.index import as_table

Place = dict[str, Any]
MOST_CASES = 100
DROPS = "the bot drops a constraint"


def constraints(dialogue: Dialogue) -> list[Place]:
    return [{"domain": task.domain, "slot": slot} for task in dialogue.goal.tasks for slot in task.constraints]


def values(dialogue: Dialogue) -> list[Place]:
    """Each value that the user gave, and another that the goal does not allow."""
    rng, places = random.Random(dialogue.id), []
    for task in dialogue.goal.tasks:
        for slot, value in (task.constraints | task.booking).items():
            allowed = [other for name, other in task.values() if name == slot]
            others = (faulty.other_value(task.domain, slot, str(value), rng) for _ in range(20))
            if isinstance(value, str) and value != task.domain:
                places += [{"domain": task.domain, "slot": slot, "value": v} for v in others if v not in allowed][:1]
    return places


def tasks(suits: Callable[[Task], bool]) -> Callable[[Dialogue], list[Place]]:
    return lambda dialogue: [{"domain": task.domain} for task in dialogue.goal.tasks if suits(task)]


def turns(dialogue: Dialogue) -> list[Place]:
    """After any exchange but the last two: the one that meets the goal, and the goodbye."""
    return [{"turn": turn} for turn in range(1, len(dialogue.turns) // 2 - 1)]


FAULTS = {
    DROPS: (constraints, faulty.DropsConstraint),
    # A taxi's number is made up on the spot, so none is wrong.
    "the bot gives a wrong phone number": (
        tasks(lambda task: "phone" in task.requests and task.domain != "taxi"),
        faulty.WrongPhone,
    ),
    "the bot books the wrong day": (tasks(lambda task: "day" in task.booking), faulty.WrongDay),
    "the bot loops": (turns, faulty.Loops),
    "the user omits a value": (values, faulty.omitting),
    "the user invents a value": (values, faulty.inventing),
    "the user leaves early": (turns, faulty.leaving),
}


def has_fired(dialogue: Dialogue) -> bool:
    return any(turn.tool_calls or (turn.details or {}).get("fault") for turn in dialogue.turns)


def shows(dialogue: Dialogue, place: Place) -> bool:
    """Whether a lost constraint changed what the user was given, going by the bot's own last state.

    The bot's pick is that state's first match. It may meet the constraint by luck, or have the same answers as an
    entity that does. Nothing that it says of a taxi depends on the constraints.
    """
    domain, name = place.get("domain"), place.get("slot")
    task = next((task for task in dialogue.goal.tasks if task.domain == domain), None)
    if not task or name not in task.constraints:
        return True
    if domain not in database():
        return False

    rows, slots = database()[domain], ontology().slots(domain)
    state = next(turn.state for turn in reversed(dialogue.turns) if turn.state is not None).get(domain, {})
    right, held = (list(as_table(rows).matching(each, slots)) for each in (task.constraints | task.fallback, state))
    picks = held[:1]
    if task.booking or not picks:
        return not any(pick in right for pick in picks)
    return not any(all(row.get(slot) == picks[0].get(slot) for slot in task.requests) for row in right)


def measure(name: str, clean: list[Dialogue], seed: int, out: Path) -> dict[str, Any]:
    places_in, fault = FAULTS[name]
    rng, is_bots = random.Random(name), isinstance(fault, type)
    suited = [dialogue for dialogue in clean if places_in(dialogue)][:MOST_CASES]
    plans = {dialogue.id: rng.choice(places_in(dialogue)) for dialogue in suited}
    run = simulate(
        strategy=faultless if is_bots else fault(plans),
        system=bot_with(fault) if is_bots else "convlab",
        goals=[dialogue.goal.model_copy(update={"variables": plans[dialogue.id]}) for dialogue in suited],
        reader="rules",
        seed=seed,
        out=out / name.replace(" ", "-"),
        fresh=True,
    )
    fired = [dialogue for dialogue in run.dialogues if has_fired(dialogue)]
    visible = [dialogue for dialogue in fired if shows(dialogue, plans[dialogue.id])]

    def tally(dialogues: list[Dialogue]) -> dict[str, Any]:
        parties = Counter(dialogue.blame.party if dialogue.blame else "success" for dialogue in dialogues)
        right = parties["system" if is_bots else "simulator"]
        return {"cases": len(dialogues), "right": round(right / len(dialogues), 3), **parties}

    return {"fired": tally(fired), **({"and changed the outcome": tally(visible)} if name == DROPS else {})}


if __name__ == "__main__":
    seed, out = int(sys.argv[1]), Path(sys.argv[2])
    plain = simulate(strategy=faultless, n=600, seed=seed, out=out / "clean", fresh=True)
    successes = sorted((dialogue for dialogue in plain.dialogues if dialogue.success), key=lambda d: d.id)
    for name in FAULTS:
        print(json.dumps({name: measure(name, successes, seed, out)}), flush=True)
