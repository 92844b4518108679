"""Resuming a run after the user's own code has changed."""

import json
import sys
from importlib import import_module, invalidate_caches

import pytest
from helpers import PIZZA, saying

from usergraph import InputError, simulate

FILES = {
    "my_user.py": """
from usergraph.graph import strategy_graph

async def speak(state):
    from my_words.lines import LINE
    return {"utterance": LINE}

def strategy():
    return strategy_graph(speak)
""",
    "my_words/__init__.py": "",
    "my_words/lines.py": "from .base import WORD\nLINE = WORD + '!'",
    "my_words/base.py": "WORD = 'Hello'",
    "my_scores.py": "import my_shared\ndef size(dialogue): return {'size': 1}",
    "my_bot.py": "import my_shared\ndef bot(message, session_id): return 'Hello.'",
    "my_checks.py": "def check(dialogue): return True",
    "my_shared.py": "",
    "my_other.py": "",
}
GOALS = [PIZZA | {"id": name, "expect": {"check": "python:my_checks:check"}} for name in "ab"]


def forget():
    for name in [name for name in sys.modules if name.startswith("my_")]:
        del sys.modules[name]
    invalidate_caches()


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "my_words").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)

    def as_a_new_process(n, *, reload=True, **flags):
        if reload:
            forget()
        parts = {
            "strategy": "python:my_user:strategy",
            "system": "python:my_bot:bot",
            "scorer": "python:my_scores:size",
        }
        return simulate(**parts | flags, model=saying(""), goals=GOALS, n=n, max_turns=1, out=tmp_path / "run")

    yield as_a_new_process
    forget()


def edit(path, line="EDITED = True"):
    path.write_text(f"{path.read_text()}\n{line}\n")


def test_an_edit_to_the_simulator_or_a_scorer_is_refused_by_name(run, tmp_path):
    run(1)
    for name, part in (("my_user", "strategy"), ("my_words.base", "strategy"), ("my_scores", "scorer")):
        edit(path := tmp_path / (file := f"{name.replace('.', '/')}.py"))
        with pytest.raises(InputError, match=f"different run: the {part}'s code has changed in `{name}`. Use"):
            run(2)
        path.write_text(FILES[file])
    edit(tmp_path / "my_user.py", "# Only a comment.")
    edit(tmp_path / "my_other.py")
    assert len(run(2).dialogues) == 2


def test_an_edit_to_the_bot_or_a_check_is_told_for_as_long_as_the_run_lasts(run, tmp_path, capsys):
    run(1)
    for name in ("my_bot", "my_shared", "my_checks"):
        edit(tmp_path / f"{name}.py")
    for flags, is_told in (({}, True), ({"only": "a"}, True), ({"fresh": True}, False), ({}, False)):
        assert len(run(2, **flags).dialogues) == 2
        said = capsys.readouterr().err
        assert [f"`{name}`" in said for name in ("my_bot", "my_shared", "my_checks")] == [is_told] * 3


def test_a_run_with_no_hashes_resumes(run, tmp_path):
    record = run(1).record
    del record["code"]
    (tmp_path / "run" / "run.json").write_text(json.dumps(record))
    edit(tmp_path / "my_user.py")
    assert "my_user" in run(2).record["code"]["strategy"]


def test_a_graph_counts_by_its_nodes_and_an_edit_only_once_it_is_loaded(run, tmp_path):
    def with_a_graph(n):
        return run(n, reload=False, strategy=import_module("my_user").strategy())

    with_a_graph(1)
    edit(tmp_path / "my_user.py")
    assert len(with_a_graph(2).dialogues) == 2
    forget()
    with pytest.raises(InputError, match="has changed in `my_user`"):
        with_a_graph(2)
