import json
import subprocess
import sys

import pytest
from command import usergraph
from helpers import EXAMPLES

from usergraph import load_goals, load_run
from usergraph.cli.options import parse_set


def test_help_loads_nothing_heavy():
    code = "import sys, usergraph.cli.main; print({'torch', 'langgraph', 'langchain_core', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_goals_written_to_a_file_give_the_same_run(tmp_path):
    assert usergraph("goals", "-n", 4, "--seed", 2, "--out", "g.yaml", cwd=tmp_path).returncode == 0
    assert load_goals(tmp_path / "g.yaml") == load_goals("multiwoz", n=4, seed=2)
    assert usergraph("goals", "-n", 5, "--out", "g.yaml", cwd=tmp_path).returncode == 2
    common = ["run", "--strategy", "agenda", "--seed", 2, "--out"]
    table = usergraph(*common, "a", "-n", 4, cwd=tmp_path)
    from_file = usergraph(*common, "b", "--goals", "g.yaml", "--json", "--show", cwd=tmp_path)
    assert json.loads(from_file.stdout) | {"usage": None} == load_run(tmp_path / "a").summary | {"usage": None}
    assert table.returncode == 0
    assert all(row in table.stdout for row in ("convlab success", "inform F1", "when successful", "Scored 4 of 4"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b", "g.yaml"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--strategy", "zeroshot"], "Did you mean `zero-shot`?"),
        (["--goals", "missing.yaml"], "Cannot read missing.yaml"),
        (["--system", "python:nowhere:bot"], "No module named 'nowhere'"),
        (["--set", "temperature=1"], "as in strategy.temperature or model.temperature"),
        (["--set", "model=1"], "For example: model.temperature"),
        (["--min-success", 90], "such as 0.9 for 90%"),
        (["--system", EXAMPLES / "worksheets/restaurant.yaml"], "is a worksheet, not a connector file"),
        (["-n", 0], "n: should be greater than 0"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(tmp_path, flags, message):
    done = usergraph("run", *flags, "--out", "out", cwd=tmp_path)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_bot_that_never_answers_exits_3(tmp_path):
    done = usergraph("run", "--strategy", "agenda", "--system", "python:helpers:broken", "-n", 2, "--out", tmp_path)
    assert done.returncode == 3
    assert "2 x RuntimeError: the database is down" in done.stderr


def test_a_bots_text_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "loud.py").write_text(r'bot = lambda message, session_id: "\x1b[2J [bold]hi[/oops]"')
    flags = ["--strategy", "agenda", "--system", "python:loud:bot", "-n", 1, "--max-turns", 1, "--show"]
    assert r"\x1b[2J [bold]hi[/oops]" in usergraph("run", *flags, "--out", "out", cwd=tmp_path).stdout


def test_set_values():
    pairs = ["a.b=0.7", "a.c=False", "a.d=[x, 2]", "a.e=busy: very # really", "a.f=http://h/?x=1", "a.g=007"]
    assert list(parse_set(pairs).values()) == [0.7, False, ["x", 2], "busy: very # really", "http://h/?x=1", "007"]


def test_a_terminal_that_lacks_a_letter_does_not_end_the_command(tmp_path):
    (tmp_path / "g.yaml").write_bytes("- description: café".encode())
    done = usergraph("goals", "--goals", "g.yaml", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, r"caf\xe9" in done.stdout) == (0, True)
