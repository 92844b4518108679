import json
from pathlib import Path

import pytest
from command import usergraph
from helpers import PIZZA

from usergraph import InputError, load_run
from usergraph.experiments.experiment_file import read_cells
from usergraph.graph.strategy import build_strategy

EXPERIMENT = """\
goals: goals.json
model: python:helpers:wanderer
system: python:helpers:echo
max-turns: 2
matrix:
  strategy: [zero-shot, {name: cot, reasoning_tokens: 9}]
  strategy.level: [1, 4]
variants:
  planner: {strategy: least-to-most, set: {strategy.role: tourist}}
"""
CELLS = ["zero-shot_level=1", "zero-shot_level=4", *(f"cot-reasoning_tokens=9_level={n}" for n in (1, 4)), "planner"]


@pytest.fixture
def experiment(tmp_path):
    (tmp_path / "plan").mkdir()
    (tmp_path / "plan" / "goals.json").write_text(json.dumps([PIZZA | {"id": name} for name in "ab"]))
    (tmp_path / "plan" / "e.yaml").write_text(EXPERIMENT)
    return tmp_path / "plan" / "e.yaml"


def test_each_cell_is_a_resumable_run_and_only_reruns_one_dialogue(experiment, tmp_path):
    def stored():
        return [[json.loads(line)["id"] for line in (tmp_path / "out" / c / "dialogues.jsonl").open()] for c in CELLS]

    first = usergraph("run", experiment, "-n", 1, "--out", "out", cwd=tmp_path)
    assert [line.split()[:2] for line in first.stdout.splitlines()[2:-1]] == [[cell, "1/1"] for cell in CELLS]
    grown = usergraph("run", experiment, "--out", "out", "--json", cwd=tmp_path)
    assert [summary["scored"] for summary in json.loads(grown.stdout).values()] == [2] * 5
    assert usergraph("run", experiment, "--out", "out", "--only", "a", cwd=tmp_path).returncode == 0
    assert stored() == [["a", "b", "a"]] * 5
    run = load_run(tmp_path / "out" / CELLS[3])
    assert run.record["settings"]["strategy"] == {"name": "cot", "reasoning_tokens": 9, "level": 4}
    assert len(run.dialogues) == 2


def test_a_wrong_last_cell_is_found_before_the_first_runs(experiment, tmp_path):
    experiment.write_text(EXPERIMENT + "  broken: {strategy: {name: few-shot, shots: nowhere.json}}\n")
    done = usergraph("run", experiment, "--out", "out", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "Cannot read nowhere.json" in done.stderr


def test_a_flag_wins_over_the_file_and_folds_its_axis(experiment):
    cells = read_cells(experiment, {"strategy": "cot", "max_turns": 7}, {})
    assert list(cells) == ["level=1", "level=4", "planner"]
    assert {(cell.strategy.target, cell.max_turns) for cell in cells.values()} == {("cot", 7)}


def test_a_file_as_people_save_it_reads_the_same(experiment):
    clean = read_cells(experiment, {}, {})
    experiment.write_bytes(
        ("\ufeff" + EXPERIMENT.replace("max-turns", "Max Turns") + "seed:\n").replace("\n", "\r\n").encode()
    )
    assert read_cells(experiment, {}, {}) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("stratgy: cot", r"e\.yaml: unknown key `stratgy`\. Did you mean `strategy`"),
        ("strategy: [cot, dst]", "under `matrix`"),
        ("- cot", "expected keys and values"),
        ("matrix: {strategy: []}", "from 1 to 1000 cells"),
        ("matrix: {strategy: [cot, cot]}", "no folder name of its own"),
        ("variants: {'..': {n: 1}}", "no folder name of its own"),
        ("variants: {a: {n: many}}", "cell a: n: should be a valid integer"),
    ],
)
def test_a_bad_file_is_explained(experiment, content, message):
    experiment.write_text(content)
    with pytest.raises(InputError, match=message):
        read_cells(experiment, {}, {})


@pytest.mark.parametrize(("name", "count"), [("instructions", 15), ("roles", 5), ("few-shot", 4)])
def test_the_thesis_experiments(name, count):
    cells = read_cells(Path(__file__).parents[1] / "examples" / "experiments" / f"{name}.yaml", {}, {})
    built = [build_strategy(cell.strategy.target, cell.strategy.options) for cell in cells.values()]
    assert len(built) == count
