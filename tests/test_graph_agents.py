"""LangGraph agents in full: approvals, interrupts, context, the final state, and a server."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from approving_agent import build
from helpers import TEMPLATES, saying, talk, texts
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.pregel.remote import RemoteGraph
from langgraph.types import interrupt
from shop import Calling, asks, shop

from usergraph import simulate

TASK = {"domain": "order", "intent": "refund", "booking": {"order": "W1"}}
QUESTION = "I am about to refund:\n\n- order: W1\n\nShall I go ahead?"


def goal(user="u1", **more):
    return {"id": user, "tasks": [TASK], "variables": {"user_id": user, "unused": 1}, **more}


def assert_each_was_approved_and_served(bot):
    run = simulate(strategy=TEMPLATES, system=bot, goals=[goal(f"u{n}") for n in range(4)])
    for dialogue in run.dialogues:
        asked, done = dialogue.turns[1:4:2]
        assert (asked.text, asked.tool_calls) == (QUESTION, [])
        assert [call["result"] for call in done.tool_calls] == [f"W1 of {dialogue.id}"]
        assert dialogue.success


@pytest.mark.parametrize(("mode", "saver"), [("batched", None), ("batched", InMemorySaver()), ("per_call", None)])
def test_the_customer_is_asked_to_approve_and_the_call_counts_once_it_has_run(mode, saver):
    assert_each_was_approved_and_served(build(mode, checkpointer=saver))


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_call_that_is_not_approved_was_not_made(mode):
    wish = goal(expect={"forbidden_tools": "refund"}) | {"tasks": [], "description": "Think again."}
    dialogue = talk(saying("Refund W1.", "No, leave it. [END]"), build(mode), wish)
    assert ([call["approved"] for call in dialogue.turns[3].tool_calls], dialogue.success) == ([False], True)


@pytest.mark.parametrize(("approvals", "success"), [("approve", True), ("reject", False)])
def test_staff_may_decide_in_the_customers_place(approvals, success):
    dialogue = talk(saying("Refund order W1.", "Bye. [END]"), {"name": build(), "approvals": approvals}, goal())
    assert ("go ahead" in dialogue.turns[1].text, dialogue.success) == (False, success)


@pytest.mark.parametrize(("answer", "state"), [("Yes.", {"refunds": [{"order": "W1"}]}), ("No.", {"refunds": []})])
@pytest.mark.parametrize(
    "pause", [{"interrupt_before": ["tools"]}, {"middleware": [HumanInTheLoopMiddleware({"refund": True})]}]
)
def test_an_environments_tool_runs_only_on_a_yes(pause, answer, state):
    bot = create_agent(Calling(steps=[asks("refund", order="W1"), "Noted."]), shop.tools, **pause)
    wish = {"description": "A refund.", "expect": {"state": state}}
    dialogue = talk(saying("Refund W1.", f"{answer} [END]"), bot, wish, environment=shop)
    assert (texts(dialogue, "system"), dialogue.success) == ([QUESTION, "Noted."], True)
    assert len(dialogue.turns[3].tool_calls) == 1


class Basket(MessagesState):
    answer: object


def asking(value, **options):
    def ask(state):
        answer = interrupt(value, **options)
        return {"messages": [AIMessage(f"Got {answer!r} after {len(state['messages'])}.")], "answer": {answer}}

    return StateGraph(Basket).add_node(ask).add_edge(START, "ask").compile()


def shout(message):
    return message.upper()


@pytest.mark.parametrize(
    ("bot", "replies"),
    [
        (asking("Sure?"), ["Sure?", "Got 'No.' after 1.", "Sure?", "Got 'Yes.' after 3."]),
        (asking({"question": "Sure?", "order_id": 7}), ["- order id: 7\n\nSure?", "Got 'No.' after 1."]),
        (asking("Sure?", response_schema=bool), ["Sure?", "Got False after 1.", "Sure?", "Got True after 3."]),
        ({"name": asking("Sure?"), "resume": "yes_no"}, ["Sure?", "Got False after 1."]),
        ({"name": asking("Sure?"), "resume": shout}, ["Sure?", "Got 'NO.' after 1."]),
    ],
)
def test_an_interrupt_needs_no_checkpointer(bot, replies):
    assert texts(talk(saying("One.", "No.", "Two.", "Yes."), bot, max_turns=len(replies)), "system") == replies


def has_answer(state):
    return state["answer"] == {"Blue."} and len(state["messages"]) == 2


@pytest.mark.parametrize("answer", ["Blue.", "Red."])
def test_a_check_gets_the_graphs_final_state(answer):
    wish = {"description": "Pick.", "expect": {"check": "python:test_graph_agents:has_answer"}}
    assert talk(saying("Hello.", f"{answer} [END]"), asking("Colour?"), wish).success is (answer == "Blue.")


def test_a_context_that_the_goal_lacks_is_not_the_bots_fault():
    (dialogue,) = simulate(strategy=TEMPLATES, system=build(), goals=[{"tasks": [TASK]}]).dialogues
    assert (dialogue.end_reason, "context needs `user_id`" in dialogue.error) == ("setup_error", True)


def test_a_remote_graph_on_langgraph_dev(tmp_path):
    here = Path(__file__).parent
    graphs = {"dependencies": [str(here)], "graphs": {"agent": "approving_agent:graph"}}
    (tmp_path / "langgraph.json").write_text(json.dumps(graphs))
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload", f"--port={port}"]
    environment = os.environ | quiet | {"PYTHONPATH": str(here)}
    with subprocess.Popen([*command, "--n-jobs-per-worker=4"], cwd=tmp_path, env=environment) as server:
        try:
            while server.poll() is None and not is_up(f"http://127.0.0.1:{port}"):
                time.sleep(0.3)
            assert_each_was_approved_and_served(RemoteGraph("agent", url=f"http://127.0.0.1:{port}"))
            mistyped = talk(saying("Hello."), RemoteGraph("agnet", url=f"http://127.0.0.1:{port}"))
        finally:
            server.terminate()
    assert mistyped.end_reason == "setup_error"


def is_up(url):
    try:
        return httpx.get(f"{url}/ok", trust_env=False, timeout=120).is_success
    except httpx.ConnectError:
        return False
