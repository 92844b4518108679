"""Intervals, diversity and likeness, against simulations and published values."""

import json
import math
import random
from statistics import fmean

import numpy as np
import pytest
from command import usergraph
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from usergraph import Dialogue
from usergraph.evaluation import lexical_diversity
from usergraph.evaluation.metrics.likeness import ds_kl
from usergraph.evaluation.metrics.statistics import holm, mean, paired_difference, pass_k, rate
from usergraph.evaluation.metrics.summary import summarise
from usergraph.evaluation.metrics.telling_apart import discriminator_accuracy, trigram_ratio
from usergraph.inputs.transcript_files import read_recorded


@pytest.mark.parametrize("trials", [1, 4])
@pytest.mark.parametrize("goals", [20, 100, 1000])
def test_intervals_hold_the_truth_and_equal_bots_are_seldom_parted(goals, trials):
    rng, held, alarms = np.random.default_rng(0), [], []
    for truth in [step / 10 for step in range(1, 10)] * 100:
        chances = rng.beta(2 * truth, 2 * (1 - truth), goals)
        first, second = ([(won, trials) for won in rng.binomial(trials, chances).tolist()] for _ in range(2))
        held.append((figure := rate(first))["low"] <= truth <= figure["high"])
        alarms.append(paired_difference(list(zip(first, second, strict=True)))["p"] < 0.05)
    assert 0.93 <= fmean(held) <= 0.98
    assert fmean(alarms) <= 0.06


@given(st.integers(0, 40), st.integers(0, 40), st.integers(1, 20))
def test_with_one_trial_they_are_wilsons_and_mcnemars(better, worse, alike):
    won, lost = (1, 1), (0, 1)
    found = paired_difference([(lost, won)] * better + [(won, lost)] * worse + [(won, won)] * alike)
    assert found["p"] == pytest.approx(stats.binomtest(better, better + worse).pvalue if better + worse else 1)
    ours, theirs = rate([won] * better + [lost] * alike), stats.binomtest(better, better + alike)
    assert (ours["low"], ours["high"]) == pytest.approx(tuple(theirs.proportion_ci(method="wilson")), abs=1e-5)


def test_trials_that_always_agree_add_nothing():
    once, often = (rate([(trials, trials)] * 6 + [(0, trials)] * 4) for trials in (1, 5))
    assert (often["low"], often["high"], often["n"]) == (once["low"], once["high"], 50)


@pytest.mark.parametrize("count", [2, 5, 200])
def test_a_means_interval_is_students(count):
    values = [number**2 for number in range(count)]
    found, theirs = mean([(value, 1) for value in values]), stats.ttest_1samp(values, 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(theirs), abs=1e-6)


def test_small_cases_by_hand():
    assert [figure["rate"] for figure in pass_k([(2, 3), (3, 3)]).values()] == pytest.approx([5 / 6, 2 / 3, 1 / 2])
    assert holm([0.04, 0.01, 0.3]) == pytest.approx([0.08, 0.03, 0.3])
    assert mean([(2, 1), (4, 1), (6, 1)])["high"] == pytest.approx(4 + 4.3027 * 2 / math.sqrt(3), abs=1e-3)
    assert ds_kl({"a": 2}, {"a": 1, "b": 1}) == pytest.approx(math.log(3) / 8)
    assert ds_kl({"a": 2}, {"b": 2}) is None
    measures = lexical_diversity(["A b, a!", "a b ."])
    assert [measures[name] for name in ("length", "distinct_1", "distinct_2", "distinct_3")] == [2.5, 2, 2, 1]


def test_peoples_diversity_is_the_published_one(data):
    transcripts = read_recorded(data / "multiwoz21" / "val.json.zip", "test")[0]
    dialogues = [Dialogue(id=t.goal.id, goal=t.goal, turns=t.turns, end_reason="user_done") for t in transcripts]
    published = {"length": 11.67, "entropy": 7.51, "conditional_entropy": 2.85, "msttr": 0.79, "mtld": 73.8}
    found = summarise(dialogues, {"requested": 999})["diversity"]
    for measures in (found, found["people"]):
        assert {name: measures[name] for name in published} == pytest.approx(published, rel=0.02)
    few = summarise(random.Random(0).sample(dialogues, 20), {"requested": 20})["diversity"]
    assert few["people"]["distinct_2"] == pytest.approx(few["distinct_2"], rel=0.1)


def test_recorded_runs_have_the_published_pass_k_and_are_scored_by_their_tool_calls(data):
    done = usergraph("score", data / "tau-airline-runs" / "gpt-4o-airline.json.gz", "--json")
    summary = json.loads(done.stdout)
    assert (summary["scored"], 0.3 < summary["success"]["rate"] < 0.5) == (200, True)
    scores = summary["scores"]["recorded"]
    assert [round(scores[f"pass^{k}"]["mean"], 3) for k in (1, 2, 3, 4)] == [0.420, 0.273, 0.220, 0.200]


@pytest.mark.parametrize(("agent", "turns", "share"), [("A", 9.20, 0.374), ("B", 14.84, 0.501), ("C", 20.24, 0.5)])
def test_likeness_of_recorded_acts_is_the_published_one(data, agent, turns, share):
    folder = data / "recommender-acts"
    done = usergraph("score", folder / f"{agent}.json", "--against", folder / "A.json", "--json")
    found = json.loads(done.stdout)["likeness"]
    assert (round(found["user_turns"]["mean"], 2), round(found["user_share"]["mean"], 3)) == (turns, share)
    assert (found["ds_kl"] == 0) == (agent == "A")


def chatter(seed, vocabulary):
    rng = random.Random(seed)
    return [[" ".join(rng.choices(vocabulary, k=8)) for _ in range(5)] for _ in range(40)]


def test_only_another_way_of_speaking_is_told_apart():
    common = [f"w{letter}" for letter in "abcdefghijklmnopqrst"]
    people, alike, narrow = chatter(0, common), chatter(1, common), chatter(2, common[:4])
    assert (discriminator_accuracy(alike, people), trigram_ratio(alike, people)) == pytest.approx((0.5, 1), abs=0.07)
    assert (discriminator_accuracy(narrow, people) > 0.95, trigram_ratio(narrow, people) < 0.1) == (True, True)


def test_figures_do_not_tell_speakers_apart():
    assert discriminator_accuracy(chatter(0, ["at", "12", "for"]), chatter(1, ["at", "907", "for"])) == pytest.approx(
        0.5, abs=0.07
    )
