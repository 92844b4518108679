"""tau2-bench: its tasks as goals, and its results as transcripts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from usergraph.corpora.tau import READ_ONLY, changing_calls, expected_call
from usergraph.schema.dialogue import EndReason
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.transcripts.own import read_turns
from usergraph.transcripts.transcript import Transcript

Record = Mapping[str, Any]
_PARTS = ("reason_for_call", "known_info", "unknown_info", "task_instructions")
_BASES = ("DB", "COMMUNICATE", "ACTION", "ENV_ASSERTION", "NL_ASSERTION")
_HANDOVER = "transfer_to_human_agents"
_CONTROL = re.compile(r"###[A-Z-]+###")
_ENDINGS: dict[str, EndReason] = {
    "user_stop": "user_done",
    "agent_stop": "system_ended",
    "max_steps": "max_turns",
    "too_many_errors": "system_error",
    "agent_error": "system_error",
    "user_error": "simulator_error",
}


def tau2_goal(task: Record) -> dict[str, Any]:
    """A task as a goal in prose, which expects what the task's `reward_basis` names."""
    told, start = task["user_scenario"]["instructions"], task.get("initial_state") or {}
    parts = [told] if isinstance(told, str) else [told.get(part) or "" for part in _PARTS]
    earlier = start.get("message_history") or []
    said = [{"role": m["role"], "content": m["content"]} for m in earlier if m["role"] != "tool" and m.get("content")]
    said = [message for message in said if message["role"] in ("user", "assistant")]
    data, calls = start.get("initialization_data") or {}, start.get("initialization_actions") or []
    scenario = {
        "state": (data.get("agent_data") or {}) | (data.get("user_data") or {}) or None,
        "calls": list(map(_call, [*calls, *(call for m in earlier for call in m.get("tool_calls") or [])])) or None,
        "user_tools": task.get("user_tools"),
    }
    return {
        "id": task["id"],
        "description": " ".join(part.strip() for part in parts if part.strip(". \n")),
        "persona": task["user_scenario"].get("persona"),
        "opening": said.pop()["content"] if said and said[-1]["role"] == "user" else None,
        "history": said,
        "environment": scenario if any(value is not None for value in scenario.values()) else None,
        "expect": _expected(task.get("evaluation_criteria") or {}),
    }


def _expected(criteria: Record) -> dict[str, Any]:
    basis, actions = criteria.get("reward_basis", _BASES[:2]) if criteria else (), criteria.get("actions") or []
    of_user = [action for action in actions if action.get("requestor") == "user"]
    of_bot = [action for action in actions if action.get("requestor") != "user"]
    asserted = [
        _call(each) | {"returns": each.get("assert_value", True)} for each in criteria.get("env_assertions") or []
    ]
    expect: dict[str, Any] = {
        "says": criteria.get("communicate_info") if "COMMUNICATE" in basis else None,
        "criteria": criteria.get("nl_assertions") if "NL_ASSERTION" in basis else None,
        # A basis that we do not know is an assertion that no environment has.
        "assertions": [
            *(asserted if "ENV_ASSERTION" in basis else []),
            *(each for each in basis if each not in _BASES),
        ],
    }
    if "ACTION" in basis:
        expect |= {"tool_calls": list(map(expected_call, of_bot)), "user_tool_calls": list(map(expected_call, of_user))}
    elif any(action["name"] == _HANDOVER for action in of_bot) and not (of_user or changing_calls(of_bot)):
        # It leaves no trace in the state, so a bot that did nothing would pass.
        expect["tool_calls"] = [_HANDOVER]
    if "DB" in basis:
        stand_ins = {"allowed_tools": READ_ONLY} | (
            {} if "tool_calls" in expect else {"tool_calls": changing_calls(of_bot)}
        )
        expect |= {"state_after": list(map(_call, actions))} | (
            {} if of_user else {**stand_ins, "stand_ins": [*stand_ins]}
        )
    return expect


def _call(call: Record) -> dict[str, Any]:
    return {"name": call.get("func_name") or call["name"], "arguments": call.get("arguments") or {}}


def read_tau2_results(results: Record, where: str) -> Iterator[Transcript]:
    """Each simulation, with its task as its goal and its reward as the recorded verdict."""
    goals = {str(task["id"]): Goal.model_validate(tau2_goal(task)) for task in results["tasks"]}
    for run in results["simulations"]:
        place, ending = f"{where}, task {run['task_id']}", _ENDINGS.get(run["termination_reason"], "setup_error")
        if run.get("ticks") and not run.get("messages"):
            raise InputError(
                f"{place}: it is a voice run, which has ticks and no messages. Only text runs can be read."
            )
        goal, turns = goals[str(run["task_id"])], read_turns(list(_flat(run.get("messages") or [])), place)
        # Its messages begin with those that the task starts from, which the goal has as its history and its calls.
        turns = turns[_earlier_turns(goal) :]
        for turn in turns:
            turn.text = _CONTROL.sub("", turn.text).strip()
            turn.tool_calls = turn.tool_calls or ([] if turn.speaker == "system" or _has_user_tools(goal) else None)
        reward = (run.get("reward_info") or {}).get("reward")
        yield Transcript(goal, turns, run.get("trial"), ending, None if reward is None else reward > 0.999)


def _flat(messages: Sequence[Record]) -> Iterator[Record]:
    for message in messages:
        yield from message.get("tool_messages") or [message]


def _earlier_turns(goal: Goal) -> int:
    return len(list(groupby(turn.role for turn in goal.history)))


def _has_user_tools(goal: Goal) -> bool:
    return bool(goal.expect and goal.expect.user_tool_calls)
