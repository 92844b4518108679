"""The real LangSmith client and the real LangGraph server, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from collections import defaultdict
from email import message_from_bytes
from pathlib import Path

import httpx
import pytest
from command import ENVIRONMENT, usergraph
from helpers import PIZZA, Server

from usergraph import load_run

PROJECT = "11111111-1111-4111-8111-111111111111"
FLAGS = ["run", "--strategy=cot", "--model=python:helpers:wanderer", "-n2", "--seed=4", "--max-turns=1", "--out"]


class LangSmith(Server):
    def __init__(self, status=202):
        super().__init__()
        self.status, self.paths, self.runs, self.feedback = status, [], defaultdict(dict), []

    def respond(self, path, headers, body):
        self.paths.append(path)
        if self.status == 202 and path == "/runs/multipart":
            for part in message_from_bytes(
                f"Content-Type: {headers['Content-Type']}\n\n".encode() + body
            ).get_payload():
                kind, run, *field = part.get_param("name", header="content-disposition").split(".")
                content = json.loads(part.get_payload(decode=True))
                if kind == "feedback":
                    self.feedback.append(content)
                else:
                    self.runs[run] |= {field[0]: content} if field else content
        if self.status == 202 and path.startswith("/sessions"):
            project = {"id": PROJECT, "tenant_id": PROJECT, "reference_dataset_id": None, "name": "default"}
            return 200, [project] if self.runs else []
        return (200, {"version": "0.12.0"}) if path == "/info" and self.status == 202 else (self.status, {})

    def children(self, run):
        found = [child for child in self.runs.values() if child.get("parent_run_id") == run["id"]]
        return sorted(found, key=lambda child: child["dotted_order"])


def tracing_to(url, on="true"):
    return {"LANGSMITH_TRACING": on, "LANGSMITH_ENDPOINT": url, "LANGSMITH_API_KEY": "lsv2-secret-key"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_one_trace_a_dialogue_with_its_tree_and_its_feedback(tmp_path):
    with LangSmith() as smith:
        assert usergraph(*FLAGS, tmp_path, env=tracing_to(smith.url)).returncode == 0
    dialogues = load_run(tmp_path).dialogues
    assert {key for key, run in smith.runs.items() if not run.get("parent_run_id")} == {d.trace_id for d in dialogues}
    for dialogue in dialogues:
        root = smith.runs[dialogue.trace_id]
        assert root["extra"]["metadata"].items() >= {"strategy": "cot", "goal": dialogue.id, "seed": 4}.items()
        nodes = {node["name"]: node for node in smith.children(root)}
        assert list(nodes) == ["begin", "user", "system", "evaluate"]
        steps = smith.children(smith.children(nodes["user"])[0])
        assert [step["name"] for step in steps] == ["build_prompt", "reason", "extract_utterance", "clean"]
        assert [[call["run_type"] for call in smith.children(step)] for step in steps] == [[], ["llm"], ["llm"], []]
        tools = [smith.children(nodes[name])[0] for name in ("system", "evaluate")]
        assert [(tool["run_type"], tool["name"]) for tool in tools] == [
            ("tool", "send_to_bot"),
            ("tool", "score_dialogue"),
        ]
        feedback = {item["key"]: item for item in smith.feedback if item["run_id"] == dialogue.trace_id}
        assert feedback["convlab.success"]["score"] == dialogue.scores["convlab"]["success"]
        assert (feedback["end_reason"]["value"], feedback["end_reason"]["session_id"]) == (dialogue.end_reason, PROJECT)
    assert "lsv2-secret-key" not in json.dumps(smith.runs) + (tmp_path / "run.json").read_text()


def test_a_secret_among_the_variables_reaches_the_bot_and_no_trace(tmp_path):
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA | {"variables": {"token": "open-sesame", "shop": "no-7"}}]))
    (tmp_path / "mine.py").write_text("bot = lambda message, session_id, variables: variables['token'][::-1]")
    with LangSmith() as smith:
        flags = [*FLAGS, "run", "-n1", "--goals=goals.json", "--system=python:mine:bot"]
        usergraph(*flags, cwd=tmp_path, env=tracing_to(smith.url))
    assert [word in json.dumps(smith.runs) for word in ("emases-nepo", "no-7", "open-sesame")] == [True, True, False]


def test_nothing_is_sent_unless_it_is_turned_on(tmp_path):
    with LangSmith() as smith:
        usergraph(*FLAGS, tmp_path, env=tracing_to(smith.url, on=""))
    assert (smith.paths, [dialogue.trace_id for dialogue in load_run(tmp_path).dialogues]) == ([], [None, None])


@pytest.mark.parametrize("status", [403, 503])
def test_an_outage_costs_no_dialogue(tmp_path, status):
    with LangSmith(status) as smith:
        done = usergraph(*FLAGS, tmp_path, env=tracing_to(smith.url))
    assert (done.returncode, load_run(tmp_path).summary["scored"], bool(smith.paths)) == (0, 2, True)


def test_langgraph_dev_loads_the_graph_and_runs_a_dialogue(tmp_path):
    (tmp_path / "langgraph.json").write_bytes((Path(__file__).parents[1] / "langgraph.json").read_bytes())
    (tmp_path / "studio.yaml").write_text("{strategy: cot, model: 'python:helpers:wanderer', max_turns: 2}")
    port = free_port()
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload", f"--port={port}"]
    environment = os.environ | ENVIRONMENT | quiet | {"USERGRAPH_EXPERIMENT": "studio.yaml"}
    server = subprocess.Popen(command, cwd=tmp_path, env=environment)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
            for _ in range(600):
                assert server.poll() is None
                try:
                    client.get("/ok")
                    break
                except httpx.ConnectError:
                    time.sleep(0.3)
            assistant = client.post("/assistants/search", json={}).json()[0]["assistant_id"]
            schemas = client.get(f"/assistants/{assistant}/schemas").json()
            thread = client.post("/threads", json={}).json()["thread_id"]
            goal = {"tasks": [{"domain": "hotel", "requests": ["phone"]}]}
            result = client.post(
                f"/threads/{thread}/runs/wait", json={"assistant_id": "dialogue", "input": {"goal": goal}}
            )
    finally:
        server.terminate()
        server.wait()
    assert "goal" in schemas["input_schema"]["properties"]
    dialogue = result.json()["dialogue"]
    assert (dialogue["error"], dialogue["turns"][1]["speaker"], "convlab" in dialogue["scores"]) == (
        None,
        "system",
        True,
    )
