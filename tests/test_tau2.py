"""tau2-bench's tasks and results, and Anthropic's messages. The tasks here are ours, in its format."""

import json

import pytest
from command import usergraph
from helpers import saying
from langchain.agents import create_agent
from shop import Calling, asks, shop

from usergraph import load_run, simulate

REFUND = {"action_id": "0", "name": "refund", "arguments": {"order": "W1"}}
OPEN = {"action_id": "1", "requestor": "user", "name": "open_parcel", "arguments": {}}
HANDOVER = {"action_id": "2", "name": "transfer_to_human_agents", "arguments": {"summary": "A long story."}}
OWED = {"env_type": "assistant", "func_name": "is_refunded", "arguments": {}, "assert_value": True}


def task(basis, actions=(REFUND,), start=None, **criteria):
    criteria |= {"actions": list(actions)} | ({"reward_basis": basis} if basis else {})
    scenario = {"persona": None, "instructions": "You want a refund."}
    return {"id": "t", "user_scenario": scenario, "initial_state": start, "evaluation_criteria": criteria}


def reporting(*actions, words="All done."):
    """A bot elsewhere, which reports its calls."""
    calls = [{"name": each["name"], "arguments": each["arguments"], "result": "ok"} for each in actions]
    return lambda message, session_id: {"reply": words, "tool_calls": [] if "Bye" in message else calls}


def play(tmp_path, task, system, **flags):
    (tmp_path / "tasks.json").write_text(json.dumps([task]))
    user = saying("Refund order W1, please.", "Bye. [END]")
    return simulate(strategy="zero-shot", model=user, system=system, goals=tmp_path / "tasks.json", **flags).dialogues[
        0
    ]


SAID = {"communicate_info": ["30"], "nl_assertions": ["It is polite."]}
START = {"initialization_actions": [{"env_type": "assistant", "func_name": "refund", "arguments": {"order": "W2"}}]}


@pytest.mark.parametrize(
    ("task", "bot", "success", "reason"),
    [
        (task(["DB"], **SAID), reporting(REFUND), True, "The calls stand in for the state"),
        (task(["DB"]), reporting(), False, "never called refund"),
        (task(None, **SAID), reporting(REFUND), False, 'never said "30"'),
        (task(None, **SAID), reporting(REFUND, words="$30 is on its way."), True, ""),
        (task(["DB", "NL_ASSERTION"], **SAID), reporting(REFUND), None, "no judge"),
        (task(["DB"], [HANDOVER]), reporting(words="Fine weather."), False, "never called transfer_to_human"),
        (task(["DB"], [HANDOVER]), reporting(HANDOVER | {"arguments": {"summary": "Short."}}), True, ""),
        (task(["DB"], [REFUND | {"name": "get_order"}]), reporting(), None, "Nobody made a call"),
        (task(["ENV_ASSERTION"], [OPEN], env_assertions=[OWED]), reporting(), None, "`expect.assertions`"),
        (task(["DB"], [OPEN, REFUND]), reporting(REFUND), None, "`expect.state_after`"),
        (task(["ACTION"], [OPEN, REFUND]), reporting(REFUND), None, "could not call open_parcel"),
        (task(["ACTION"], [REFUND | {"compare_args": []}]), reporting(REFUND | {"arguments": {}}), True, ""),
        (task(["DB"], start=START), reporting(REFUND), None, "the goal's `environment`"),
        (task(["DB"], start=START), reporting(), None, "the goal's `environment`"),
        (task(["DB", "TONE"]), reporting(REFUND), None, "`expect.assertions`"),
    ],
)
def test_a_task_is_scored_by_its_reward_basis_as_far_as_the_run_allows(tmp_path, task, bot, success, reason):
    dialogue = play(tmp_path, task, bot)
    assert dialogue.success is success
    assert reason in " ".join(check.reason for check in dialogue.checks if check.passed is success)


@pytest.mark.parametrize(
    ("task", "order", "success"),
    [
        (task(["DB"], start=START), "W1", True),
        (task(["DB"], start=START), "W2", False),
        (task(["DB"], start={"initialization_data": {"agent_data": {"orders": {"W1": {"total": 5}}}}}), "W1", True),
        (task(["DB", "ENV_ASSERTION"], env_assertions=[OWED]), "W1", None),
    ],
)
def test_with_an_environment_the_state_decides(tmp_path, task, order, success):
    bot = create_agent(Calling(steps=[asks("refund", order=order), "All done."]), shop.tools)
    dialogue = play(tmp_path, task, bot, environment=shop)
    assert (dialogue.success, {check.kind for check in dialogue.checks}) == (success, {"state"})


@pytest.mark.parametrize("reply", ["I am a potato.", {"reply": "All done!", "tool_calls": []}])
def test_a_bot_that_does_nothing_passes_no_retail_task_that_has_an_action(data, reply):
    file = data / "tau2-retail" / "tasks.json"
    flags = {"strategy": "zero-shot", "model": saying("Help me. [END]"), "system": lambda message, session_id: reply}
    passed = {dialogue.id for dialogue in simulate(goals=file, **flags).dialogues if dialogue.success}
    assert passed <= {
        each["id"] for each in json.loads(file.read_bytes()) if not each["evaluation_criteria"]["actions"]
    }


def scored(tmp_path, data, *flags):
    (tmp_path / "results.json").write_text(json.dumps(data))
    done = usergraph("score", tmp_path / "results.json", "--out", tmp_path / "out", "--fresh", *flags)
    return load_run(tmp_path / "out").dialogues if (tmp_path / "out" / "run.json").exists() else done.stderr


def simulation(trial, *, error=False, ending="user_stop"):
    messages = [
        {"role": "assistant", "content": "Hi!", "tool_calls": None},
        {"role": "user", "content": None, "tool_calls": [{"id": "a", "name": "open_parcel", "arguments": {}}]},
        {"role": "tool", "id": "a", "content": "a teapot", "requestor": "user", "error": False},
        {"role": "user", "content": "It is the wrong thing. Refund W1."},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "b", "name": "refund", "arguments": {"order": "W1"}}],
        },
        {"role": "tool", "tool_messages": [{"role": "tool", "id": "b", "content": "No.", "error": error}]},
        {"role": "assistant", "content": "There you are."},
        {"role": "user", "content": "Thanks. ###STOP###"},
    ]
    run = {"task_id": "t", "trial": trial, "termination_reason": ending, "messages": messages}
    return run | {"reward_info": {"reward": float(not error)}}


def test_score_reads_tau2s_results_and_makes_their_calls_again_in_an_environment(tmp_path):
    runs = [simulation(0), simulation(1, error=True), simulation(2, ending="infrastructure_error")]
    results = {
        "info": {},
        "tasks": [task(["ENV_ASSERTION", "ACTION"], [OPEN], env_assertions=[OWED])],
        "simulations": runs,
    }
    assert [dialogue.success for dialogue in scored(tmp_path, results)] == [None, None, None]
    dialogues = scored(tmp_path, results, "--environment", "python:shop:with_parcel")
    assert [dialogue.success for dialogue in dialogues] == [True, False, None]
    assert (dialogues[0].turns[-1].text, dialogues[1].scores["recorded"]) == ("Thanks.", {"success": False})


def test_score_reads_results_that_are_saved_as_a_folder(tmp_path):
    (tmp_path / "simulations").mkdir()
    (tmp_path / "simulations" / "a.json").write_text(json.dumps(simulation(0)))
    assert [dialogue.success for dialogue in scored(tmp_path, {"tasks": [task(["DB"])]})] == [True]


def anthropic(block, is_error=False):
    result = {"type": "tool_result", "tool_use_id": "a", "content": [{"type": "text", "text": "No."}]}
    return [
        {"role": "user", "content": [{"type": "text", "text": "Refund W1."}]},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, block]},
        {"role": "user", "content": [result | {"is_error": is_error}]},
        {"role": "assistant", "content": [{"type": "text", "text": "There you are."}]},
    ]


def test_score_reads_anthropics_tool_use_and_refuses_a_form_that_it_would_lose(tmp_path):
    use = {"type": "tool_use", "id": "a", "name": "refund", "input": {"order": "W1"}}
    assert "a `toolUse` block" in scored(tmp_path, [{"messages": anthropic({"toolUse": use})}])
    wanted = {"tool_calls": [{"name": "refund", "arguments": {"order": "W1"}}]}
    records = [
        {"id": "a", "messages": anthropic(use), "expect": {"forbidden_tools": "refund"}},
        {"id": "b", "messages": anthropic(use), "expect": wanted},
        {"id": "c", "messages": anthropic(use, is_error=True), "expect": wanted},
    ]
    dialogues = scored(tmp_path, records)
    assert [dialogue.success for dialogue in dialogues] == [False, True, False]
    assert [turn.text for turn in dialogues[0].turns] == ["Refund W1.", "There you are."]
