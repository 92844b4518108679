"""Experiments from Python, and their `seed` axis."""

import json
import sys

import pytest
from command import usergraph
from helpers import PIZZA, TEMPLATES, broken, echo

from usergraph import (
    Experiment,
    InputError,
    SetupError,
    compare,
    load_goals,
    load_run,
    run_experiment,
    simulate,
    to_dataframe,
)
from usergraph.evaluation.metrics.statistics import rate

SIZES = [f"size{letter}" for letter in "abcdefgh"]
GOALS = [{"id": s, "tasks": [{"domain": "pizza", "constraints": {"size": s}, "requests": ["price"]}]} for s in SIZES]
ONTOLOGY = {"domains": {"pizza": {"slots": {"size": SIZES, "crust": ["thin", "deep", "stuffed"]}}}}
DRAWN = {"strategy": TEMPLATES, "system": "python:helpers:echo", "ontology": ONTOLOGY, "n": 2, "max_turns": 1}


def good(message, session_id):
    return "It costs $9."


def picky(message, session_id):
    return broken(message, session_id) if any(size in message.lower() for size in SIZES[:3]) else "It costs $9."


def brevity(dialogue):
    return {"short": len(dialogue.turns) < 3}


def goals_of(run):
    return [dialogue.goal for dialogue in run.dialogues]


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    plan = {"strategy": TEMPLATES, "goals": GOALS, "matrix": {"seed": range(2), "system": [good, picky]}}
    return run_experiment(plan, scorer=brevity, out=tmp_path_factory.mktemp("seeded"))


def test_the_cells_of_a_seed_axis_play_the_same_goals():
    cells = run_experiment(DRAWN | {"matrix": {"seed": [1, 2]}, "variants": {"plain": {}}}).cells
    first, second, plain = map(goals_of, cells.values())
    assert first == second == plain == load_goals(ontology=ONTOLOGY, n=2)
    assert [run.record["settings"]["seed"] for run in cells.values()] == [1, 2, 0]
    assert goals_of(simulate(**DRAWN, seed=1)) == load_goals(ontology=ONTOLOGY, n=2, seed=1) != first


def test_cells_that_drew_goals_by_their_own_seeds_resume_when_told_to(tmp_path):
    for seed in (0, 1):
        simulate(**DRAWN | {"n": 1}, seed=seed, out=tmp_path / f"seed={seed}")
    plan = DRAWN | {"matrix": {"seed": [0, 1]}}
    with pytest.raises(InputError, match=r"seed=1 .*goals\.seed was 1, now 0.*--set goals\.seed=null"):
        run_experiment(plan, out=tmp_path)
    resumed = run_experiment(plan, out=tmp_path, set={"goals.seed": None})
    assert goals_of(resumed.cells["seed=1"]) == load_goals(ontology=ONTOLOGY, n=2, seed=1)
    with pytest.raises(InputError, match=r"goals\.seed: should be a valid integer"):
        simulate(**DRAWN, set={"goals.seed": "many"})


def test_seeds_are_averaged_and_add_no_goals(seeded):
    assert list(seeded.summary) == ["good (2 seeds)", "picky (2 seeds)"]
    as_one_seed = rate([(0, 1)] * 3 + [(1, 1)] * 5)
    assert seeded.summary["picky (2 seeds)"]["success"] == as_one_seed | {"n": 16}
    (entry,) = compare(seeded)["comparisons"]
    assert (entry["difference"], entry["n"], entry["p"], entry["worse"]) == (-3 / 8, 8, 2 / 2**3, SIZES[:3])
    assert json.loads(usergraph("compare", seeded.path, "--json").stdout) == compare(seeded.path) == compare(seeded)


def test_cells_that_are_named_one_by_one_are_not_averaged(seeded):
    found = compare(seeded.cells["seed=0_good"], seeded.path / "seed=1_good", seeded.cells["seed=1_picky"])
    assert list(found["runs"]) == ["seed=0_good", "seed=1_good", "seed=1_picky"]
    with pytest.raises(InputError, match="not a list"):
        compare([seeded])


def test_the_table_has_a_row_for_all_seeds_and_seeds_alone_are_compared(tmp_path):
    plan = {"strategy": TEMPLATES, "system": "python:helpers:echo", "goals": [PIZZA], "matrix": {"seed": [3, 4]}}
    (tmp_path / "plan.json").write_text(json.dumps(plan | {"max_turns": 1}))
    rows = usergraph("run", "plan.json", "--out", "out", cwd=tmp_path).stdout.splitlines()[2:-1]
    assert [row.split()[:3] for row in rows] == [["2", "seeds", "2/2"]]
    assert list(compare(tmp_path / "out")["runs"]) == ["seed=3", "seed=4"]


def test_an_experiments_folder_opens(seeded):
    opened = load_run(seeded.path)
    assert isinstance(opened, Experiment)
    assert (opened.summary, opened.dialogues, opened.passed) == (seeded.summary, seeded.dialogues, True)
    assert (list(opened.cells), len(opened.dialogues)) == (list(seeded.cells), 32)
    assert (seeded.path / "report.html").exists()
    with pytest.raises(InputError, match="not a run folder"):
        load_run(seeded.path / "nothing")


def test_a_mapping_is_checked_as_a_file_is():
    with pytest.raises(InputError, match="The experiment: unknown key `matrx`"):
        run_experiment({"matrx": {"seed": [1]}})
    lone = run_experiment({"strategy": TEMPLATES, "goals": [PIZZA], "min_success": 1}, system=echo, max_turns=1)
    assert (list(lone.cells), lone.passed) == (["run"], False)


def test_a_data_frame_has_each_dialogue_with_its_settings_and_scores(seeded, monkeypatch):
    frame = to_dataframe(seeded.path)
    assert frame.groupby(["system", "seed"]).success.mean().tolist() == [1, 1, 5 / 8, 5 / 8]
    row = frame.query("run == 'seed=1_picky' and id == 'sizea'").iloc[0]
    assert row[["party", "strategy", "strategy.phrasing", "scores.brevity.short"]].tolist() == [
        *("system", "grounded", "template", 1)
    ]
    assert len(to_dataframe(seeded.cells["seed=0_good"])) == 8
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(SetupError, match=r"usergraph\[pandas\]"):
        to_dataframe(seeded)
