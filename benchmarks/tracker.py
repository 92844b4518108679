"""The LLM state tracker on human dialogues: `python benchmarks/tracker.py val.json.zip [MODEL]`.

It tracks the first 100 user turns of the file, building on its own earlier state. It is told the goal's domains and
none of its values. The truth is the corpus's state, without "dontcare".
"""

import asyncio
import json
import sys
from typing import Any

from nlu_f1 import canonical, load

from usergraph import Act
from usergraph.evaluation.metrics.belief import Belief
from usergraph.inputs.transcript_files import read_transcripts
from usergraph.models.specs import build_model
from usergraph.multiwoz.names import DOMAINS, from_database
from usergraph.multiwoz.ontology import ontology
from usergraph.nodes import Context
from usergraph.nodes.tracker import update_belief
from usergraph.transcripts.transcript import Transcript
from usergraph.values.mentions import spotter_for

TURNS = 100
UNSET = ("", "not mentioned", "none", "dontcare")


def true_state(metadata: dict[str, Any]) -> set[Act]:
    return {
        canonical(Act("inform", domain, from_database(slot), value.lower()), spotter_for(ontology()))
        for domain in DOMAINS
        for slot, value in (metadata[domain]["semi"] | metadata[domain]["book"]).items()
        if slot != "booked" and value not in UNSET
    }


async def states(dialogue: Transcript, turns: int, context: Context) -> list[set[Act]]:
    belief, found = Belief(), []
    for turn in range(1, turns + 1):
        belief = await update_belief(belief, dialogue.goal, dialogue.turns[: 2 * turn], context)
        found.append({Act("inform", d, s, v) for d, held in belief.domains.items() for s, v in held.wants.items()})
    return found


def figures(found: list[set[Act]], truth: list[set[Act]]) -> dict[str, float]:
    pairs = list(zip(found, truth, strict=True))
    return {
        "turns": len(pairs),
        "joint_goal_accuracy": sum(ours == gold for ours, gold in pairs) / len(pairs),
        "slot_f1": round(2 * sum(len(o & g) for o, g in pairs) / sum(len(o) + len(g) for o, g in pairs), 3),
    }


async def main(path: str, spec: str = "local") -> None:
    model, truth, jobs = build_model(spec, {}), [], []
    for dialogue, labelled in zip(read_transcripts(path), load(path), strict=True):
        if answers := labelled["log"][1::2][: TURNS - len(truth)]:
            truth += [true_state(turn["metadata"]) for turn in answers]
            jobs.append(states(dialogue, len(answers), Context(model, ontology(), 0)))
    found = [state for dialogue in await asyncio.gather(*jobs) for state in dialogue]
    print(json.dumps({"tracker": figures(found, truth), "always empty": figures([set()] * TURNS, truth)}, indent=1))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
