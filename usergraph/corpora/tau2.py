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
_INSTRUCTION_KEYS = ("reason_for_call", "known_info", "unknown_info", "task_instructions")
_REWARD_BASES = ("DB", "COMMUNICATE", "ACTION", "ENV_ASSERTION", "NL_ASSERTION")
_HANDOVER = "transfer_to_human_agents"
_CONTROL_TOKEN = re.compile(r"###[A-Z-]+###")
_ENDINGS: dict[str, EndReason] = {
    "user_stop": "user_done",
    "agent_stop": "system_ended",
    "max_steps": "max_turns",
    "too_many_errors": "system_error",
    "agent_error": "system_error",
    "user_error": "simulator_error",
}


def tau2_goal(task: Record) -> dict[str, Any]:
    """The plain data of a `Goal` for a tau2 task, with the user's instructions as its description and no tasks.

    Earlier messages become its `history`, or its `opening` for a last one of the user's. It expects what the task's
    `reward_basis` names.
    """
    told, start = task["user_scenario"]["instructions"], task.get("initial_state") or {}
    parts = [told] if isinstance(told, str) else [told.get(part) or "" for part in _INSTRUCTION_KEYS]
    earlier = start.get("message_history") or []
    said = [{"role": m["role"], "content": m["content"]} for m in earlier if m["role"] != "tool" and m.get("content")]
    said = [message for message in said if message["role"] in ("user", "assistant")]
    data, calls = start.get("initialization_data") or {}, start.get("initialization_actions") or []
    scenario = {
        "state": (data.get("agent_data") or {}) | (data.get("user_data") or {}) or None,
        "calls": list(
            map(_name_and_arguments, [*calls, *(call for m in earlier for call in m.get("tool_calls") or [])])
        )
        or None,
        "user_tools": task.get("user_tools"),
    }
    return {
        "id": task["id"],
        "description": " ".join(part.strip() for part in parts if part.strip(". \n")),
        "persona": task["user_scenario"].get("persona"),
        "opening": said.pop()["content"] if said and said[-1]["role"] == "user" else None,
        "history": said,
        "environment": scenario if any(value is not None for value in scenario.values()) else None,
        "expect": _expect_from_criteria(task.get("evaluation_criteria") or {}),
    }


def _expect_from_criteria(criteria: Record) -> dict[str, Any]:
    """The plain data of an `Expect` for those of a tau2 task's evaluation criteria that its `reward_basis` names.

    `DB` becomes `state_after`. Unless the user has actions, it also gets `stand_ins`: expectations of the bot's calls,
    for a run without an environment.
    """
    basis, actions = criteria.get("reward_basis", _REWARD_BASES[:2]) if criteria else (), criteria.get("actions") or []
    of_user = [action for action in actions if action.get("requestor") == "user"]
    of_bot = [action for action in actions if action.get("requestor") != "user"]
    asserted = [
        _name_and_arguments(each) | {"returns": each.get("assert_value", True)}
        for each in criteria.get("env_assertions") or []
    ]
    expect: dict[str, Any] = {
        "says": criteria.get("communicate_info") if "COMMUNICATE" in basis else None,
        "criteria": criteria.get("nl_assertions") if "NL_ASSERTION" in basis else None,
        # An unknown basis becomes an assertion that no environment has, so that it cannot pass unchecked.
        "assertions": [
            *(asserted if "ENV_ASSERTION" in basis else []),
            *(each for each in basis if each not in _REWARD_BASES),
        ],
    }
    if "ACTION" in basis:
        expect |= {"tool_calls": list(map(expected_call, of_bot)), "user_tool_calls": list(map(expected_call, of_user))}
    elif any(action["name"] == _HANDOVER for action in of_bot) and not (of_user or changing_calls(of_bot)):
        # A handover leaves no trace in the state, so a bot that did nothing would pass.
        expect["tool_calls"] = [_HANDOVER]
    if "DB" in basis:
        stand_ins = {"allowed_tools": READ_ONLY} | (
            {} if "tool_calls" in expect else {"tool_calls": changing_calls(of_bot)}
        )
        expect |= {"state_after": list(map(_name_and_arguments, actions))} | (
            {} if of_user else {**stand_ins, "stand_ins": [*stand_ins]}
        )
    return expect


def _name_and_arguments(call: Record) -> dict[str, Any]:
    """A tau2 action, assertion or tool call as `{name, arguments}`."""
    return {"name": call.get("func_name") or call["name"], "arguments": call.get("arguments") or {}}


def read_tau2_results(results: Record, where: str) -> Iterator[Transcript]:
    """A transcript for each tau2 simulation, with its task as the goal and a full reward as success.

    The turns of the goal's `history` are left out, as are marks such as `###STOP###`. Raises `InputError` for a voice
    run.
    """
    goals = {str(task["id"]): Goal.model_validate(tau2_goal(task)) for task in results["tasks"]}
    for run in results["simulations"]:
        place, ending = f"{where}, task {run['task_id']}", _ENDINGS.get(run["termination_reason"], "setup_error")
        if run.get("ticks") and not run.get("messages"):
            raise InputError(
                f"{place}: it is a voice run, which has ticks and no messages. Only text runs can be read."
            )
        goal, turns = (
            goals[str(run["task_id"])],
            read_turns(list(_flatten_tool_messages(run.get("messages") or [])), place),
        )
        # Its messages begin with those that the task starts from, which the goal has as its history and its calls.
        turns = turns[_count_history_turns(goal) :]
        for turn in turns:
            turn.text = _CONTROL_TOKEN.sub("", turn.text).strip()
            turn.tool_calls = turn.tool_calls or ([] if turn.speaker == "system" or _expects_user_calls(goal) else None)
        reward = (run.get("reward_info") or {}).get("reward")
        yield Transcript(goal, turns, run.get("trial"), ending, None if reward is None else reward > 0.999)


def _flatten_tool_messages(messages: Sequence[Record]) -> Iterator[Record]:
    """The messages in order, with each bundle of `tool_messages` replaced by its members."""
    for message in messages:
        yield from message.get("tool_messages") or [message]


def _count_history_turns(goal: Goal) -> int:
    """The number of turns in the goal's history, where consecutive messages of one role are one turn."""
    return len(list(groupby(turn.role for turn in goal.history)))


def _expects_user_calls(goal: Goal) -> bool:
    """Whether the goal expects the user to make tool calls."""
    return bool(goal.expect and goal.expect.user_tool_calls)
