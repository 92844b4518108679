"""The commands that a report gives for a failure."""

import csv
import io
import shlex
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from command import usergraph
from helpers import EXAMPLES, serving
from test_report import made, results

from usergraph import load_run
from usergraph.cli.options import parse_set
from usergraph.preparation.settings import make_settings
from usergraph.report.commands import Commands

FAILURE = made("late", "The bot was wrong.")


def commands_of(folder="runs/shop", **record):
    return Commands(results("shop", [FAILURE], **record), Path(folder))


def words_of(command, cwd=None):
    """The arguments that bash gives the command."""
    script = f"usergraph() {{ printf '%s\\0' \"$@\"; }}; {command}"
    return (
        subprocess.run(["bash", "-c", script], capture_output=True, check=True, cwd=cwd)
        .stdout.decode()
        .split("\0")[:-1]
    )


def test_the_command_plays_the_same_dialogue_again(tmp_path):
    flags = ["--goals", EXAMPLES / "pharmacy" / "goals.yaml", "-n", 8, "--seed", 5, "--trials", 2, "--max-turns", 9]
    flags += ["--set", "strategy.phrasing=template", "--set", "system.timeout=30.5", "--price", "0.15,0.6"]
    with serving("pharmacy/bot.py", "--bug", "wrong-day") as url:
        usergraph("run", "--system", url, *flags, "--out", "first run", cwd=tmp_path)
        printed = usergraph("report", "first run", "--format", "csv", cwd=tmp_path).stdout
        failure = [row for row in csv.DictReader(io.StringIO(printed)) if row["success"] == "False"][-1]
        done = usergraph(*(words := words_of(failure["rerun"])), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    first, again = load_run(tmp_path / "first run"), load_run(tmp_path / words[-1])

    def gist(dialogue):
        return dialogue.id, dialogue.blame, [turn.text for turn in dialogue.turns if turn.speaker == "user"]

    assert again.record["settings"] == first.record["settings"]
    assert list(map(gist, again.dialogues)) == [gist(each) for each in first.dialogues if each.id == failure["id"]]


@pytest.mark.parametrize(
    "goal_id", ["a b; touch x", "$(touch x)`touch x`", "it's", "one\ntwo\x1b[2J'; touch x #\\", "../é"]
)
def test_a_goals_id_stays_one_word_and_names_no_other_folder(goal_id, tmp_path):
    commands, failure = commands_of("my runs/$HOME"), FAILURE.model_copy(update={"id": goal_id})
    *_, only, _, out = words_of(commands.rerun(failure), tmp_path)
    assert (only, Path(out).parent) == (goal_id, Path("reruns"))
    assert words_of(commands.shrink(failure), tmp_path)[:3] == ["shrink", "my runs/$HOME", goal_id]
    assert commands.rerun(failure).isprintable()
    assert not list(tmp_path.iterdir())


def test_set_reads_each_option_back_as_the_run_had_it():
    options = {
        "temperature": 0.25,
        "zip": "01234",
        "stop": ["\n", "1"],
        "seed": None,
        "stream": True,
        "prompt": "It's = $5",
    }
    options |= {"extra": {"top_k": 3, "inner": {"a": "2"}}, "labels": {"a.b": "x", "zip": "01234"}, "empty": {}}
    commands = commands_of(settings={"model": {"name": "openai:small", **options}})
    words = words_of(commands.rerun(FAILURE))
    given = parse_set([value for flag, value in pairwise(words) if flag == "--set"])
    assert make_settings({}, given).model.options == options
    assert not commands.notes


def test_an_option_that_set_cannot_give_is_named():
    commands = commands_of(settings={"system": {"name": "bot.yaml", "pin": "42", "delay": 1e-05}})
    assert commands.notes[0].startswith("--set cannot give system.pin, system.delay exactly as the run had it.")


def test_a_secret_is_left_blank_and_its_option_named():
    given = {"system.headers.Authorization": "Bearer not-for-reports"}
    settings = make_settings({"system": "http://127.0.0.1:1/?key=also-not-for-reports"}, given).describe()
    commands = commands_of(settings={"system": settings["system"]})
    for command in (commands.rerun(FAILURE), commands.shrink(FAILURE)):
        assert "--system 'http://127.0.0.1:1/?key=FILL_IN' --set system.headers.Authorization=FILL_IN" in command
        assert "for-reports" not in command
    assert commands.notes == ["Secrets are not stored. Replace FILL_IN in --system, system.headers.Authorization."]


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"system": {"name": "python:__main__:bot"}}, "(system)"),
        ({"scorer": ["python:test:run.<locals>.marks", "spoken"]}, "(scorer)"),
        ({"goals": {"name": "a list"}, "ontology": {"name": "given"}}, "(goals, ontology)"),
        ({"model": {"name": "python:langchain_openai:ChatOpenAI (small)"}}, "(model)"),
        ({"transcripts": "chats.json"}, "transcript"),
    ],
)
def test_a_run_that_no_command_can_rerun_says_why(settings, why):
    commands = commands_of(settings=settings)
    assert (commands.rerun(FAILURE), commands.shrink(FAILURE)) == (None, None)
    assert why in commands.notes[0]


def test_only_the_bots_failures_are_shrunk_with_their_trial():
    commands = commands_of(settings={"trials": 2})
    assert commands.shrink(FAILURE) == "usergraph shrink runs/shop late --trial 0 --out late-shrunk.yaml"
    assert shlex.split(commands.shrink(made("-n", "Wrong.")))[-3:] == ["--", "runs/shop", "-n"]
    users_fault = made("late", success=False, blame={"party": "simulator", "reason": "It left."})
    assert commands.rerun(users_fault)
    assert commands.shrink(users_fault) is None


def test_an_explorations_failure_is_shrunk_since_no_file_has_its_goal():
    commands = commands_of(exploration=True)
    assert commands.rerun(FAILURE) is None
    assert commands.shrink(FAILURE) == "usergraph shrink runs/shop late --out late-shrunk.yaml"
