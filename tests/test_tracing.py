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
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import httpx
import pytest
from command import ENVIRONMENT, usergraph
from helpers import PIZZA, Server

from usergraph import load_run

PROJECT = "11111111-1111-4111-8111-111111111111"
FLAGS = ["run", "--strategy=cot", "--model=python:helpers:wanderer", "-n2", "--seed=4", "--max-turns=1", "--out"]


def parts(headers, body):
    for part in message_from_bytes(f"Content-Type: {headers['Content-Type']}\n\n".encode() + body).get_payload():
        yield part.get_param("name", header="content-disposition").split("."), json.loads(part.get_payload(decode=True))


class LangSmith(Server):
    def __init__(self, status=202):
        super().__init__()
        self.status, self.paths, self.runs, self.feedback = status, [], defaultdict(dict), []
        self.datasets, self.examples, self.projects, self.received = [], [], [], b""

    def respond(self, path, headers, body):
        self.paths.append(path)
        self.received += body
        route, query = urlsplit(path).path, dict(parse_qsl(urlsplit(path).query))
        if self.status != 202:
            return self.status, {}
        if route == "/runs/multipart":
            for (kind, run, *field), content in parts(headers, body):
                if kind == "feedback":
                    self.feedback.append(content)
                else:
                    self.runs[run] |= {field[0]: content} if field else content
        if route.startswith("/feedback/"):
            if not (found := [item for item in self.feedback if route.endswith(item["id"])]):
                return 404, {}
            found[0].update(json.loads(body))
        if route.startswith("/v1/platform/datasets/"):
            sent = defaultdict(dict)
            for (example, *field), content in parts(headers, body):
                sent[example] |= {field[0]: content} if field else content | {"id": example}
            self.examples += sent.values()
            return 200, {"count": len(sent), "example_ids": list(sent)}
        if route == "/examples":
            return 200, self.examples[int(query["offset"]) :][: int(query["limit"])]
        if route in ("/datasets", "/sessions"):
            kept = self.datasets if route == "/datasets" else self.projects
            if body:
                blank = {"id": str(uuid4()), "tenant_id": PROJECT, "created_at": "2026-01-01T00:00:00"}
                kept.append(blank | json.loads(body))
                return 200, kept[-1]
            default = {"id": PROJECT, "tenant_id": PROJECT, "reference_dataset_id": None, "name": "default"}
            return 200, [each for each in [*kept, *[default] * bool(self.runs)] if each["name"] == query.get("name")]
        info = {"version": "0.12.0", "instance_flags": {"dataset_examples_multipart_enabled": True}}
        return (200, info) if path == "/info" else (202, {})

    def feedback_on(self, trace):
        return {item["key"]: item for item in self.feedback if item["run_id"] == trace}

    def roots(self):
        return {key: run for key, run in self.runs.items() if not run.get("parent_run_id")}

    def children(self, run):
        found = [child for child in self.runs.values() if child.get("parent_run_id") == run["id"]]
        return sorted(found, key=lambda child: child["dotted_order"])


def traced(smith, *arguments, on="true", cwd=None):
    """The client reads its variables when it is first used, so the command need not start anew."""
    variables = {"LANGSMITH_TRACING": on, "LANGSMITH_ENDPOINT": smith.url, "LANGSMITH_API_KEY": "lsv2-secret-key"}
    with patch.dict(os.environ, variables):
        return usergraph(*arguments, cwd=cwd)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_one_trace_a_dialogue_with_its_tree_and_its_feedback(tmp_path):
    with LangSmith() as smith:
        assert traced(smith, *FLAGS, tmp_path).returncode == 0
    dialogues = load_run(tmp_path).dialogues
    assert smith.roots().keys() == {d.trace_id for d in dialogues}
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
        feedback = smith.feedback_on(dialogue.trace_id)
        assert feedback["convlab.success"]["score"] == dialogue.scores["convlab"]["success"]
        assert (feedback["end_reason"]["value"], feedback["end_reason"]["session_id"]) == (dialogue.end_reason, PROJECT)
    assert "lsv2-secret-key" not in json.dumps(smith.runs) + (tmp_path / "run.json").read_text()


def test_a_secret_among_the_variables_reaches_the_bot_and_no_trace(tmp_path):
    (tmp_path / "goals.json").write_text(json.dumps([PIZZA | {"variables": {"token": "open-sesame", "shop": "no-7"}}]))
    (tmp_path / "mine.py").write_text("bot = lambda message, session_id, variables: variables['token'][::-1]")
    with LangSmith() as smith:
        flags = [*FLAGS, "run", "-n1", "--goals=goals.json", "--system=python:mine:bot"]
        traced(smith, *flags, cwd=tmp_path)
    assert [word in json.dumps(smith.runs) for word in ("emases-nepo", "no-7", "open-sesame")] == [True, True, False]


def test_nothing_is_sent_unless_it_is_turned_on(tmp_path):
    with LangSmith() as smith:
        traced(smith, *FLAGS, tmp_path, on="")
        refused = traced(smith, *FLAGS, tmp_path, "--langsmith-dataset=goals", on="")
    assert (refused.returncode, "LANGSMITH_TRACING=true" in refused.stderr) == (2, True)
    assert (smith.paths, [dialogue.trace_id for dialogue in load_run(tmp_path).dialogues]) == ([], [None, None])


@pytest.mark.parametrize("status", [403, 503])
def test_an_outage_costs_no_dialogue(tmp_path, status):
    with LangSmith(status) as smith:
        done = traced(smith, *FLAGS, tmp_path, *["--langsmith-dataset=goals"] * (status == 403))
    assert (done.returncode, load_run(tmp_path).summary["scored"], bool(smith.paths)) == (0, 2, True)
    assert ("did not take the dataset" in done.stderr) == (status == 403)


SHOP = """
def bot(message, session_id, variables):
    return "It costs $9." if variables else "Sorry, I do not know the price."

def booker(message, session_id, variables):
    calls = [{"name": "book_table", "arguments": {"day": "friday"}, "result": "ok"}] * variables["acts"]
    return {"reply": "Your table is booked for friday.", "tool_calls": calls or None}
"""
SMALL = {"id": "small", "tasks": [{"domain": "pizza", "constraints": {"size": "small"}, "requests": ["price"]}]}


def plan(folder, goals, bot="bot", **keys):
    (folder / "mine.py").write_text(SHOP)
    (folder / "goals.json").write_text(json.dumps(goals))
    keys |= {"goals": "goals.json", "system": f"python:mine:{bot}", "strategy.phrasing": "template"}
    (folder / "plan.json").write_text(json.dumps(keys))
    return ["run", "plan.json", "--out=out"]


def test_cells_are_experiments_on_one_dataset_however_often_they_are_run(tmp_path):
    goals = [PIZZA | {"variables": {"token": "open-sesame"}}, SMALL]
    command = [
        *plan(tmp_path, goals, max_turns=2, matrix={"strategy.terse": [False, True]}),
        "--langsmith-dataset=pizzas",
    ]
    with LangSmith() as smith:
        for more in (["-n1"], ["--workers=2"], ["--only=small"]):
            assert traced(smith, *command, *more, cwd=tmp_path).returncode == 0
    (dataset,), examples = smith.datasets, {each["id"]: each["inputs"]["goal"]["id"] for each in smith.examples}
    assert (dataset["name"], len(smith.examples), list(examples.values())) == ("pizzas", 2, ["pizza", "small"])
    cells = load_run(tmp_path / "out").cells
    for (name, cell), project, terse in zip(cells.items(), smith.projects, (False, True), strict=True):
        assert (project["reference_dataset_id"], project["name"].startswith(name)) == (dataset["id"], True)
        roots = {key: run for key, run in smith.roots().items() if run["session_name"] == project["name"]}
        for metadata in (each["extra"]["metadata"] for each in (project, *roots.values())):
            assert (metadata["run"], metadata["strategy.terse"], metadata["max_turns"]) == (name, terse, 2)
        passed, failed = cell.dialogues
        assert [examples[roots[each.trace_id]["reference_example_id"]] for each in (passed, failed)] == [
            "pizza",
            "small",
        ]
        (replaced,) = roots.keys() - {passed.trace_id, failed.trace_id}
        good, bad, old = map(smith.feedback_on, (passed.trace_id, failed.trace_id, replaced))
        assert [each["success"]["score"] for each in (good, bad, old)] == [1, 0, None]
        assert [each["blame"]["value"] for each in (good, bad, old)] == ["none", "system", "replaced"]
        assert (bad["success"]["comment"], bad["blame"]["session_id"]) == (failed.blame.reason, project["id"])
    assert {run["session_name"] for run in smith.runs.values()} == {project["name"] for project in smith.projects}
    assert [word in smith.received for word in (b"It costs", b"open-sesame", b"lsv2-")] == [True, False, False]


def test_a_verdict_that_the_rest_of_the_run_overturns_is_corrected(tmp_path):
    task = {"domain": "table", "intent": "book", "booking": {"day": "friday"}}
    goals = [{"id": f"acts-{acts}", "tasks": [task], "variables": {"acts": acts}} for acts in (0, 1)]
    command, verdicts = plan(tmp_path, goals, "booker"), []
    with LangSmith() as smith:
        for count in (1, 2):
            traced(smith, *command, "-n", count, cwd=tmp_path)
            first = load_run(tmp_path / "out").dialogues[0]
            verdicts.append((first.success, smith.feedback_on(first.trace_id)["success"]["score"]))
    assert verdicts == [(True, 1), (False, 0)]
    assert (smith.datasets, smith.projects, len(smith.feedback)) == ([], [], 6)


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
