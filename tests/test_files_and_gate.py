"""No file of somebody else's is replaced, and the gate covers what it seems to."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from command import COMMAND, ENVIRONMENT, usergraph

from usergraph import load_run

BOT = """
from pathlib import Path

said = {}

def bot(message, session_id):
    said[session_id] = said.get(session_id, "") + message
    return "I don't know." if Path("broken").exists() or "small" in said[session_id] else "It costs $9."
"""
GOALS = [
    {"id": size, "tasks": [{"domain": "pizza", "constraints": {"size": size}, "requests": ["price"]}]}
    for size in ("large", "medium", "small")
]
RUN = ["run", "--system", "python:pizzeria:bot", "--goals", "goals.json", "--set", "strategy.phrasing=template"]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "pizzeria.py").write_text(BOT)
    (folder / "goals.json").write_text(json.dumps(GOALS))
    assert usergraph(*RUN, "--max-turns", 3, "--out", "run", "--junit", "junit.xml", cwd=folder).returncode == 0
    return folder


@pytest.fixture
def here(first, tmp_path, monkeypatch):
    shutil.copytree(first, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(*flags):
    return usergraph(*RUN, "--max-turns", 3, *flags)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def suite():
    return ElementTree.parse("junit.xml").find("testsuite")


@pytest.mark.parametrize("name", ["run.json", "dialogues.jsonl", "summary.json", "report.html", ".lock"])
def test_somebody_elses_file_in_the_folder_is_kept(here, name):
    (here / "mine").mkdir()
    (here / "mine" / name).write_text('{"mine": true}')
    before, done = contents(here), run("--out", "mine", "--fresh")
    assert (done.returncode, contents(here)) == (2, before)
    assert f"{name} is not usergraph's" in done.stderr


INPUT, FOREIGN, OF_A_RUN, PART = "is an input", "is not usergraph's", "a file of a run's", "scored in part"


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("score run --out run --fresh -n 2", PART),
        ("score run/dialogues.jsonl --out run --fresh -n 1", PART),
        ("score logs/dialogues.jsonl --out logs --fresh -n 1", INPUT),
        ("score logs/dialogues.jsonl --against run --out ./run/../run --fresh", INPUT),
        ("score run --junit goals.json", FOREIGN),
        (
            "run --system python:pizzeria:bot --goals goals.json --strategy few-shot --set strategy.shots=run --out run"
            " --fresh",
            INPUT,
        ),
        ("goals goals.json -n 1 --out goals.json --fresh", INPUT),
        ("goals goals.json --out run/run.json --fresh", OF_A_RUN),
        ("goals --ontology ontology.json --out menu.json --fresh", INPUT),
        ("export run --format openai --out pizzeria.py --fresh", FOREIGN),
        ("score run --out new --junit new/dialogues.jsonl", OF_A_RUN),
        ("shrink run small --out goals.json --fresh", INPUT),
        ("report run --out pizzeria.py --format markdown", FOREIGN),
        ("report run --out run/dialogues.jsonl --format csv", FOREIGN),
    ],
)
def test_an_input_is_never_replaced(here, command, reason):
    (here / "ontology.json").write_text(json.dumps({"domains": {"pizza": {"database": "menu.json"}}}))
    (here / "menu.json").write_text(json.dumps([{"name": "Roma", "size": "large"}]))
    (here / "logs").mkdir()
    shutil.copy("run/dialogues.jsonl", "logs")
    before, done = contents(here), usergraph(*command.split())
    assert (done.returncode, contents(here)) == (2, before), done.stderr
    assert reason in " ".join(done.stderr.split())


def test_our_own_reports_are_replaced(here):
    for name in ("a.html", "a.csv", "a.md"):
        assert [usergraph("report", "run", "--out", name).returncode for _ in range(2)] == [0, 0]


def test_a_run_that_is_scored_in_its_own_folder_loses_nothing_and_resumes(here):
    lines, dialogues = (here / "run/dialogues.jsonl").read_bytes(), load_run("run").dialogues
    assert usergraph("score", "run", "--out", "run", "--fresh").returncode == 0
    assert (here / "run/dialogues.jsonl").read_bytes().startswith(lines)
    assert load_run("run").dialogues == dialogues
    assert "3 of 6 dialogues are already there" in run("--out", "run", "--trials", 2).stderr


def test_the_figures_the_status_and_junit_cover_the_goals_that_were_picked(here):
    flags = ["--out", "run", "--min-success", 1, "--junit", "junit.xml", "--json"]
    done = run(*flags, "--only", "large", "--only", "medium")
    assert (done.returncode, json.loads(done.stdout)["success"]["rate"]) == (0, 1)
    assert [case.get("name") for case in suite().iter("testcase")] == ["large", "medium"]
    assert "cover 2 of the 3 goals" in done.stderr
    assert run(*flags, "--only", "small").returncode == 1
    assert (suite().get("tests"), suite().get("failures"), len(load_run("run").dialogues)) == ("1", "1", 3)


def test_a_gate_says_that_it_rests_on_earlier_dialogues(here):
    (here / "broken").touch()
    flags = ["--out", "run", "--min-success", 0.6, "--junit", "junit.xml"]
    assert "3 of these 3 dialogues are from an earlier call" in run(*flags).stderr
    assert "not called at all" in suite().findtext("system-out")
    done = run(*flags, "--fresh")
    assert (done.returncode, "earlier call" in done.stderr) == (1, False)


def test_score_names_the_goals_without_a_dialogue(here):
    (here / "one.jsonl").write_text(load_run("run").dialogues[0].model_dump_json())
    done = usergraph("score", "one.jsonl", "--goals", "goals.json", "--min-success", 1)
    assert "cover 1 of the 3 goals. No dialogue is for: medium, small." in done.stderr


@pytest.mark.parametrize("flags", [["--seed", 1], ["--no-such-flag"], ["-n", "many"]])
def test_a_failed_command_leaves_no_earlier_junit_file(here, flags):
    assert run(*flags, "--out", "run", "--junit=junit.xml").returncode == 2
    assert not (here / "junit.xml").exists()


def test_a_flag_that_is_given_twice_keeps_the_last(here):
    done = usergraph("goals", "--goals", "other.json", "--goals=goals.json", "-n", 2, "-n", 1, "--json")
    assert [goal["id"] for goal in json.loads(done.stdout)] == ["large"]
    assert done.stderr.count("is given 2 times") == 2


@pytest.mark.parametrize(("place", "status", "told"), [("pipe", 0, "The report is"), ("full", 3, "No space left")])
def test_a_closed_or_full_stdout_costs_no_dialogue(here, place, status, told):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, Path("/dev/full").open("w") as full:
        command = [COMMAND, *RUN, "--max-turns", "3", "--show", "--out", "shown"]
        stdout = pipe if place == "pipe" else full
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=os.environ | ENVIRONMENT)
    assert (done.returncode, told in done.stderr, "Traceback" in done.stderr) == (status, True, False)
    assert len(load_run("shown").dialogues) == 3


def test_a_run_that_was_cut_short_is_no_pass_for_having_no_failure(here):
    lines = (here / "run/dialogues.jsonl").read_text().splitlines(keepends=True)
    (here / "run/dialogues.jsonl").write_text(next(line for line in lines if json.loads(line)["success"]))
    done = usergraph("run", "--only-failed", "run", "--out", "again", "--min-success", 1, "--junit", "junit.xml")
    assert (done.returncode, (here / "junit.xml").exists()) == (3, False)
    assert "2 of its 3 dialogues" in done.stderr
