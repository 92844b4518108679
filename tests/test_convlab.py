import logging
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command import usergraph
from helpers import TEMPLATES, Scripted, Server, saying, serving, talk, texts

from usergraph import InputError, load_goals, simulate
from usergraph.multiwoz.goals import to_convlab
from usergraph.multiwoz.runtime import convlab
from usergraph.schema.goal import Reference

DINNER = {
    "tasks": [
        {
            "domain": "restaurant",
            "constraints": {"food": "Korean"},
            "booking": {"day": "friday", "time": "18:30", "people": 4},
            "requests": ["phone"],
        }
    ]
}
LINES = ["I want Korean food.", "What's their phone number?", "Book a table for 4 people on Friday at 18:30.", "Bye."]


def test_a_good_dialogue_gets_full_marks():
    dialogue = talk(saying(*LINES), "convlab", DINNER)
    assert "01223308681" in texts(dialogue, "system")[1]
    assert dialogue.turns[5].state == {
        "restaurant": {"food": "korean", "time": "18:30", "day": "friday", "people": "4"}
    }
    assert dialogue.scores["convlab"].items() >= {"complete": 1, "success": 1, "book": 1, "recall": 1}.items()
    assert dialogue.success


@pytest.mark.parametrize(
    ("index", "line", "expected"),
    [
        (0, "I want Thai food.", {"complete": 1, "success": 0, "book": 0}),
        (1, "Nice.", {"complete": 0, "success": 0, "recall": 0}),
        (2, "Book a table for 4 people on Monday at 18:30.", {"complete": 1, "success": 0, "book": 1}),
    ],
)
def test_one_wrong_line_loses_its_mark(index, line, expected):
    lines = [*LINES[:index], line, *LINES[index + 1 :]]
    assert talk(saying(*lines), "convlab", DINNER).scores["convlab"].items() >= expected.items()


def test_a_bot_that_volunteers_no_state_is_tracked_by_rules():
    replies = iter(texts(talk(saying(*LINES), "convlab", DINNER), "system"))
    scores = talk(saying(*LINES), lambda m, s: next(replies), DINNER, scorer="convlab").scores["convlab"]
    assert (scores["success"], scores["state_from"]) == (1, "rule_dst")


def test_the_agenda_user_mostly_succeeds_and_leaves_no_trace(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    handlers = list(logging.root.handlers)
    run = simulate(strategy="agenda", n=60, seed=3)
    assert run.summary["scores"]["convlab"]["success"]["mean"] >= 0.8
    assert (run.summary["scored"], run.summary["usage"]["calls"]) == (60, 0)
    assert (list(tmp_path.iterdir()), capsys.readouterr().out) == ([], "")
    assert logging.root.handlers == handlers
    assert "convlab" not in sys.modules


def test_the_agenda_user_gives_up_when_nothing_matches():
    goal = {
        "tasks": [{"domain": "restaurant", "constraints": {"food": "korean", "area": "north"}, "requests": ["phone"]}]
    }
    assert talk(None, {"name": "convlab", "opens": True}, goal, strategy="agenda").end_reason == "user_gave_up"


def test_generated_goals_can_be_met_and_a_longer_list_starts_the_same():
    goals, database = load_goals("multiwoz", n=150, seed=5), convlab().policy.Database()
    assert goals[:20] == load_goals("multiwoz", n=20, seed=5)
    assert goals[0].tasks != load_goals("multiwoz", n=1, seed=6)[0].tasks
    for goal in goals:
        for domain, wanted in to_convlab(goal).items():
            if domain != "taxi":
                assert database.query(domain, wanted["info"].items())
            if "fail_info" in wanted:
                assert not database.query(domain, wanted["fail_info"].items())
    rides = [(goal, goal.tasks[-1].constraints) for goal in goals if len(goal.tasks) == 3]
    assert rides
    for goal, ride in rides:
        assert [ride["departure"], ride["destination"]] == [
            Reference.model_validate({"from": f"{task.domain}.name"}) for task in goal.tasks[:2]
        ]


def test_a_goal_that_convlab_cannot_score_is_refused_first():
    with pytest.raises(InputError, match=r"no constraint or request `pricerange`\. Did you mean `price range`"):
        talk(saying("Hi"), "convlab", {"tasks": [{"domain": "hotel", "constraints": {"pricerange": "cheap"}}]})


def test_without_the_network_the_first_use_says_what_to_do(tmp_path):
    with Server() as empty_index:
        done = usergraph("goals", env={"USERGRAPH_CACHE": str(tmp_path), "UV_DEFAULT_INDEX": empty_index.url})
    assert done.returncode == 3
    assert "first use needs the network" in done.stderr
    assert "Traceback" not in done.stderr


def test_an_interrupted_install_and_two_at_once(tmp_path):
    command = [sys.executable, "-c", "import usergraph; print(usergraph.load_goals(n=1)[0].id)"]
    options = {"env": os.environ | {"USERGRAPH_CACHE": str(tmp_path)}, "text": True, "start_new_session": True}
    doomed = subprocess.Popen(command, **options)
    while not list(tmp_path.glob("*.partial-*/*")):
        assert doomed.poll() is None
        time.sleep(0.02)
    os.killpg(doomed.pid, 9)
    doomed.wait()
    pair = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) for _ in range(2)]
    outputs = [process.communicate(timeout=300) for process in pair]
    assert [out for out, _ in outputs] == ["multiwoz-0-1\n"] * 2
    assert sum("(once): done" in err for _, err in outputs) == 1
    assert not list(tmp_path.glob("*.partial-*"))


def test_damd_keeps_each_dialogues_state_apart():
    foods = {"korean": "I want Korean food.", "italian": "I am looking for an Italian restaurant."}
    model = Scripted(script=lambda prompt, _: foods["korean" if "korean" in prompt.lower() else "italian"], prompts=[])
    goals = [{"id": food, "tasks": [{"domain": "restaurant", "constraints": {"food": food}}]} for food in foods]
    run = simulate(strategy="zero-shot", model=model, system="convlab:damd", goals=goals, max_turns=2)
    assert [d.turns[-1].state["restaurant"]["food"] for d in run.dialogues] == ["italian", "korean"]


def test_a_convlab_agent_is_served_over_http():
    with serving("serve_convlab.py", "convlab_agent:build", cwd=Path(__file__).parent) as url:
        foods = ["korean", "turkish"]
        goals = [{"id": food, "tasks": [{"domain": "restaurant", "constraints": {"food": food}}]} for food in foods]
        run = simulate(strategy=TEMPLATES, system=url, goals=goals)
    assert [d.turns[1].state["restaurant"]["food"] for d in run.dialogues] == foods
    assert all(dialogue.success for dialogue in run.dialogues)
