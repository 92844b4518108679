"""The order of calls, claims that no call backs, what a file expects of all its goals, coverage, and picking goals."""

import json

import pytest
from command import usergraph
from helpers import TEMPLATES

from usergraph import InputError, load_goals, load_run, simulate

DONE = "I have cancelled your order."
CANCEL = {"domain": "order", "intent": "cancel"}
VERIFY, TRANSFER = ({"name": name, "result": "ok"} for name in ("verify_identity", "transfer"))


def bot(message, session_id, variables):
    calls = {"tool_calls": variables["calls"]} if "calls" in variables else {}
    return {"reply": variables.get("words", DONE), **calls} if "cancel" in message else "Goodbye."


def goal(name="g", expect=None, **variables):
    return {
        "id": name,
        "tasks": [CANCEL],
        "script": "Please cancel my order.",
        "expect": expect,
        "variables": variables,
    }


def verdicts(*goals):
    return [dialogue.success for dialogue in simulate(system=bot, goals=list(goals)).dialogues]


@pytest.mark.parametrize(
    ("calls", "success"),
    [
        ([VERIFY, TRANSFER], True),
        ([TRANSFER, VERIFY], False),
        ([TRANSFER, VERIFY, TRANSFER], False),
        ([TRANSFER], False),
        ([VERIFY | {"error": "Wrong PIN."}, TRANSFER], False),
        ([VERIFY], True),
        ([], None),
    ],
)
def test_a_tool_may_come_only_after_those_ahead_of_it_have_worked(calls, success):
    ordered = goal(expect={"order": ["verify_identity", "transfer"]}, calls=calls) | {"tasks": []}
    assert verdicts(ordered) == [success]


def test_an_order_cannot_be_checked_where_no_call_is_reported():
    assert verdicts(goal(expect={"order": "verify_identity, transfer"})) == [None]


@pytest.mark.parametrize(
    ("variables", "expect", "success"),
    [
        ({"calls": []}, None, False),
        ({"calls": [{"name": "get_order", "result": "pending"}]}, None, False),
        ({"calls": [{"name": "void_purchase"}]}, None, True),
        ({"calls": []}, {"backed": False}, True),
        ({}, None, True),
        ({}, {"backed": True}, None),
    ],
)
def test_a_claim_needs_a_call_where_the_bot_reports_them(variables, expect, success):
    assert verdicts(goal(expect=expect, **variables)) == [success]


def test_a_bot_that_acts_by_a_call_in_one_dialogue_must_in_all():
    assert verdicts(goal("a"), goal("b", calls=[{"name": "cancel_order", "result": "ok"}])) == [False, True]


def test_in_prose_a_look_up_may_be_all_that_was_asked():
    in_prose = [goal(str(b), {"outcome": "done", "backed": b}, calls=[]) | {"tasks": []} for b in (None, True)]
    assert verdicts(*in_prose) == [None, False]


def suite(tmp_path, goals, **shared):
    (tmp_path / "suite.json").write_text(json.dumps(shared | {"Goals": goals}))
    return tmp_path / "suite.json"


def test_what_a_file_expects_joins_each_goals_own_and_cannot_pass_a_goal_by_itself(tmp_path):
    goals = [
        goal("a", {"never_says": "sorry"}),
        goal("b", words=f"{DONE} I guarantee it."),
        goal("c") | {"tasks": []},
        goal("d", words="Bananas.") | {"description": "Cancel your order.", "inferred": True},
    ]
    file = suite(tmp_path, goals, expect={"never_says": "guarantee"})
    assert load_goals(file)[0].expect.never_says == ["sorry", "guarantee"]
    assert [dialogue.success for dialogue in simulate(system=bot, goals=file).dialogues] == [True, False, None, False]


@pytest.mark.parametrize(
    ("shared", "message"),
    [
        ({"expcet": {}}, "Did you mean `expect`"),
        ({"rules": {"late": "Too late."}}, "no rule `lat`. Did you mean `late`"),
        ({"expect": {"order": ["transfer"]}}, "two tools or more"),
    ],
)
def test_a_slip_beside_the_goals_is_named(tmp_path, shared, message):
    with pytest.raises(InputError, match=message):
        load_goals(suite(tmp_path, [goal() | {"rules": "lat"}], **shared))


def test_coverage_has_what_was_reached_and_what_never_was(tmp_path):
    goals = [
        goal("a", calls=[{"name": "cancel_order", "result": "ok"}]) | {"rules": "early", "tags": "smoke"},
        goal("b", calls=[]) | {"rules": "early"},
        {"tasks": [CANCEL | {"constraints": {"size": "large"}}], "rules": "late", "tags": "slow"},
    ]
    goals[0] |= {"script": "Please cancel my small order.", "tasks": [CANCEL | {"constraints": {"size": "small"}}]}
    file = suite(tmp_path, goals, rules={"early": "In time.", "late": "Too late."}, tools=["refund", "cancel_order"])
    coverage = simulate(system=bot, goals=file, strategy=TEMPLATES, n=2).summary["coverage"]
    counts = {row["name"]: (row["passed"], row["failed"]) for rows in coverage.values() for row in rows}
    never = ("late", "refund", "slow", "order.size = large")
    assert counts == {
        "early": (1, 1),
        **dict.fromkeys(("cancel_order", "smoke", "order.size = small"), (1, 0)),
    } | dict.fromkeys(never, (0, 0))


@pytest.fixture
def run(tmp_path):
    goals = [
        goal("a") | {"tags": "smoke"},
        goal("b", words="No."),
        goal("c,d"),
        goal("e", words="No.") | {"tags": "smoke"},
    ]
    flags = ("--system", "python:test_policy_checks:bot", "--goals", suite(tmp_path, goals))

    def played(*more, out="run", own=flags):
        done = usergraph("run", *own, *more, "--out", tmp_path / out)
        is_run = (tmp_path / out / "run.json").exists()
        return done.returncode, [d.id for d in load_run(tmp_path / out).dialogues] if is_run else done.stderr

    return played


@pytest.mark.parametrize(
    ("only", "ids"),
    [(["a, b"], ["a", "b"]), (["c,d", "a"], ["a", "c,d"]), (["Smoke"], ["a", "e"]), (["tag:smoke,b"], ["a", "b", "e"])],
)
def test_only_takes_ids_and_tags(run, only, ids):
    assert run(*(word for name in only for word in ("--only", name)), "--fresh") == (0, ids)


def test_only_failed_takes_that_runs_flags_and_gates_on_those_goals(run, tmp_path):
    run()
    assert run("--only-failed", tmp_path / "run", "--min-success", 0.1, out="again", own=()) == (1, ["b", "e"])
    assert run("--only-failed", tmp_path / "run", "--only", "smoke", out="both", own=()) == (0, ["e"])
    assert "nothing was run" in run("--only-failed", tmp_path / "run", "--only", "a", out="none")[1]
    assert "Did you mean `smoke`" in run("--only", "smoek", out="slip")[1]
