"""A goal's `opening`, `history`, `withhold`, `language` and `tags`, and what a set-up cannot honour."""

import json

import pytest
from command import usergraph
from helpers import TEMPLATES, saying, talk, texts
from town import replying

from usergraph import Goal, InputError, load_goals, simulate

BIKE = {"id": "bike", "tasks": [{"domain": "bike", "intent": "rent", "booking": {"day": "Monday", "size": "large"}}]}
EARLIER = [{"role": "user", "content": "Are you open?"}, {"role": "assistant", "content": "Until six."}]


def test_the_opening_is_sent_as_written_and_not_said_again():
    goal = BIKE | {"opening": "yo, bike for monday?"}
    dialogue = talk(None, replying("Which size?", "I have booked it."), goal, strategy=TEMPLATES)
    assert (dialogue.turns[0].text, dialogue.success) == ("yo, bike for monday?", True)
    assert "large" in dialogue.turns[2].text
    assert "Monday" not in dialogue.turns[2].text


def test_both_sides_know_the_history_and_it_is_not_scored():
    model, seen = saying("A bike, please."), []

    def bot(message, session_id, history):
        seen.extend(history)
        return "Hm."

    dialogue = talk(model, bot, BIKE | {"history": ["user: Are you open?", {"bot": "Until six."}]}, max_turns=1)
    assert (seen, texts(dialogue)) == (EARLIER, ["A bike, please.", "Hm."])
    assert "Until six." in model.prompts[0]


def test_a_chat_model_under_test_gets_the_history(server):
    system = {"name": "openai:bot", "base_url": server.url}
    talk(None, system, BIKE | {"history": EARLIER}, strategy=TEMPLATES, max_turns=1)
    assert server.requests[0]["messages"][-3:-1] == EARLIER


@pytest.mark.parametrize("options", [{}, {"all_at_once": True}])
def test_what_is_withheld_is_given_only_when_asked_for(options):
    bot = replying("I did not understand.", "Which size?", "I have booked it.")
    dialogue = talk(None, bot, BIKE | {"withhold": ["Size"]}, strategy=TEMPLATES | options)
    assert ["large" in text for text in texts(dialogue, "user")[:3]] == [False, False, True]
    assert (dialogue.success, dialogue.slips) == (True, [])


def test_a_prompted_user_that_gives_it_away_has_slipped():
    dialogue = talk(saying("A large bike for Monday."), goal=BIKE | {"withhold": "size"}, max_turns=1)
    assert [slip.reason for slip in dialogue.slips] == ["The user gave the size before it was asked for."]


def test_only_what_the_goal_has_can_be_withheld():
    with pytest.raises(InputError, match="`withhold` names `colour`"):
        load_goals([BIKE | {"withhold": ["colour"]}])


def test_success_is_given_by_tag():
    goals = [BIKE | {"tags": "Smoke, bikes"}, BIKE | {"id": "b", "tags": ["bikes"], "expect": {"says": ["helmet"]}}]
    summary = simulate(strategy=TEMPLATES, system=replying("I have booked it."), goals=goals).summary
    assert {tag: rate["rate"] for tag, rate in summary["by_tag"].items()} == {"bikes": 0.5, "smoke": 1}


def test_a_sheet_has_a_column_for_each(tmp_path):
    rows = "Description,Opening,History,Withhold,Language,Tags,facts.size\n"
    rows += 'Rent a bike.,Hallo!,"user: Are you open?\nassistant: Until six.",size,de,a; b,large\n'
    (tmp_path / "goals.csv").write_text(rows)
    fields = {"opening": "Hallo!", "history": EARLIER, "withhold": ["size"], "language": "de", "tags": ["a", "b"]}
    assert load_goals(tmp_path / "goals.csv")[0].model_dump(include=fields.keys()) == fields


def test_a_goal_without_them_is_stored_as_it_always_was():
    assert Goal(**BIKE).model_dump().keys().isdisjoint({"opening", "history", "withhold", "language", "tags"})


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"persona": "Furious, and asks a side question."}, "templates ignore the persona"),
        ({"description": "Rent a bike. Do not give the size until asked."}, 'ignore "Do not give the size until'),
        ({"description": "Rent a bike. If it costs over $100, cancel instead."}, 'ignore "If it costs over $100'),
        ({"language": "German"}, "will not speak German"),
        ({"tasks": [{"domain": "Termin", "intent": "verschieben", "booking": {"Tag": "Montag"}}]}, "will not speak"),
        ({"history": EARLIER}, "cannot be handed a `history`"),
        ({"description": "Rent a large bike on Monday."}, None),
    ],
)
def test_what_will_not_be_honoured_is_named(fields, named, tmp_path):
    (tmp_path / "goals.json").write_text(json.dumps([BIKE | fields]))
    flags = ["--goals=goals.json", "--system=python:helpers:echo", "--set=strategy.phrasing=template", "--out=run"]
    notices = " ".join(usergraph("run", *flags, cwd=tmp_path).stderr.split())
    assert named in notices if named else "Goal `bike`" not in notices
