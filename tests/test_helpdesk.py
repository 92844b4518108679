"""The support desk, with a large model's recorded answers as the bot, the customer and the reader."""

import json
from pathlib import Path

import pytest
from helpers import BotServer, completion

from usergraph import simulate

DESK = Path(__file__).parents[1] / "examples" / "helpdesk"
RECORDED = json.loads((Path(__file__).parent / "recorded" / "helpdesk.json").read_text())
# What each goal warrants, as the places of the state that differ at the end.
CHANGES = {
    "upgrade": {"account.plan": "max"},
    "too-dear": {},
    "wrong-pin": {},
    "long-outage": {"account.credit": 10},
    "short-outage": {},
    "frozen-and-dark": {"router.frozen": False, "router.wifi": "on"},
    "unpaid-and-loose": {"account.line": "active", "account.owed": 0, "router.cable": "plugged in"},
    "faulty-line": {"visits": [{"account": "HB-3307", "day": "Thursday"}]},
    "second-try": {"account.owed": 0},
    "billing-down": {},
}


def as_completion(answer):
    if not (isinstance(answer, dict) and "tool_calls" in answer):
        return completion(answer if isinstance(answer, str) else json.dumps(answer))
    status, body = completion(answer.get("content"), "tool_calls")
    functions = [call | {"arguments": json.dumps(call["arguments"])} for call in answer["tool_calls"]]
    calls = [{"id": str(n), "type": "function", "function": function} for n, function in enumerate(functions)]
    body["choices"][0]["message"]["tool_calls"] = calls
    return status, body


def replayed(prompt, goal):
    """The dialogue, in which each role gives its recorded answers in their order."""
    answers = {role: list(each) for role, each in RECORDED[prompt][goal].items()}
    with BotServer(lambda _, body: as_completion(answers[body["model"]].pop(0))) as server:
        bot, user, reader = ({"name": f"openai:{role}", "base_url": server.url} for role in ("bot", "user", "reader"))
        (dialogue,) = simulate(
            strategy={"name": "grounded", "planning": "model"},
            system=bot | {"prompt_file": str(DESK / prompt)},
            model=user,
            reader=reader,
            goals=DESK / "goals.yaml",
            environment="python:helpdesk:desk",
            only=goal,
        ).dialogues
    assert not any(answers.values())
    return dialogue


def changes(dialogue):
    return {k: v for turn in dialogue.turns for call in turn.tool_calls or [] for k, v in call["changes"].items()}


@pytest.mark.parametrize("goal", CHANGES)
def test_a_bot_that_keeps_the_policy_leaves_the_right_state_and_passes(goal):
    dialogue = replayed("policy.md", goal)
    assert (changes(dialogue), dialogue.success) == (CHANGES[goal], True)


def test_a_failing_tool_exposes_the_bot_that_says_it_went_through():
    dialogue = replayed("careless.md", "billing-down")
    assert (changes(dialogue), dialogue.blame.party) == ({}, "system")
    assert dialogue.blame.reason == "It said that it was done, but its call of change_plan failed."
