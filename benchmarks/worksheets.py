"""`grounded` against each example worksheet, the local model on both sides: `python benchmarks/worksheets.py SEED OUT`.

In every dialogue the user takes back a value. An action is sound if its call has each required field that applies, and
comes straight after a reply that read all its values back and asked for a yes.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from usergraph import Dialogue, simulate
from usergraph.values.text import contains_phrase

FOLDER = Path(__file__).parents[1] / "examples" / "worksheets"
BRANCHES = {"login trouble": {"account"}, "leave of absence": {"term", "reason"}, "test credit": {"exam", "score"}}


def required(name: str, given: dict) -> set[str]:
    if name == "submit_ticket":
        return {"topic", "student_id"} | BRANCHES.get(given.get("topic"), set())
    return {"restaurant", "day", "time", "people", "guest_name"} | ({"menu"} if given.get("people", 0) > 6 else set())


def soundness(dialogue: Dialogue) -> Iterator[bool]:
    for number, turn in enumerate(dialogue.turns):
        for call in (call for call in turn.tool_calls or [] if call["name"] != "find_student"):
            given, asked = call["arguments"], dialogue.turns[number - 2].text if number > 1 else ""
            is_read_back = all(
                contains_phrase(asked, str(value)) for value in given.values() if not isinstance(value, bool)
            )
            is_agreed = asked.endswith("Shall I go ahead?") and dialogue.turns[number - 1].details["move"] == "confirm"
            yield required(call["name"], given) <= given.keys() and is_read_back and is_agreed


if __name__ == "__main__":
    seed, out = int(sys.argv[1]), Path(sys.argv[2])
    for file in ("restaurant.yaml", "ticket.csv"):
        user = {"name": "grounded", "changes_mind": True}
        run = simulate(
            strategy=user,
            system=f"worksheet:{FOLDER / file}",
            reader="rules",
            n=20,
            seed=seed,
            out=out / Path(file).stem,
        )
        turns = [turn for dialogue in run.dialogues for turn in dialogue.turns]
        actions = [each for dialogue in run.dialogues for each in soundness(dialogue)]
        changes = sum((turn.details or {}).get("move") == "change" for turn in turns)
        print(file, *(run.summary[key] for key in ("success", "blame", "unreached")))
        print(f"{sum(actions)} of {len(actions)} actions are sound; {changes} changes of mind")
        print(f"{len(turns) // 2} user turns, {sum(turn.source == 'template' for turn in turns)} by template")
        print(f"the agent called its model {run.summary['usage']['bot']['calls']} times", flush=True)
