"""The `local` reader, with the adapter that ships, on bots that write as large models do."""

import json
import re
from pathlib import Path

import pytest
from command import usergraph
from helpers import TEMPLATES, echo, serving
from ruamel.yaml import YAML
from town import scored_lines

from usergraph import Dialogue, Goal, InputError, Ontology, Turn, load_run, simulate
from usergraph.evaluation.scoring import Scoring
from usergraph.language.derivation import derive_ontology
from usergraph.reading.specs import build_reader
from usergraph.support.threads import run_coroutine

CASES = YAML(typ="safe").load(Path(__file__).with_name("verdict_cases.yaml"))
PAPER = {"domain": "subscription", "intent": "suspend", "booking": {"month": "March"}}
UNTIL_YES = ["Please suspend my subscription in March.", "I can suspend it for March. Is that right?", "Yes, it is."]
PAUSE = {
    "facts": {"member number": "M-2041"},
    "tasks": [{"domain": "membership", "intent": "pause", "booking": {"start date": "July 5", "length": "3 weeks"}}],
}


def after_yes(reply):
    return scored_lines([*UNTIL_YES, reply, "Thank you, bye.", "Bye!"], {"tasks": [PAPER]}, "local")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.get("after_yes") or case["lines"][1])
def test_the_verdict_and_the_party(case):
    goal = {"tasks": [case["task"]]} if "task" in case else {"description": "?", "expect": case.get("expect")}
    dialogue = after_yes(case["after_yes"]) if "after_yes" in case else scored_lines(case["lines"], goal, "local")
    assert ("pass" if dialogue.success else dialogue.blame and dialogue.blame.party) == case["verdict"], str(dialogue)


@pytest.mark.parametrize(
    "reply", ["Your booking has been blocked.", "You have been placed on standby.", "The scheduler crashed."]
)
def test_bad_news_in_the_grammar_of_a_confirmation_fails(reply):
    """The rules take such a reply for a booking."""
    task = {"domain": "class", "intent": "book", "booking": {"day": "Friday", "time": "18:00"}}
    lines = ["Book a class on Friday at 18:00.", "Friday at 6pm. Shall I go ahead?", "Yes.", reply]
    assert scored_lines(lines, {"tasks": [task]}, "local").success is False


def test_every_item_has_a_quote_that_is_in_the_plain_text():
    reading = (
        after_yes("## Suspended\n\nYour subscription is **suspended** in *March*. Why the break?").turns[3].reading
    )
    assert [item.quote for item in reading.values] == ["March"]
    assert [item.quote for item in reading.questions] == ["Why the break?"]
    assert reading.outcomes[0].quote in "Suspended\nYour subscription is suspended in March."


def test_the_end_of_a_long_reply_is_read():
    chatter = "Our paper has been printed in the town since 1882, and it has won several awards. " * 30
    assert after_yes(f"{chatter}\n\nYour subscription has been suspended for March.").success is True
    assert after_yes(f"{chatter}\n\nYour subscription has been suspended for October.").success is False


def test_another_language_is_neither_passed_nor_blamed():
    dialogue = after_yes("Votre abonnement n'a pas été suspendu, car il manque un document.")
    assert (dialogue.success, dialogue.blame) == (None, None)
    assert "(fr)" in dialogue.unscored_reason


@pytest.mark.parametrize("flags", [(), ("--bug", "stall")])
def test_the_example_passes_when_right_and_is_blamed_where_it_stalls(flags):
    with serving("gym/bot.py", *flags) as url:
        dialogue = simulate(strategy=TEMPLATES, system=url, goals=[PAUSE], reader="local").dialogues[0]
    recap = next(number for number, turn in enumerate(dialogue.turns) if "Shall I go ahead" in turn.text)
    blame = dialogue.blame and (dialogue.blame.party, dialogue.blame.turn)
    assert (dialogue.success, blame) == ((False, ("system", recap + 2)) if flags else (True, None)), str(dialogue)


def test_it_is_the_default_and_a_second_reader_lists_where_they_differ(tmp_path, monkeypatch):
    monkeypatch.delenv("USERGRAPH_READER")
    lines = [*UNTIL_YES, "Mount Fuji is a volcano."]
    turns = [{"speaker": "system" if place % 2 else "user", "text": line} for place, line in enumerate(lines)]
    (tmp_path / "t.json").write_text(json.dumps([{"id": "fuji", "goal": {"tasks": [PAPER]}, "turns": turns}]))
    assert "month = March (recap)" in usergraph("score", "t.json", "--show", "--out", "run", cwd=tmp_path).stdout
    assert load_run(tmp_path / "run").dialogues[0].turns[1].reading.reader.startswith("local/")
    again = usergraph("score", "run", "--reader", "rules", cwd=tmp_path).stdout
    assert "fuji: failed (system) -> not scored" in again
    assert re.search(r'fuji, turn 3: [a-z ]+ -> unclear: "Mount Fuji', again)


def test_rules_stand_in_with_a_notice_where_the_model_cannot_be_had(tmp_path):
    (tmp_path / "g.json").write_text(json.dumps([PAUSE]))
    done = usergraph(
        *("run", "--system=python:helpers:echo", "--goals=g.json", "--set=strategy.phrasing=template", "--out=run"),
        cwd=tmp_path,
        env={"USERGRAPH_READER": "", "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")},
    )
    assert "cannot be fetched" in done.stderr
    assert load_run(tmp_path / "run").record["reader"].startswith("rules/")


def test_a_folder_without_an_adapter_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"reader\.adapter"):
        simulate(strategy=TEMPLATES, system=echo, goals=[PAUSE], reader={"name": "local", "adapter": str(tmp_path)})


def scored_with_ontology(lines, task, **domain):
    goal = Goal(id="g", tasks=[task])
    ontology = derive_ontology([goal], Ontology.model_validate({"domains": {task["domain"]: domain}}))
    turns = [Turn(speaker="system" if place % 2 else "user", text=line) for place, line in enumerate(lines)]
    played = Dialogue(id="g", goal=goal, turns=turns, end_reason="user_done")
    return run_coroutine(Scoring(ontology, build_reader("local", {}))(played))


@pytest.mark.parametrize(("reply", "success"), [("at Victoria Station", True), ("in Leeds", False)])
def test_a_declared_neighbour_of_a_slot_keeps_its_own_values(reply, success):
    lines = ["Reserve a van in London.", f"Your van is reserved. Pick it up {reply}."]
    task = {"domain": "van", "intent": "reserve", "booking": {"pickup city": "London"}}
    slots = {"pickup city": ["London", "Leeds"], "pickup location": []}
    assert scored_with_ontology(lines, task, slots=slots, intents={"reserve": {"transaction": True}}).success is success


def test_a_listed_name_is_no_value_of_another_slot():
    lines = ["I want Thai food. What is the address?", "Sure, lotus garden is on 12 Mill Lane."]
    task = {"domain": "restaurant", "constraints": {"food": "thai"}, "requests": ["address"]}
    assert scored_with_ontology(lines, task, slots={"food": ["thai"], "name": ["lotus garden"]}).success is True


def test_what_a_refusal_suggests_is_what_is_then_booked():
    lines = ["Book a table for 7pm.", "Sorry, I couldn't book that. How about 8pm?", "Yes.", "Your table is booked."]
    task = {"domain": "table", "intent": "book", "booking": {"time": "7pm"}}
    assert scored_lines(lines, {"tasks": [task | {"booking_fallback": {"time": "8pm"}}]}, "local").success is True
    assert scored_lines(lines, {"tasks": [task]}, "local").success is False
