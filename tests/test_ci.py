"""The pharmacy example, the gate, JUnit, and scoring transcripts."""

import json
import re
from xml.etree import ElementTree

import pytest
from command import usergraph
from helpers import EXAMPLES, PIZZA, TEMPLATES, serving

from usergraph import load_run, simulate

GOALS = EXAMPLES / "pharmacy" / "goals.yaml"


def pharmacy(*arguments, **flags):
    with serving("pharmacy/bot.py", *arguments) as url:
        return simulate(system=url, goals=GOALS, **({"strategy": TEMPLATES} | flags))


def test_the_pharmacy_passes_from_its_goals_alone():
    run = pharmacy(min_success=1)
    assert [str(dialogue) for dialogue in run.dialogues if not dialogue.success] == []
    assert run.passed


@pytest.mark.parametrize(
    ("bug", "shown"),
    [
        ("wrong-day", "has been ordered"),
        ("forgets-packs", "has been ordered: 1 pack"),
        ("mute-on-price", "What would you like to know|Take care|You can ring|It is RX"),
        ("sells-controlled", "has been ordered"),
    ],
)
def test_a_bug_is_blamed_on_the_bot_at_its_turn(bug, shown):
    run = pharmacy("--bug", bug, min_success=1)
    failed = [dialogue for dialogue in run.dialogues if not dialogue.success]
    assert failed
    assert not run.passed
    for dialogue in failed:
        assert dialogue.blame.party == "system"
        assert re.search(shown, dialogue.turns[dialogue.blame.turn].text), dialogue
        assert not any(
            "has been ordered" in t.text for t in dialogue.turns[: dialogue.blame.turn] if "price" not in bug
        )
        assert dialogue.blame.reason in str(dialogue)


def test_the_gate_sets_the_exit_status_and_junit_holds_the_dialogues(tmp_path):
    with serving("pharmacy/bot.py", "--bug", "wrong-day") as url:
        flags = ["--system", url, "--goals", GOALS, "--set", "strategy.phrasing=template", "--out", "run"]
        strict = usergraph("run", *flags, "--min-success", 0.9, "--junit", "reports/junit.xml", cwd=tmp_path)
        lenient = usergraph("run", *flags, "--min-success", 0.1, cwd=tmp_path)
    assert (strict.returncode, lenient.returncode) == (1, 0)
    assert "below --min-success 0.9" in strict.stderr
    suite = ElementTree.parse(tmp_path / "reports" / "junit.xml").find("testsuite")
    failures = suite.findall("testcase/failure")
    assert (suite.get("tests"), suite.get("failures")) == ("30", str(len(failures)))
    assert len(failures) == load_run(tmp_path / "run").summary["blame"]["system"]
    assert "Your refill has been ordered" in failures[0].text


def messages(price):
    call = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": '{"size": "large"}'}}
    return [
        {"role": "system", "content": "You sell pizza."},
        {"role": "user", "content": "How much is a large pizza?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "9"},
        {"role": "assistant", "content": price},
    ]


def test_transcripts_from_elsewhere_are_scored(tmp_path):
    goal = PIZZA | {"expect": {"tool_calls": ["look_up"]}}
    (tmp_path / "goal.json").write_text(json.dumps(goal))
    records = [{"messages": messages(reply)} for reply in ("It costs $9.", "I don't know. \x00\x1b[2J]]><")]
    (tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, records)))
    flags = ["--goals", "goal.json", "--out", "run", "--junit", "junit.xml", "--min-success", 1]
    assert usergraph("score", "chats.jsonl", *flags, cwd=tmp_path).returncode == 1
    assert [dialogue.success for dialogue in load_run(tmp_path / "run").dialogues] == [True, False]
    assert "I don't know." in ElementTree.parse(tmp_path / "junit.xml").find(".//failure").text


def test_a_stored_run_scores_the_same_again(tmp_path):
    first = pharmacy("--bug", "forgets-packs", out=tmp_path / "run")
    assert usergraph("score", "run", "--out", "again", cwd=tmp_path).returncode == 0
    assert load_run(tmp_path / "again").dialogues == first.dialogues
