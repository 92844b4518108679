"""The verifier on human turns: `python benchmarks/verifier.py val.json.zip`.

Each user turn is checked against its own acts, after the dialogue so far. Each accepted turn is then spoilt in the
three ways, where it can be: a value is cut from the text, a value changes role, a value for a slot
that has not come up is added to the text.
"""

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from nlu_f1 import canonical, labelled, load

from usergraph.multiwoz.names import DOMAINS
from usergraph.multiwoz.ontology import ontology
from usergraph.prompts.goals import slot_phrase
from usergraph.reading.rules.acts import acts_of_utterance
from usergraph.reading.situation import Situation
from usergraph.reading.verifier import UtteranceSpec, utterance_problems
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.support.detokenise import detokenise
from usergraph.values.mentions import spotter_for

PAIRS = [("departure", "destination"), ("leave at", "arrive by"), ("people", "stay")]
OPPOSITE = dict(PAIRS) | {second: first for first, second in PAIRS}


def planned_acts(turn: dict[str, Any]) -> list[Act]:
    acts = [canonical(act, spotter_for(ontology())) for act in sorted(labelled(turn)) if act.intent != "greet"]
    spelt = {"do nt care": DONT_CARE, "do n't care": DONT_CARE, "free": "yes"}
    return [act._replace(value=spelt.get(act.value, act.value)) for act in acts]


def turns(dialogue: dict[str, Any]) -> Iterator[tuple[str, UtteranceSpec]]:
    """Turns without acts, or about the police or the hospital, have no plan to be held against."""
    earlier: list[list[Act]] = []
    before = ""
    for index, turn in enumerate(dialogue["log"]):
        text, situation = detokenise(turn["text"]), Situation.after(earlier)
        if index % 2:
            acts = acts_of_utterance(text, "system", ontology(), situation)
        else:
            acts = planned_acts(turn)
            known = [act for said in earlier for act in said if act.value and act.intent == "inform"]
            if acts and all(act.domain in (*DOMAINS, "general") for act in acts):
                yield text, UtteranceSpec(acts, situation, known, before)
        earlier.append(acts)
        before += f" {text}"


def _spelling(act: Act) -> str:
    slot = ontology().slot(act.domain, act.slot)
    spellings = [act.slot, *slot.names] if slot.kind == "boolean" else [act.value]
    return rf"(?i)\b(?:{'|'.join(map(re.escape, spellings))})\b"


def spoilt(text: str, brief: UtteranceSpec, rng: random.Random) -> Iterator[tuple[str, str, UtteranceSpec]]:
    valued = [act for act in brief.planned if act.value]
    patterns = [_spelling(act) for act in valued]
    if spoken := [pattern for pattern in patterns if re.search(pattern, text)]:
        yield "dropped", re.sub(rng.choice(spoken), "", text), brief
    slots = {act.domain: ontology().domains[act.domain].slots for act in brief.planned if act.domain in DOMAINS}
    paired = [a for a in valued if a.value != DONT_CARE and OPPOSITE.get(a.slot) in slots[a.domain]]
    if paired:
        one = rng.choice(paired)
        pair = (one.slot, OPPOSITE[one.slot])
        swapped = [a._replace(slot=OPPOSITE[a.slot]) if a.slot in pair and a in valued else a for a in brief.planned]
        if set(swapped) != set(brief.planned):
            yield "swapped", text, UtteranceSpec(swapped, brief.situation, brief.known, brief.before)
    if slots:
        domain = rng.choice(sorted(slots))
        taken = {act.slot for act in (*brief.planned, *brief.known)}
        if free := [name for name, slot in slots[domain].items() if slot.informable and name not in taken]:
            slot = slots[domain][name := rng.choice(free)]
            shapes = {"time": [f"{hour}:15" for hour in range(10, 22)], "number": list("2345678"), "boolean": ["yes"]}
            wish = slot_phrase(ontology(), domain, name, rng.choice(shapes.get(slot.kind) or slot.values))
            yield "added", f"{text} {rng.choice(['I would like it', 'Make that', 'It should be'])} {wish}.", brief


def score(dialogues: list[dict[str, Any]]) -> dict[str, Any]:
    rng, tried, right = random.Random(0), Counter[str](), Counter[str]()
    for text, brief in (turn for dialogue in dialogues for turn in turns(dialogue)):
        accepted = not utterance_problems(text, brief, ontology())
        tried["accepted"] += 1
        right["accepted"] += accepted
        for kind, changed, plan in spoilt(text, brief, rng) if accepted else ():
            tried[f"{kind}: rejected"] += 1
            right[f"{kind}: rejected"] += bool(utterance_problems(changed, plan, ontology()))
    return {name: {"share": round(right[name] / tried[name], 3), "turns": tried[name]} for name in sorted(tried)}


if __name__ == "__main__":
    # The rules were written against the first 600 dialogues.
    corpus = load(sys.argv[1])
    print(json.dumps({"the first 600": score(corpus[:600]), "the rest": score(corpus[600:])}, indent=1))
