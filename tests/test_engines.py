"""Worker processes and Ray give the dialogues that one process gives."""

import json
import os
import subprocess
import sys

import pytest
from command import usergraph
from helpers import PIZZA, WISHES

from usergraph import load_run

BOT = """
import os, signal
from collections import Counter

from helpers import WISHES, Scripted

turns = Counter()


def answer(message, session_id):
    turns[session_id] += 1
    return f"Reply {turns[session_id]} to {message}"


def write(prompt, seed):
    with open(r"NOTES/pids", "a") as pids:
        print(os.getpid(), os.environ.get("NODE"), file=pids)
    if len(model.prompts) > 16:
        try:
            os.remove(r"NOTES/doom-" + os.environ.get("NODE", "here"))
            os.kill(os.getpid(), signal.SIGKILL)
        except FileNotFoundError:
            pass
    return WISHES[(seed + len(prompt)) % len(WISHES)]


model = Scripted(script=write, prompts=[], jitter=0.03)
"""
CLUSTER = """
import os, sys
from ray.cluster_utils import Cluster

cluster = Cluster()
for name in ("head", "second"):
    os.environ["NODE"] = name
    cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False, object_store_memory=10**8)
print("address", cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """Runs from a folder that holds the bot, the model and the shots, which no worker of a cluster starts in."""
    home, notes = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("notes")
    (home / "mine.py").write_text(BOT.replace("NOTES", str(notes)))
    (home / "goals.json").write_text(json.dumps([PIZZA | {"id": n} for n in range(40)]))
    turns = [{"speaker": "user", "text": WISHES[0]}, {"speaker": "system", "text": "Certainly."}]
    (home / "shots.jsonl").write_text(json.dumps({"id": "shot", "goal": PIZZA, "turns": turns}))

    def run(*flags, doomed=(), env=None):
        (notes / "pids").write_text("")
        for node in doomed:
            (notes / f"doom-{node}").touch()
        given = ["--strategy=few-shot", "--set=strategy.shots=shots.jsonl", "--set=strategy.k=1", "--goals=goals.json"]
        given += ["--model=python:mine:model", "--system=python:mine:answer", "--max-turns=6", "--out=run", "--fresh"]
        done = usergraph("run", *given, "--concurrency=24", *flags, cwd=home, env=env)
        assert (done.returncode, list(notes.glob("doom-*"))) == (0, []), done.stderr
        assert "gone for good" not in done.stderr, done.stderr
        assert len((home / "run" / "dialogues.jsonl").read_text().splitlines()) == 40
        dialogues = [d.model_dump(exclude={"seconds", "turn_seconds"}) for d in load_run(home / "run").dialogues]
        return dialogues, dict(line.split() for line in (notes / "pids").read_text().splitlines())

    return run


@pytest.fixture(scope="module")
def alone(play):
    dialogues, processes = play("--workers=1")
    assert (len(processes), len({str(dialogue["turns"]) for dialogue in dialogues}) > 20) == (1, True)
    return dialogues


@pytest.fixture(scope="module")
def cluster():
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | LOOPBACK, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], **options) as process:
        address = next(line.split()[1] for line in process.stdout if line.startswith("address"))
        assert address.startswith("127.0.0.1:")
        yield LOOPBACK | {"RAY_ADDRESS": address}


def test_worker_processes_give_the_same_dialogues_though_one_is_killed(play, alone):
    dialogues, processes = play("--workers=3", doomed=["here"])
    assert (dialogues, len(processes)) == (alone, 3)


def test_a_two_node_cluster_gives_the_same_dialogues_though_its_workers_are_killed(play, alone, cluster):
    """Each node's worker dies once, so the run can only end through one that was started again."""
    dialogues, processes = play("--engine=ray", doomed=["head", "second"], env=cluster)
    assert (dialogues, set(processes.values()), len(processes) > 2) == (alone, {"head", "second"}, True)


MOVES = """
from usergraph.systems.bot import Bot, BotReply


class Telling(Bot):
    acts_by_tools = False

    async def reply(self, message, session):
        return BotReply(reply=f"That was the move {session.move}.", tool_calls=[])
"""


def test_a_bot_in_the_first_process_is_the_same_to_a_worker(tmp_path):
    (tmp_path / "mine.py").write_text(MOVES)
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA | {"id": n} for n in range(2)]))
    flags = ["--system=python:mine:Telling", "--goals=goals.json", "--set=strategy.phrasing=template", "--max-turns=1"]
    runs = []
    for workers in (1, 2):
        usergraph("run", *flags, f"--workers={workers}", f"--out=run{workers}", cwd=tmp_path)
        runs.append([(d.turns[1].text, d.acts_by_tools) for d in load_run(tmp_path / f"run{workers}").dialogues])
    assert runs == [[("That was the move open.", False)] * 2] * 2
