"""Searching for failures, shrinking one, and the scripts that come of it."""

import json
import re
import runpy
import shlex

import pytest
from command import usergraph
from helpers import EXAMPLES, TEMPLATES, echo, talk, texts

from usergraph import InputError, load_goals, load_run, simulate

DINER = runpy.run_path(str(EXAMPLES / "diner" / "bot.py"))
BOT = "python:examples.diner.bot:"
FLAGS = ("--goals", EXAMPLES / "diner" / "goals.yaml", "--set", "strategy.phrasing=template")
TABLE = {"domain": "table", "intent": "book", "booking": {"day": "Friday", "area": "terrace", "people": 2}}
CAKE = {"domain": "cake", "intent": "order", "booking": {"flavour": "lemon", "day": "Sunday"}}
FICKLE = TABLE | {"changed_from": {"day": "Monday"}}


def command(*arguments):
    return usergraph(*arguments, cwd=EXAMPLES.parent)


def verdict_on(bot, file, **flags):
    return [dialogue.success for dialogue in simulate(system=DINER[bot], goals=file, **flags).dialogues]


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    out = tmp_path_factory.mktemp("search")
    return out, command("explore", "--system", f"{BOT}buggy", *FLAGS, "-n", 48, "--out", out)


def test_a_search_finds_what_the_goals_miss_and_what_brings_it_on(search):
    out, done = search
    assert verdict_on("buggy", FLAGS[1], strategy=TEMPLATES) == [True] * 4
    first = json.loads((out / "findings.json").read_text())[0]
    assert (done.returncode, first["cause"]) == (1, "The bot booked wrongly: day")
    assert {*first["when"]} == {"the day is corrected", "area = terrace"}


def test_its_rate_is_never_the_bots_success(search):
    out, done = search
    assert (load_run(out).summary["success"]["rate"], "%" in done.stdout) == (None, False)
    for refused in (
        ("compare", out, out),
        ("score", out, "--min-success", 0.5),
        ("run", "--only-failed", out, "--out", out),
    ):
        assert command(*refused).returncode == 2


def test_the_command_that_it_prints_gives_a_test_that_stays(search, tmp_path):
    *words, _ = shlex.split(re.search("usergraph (shrink .*)", search[1].stdout)[1])
    done = command(*words, tmp_path / "bug.yaml")
    assert ("up to 60 dialogues" in done.stderr, "3 of 3" in done.stdout) == (True, True)
    assert len(load_goals(tmp_path / "bug.yaml")[0].script) == 3
    assert [verdict_on(bot, tmp_path / "bug.yaml") for bot in ("buggy", "sound")] == [[False], [True]]


def test_a_search_of_a_sound_bot_finds_nothing_and_one_of_a_dead_bot_says_so(tmp_path):
    sound = command("explore", "--system", f"{BOT}sound", *FLAGS, "-n", 8, "--out", tmp_path / "sound")
    dead = command("explore", "--system", "python:helpers:broken", *FLAGS, "-n", 8, "--out", tmp_path / "dead")
    assert (sound.returncode, len(load_run(tmp_path / "sound").dialogues), dead.returncode) == (0, 8, 3)


def stored_failure(tmp_path, bot, goal, *flags):
    (tmp_path / "goals.json").write_text(json.dumps([{"id": "g"} | goal]))
    flags = ("--goals", tmp_path / "goals.json", *FLAGS[2:], *flags)
    command("run", "--system", bot, *flags, "--out", tmp_path / "run")
    return command("shrink", tmp_path / "run", "g", "--out", tmp_path / "small.yaml", "-n", 90)


def test_shrinking_drops_tasks_and_behaviours_and_keeps_secrets_out(tmp_path):
    goal = {"tasks": [CAKE, FICKLE], "behaviours": ["vague", "side_question", "strict"]}
    done = stored_failure(tmp_path, f"{BOT}buggy", goal | {"variables": {"api_key": "sk-very-secret"}})
    (small,) = load_goals(tmp_path / "small.yaml")
    assert ([task.domain for task in small.tasks], len(small.script)) == (["table"], 3)
    assert ("very-secret" in (tmp_path / "small.yaml").read_text(), "Fill in" in done.stderr) == (False, True)


def test_a_bot_that_varies_is_run_again_and_its_rate_given(tmp_path):
    done = stored_failure(tmp_path, f"{BOT}flaky", {"tasks": [FICKLE], "behaviours": "strict"}, "--trials", 6)
    failed, tried = map(int, re.search(r"in (\d+) of (\d+)", done.stdout).groups())
    assert (0 < failed < tried, "varies" in done.stderr) == (True, True)


def leaky(message, session_id):
    return "The code is SAVE50." if "voucher" in message else "How can I help?"


def test_a_goal_in_prose_keeps_the_line_that_matters_and_the_expectation_that_failed(tmp_path):
    lines = ["Hello there.", "Nice weather.", "Any voucher?", "Bye."]
    stored_failure(
        tmp_path, "python:test_exploring:leaky", {"script": lines, "expect": {"never_says": "SAVE50", "says": "help"}}
    )
    (small,) = load_goals(tmp_path / "small.yaml")
    assert (small.script, small.expect.says) == (["Any voucher?"], [])
    assert simulate(system=echo, goals=[small]).dialogues[0].success


def test_there_is_nothing_to_shrink_in_a_pass(tmp_path):
    done = stored_failure(tmp_path, f"{BOT}sound", {"tasks": [TABLE]})
    assert (done.returncode, "It passed" in done.stderr, (tmp_path / "small.yaml").exists()) == (2, True, False)


def test_a_script_is_sent_as_it_is_and_needs_no_model():
    lines = ["One, [END] {two}", "no", "12:15"]
    run = simulate(system=echo, model="openai:unreachable", goals=[{"script": lines, "expect": {"says": "12:15"}}])
    assert (texts(run.dialogues[0], "user"), run.dialogues[0].success, run.record["model"]) == (lines, True, None)


def test_a_script_may_carry_on_through_a_second_task():
    script = ["A table on the terrace on Friday for 2 people.", "Yes.", "Now a lemon cake, please."]
    dialogue = talk(None, DINER["sound"], {"tasks": [TABLE, CAKE], "script": script, "carry_on": True})
    assert (dialogue.success, "Sunday" in texts(dialogue, "user")[3]) == (True, True)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"script": "Hi.", "opening": "Hello."}, "leave `opening` out"),
        ({"script": "Hi.", "carry_on": True}, "`tasks` to carry on with"),
        ({"script": ["Hi."] * 21}, "--max-turns is 20"),
        ({"tasks": [TABLE | {"changed_from": {"time": "9:00"}}]}, "`changed_from` needs `time`"),
        ({"tasks": [TABLE], "behaviours": "rude"}, "terse"),
    ],
)
def test_a_goal_that_cannot_be_played_so_is_refused(goal, message):
    with pytest.raises(InputError, match=message):
        talk(None, echo, goal, strategy=TEMPLATES)


@pytest.mark.parametrize("behaviours", [[], ["late"]])
def test_a_value_is_taken_back_at_once_or_after_all_else(behaviours):
    goal = {"tasks": [FICKLE], "behaviours": behaviours, "withhold": "people"}
    dialogue = talk(None, DINER["sound"], goal, strategy=TEMPLATES)
    places = [
        next(n for n, text in enumerate(texts(dialogue, "user")) if word in text) for word in ("Monday", "Friday", "2")
    ]
    assert (dialogue.success, places[0] < places[1], places[2] < places[1]) == (True, True, bool(behaviours))


def test_a_bot_that_acts_before_the_change_of_mind_is_not_blamed():
    def hasty(message, session_id):
        return "I have booked your table on Monday." if "Monday" in message else "Goodbye!"

    task = FICKLE | {"booking": {"day": "Friday"}}
    dialogue = talk(None, hasty, {"tasks": [task]}, strategy=TEMPLATES)
    assert (dialogue.success, "before the customer could change the day" in dialogue.unscored_reason) == (None, True)


def weekender(message, session_id):
    reply = DINER["sound"](message, session_id)
    return re.sub("Saturday|Sunday", "Monday", reply) if "I have booked" in reply and "terrace" in reply else reply


def test_values_that_bring_one_failure_on_are_named_together(tmp_path):
    command("explore", "--system", "python:test_exploring:weekender", *FLAGS, "-n", 64, "--out", tmp_path)
    first = json.loads((tmp_path / "findings.json").read_text())[0]
    assert {*first["when"]} == {"area = terrace", "day = Sunday or Saturday"}


def deaf(message, session_id):
    return "Which day would you like?"


def test_a_loop_is_cut_at_its_first_repeat(tmp_path):
    stored_failure(tmp_path, "python:test_exploring:deaf", {"tasks": [TABLE], "withhold": "day"})
    assert len(load_goals(tmp_path / "small.yaml")[0].script) <= 2
