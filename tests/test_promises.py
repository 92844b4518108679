"""What later versions must keep: the public names, and every stored format."""

import importlib
import json
import re
import shutil
from pathlib import Path

import pytest
from command import usergraph

from usergraph import load_run

HERE = Path(__file__).parent


def test_the_public_names_are_the_documented_ones():
    table = (HERE.parent / "docs" / "python.md").read_text().partition("## Public names")[2]
    rows = re.findall(r"^\| `(usergraph[\w.]*)` \| (.+) \|$", table, re.MULTILINE)
    assert len(rows) == 11
    for name, listed in rows:
        module = importlib.import_module(name)
        assert sorted(module.__all__) == sorted(re.findall(r"`(\w+)`", listed))
        assert all(getattr(module, public) for public in module.__all__)


def holds(whole, part):
    """Later versions may add keys, and nothing else."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_run_opens_whole(version):
    """The folders are never to be regenerated."""
    folder = HERE / "stored" / f"format-{version}"
    run = load_run(folder)
    stored = [json.loads(line) for line in (folder / "dialogues.jsonl").read_text().splitlines()]
    assert holds([dialogue.model_dump(mode="json") for dialogue in run.dialogues], stored)
    assert holds(run.summary, json.loads((folder / "summary.json").read_text()))


def test_a_run_in_format_1_resumes_with_the_rules(tmp_path, monkeypatch):
    """Release 1f44a29 wrote the folder, by this command with `-n 1`."""
    monkeypatch.delenv("USERGRAPH_READER")
    shutil.copytree(HERE / "stored" / "format-1-resumable", tmp_path, dirs_exist_ok=True)
    before = (tmp_path / "run" / "dialogues.jsonl").read_text()
    command = "run --system python:helpers:echo --goals goals.yaml --ontology ontology.yaml --max-turns 2 --out run"
    done = usergraph(*command.split(), "--set=strategy.phrasing=template", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "run" / "dialogues.jsonl").read_text().startswith(before)
    old, new = load_run(tmp_path / "run").dialogues
    assert (old.turns[1].reading, new.turns[1].reading.reader.partition("/")[0]) == (None, "rules")


def test_a_run_in_format_1_can_be_reported_compared_and_scored(tmp_path):
    folder = HERE / "stored" / "format-1"
    commands = ["report", folder, "--out", "r.html"], ["compare", folder, folder, "--json"], ["score", folder, "--json"]
    reported, compared, scored = (usergraph(*command, cwd=tmp_path) for command in commands)
    assert [done.returncode for done in (reported, compared, scored)] == [0, 0, 0]
    assert "format-1" in (tmp_path / "r.html").read_text()
    assert [each["difference"] for each in json.loads(compared.stdout)["comparisons"]] == [0]
    summary = json.loads(scored.stdout)
    assert (summary["scored"], summary["success"]["rate"], summary["blame"]) == (1, 0, {"system": 1})
