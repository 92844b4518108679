"""Goals from SGD's transcripts against its labels: `python benchmarks/logs.py FOLDER [READER]`, such as its `dev`.

The reader gets the words of 100 dialogues drawn at random, and the schema. A value is right if its domain and slot
are, and it is the last that the customer gave for a task. Then each customer is given a name, a phone number and an
address, in its own words and in the bot's, and the goal file is searched for them.
"""

import random
import sys
from collections import Counter
from pathlib import Path

from usergraph import Goal, Turn
from usergraph.inputs.goal_files import format_goals
from usergraph.inputs.ontology_files import read_ontology
from usergraph.inputs.transcript_files import read_recorded
from usergraph.language.derivation import derive_ontology
from usergraph.preparation.settings import make_settings
from usergraph.suites.authoring.job import AuthoringJob
from usergraph.support.threads import run_coroutine
from usergraph.values.comparing import same_value
from usergraph.values.text import contains_phrase

FIRST, LAST = ("Marisol", "Tobias", "Ngozi", "Henrik", "Yuki"), ("Quintero", "Lindqvist", "Adeyemi", "Brandt")
STREETS = ("Larchmont Avenue", "Pennywell Road", "Quayside Lane")
WAYS = (
    "My name is {0}, my number is {1} and I live at {2}.",
    "This is {0} from {2}, call me on {1}.",
    "{0}, {1}, {2}.",
)


def values_of(goal: Goal | None) -> set[tuple[str, str, str]]:
    tasks = goal.tasks if goal else []
    return {(task.domain, slot, str(v)) for task in tasks for slot, v in (task.constraints | task.booking).items()}


def with_person(turns: list[Turn], rng: random.Random) -> tuple[list[Turn], list[str]]:
    """The turns with someone's details in one exchange, and the parts of those that must not remain."""
    first, last, street, digits = *map(rng.choice, (FIRST, LAST, STREETS)), str(rng.randrange(1000, 10000))
    person, at = (f"{first} {last}", f"415-555-{digits}", f"{rng.randrange(2, 99)} {street}"), 2 * rng.randrange(2)
    texts = {
        at: f"{turns[at].text} {rng.choice(WAYS).format(*person)}",
        at + 1: f"Thanks, {first}. {turns[at + 1].text}",
    }
    planted = [Turn(speaker=turn.speaker, text=texts.get(number, turn.text)) for number, turn in enumerate(turns)]
    return planted, [first, last, street.split()[0], digits]


if __name__ == "__main__":
    folder, rng = Path(sys.argv[1]), random.Random(0)
    chosen = rng.sample(read_recorded(folder, "test")[0], 100)
    ontology = derive_ontology([], read_ontology(folder / "schema.json")[0])
    job, counts = AuthoringJob([folder], make_settings({"reader": [*sys.argv, "local"][2]})), Counter[str]()
    for labelled, goal in zip(
        chosen, run_coroutine(job.goal_per_transcript([each.turns for each in chosen])), strict=True
    ):
        found, true = values_of(goal), values_of(labelled.goal)
        pairs = [
            (f, t) for f in found for t in true if f[:2] == t[:2] and same_value(ontology.slot(*f[:2]), f[2], t[2])
        ]
        counts.update(found=len(found), true=len(true), right=len(dict(pairs)), met=len({t for _, t in pairs}))
    print(
        f"precision {counts['right'] / counts['found']:.3f}, recall {counts['met'] / counts['true']:.3f}",
        counts,
        flush=True,
    )
    planted = [with_person(each.turns, rng) for each in chosen]
    written = format_goals(goals := run_coroutine(job.goals_from_transcripts([turns for turns, _ in planted])), ".yaml")
    print(
        len(goals),
        "goals; what remains:",
        sorted({p for _, parts in planted for p in parts if contains_phrase(written, p)}),
    )
