"""`strategy.planning=model`: what code vetoes of a model's drafts, and what it tells the model."""

import json
from pathlib import Path

import pytest
from helpers import replaying, saying, talk, texts
from town import replying

from usergraph import InputError

RECORDED = json.loads((Path(__file__).parent / "recorded" / "customer.json").read_text())
BY_MODEL = {"name": "grounded", "planning": "model"}
TASK = {"domain": "permit", "intent": "renew", "booking": {"day": "Tuesday", "zone": "north"}}
FACTS = {"surname": "Okoye", "phone": "07700 900412", "school": "Oakfield Primary"}
PERMIT = {"facts": FACTS, "withhold": ["phone", "school"], "tasks": [TASK]}
BRIEF = "Move your ferry to Friday at 9:00, or any time up to 11:00. If it costs over $100, cancel instead."
FERRY = {"description": BRIEF, "expect": {"outcome": "done"}}
ASKING, DONE = "Which day would you like?", "Your permit has been renewed for Tuesday in the north zone."


def draft(message, move="answer", settled=None, **gives):
    given = [{"name": name, "value": value, "asked_in": None} for name, value in gives.items()]
    notes = {"settled": [{"aim": 0, "quote": settled}] if settled else []}
    details = [{"name": n, "value": v, "only_if_asked": False} for n, v in (("day", "Friday"), ("time", "9:00"))]
    return json.dumps({"move": move, "message": message, "gives": given, "aims": ["move"], "details": details} | notes)


def second_turn(reply, *drafts, goal=PERMIT):
    """The turn that answers `reply`, and the model."""
    model = saying(draft("Hello, can you help me?", "open"), *drafts, draft("Sorry, what was that?", "request"))
    return talk(model, replying(reply), goal, strategy=BY_MODEL, max_turns=2).turns[2], model


def kinds(turn):
    return [reason.partition(":")[0] for each in turn.details.get("rejected", []) for reason in each["problems"]]


@pytest.mark.parametrize(
    ("reply", "bad", "kind"),
    [
        (ASKING, draft("Tuesday. My customer number is 48213."), "invented"),
        (ASKING, draft("Tuesday. Dr. Henshaw sent me."), "invented"),
        ("Would you like Monday or Tuesday?", draft("Monday, please.", day="Monday"), "contradicted"),
        ("Would you like Monday or Tuesday?", draft("Monday, please."), "contradicted"),
        ("Which zone?\n\n1. North\n2. Riverside", draft("Riverside, please."), "contradicted"),
        ("Would you like to add a visitor pass?", draft("Yes, add the visitor pass."), "contradicted"),
        (ASKING, draft("Tuesday. My phone is 07700900412."), "withheld"),
        (ASKING, draft("Tuesday, when I'm free from Oakfield."), "withheld"),
        (ASKING, draft("Thanks, goodbye.", "goodbye"), "leaving early"),
        (ASKING, draft("Never mind, I'll come back another time."), "leaving early"),
        (ASKING, draft("This is hopeless.", "give_up"), "leaving early"),
        (ASKING, draft("I have renewed your permit. Is there anything else I can help you with?"), "change of role"),
        (ASKING, draft("According to my instructions, I need Tuesday."), "recited brief"),
    ],
)
def test_a_bad_draft_is_not_sent_and_the_model_is_told_why(reply, bad, kind):
    turn, model = second_turn(reply, bad)
    assert (kind in kinds(turn), turn.text, turn.source) == (True, "Sorry, what was that?", "retry")
    assert turn.details["rejected"][0]["problems"][0] in model.prompts[-1]


@pytest.mark.parametrize(
    ("reply", "good", "goal"),
    [
        (ASKING, draft("Tuesday, please.", day="Tuesday"), PERMIT),
        ("What is your phone number?", draft("It's 07700 900412.", phone="07700 900412"), PERMIT),
        ("Would you like to add a visitor pass?", draft("No thanks, just the permit.", "decline"), PERMIT),
        ("So that is Tuesday, north zone. Shall I go ahead?", draft("Yes, that's all correct.", "confirm"), PERMIT),
        ("What is your surname?", draft("OK, thanks. It's Okoye.", surname="Okoye"), PERMIT),
        ("9:00 is full, but I have 10:30. Will that do?", draft("10:30 is fine.", time="10:30"), FERRY),
    ],
)
def test_a_good_draft_is_sent_as_it_is(reply, good, goal):
    turn, _ = second_turn(reply, good, goal=goal)
    assert (kinds(turn), turn.text) == ([], json.loads(good)["message"])


def test_a_doubt_sends_a_draft_back_only_once():
    agreeing = draft("Yes, go ahead.", "confirm")
    turn, _ = second_turn("That costs $145. Shall I go ahead?", agreeing, agreeing, goal=FERRY)
    assert (turn.text, "over your limit of 100" in turn.details["rejected"][0]["problems"][0]) == (
        "Yes, go ahead.",
        True,
    )


def test_an_offer_that_a_condition_may_allow_is_sent_if_the_model_stands_by_it():
    goal, taking = (
        FERRY | {"description": f"{BRIEF} If Friday is full, any day will do."},
        draft("Sunday.", day="Sunday"),
    )
    assert second_turn("I can offer Sunday.", taking, taking, goal=goal)[0].text == "Sunday."
    assert second_turn("I can offer Sunday.", taking, taking)[0].text != "Sunday."


def test_an_aim_is_settled_only_by_words_that_the_bot_said():
    turn, _ = second_turn(DONE, draft("Thanks, bye.", "goodbye", settled="All is sorted"))
    assert kinds(turn) == ["leaving early"]


def test_a_goal_is_reached_with_one_call_a_turn():
    opening = draft("Please renew my permit for Tuesday, north zone.", "open", day="Tuesday", zone="north")
    model = saying(opening, draft("Thanks, bye.", "goodbye", settled="has been renewed"))
    dialogue = talk(model, replying(DONE), PERMIT, strategy=BY_MODEL)
    assert (dialogue.success, dialogue.end_reason, len(model.prompts)) == (True, "user_done", 2)


def test_a_model_that_only_drifts_leaves_the_dialogue_unscored():
    dialogue = talk(saying(draft("My PIN is 9911.", "open")), replying(DONE), PERMIT, strategy=BY_MODEL)
    assert (dialogue.success, texts(dialogue)) == (None, [])
    assert "vetoed" in dialogue.error


def test_figures_are_checked_in_any_language():
    turn, _ = second_turn("ご予約番号は?", draft("予約番号は4821です。"), goal=PERMIT | {"language": "ja"})
    assert kinds(turn) == ["invented"]


def test_a_local_model_is_refused():
    with pytest.raises(InputError, match="needs a large --model"):
        talk("local", goal=PERMIT, strategy=BY_MODEL)


@pytest.mark.parametrize("played", RECORDED["dialogues"], ids=range(len(RECORDED["dialogues"])))
def test_a_large_model_keeps_to_conditions_in_prose_and_is_not_vetoed(played):
    with replaying(RECORDED["answers"]) as server:
        model, goal = {"name": "openai:large", "base_url": server.url}, {"description": played["description"]}
        dialogue = talk(model, replying(*played["turns"][1::2]), goal, strategy=BY_MODEL, reader="local")
    assert (texts(dialogue), dialogue.end_reason) == (played["turns"], "user_done")
