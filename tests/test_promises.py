"""What later versions must keep: the public names, and every stored format."""

import importlib
import json
import re
from pathlib import Path

from command import usergraph

from usergraph import load_run

HERE = Path(__file__).parent


def test_the_public_names_are_the_documented_ones():
    table = (HERE.parent / "docs" / "python.md").read_text().partition("## Public names")[2]
    rows = re.findall(r"^\| `(usergraph[\w.]*)` \| (.+) \|$", table, re.MULTILINE)
    assert len(rows) == 6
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


def test_a_run_in_format_1_opens_whole():
    """The folder is never to be regenerated."""
    folder = HERE / "stored" / "format-1"
    run = load_run(folder)
    stored = [json.loads(line) for line in (folder / "dialogues.jsonl").read_text().splitlines()]
    assert holds([dialogue.model_dump(mode="json") for dialogue in run.dialogues], stored)
    assert holds(run.summary, json.loads((folder / "summary.json").read_text()))


def test_a_run_in_format_1_can_be_reported_compared_and_scored(tmp_path):
    folder = HERE / "stored" / "format-1"
    for command in (["report", folder, "--out", "r.html"], ["compare", folder, folder], ["score", folder]):
        assert "Traceback" not in (done := usergraph(*command, cwd=tmp_path)).stderr
        assert done.returncode in (0, 3), done.stderr
    assert (tmp_path / "r.html").exists()
