import json

import pytest
from command import usergraph
from helpers import TEMPLATES, Scripted, chat_with

from usergraph import Ontology, Turn, simulate
from usergraph.agents.blackboard.symbolic import recent_turns, supported_values
from usergraph.models.specs import build_model

SLOTS = {"view": ["lake", "forest"], "town": {}, "nights": {"kind": "number", "cues": ["night"]}}
CABINS = {"domains": {"cabin": {"slots": SLOTS, "booking": ["nights"]}}}


@pytest.fixture
def ontology(tmp_path):
    (tmp_path / "cabins.csv").write_text("name,view,phone\nOtter Lodge,lake,0155501001\nPine Nook,forest,0155501002")
    return {"domains": {"cabin": CABINS["domains"]["cabin"] | {"database": str(tmp_path / "cabins.csv")}}}


def tracker(*states, wording="Nothing of the kind, 42."):
    """A model that gives these states in turn, and whose wording is never true to the draft unless one is given."""
    left = list(states)
    return Scripted(
        script=lambda prompt, _: (
            wording if "DRAFT" in prompt else json.dumps(left.pop(0)) if "keep the state" in prompt else "{}"
        ),
        prompts=[],
    )


def turns(*texts):
    return [Turn(speaker=("user", "system")[number % 2], text=text) for number, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("history", "kept"),
    [
        (["A cabin in Port Elis for two nights"], {"town", "nights"}),
        (["A cabin", "One has a lake view, in Port Ellis.", "Sounds good."], {"view", "town"}),
        (["A cabin", "One has a lake view, in Port Ellis.", "No, that is not right for me."], set()),
        (["A cabin by the forest for 12 nights"], set()),
    ],
)
def test_the_validator_keeps_what_the_customer_said_or_accepted(history, kept):
    proposed = {"view": "lake", "town": "Port Ellis", "nights": "2"}
    assert supported_values(proposed, "cabin", turns(*history), Ontology.model_validate(CABINS)).keys() == kept


@pytest.mark.parametrize("validator", [True, False])
def test_the_validator_can_be_switched_off(ontology, validator):
    system = {"name": "blackboard", "model": tracker({"view_value": "lake", "nights_value": 3}), "validator": validator}
    [reply] = chat_with(system, "A cabin by the lake.", ontology=ontology)
    assert reply.state == {"cabin": {"view": "lake", **({} if validator else {"nights": "3"})}}
    assert [call["name"] for call in reply.tool_calls] == ["find cabin", *([] if validator else ["book cabin"])]


def test_the_oldest_words_are_forgotten_and_the_symbols_are_not(ontology):
    history = turns(*(f"Line {number} has a few words in it." for number in range(9)))
    assert recent_turns(history, build_model(tracker(), {}), 40) == history[-4:]
    model = tracker({"view_value": "forest"}, {}, {"asks": ["phone"]})
    lines = ["In the forest.", "Let me think about that for a moment.", "What is its phone number?"]
    replies = chat_with({"name": "blackboard", "model": model, "window": 10}, *lines, ontology=ontology)
    assert ("0155501002" in replies[-1].text, "In the forest" in model.prompts[-2]) == (True, False)


def test_a_wording_that_keeps_the_facts_is_used(ontology):
    wording = "Certainly, I have Otter Lodge, with a lake view."
    system = {"name": "blackboard", "model": tracker({"view_value": "lake"}, wording=wording)}
    assert chat_with(system, "By the lake.", ontology=ontology)[0].text == wording


def test_a_declared_transaction_waits_for_its_slots_and_a_yes(ontology):
    ontology["domains"]["cabin"]["intents"] = {"rent": {"required": ["view", "nights"], "transaction": True}}
    system = {"name": "blackboard", "model": tracker({"view_value": "lake"}, {"nights_value": "2"}, {})}
    replies = chat_with(system, "By the lake.", "2 nights.", "Yes.", ontology=ontology)
    call = {"name": "rent", "arguments": {"view": "lake", "nights": "2"}}
    assert ([reply.tool_calls for reply in replies], "reference" in replies[2].text) == ([None, None, [call]], True)


def test_the_local_model_serves_any_ontology(ontology):
    task = {"domain": "cabin", "constraints": {"view": "forest"}, "booking": {"nights": 2}, "requests": ["phone"]}
    run = simulate(strategy=TEMPLATES, system="blackboard", goals=[{"tasks": [task]}], ontology=ontology, max_turns=5)
    state = run.dialogues[0].turns[-1].state["cabin"]
    assert ((state["view"], state["nights"]), run.summary["usage"]["bot"]["calls"] > 0) == (("forest", "2"), True)
    assert "Pine Nook" in run.dialogues[0].turns[1].text


ORACLE = """
import json
from usergraph.corpora.sgd import labelled_sgd

known = {}
for turns in labelled_sgd(json.load(open(r"FILE"))[:12]):
    known |= {tuple(t.text for t in turns[: n + 1]): turns[n : n + 2] for n in range(len(turns))}


class Oracle:
    def track(self, turns):
        return known[tuple(t.text for t in turns)][0].state

    def plan(self, turns):
        turn, answer = known[tuple(t.text for t in turns)]
        for call in answer.tool_calls or []:
            arguments = {slot: spellings[0] for slot, spellings in call["arguments"].items()}
            return turn.details | {"call": {"name": call["name"], "arguments": arguments}}
        return turn.details | {"call": None}


class Careless(Oracle):
    def plan(self, turns):
        plan = super().plan(turns)
        return {"intent": "chat", "call": plan["call"] and {"name": plan["call"]["name"], "arguments": {"a": "b"}}}
"""


@pytest.mark.parametrize(("bot", "expected"), [("Oracle", [1, 1, 1, 1, 1]), ("Careless", [1, 0, 0, 1, 0])])
def test_the_papers_measures_on_sgd(data, tmp_path, bot, expected):
    corpus = data / "sgd" / "dev" / "dialogues_002.json"
    (tmp_path / "mine.py").write_text(ORACLE.replace("FILE", str(corpus)))
    found = json.loads(
        usergraph("components", corpus, f"--system=python:mine:{bot}", "-n12", "--json", cwd=tmp_path).stdout
    )
    names = ["average_goal_accuracy", "intent_accuracy", "requested_slot_f1", "service_call_accuracy"]
    assert [found[name]["rate"] for name in (*names, "joint_parameter_accuracy")] == expected
