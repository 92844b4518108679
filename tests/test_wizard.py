import json

import pytest
from command import usergraph
from helpers import PIZZA, texts

from usergraph import load_run


@pytest.fixture
def chat(server, tmp_path):
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA, PIZZA | {"id": "second"}]))
    server.script = lambda request: "{}" if "response_format" in request else f"Line {len(server.requests)}"
    flags = ["--model=openai:m", f"--set=model.base_url={server.url}", "--goals=goals.json", "--strategy=zero-shot"]
    return lambda command, *more, typed: usergraph(command, *flags, *more, cwd=tmp_path, input=typed)


def test_a_person_plays_the_bot(chat, server, tmp_path):
    done = chat("chat", typed="Which size?\n\n/prompt\n/nonsense\nNine euros.\n/end Ciao\n")
    assert done.returncode == 0, done.stderr
    assert "The user's goal: You are looking for a pizza with size large." in done.stderr
    assert server.requests[1]["messages"][0]["content"] in done.stderr
    (dialogue,) = load_run(next((tmp_path / "runs").iterdir())).dialogues
    assert texts(dialogue) == ["Line 1", "Which size?", "Line 2", "Nine euros.", "Line 3", "Ciao"]
    assert (dialogue.end_reason, len(server.requests)) == ("system_ended", 3)


def test_a_nested_strategy_keeps_its_memory_across_interrupts(chat, tmp_path):
    flags = ["--strategy=dst", "--set=strategy.inner=least-to-most", "--set=system.opens=true", "--out=out"]
    done = chat("run", "--system=human", "-n1", *flags, typed="Hello?\nGo on.\n/handover\n")
    (dialogue,) = load_run(tmp_path / "out").dialogues
    assert [turn.details["subgoals_shown"] for turn in dialogue.turns[1::2]] == [1, 2]
    assert (dialogue.end_reason, "Blocked" in done.stderr, "Deserializing" in done.stderr) == ("handover", False, False)


def test_the_end_of_input_keeps_the_dialogue_and_stops_the_run(chat, tmp_path):
    assert chat("run", "--system=human", "--out=out", typed="Which size?\n").returncode == 3
    assert [texts(dialogue)[:2] for dialogue in load_run(tmp_path / "out").dialogues] == [["Line 1", "Which size?"]]
