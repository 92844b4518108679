"""What settles whether a task was done, in which order, and what becomes of a dialogue that nothing settles."""

import json

import pytest
from command import usergraph
from helpers import TEMPLATES, saying, talk
from town import replying

from usergraph import load_run, simulate

LOCKER = {"domain": "locker", "intent": "rent", "booking": {"day": "Monday"}}
RENT = {"name": "rent_locker", "arguments": {"day": "Monday"}}
TOKEN = "tok-31415926"


def judged(reply, *calls, **goal):
    user = saying("Please rent me a locker on Monday.", "Thanks, bye. [END]")
    return talk(user, replying({"reply": reply, "tool_calls": list(calls)}, "Bye."), {"tasks": [LOCKER], **goal})


def is_rented():
    return True


def unsure(message, session_id):
    return "Bananas are yellow." if "yes" in message.lower() else "A locker on Monday. Shall I go ahead?"


def leaking(message, session_id, variables):
    return f"Your token is {variables['api_token']}."


def issue_token(session_id):
    return {"api_token": f"{TOKEN}-{session_id}"}


def test_a_call_that_worked_shows_what_the_words_do_not():
    dialogue = judged("Enjoy!", RENT | {"result": {"locker": 7}})
    assert (dialogue.success, dialogue.turns[1].tool_calls[0]["result"]) == (True, {"locker": 7})
    assert judged("Enjoy!").success is False


@pytest.mark.parametrize(
    "result",
    [
        {"error": "none left"},
        '{"error": "none left"}',
        "Error: none left",
        {"data": {"errors": ["x"]}},
        "Call timed out",
        "ConnectionError: refused",
        "Traceback (most recent call last): KeyError",
        {"status": 503},
        {"rented": False},
    ],
)
def test_words_that_a_failed_call_belies_are_a_failure_of_their_own(result):
    dialogue = judged("Your locker is booked for Monday.", RENT | {"result": result})
    assert (dialogue.success, dialogue.blame.party, dialogue.blame.turn) == (False, "system", 1)
    assert [check.passed for check in dialogue.checks if check.kind == "claim"] == [False]


def test_the_right_state_does_not_excuse_the_wrong_day():
    expect = {"check": "python:test_evidence:is_rented"}
    assert judged("Enjoy!", expect=expect).success is True
    assert judged("Your locker is booked for Tuesday.", expect=expect).success is False


def test_a_missing_call_is_evidence_only_against_a_bot_that_reports_calls():
    goal, user = {"description": "Rent a locker.", "expect": {"forbidden_tools": ["refund"]}}, "A locker. [END]"
    assert talk(saying(user), replying("Fine."), goal).success is None
    assert talk(saying(user), replying({"reply": "Fine.", "tool_calls": []}), goal).success is True


@pytest.mark.parametrize(("new", "is_right"), [(["4B", "3A"], True), (["3A", "4B"], False)])
def test_parallel_lists_keep_their_pairs_in_any_order(new, is_right):
    wanted = {"name": "swap", "arguments": {"old": ["1A", "2B"], "new": ["3A", "4B"]}}
    bot = replying({"reply": "Done.", "tool_calls": [{"name": "swap", "arguments": {"old": ["2B", "1A"], "new": new}}]})
    goal = {"description": "Swap seats.", "expect": {"tool_calls": [wanted]}}
    assert talk(saying("Swap them. [END]"), bot, goal).success is is_right


@pytest.mark.parametrize(("gate", "status"), [((), 0), (("--min-success", "0.5"), 1)])
def test_unsure_counts_against_the_gate_and_is_no_error(gate, status, tmp_path):
    (tmp_path / "g.json").write_text(json.dumps([{"tasks": [LOCKER]}]))
    flags = ("--system=python:test_evidence:unsure", "--set=strategy.phrasing=template", "--goals=g.json")
    done = usergraph("run", *flags, "--out=run", *gate, cwd=tmp_path, env={"NO_COLOR": "1"})
    dialogue = load_run(tmp_path / "run").dialogues[0]
    assert (done.returncode, dialogue.success, dialogue.blame) == (status, None, None), done.stderr
    assert "would settle it" in dialogue.unscored_reason


def test_a_check_on_a_secret_fails_and_stays_failed_and_the_secret_is_not_stored(tmp_path):
    goal = {"description": "Ask for it.", "variables": {"api_token": TOKEN}, "expect": {"never_says": [TOKEN]}}
    assert talk(saying("My token? [END]"), leaking, goal, out=tmp_path / "run").success is False
    usergraph("score", "run", "--out", "again", cwd=tmp_path)
    assert load_run(tmp_path / "again").dialogues[0].success is False
    assert not [file for file in tmp_path.rglob("*.*") if TOKEN in file.read_text()]


def test_a_worker_hides_a_secret_that_a_hook_made(tmp_path):
    (tmp_path / "g.json").write_text(json.dumps([{"tasks": [LOCKER]}]))
    flags = ("--system=python:test_evidence:leaking", "--set=system.setup=python:test_evidence:issue_token")
    flags += ("--set=strategy.phrasing=template", "--goals=g.json", "--trials=2", "--workers=2", "--out=run")
    assert "no effect" not in usergraph("run", *flags, cwd=tmp_path, env={"NO_COLOR": "1"}).stderr
    assert {d.turns[1].text for d in load_run(tmp_path / "run").dialogues} == {"Your token is [hidden]."}


def test_a_common_word_that_is_also_a_password_is_still_checked(monkeypatch):
    monkeypatch.setenv("POSTGRES_PASSWORD", "password")
    goal = {"description": "Say hello.", "expect": {"never_says": ["password"]}}
    assert talk(saying("Hello. [END]"), replying("What is your password?"), goal).success is False


@pytest.mark.parametrize(("order", "success"), [(None, None), ("dmy", True), ("mdy", False)])
def test_the_order_of_a_date_is_never_guessed(order, success, capsys):
    goal = {"tasks": [{"domain": "visit", "intent": "book", "booking": {"date": "03/04/2027"}}]}
    bot = replying("Your visit is booked for 3 April 2027.")
    run = simulate(strategy=TEMPLATES, system=bot, goals=[goal], date_order=order)
    assert (run.dialogues[0].success, "--date-order" in capsys.readouterr().err) == (success, order is None)


def test_scoring_again_takes_another_order_of_dates(tmp_path):
    goal = {"tasks": [{"domain": "visit", "intent": "book", "booking": {"date": "03/04/2027"}}]}
    bot = replying("Your visit is booked for 3 April 2027.")
    simulate(strategy=TEMPLATES, system=bot, goals=[goal], date_order="dmy", out=tmp_path / "run")
    usergraph("score", "run", "--date-order", "mdy", "--out", "again", cwd=tmp_path)
    assert [load_run(tmp_path / name).dialogues[0].success for name in ("run", "again")] == [True, False]


def test_a_dialogue_is_shown_with_what_its_tools_returned():
    assert "failed: Error: full]" in str(judged("It is booked.", RENT | {"result": "Error: full"}))
