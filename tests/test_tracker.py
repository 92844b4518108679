import asyncio
import json
from typing import Literal

import pytest
from helpers import SMALL, Scripted, saying, talk, texts
from pydantic import BaseModel

from usergraph.models.model import Call
from usergraph.models.specs import build_model
from usergraph.schema.dialogue import Usage

GOAL = {"tasks": [{"domain": "inn", "constraints": {"view": "sea"}, "booking": {"nights": 2}, "requests": ["phone"]}]}


def model_with(forms, lines):
    """Fills in each form, and says each line, in turn; then repeats the last."""
    forms, lines = list(forms), list(lines)

    def script(prompt, seed):
        left = forms if "### FORM" in prompt else lines
        answer = left.pop(0) if len(left) > 1 else left[0]
        return answer if isinstance(answer, str) else f"Here it is:\n```json\n{json.dumps(answer)}\n```"

    return Scripted(script=script, prompts=[])


def test_the_tracker_tells_the_prompt_what_is_done_and_judges_the_goal():
    forms = [{"inn_wants_view": "Sea"}, {"inn_wants_nights": "two", "inn_booked": "yes", "inn_told_phone": 555}]
    model = model_with(forms, ["A sea view.", "Two nights, and the phone?", "Bye."])
    dialogue = talk(model, goal=GOAL, strategy="dst")
    assert ["### FORM" in prompt for prompt in model.prompts] == [False, True, False, True, False]
    assert "LATEST LINES\nCUSTOMER: A sea view.\nASSISTANT: You said" in model.prompts[1]
    assert "Done: ask for the inn with view sea.\nStill to do: ask for the inn for 2 nights" in model.prompts[2]
    assert "Nothing is left to do" in model.prompts[4]
    state = {"inn": {"wants": {"view": "sea", "nights": "2"}, "told": {"phone": "555"}, "booked": True}}
    assert dialogue.turns[4].details["tracker"]["state"] == state
    assert (dialogue.end_reason, dialogue.scores["dst"]["goal_met"], dialogue.success) == ("user_done", True, False)


def test_an_early_goodbye_is_written_again_then_replaced_and_at_last_let_through():
    model = model_with([{}], ["Bye.", "A sea view.", "Bye."])
    dialogue = talk(model, goal=GOAL, strategy="dst")
    assert "Do not say goodbye yet. First ask for the inn with view sea." in model.prompts[1]
    assert texts(dialogue, "user") == ["A sea view.", *["I need the inn with view sea."] * 2, "Bye."]
    assert [turn.source for turn in dialogue.turns[::2]] == ["model", "template", "template", "model"]
    assert (dialogue.end_reason, dialogue.scores["dst"]["goal_met"]) == ("user_gave_up", False)


def test_differences_from_the_bots_state_are_listed():
    def bot(message, session_id):
        return {"reply": "Noted.", "state": {"inn": {"view": "garden", "book nights": "2"}}}

    model = model_with([{"inn_wants_view": "sea", "inn_wants_nights": "2"}], ["One", "Two"])
    scores = talk(model, bot, GOAL, strategy="dst", max_turns=2).scores["dst"]
    assert scores["differences"] == [{"turn": 1, "domain": "inn", "slot": "view", "tracker": "sea", "bot": "garden"}]
    assert scores["agreement"] == 0
    assert not any("garden" in prompt for prompt in model.prompts)


@pytest.mark.parametrize("answer", ["No idea.", {"inn_booked": "perhaps"}, {"inn_wants_view": ["sea"]}])
def test_a_form_that_does_not_validate_leaves_the_state_as_it_was(answer):
    model = model_with([{"inn_wants_view": "sea"}, answer], ["One", "Two", "Three"])
    tracked = talk(model, goal=GOAL, strategy="dst", max_turns=3).turns[4].details["tracker"]
    assert tracked["state"]["inn"]["wants"] == {"view": "sea"}
    assert "does not fit the form" in tracked["error"]


def test_a_hosted_model_is_asked_for_structured_output(server):
    server.script = lambda request: '{"inn_wants_view": "sea"}' if "response_format" in request else "A sea view."
    dialogue = talk({"name": "openai:m", "base_url": server.url}, goal=GOAL, strategy="dst", max_turns=2)
    asked = server.requests[1]["response_format"]["json_schema"]
    assert (asked["strict"], "seed" in server.requests[1]) == (True, True)
    assert sorted(asked["schema"]["required"]) == ["inn_booked", "inn_told_phone", "inn_wants_nights", "inn_wants_view"]
    assert dialogue.turns[2].details["tracker"]["done"] == ["ask for the inn with view sea"]
    assert dialogue.turns[2].tokens.input_tokens == 60


def test_a_local_model_can_only_choose_and_chooses_by_the_text():
    class Form(BaseModel):
        country: Literal["France", "Japan"]
        city: Literal["New York", "New Delhi", "Tokyo", "Paris"]

    model = build_model(f"hf:{SMALL}", {})
    for city, country in (("Tokyo", "Japan"), ("Paris", "France")):
        call = Call(f"I live in {city}, {country}. Give my country and city as JSON.")
        assert asyncio.run(model.fill(call, Form, Usage())) == Form(country=country, city=city)


def test_the_local_tracker_keeps_to_values_that_were_said():
    goal = {"tasks": [{"domain": "restaurant", "constraints": {"food": "thai"}, "requests": ["phone"]}]}
    strategy = {"name": "dst", "inner": "agenda"}
    dialogue = talk("local", "convlab", goal, strategy=strategy, max_turns=4)
    last = dialogue.turns[-2].details["tracker"]
    assert last["state"]["restaurant"]["wants"] == {"food": "thai"}
    told = last["state"]["restaurant"]["told"]
    assert "phone" in told
    assert all(value in " ".join(texts(dialogue, "system")) for value in told.values())


def test_a_goal_in_prose_is_not_played_until_it_has_tasks():
    dialogue = talk(saying("Hi"), goal={"description": "Anything."}, strategy="dst")
    assert (dialogue.turns, dialogue.end_reason) == ([], "simulator_error")
    assert "tasks could not be written" in dialogue.error


def test_each_subgoal_is_revealed_when_the_one_before_is_met():
    booked = {"inn_wants_nights": "2", "inn_booked": "yes", "inn_told_phone": "555"}
    model = model_with([{}, {"inn_wants_view": "sea"}, booked, {}], ["One", "Two", "Three", "Four", "Bye."])
    dialogue = talk(
        model, goal={"tasks": [*GOAL["tasks"], {"domain": "ferry"}]}, strategy={"name": "dst", "reveal": True}
    )
    prompts = [prompt.partition("### REQUIREMENTS")[2] for prompt in model.prompts if "### FORM" not in prompt]
    marks = ("sea", "2 nights", "phone", "ferry", "More requirements", "so say goodbye")
    assert [[mark for mark in marks if mark in prompt] for prompt in prompts] == [
        *[["sea", "More requirements"]] * 2,
        ["sea", "2 nights", "More requirements"],
        ["sea", "2 nights", "phone", "ferry"],
        ["sea", "2 nights", "phone", "ferry", "so say goodbye"],
    ]
    assert [turn.details["subgoals_shown"] for turn in dialogue.turns[::2]] == [1, 1, 2, 4, 4]
    assert "find out the phone of the inn" in dialogue.turns[0].details["tracker"]["remaining"]
