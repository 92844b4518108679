"""Schema-Guided Dialogue. It records no goals, so each is worked out from what the user asked for."""

import re
from collections.abc import Iterator
from typing import Any

from usergraph.corpora.transcript import Transcript, alternating
from usergraph.schema.goal import Goal


def read_sgd(dialogues: list[dict[str, Any]]) -> Iterator[Transcript]:
    for dialogue in dialogues:
        tasks: dict[str, dict[str, Any]] = {}
        for frame in (frame for turn in dialogue["turns"] for frame in turn["frames"] if "state" in frame):
            state = frame["state"]
            task = tasks.setdefault(frame["service"], {"domain": _words(frame["service"].partition("_")[0])})
            if state["active_intent"] != "NONE":
                task["intent"] = _words(state["active_intent"])
            task["constraints"] = {_words(slot): values[0] for slot, values in state["slot_values"].items()}
            task["requests"] = list(dict.fromkeys([*task.get("requests", []), *map(_words, state["requested_slots"])]))
        goal = Goal.model_validate({"id": dialogue["dialogue_id"], "tasks": list(tasks.values())})
        yield Transcript(
            goal, alternating([t["utterance"] for t in dialogue["turns"]], dialogue["turns"][0]["speaker"])
        )


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
