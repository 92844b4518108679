"""`compare`, a run's further figures, and `components`."""

import csv
import io
import json
from types import SimpleNamespace

import pytest
from command import usergraph
from helpers import TEMPLATES, saying

from usergraph import load_run, simulate
from usergraph.report.tables import agreement_table

SIZES = [f"size{letter}" for letter in "abcdefghijkl"]
GOALS = [{"id": s, "tasks": [{"domain": "pizza", "constraints": {"size": s}, "requests": ["price"]}]} for s in SIZES]


def failing_on(count):
    def bot(message, session_id):
        if any(size in message.lower() for size in SIZES[:count]):
            raise RuntimeError(f"order {session_id} failed")
        return {"reply": "It costs $9.", "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}

    bot.__qualname__ = f"fails{count}"
    return bot


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for count in (0, 2, 8):
        for name, strategy in (("plain", TEMPLATES), ("terse", TEMPLATES | {"terse": True})):
            simulate(strategy=strategy, system=failing_on(count), goals=GOALS, out=folder / f"{name}_{count}")
    simulate(strategy=TEMPLATES, system=failing_on(0), goals=[GOALS[1] | {"id": "sizea"}], out=folder / "other")
    return folder


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [("plain_0", "plain_8", 1), ("plain_0", "plain_2", 0), ("plain_8", "plain_0", 0), ("plain_0", "other", 2)],
)
def test_only_a_significant_drop_fails_the_gate(runs, first, second, status):
    done = usergraph("compare", first, second, "--fail-on-drop", cwd=runs)
    assert done.returncode == status
    assert ("cannot be compared" in done.stderr) == (status == 2)


def test_a_comparison_is_paired_by_goal(runs):
    (entry,) = json.loads(usergraph("compare", "plain_2", "terse_8", "--json", cwd=runs).stdout)["comparisons"]
    assert (entry["difference"], entry["p"], entry["worse"], entry["better"]) == (-0.5, 2 / 2**6, SIZES[2:8], [])
    assert entry["low"] < -0.5 < entry["high"] < 0
    assert "Both the bot and the simulator differ" in entry["notes"][0]


def test_tables_come_as_csv_markdown_and_latex(runs):
    def printed(form):
        return usergraph("compare", "plain_0", "plain_8", "--format", form, cwd=runs).stdout

    assert [row["difference"] for row in csv.DictReader(io.StringIO(printed("csv")))] == ["-", "-0.667"]
    assert "| plain\\_8 | 0.333 |" in printed("markdown")
    assert "95\\% interval" in printed("LaTeX")


def length(dialogue):
    return {"letters": 5, "if_passed": 2 if dialogue.success else None}


def test_tables_have_the_scorers_figures(tmp_path):
    for count in (0, 1):
        simulate(
            strategy=TEMPLATES, system=failing_on(count), goals=GOALS[:3], scorer=length, out=tmp_path / str(count)
        )
    latex, table = (usergraph("compare", 0, 1, "--format", form, cwd=tmp_path).stdout for form in ("latex", "csv"))
    assert "run & length letters & length if\\_passed \\\\" in latex
    assert "1 & 5.000 & 2.000 (2) \\\\" in latex
    assert [row["length if_passed"] for row in csv.DictReader(io.StringIO(table))] == ["2.000", "2.000"]


def test_rankings_are_held_against_each_other_and_peoples(runs, tmp_path):
    (tmp_path / "people.csv").write_text("Run;Score\nplain_0;4,5\nplain_2;2,0\nPlain_8;3,1\n")
    names = [f"{name}_{count}" for name in ("plain", "terse") for count in (0, 2, 8)]
    done = usergraph("compare", *names, "--human", tmp_path / "people.csv", "--json", cwd=runs)
    found = [(entry["between"][1] == "people", entry["kendall"]) for entry in json.loads(done.stdout)["rankings"]]
    assert found == [(False, 1), (True, 0.333333), (True, 0.333333)]


def test_crashes_of_one_kind_are_one_cause(runs):
    assert [cause["n"] for cause in load_run(runs / "plain_8").summary["causes"]] == [8]


def test_cost_comes_from_the_prices_and_may_be_asked_for_afterwards(tmp_path):
    flags = {"strategy": "zero-shot", "model": saying("Hi."), "system": failing_on(0), "goals": GOALS[:1]}
    assert simulate(**flags, max_turns=2, out=tmp_path).summary["usage"]["cost"] is None
    usage = simulate(**flags, max_turns=2, out=tmp_path, price="1,5", bot_price=(2, 10)).summary["usage"]
    assert (usage["cost"], usage["bot"]["cost"]) == pytest.approx((2 * (10 + 10) / 1e6, 2 * (2000 + 1000) / 1e6))
    assert (usage["calls"], usage["bot"]["calls"], len(flags["model"].prompts)) == (2, 2, 2)


def test_a_domain_stands_by_its_own_checks():
    tasks = [GOALS[0]["tasks"][0], {"domain": "table", "booking": {"day": "friday"}}]
    summary = simulate(strategy=TEMPLATES, system=failing_on(0), goals=[{"tasks": tasks}]).summary
    assert {domain: figure["rate"] for domain, figure in summary["by_domain"].items()} == {"pizza": 1, "table": 0}
    assert summary["by_domain_count"]["2"]["rate"] == 0


def components(corpus, system, *flags):
    found = json.loads(usergraph("components", corpus, "--system", system, "--json", *flags).stdout)
    return {name: figure and figure["rate"] for name, figure in found.items()}


mute = SimpleNamespace(understand=lambda turns: [], track=lambda turns: {}, say=lambda acts: "Hm.")


def forgetful(message, session_id):
    return {"reply": "Can I help you with anything else?", "state": {}}


@pytest.mark.parametrize("corpus", ["val.json.zip", "unified_sample.json"])
def test_convlabs_parts_are_scored_and_an_empty_bot_scores_nothing(data, runs, corpus):
    found = components(data / "multiwoz21" / corpus, "convlab", "-n", 10, "--run", runs / "plain_0")
    assert found["nlu_f1"] > 0.7
    assert 0.2 < found["joint_goal_accuracy"] < found["slot_accuracy"] < 1
    assert found["slot_error_rate"] < 0.3
    assert (found["bleu"] > 0.02, found["success"]) == (True, 1)
    empty = components(data / "multiwoz21" / corpus, "python:test_compare:mute", "-n", 10)
    assert (empty["nlu_f1"], empty["slot_f1"], empty["bleu"], empty["slot_error_rate"]) == (0, 0, 0, 1)


def test_any_bot_is_scored_by_its_replies_and_its_state(data):
    found = components(data / "sgd" / "dev", "python:test_compare:forgetful", "-n", 20)
    assert (found["nlu_f1"], found["slot_f1"], found["slot_error_rate"]) == (None, 0, None)
    assert 0 < found["bleu"] < 0.2


flat = SimpleNamespace(track=lambda turns: {"hotel-area": "north"})


def test_a_part_that_answers_in_another_shape_is_named(data):
    done = usergraph("components", data / "multiwoz21" / "unified_sample.json", "--system", "python:test_compare:flat")
    assert "`track` should give {domain: {slot: value}}" in done.stderr


def test_a_run_is_scored_against_another(runs):
    found = json.loads(usergraph("score", "terse_0", "--against", "plain_0", "--json", cwd=runs).stdout)
    assert found["diversity"]["length"] < found["diversity"]["people"]["length"]
    itself = json.loads(usergraph("score", "plain_0", "--against", "plain_0", "--json", cwd=runs).stdout)
    assert itself["likeness"]["ds_kl"] == 0 < found["likeness"]["ds_kl"]


def test_bots_that_tie_are_not_shown_in_an_order():
    entry = {"between": ["x", "y"], "scores": [{"a": 0.5, "b": 0.7, "c": 0.5}, {"a": 1, "b": 1, "c": 1}]}
    entry |= {"pairs": 3, "pairs_agreed": 0, **dict.fromkeys(("kendall", "spearman", "pearson"))}
    assert agreement_table([entry]).rows[0][:2] == ["x: b > a = c", "y: a = b = c"]
