"""tau2-bench's tasks, and tau-bench's tasks and recorded runs."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from usergraph.corpora.own_transcripts import read_turns
from usergraph.corpora.transcript import Transcript
from usergraph.schema.goal import Goal

# Both benchmarks score the database that a dialogue leaves, so only the calls that change it count.
READ_ONLY = ("get_*", "find_*", "search_*", "list_*", "calculate", "think", "transfer_to_human_agents")
_PARTS = ("reason_for_call", "known_info", "unknown_info", "task_instructions")


def tau2_goal(task: Mapping[str, Any]) -> dict[str, Any]:
    scenario, wanted = task["user_scenario"], task.get("evaluation_criteria") or {}
    told = scenario["instructions"]
    parts = [told] if isinstance(told, str) else [told.get(part) or "" for part in _PARTS]
    actions = [action for action in wanted.get("actions") or [] if action.get("requestor", "assistant") == "assistant"]
    return {
        "id": task["id"],
        "description": " ".join(part.strip() for part in parts if part.strip(". \n")),
        "persona": scenario.get("persona"),
        "expect": _expected(actions, wanted.get("communicate_info")) | {"criteria": wanted.get("nl_assertions")},
    }


def read_tau_runs(runs: Sequence[Mapping[str, Any]], where: str) -> Iterator[Transcript]:
    for run in runs:
        task = run["info"]["task"]
        expect = _expected(task["actions"], task.get("outputs"))
        goal = Goal.model_validate({"id": run["task_id"], "description": task["instruction"], "expect": expect})
        turns = read_turns(run["traj"], f"{where}, task {run['task_id']}")
        yield Transcript(goal, turns, run.get("trial"), success=run["reward"] > 0.999 if "reward" in run else None)


def _expected(actions: Sequence[Mapping[str, Any]], says: Any) -> dict[str, Any]:
    calls = []
    for action in actions:
        arguments, compared = action.get("arguments", action.get("kwargs")) or {}, action.get("compare_args")
        if not any(fnmatchcase(action["name"], pattern) for pattern in READ_ONLY):
            kept = {key: value for key, value in arguments.items() if compared is None or key in compared}
            calls.append({"name": action["name"], "arguments": kept})
    return {"tool_calls": calls, "allowed_tools": list(READ_ONLY), "says": says}
