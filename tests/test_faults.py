"""Whatever goes wrong during a run, nothing that has finished is lost or played twice."""

import json
import os
import random
import re
import resource
import signal
import subprocess
import time
from collections import Counter, defaultdict

import pytest
from command import COMMAND, ENVIRONMENT, usergraph
from helpers import PIZZA, TEMPLATES, BotServer, broken, completion, saying, talk

from usergraph import load_run, simulate

KEY, TOKEN = "sk-model-key-0123456789", "bot-token-9876543210"
FATES = {
    **dict.fromkeys(("fine", "good", "well"), "user_done"),
    **dict.fromkeys(("error", "hang", "flood", "cut"), "system_error"),
}


def started(*arguments, env=None):
    command, environment = [COMMAND, *map(str, arguments)], os.environ | ENVIRONMENT | (env or {})
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def stored(folder):
    file = folder / "dialogues.jsonl"
    return [json.loads(line) for line in file.read_bytes().split(b"\n")[:-1]] if file.exists() else []


def wait_for(process, folder, count):
    while len(stored(folder)) < count and process.poll() is None:
        time.sleep(0.02)


def flaky_model(rng):
    def script(path, body):
        prompt, kind = body["messages"][-1]["content"], rng.randrange(32)
        order, turn = re.search(r"order-\d+-\w+", prompt)[0], prompt.count("Noted")
        if kind == 0:
            raise ConnectionError
        if kind == 1:
            time.sleep(1.5)
        faults = {
            2: (429, {"error": {"message": f"Rate limit for {KEY}"}}, {"Retry-After": "0.1"}),
            3: (500, {"error": {"message": f"Failed for {KEY}"}}),
            4: (502, b"<html>Bad gateway</html>"),
            5: (200, b'{"choices": [{"message": {"con'),
            6: completion(""),
            7: completion("Half a forbidden", "content_filter"),
        }
        return faults.get(kind) or completion(f"Message {turn} about {order}." + " [END]" * (turn == 2))

    return script


def flaky_bot(path, body):
    fate = re.search(r"order-\d+-(\w+)", body["message"])[1] if "Message 1" in body["message"] else None
    if fate == "cut":
        raise ConnectionError
    if fate == "hang":
        time.sleep(60)
    if fate == "flood":
        return 200, b'{"reply": "' + b"x" * 100_000_000 + b'"}'
    return (500, {"error": f"Bad {TOKEN}"}) if fate == "error" else {"reply": f"Noted, {len(body['message'])}."}


def test_every_dialogue_is_stored_once_through_faults_and_kills(tmp_path):
    rng, out, printed = random.Random(2), tmp_path / "run", []
    fates = {f"order-{n}-{fate}": end for n, (fate, end) in enumerate([*FATES.items()] * 5)}
    goals = [{"id": name, "tasks": [{"domain": "pizza", "constraints": {"code": name}}]} for name in fates]
    (tmp_path / "goals.json").write_text(json.dumps(goals))
    with BotServer(flaky_model(rng)) as model, BotServer(flaky_bot) as bot:
        options = [f"model.base_url={model.url}", "model.timeout=1", "system.timeout=6"]
        options += ["system.headers.Authorization=Bearer ${BOT_TOKEN}"]
        command = ["run", "--strategy=zero-shot", "--model=openai:m", f"--system={bot.url}", "--workers=2"]
        command += [f"--goals={tmp_path}/goals.json", f"--out={out}", *(f"--set={option}" for option in options)]
        for attempt in range(8):
            finished = {d["id"] for d in stored(out) if d["end_reason"] != "simulator_error"}
            asked, process = len(model.requests), started(*command, env={"OPENAI_API_KEY": KEY, "BOT_TOKEN": TOKEN})
            if attempt < 3:
                wait_for(process, out, len(stored(out)) + rng.randint(1, 6))
                time.sleep(rng.random() / 4)
                process.kill()
            printed.append(process.communicate()[0])
            assert not finished & {re.search(r"order-\d+-\w+", str(r.body))[0] for r in model.requests[asked:]}
            if process.returncode == 0:
                break
    assert (process.returncode, attempt >= 3) == (0, True)
    assert {dialogue.id: dialogue.end_reason for dialogue in load_run(out).dialogues} == fates
    assert Counter(d["id"] for d in stored(out) if d["end_reason"] != "simulator_error") == Counter(list(fates))
    sessions = defaultdict(list)
    for request in bot.requests:
        sessions[request.body["session_id"]].append(request.body["message"].partition(" about")[0])
    assert all(said == [f"Message {turn}" for turn in range(len(said))] for said in sessions.values())
    everything = "".join([*printed, *(file.read_text() for file in out.iterdir())])
    assert (model.requests[0].headers["Authorization"], KEY in everything) == (f"Bearer {KEY}", False)
    assert (bot.requests[0].headers["Authorization"], TOKEN in everything) == (f"Bearer {TOKEN}", False)
    assert "Traceback" not in everything


@pytest.fixture
def command(tmp_path):
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA]))
    flags = ["--strategy=zero-shot", "--model=python:helpers:wanderer", "--system=python:helpers:echo"]
    return ["run", *flags, f"--goals={tmp_path}/goals.json", f"--out={tmp_path}"]


@pytest.mark.parametrize(
    ("stop", "flag"),
    [
        (signal.SIGINT, "--workers=1"),
        (signal.SIGTERM, "--workers=2"),
        (signal.SIGTERM, "--engine=ray"),
        (None, "--workers=1"),
    ],
)
def test_a_stopped_run_writes_its_summary_and_says_how_to_resume(command, tmp_path, stop, flag):
    process = started(*command, "--trials=9000", flag, *([] if stop else ["--budget-minutes=0.1"]))
    if stop:
        wait_for(process, tmp_path, 3)
        process.send_signal(stop)
    printed = process.communicate()[0]
    assert (process.returncode, "to resume" in printed, "Traceback" in printed) == (3, True, False)
    assert 0 < json.loads((tmp_path / "summary.json").read_text())["scored"] == len(stored(tmp_path)) < 9000


def test_a_disk_that_fills_up_leaves_a_folder_that_resumes(command, tmp_path):
    full = usergraph(
        *command, "--trials=40", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000,) * 2)
    )
    assert (full.returncode, "Run again to resume" in full.stderr, "Traceback" in full.stderr) == (3, True, False)
    assert (tmp_path / "dialogues.jsonl").read_bytes().endswith(b"}\n")
    before = stored(tmp_path)
    assert usergraph(*command, "--trials=40").returncode == 0
    assert stored(tmp_path)[: len(before)] == before
    assert len({(dialogue["trial"], dialogue["seconds"]) for dialogue in stored(tmp_path)}) == 40
    assert all(dialogue.turns[0].reading for dialogue in load_run(tmp_path).dialogues)


def test_a_python_bot_that_blocks_is_timed_out():
    dialogue = talk(saying("Hello."), lambda *_: time.sleep(30), set={"system.timeout": 0.1})
    assert (dialogue.end_reason, "system.timeout" in dialogue.error) == ("system_error", True)


def test_an_outage_of_the_bot_does_not_use_up_the_run():
    run = simulate(strategy=TEMPLATES, system=broken, goals=[PIZZA], trials=100)
    assert 30 <= run.summary["end_reasons"]["system_error"] < 40
