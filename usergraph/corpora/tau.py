"""The recorded runs of tau-bench."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from usergraph.schema.goal import Goal
from usergraph.transcripts.own import read_turns
from usergraph.transcripts.transcript import Transcript

# Both benchmarks score the database that a dialogue leaves, so only the calls that change it count.
READ_ONLY = ("get_*", "find_*", "search_*", "list_*", "calculate", "think", "transfer_to_human_agents")


def read_tau_runs(runs: Sequence[Mapping[str, Any]], where: str) -> Iterator[Transcript]:
    """A transcript for each tau-bench run, with its task as the goal and a full reward as success."""
    for run in runs:
        task = run["info"]["task"]
        expect = {
            "tool_calls": changing_calls(task["actions"]),
            "allowed_tools": READ_ONLY,
            "says": task.get("outputs"),
        }
        goal = Goal.model_validate({"id": run["task_id"], "description": task["instruction"], "expect": expect})
        turns = read_turns(run["traj"], f"{where}, task {run['task_id']}")
        yield Transcript(goal, turns, run.get("trial"), success=run["reward"] > 0.999 if "reward" in run else None)


def changing_calls(actions: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The `expected_call` of each action that changes the database, which is any not matched by `READ_ONLY`."""
    changing = (action for action in actions if not any(fnmatchcase(action["name"], each) for each in READ_ONLY))
    return list(map(expected_call, changing))


def expected_call(action: Mapping[str, Any]) -> dict[str, Any]:
    """An action as `{name, arguments}`, with only the arguments in its `compare_args`, or all if it has none."""
    arguments, compared = action.get("arguments", action.get("kwargs")) or {}, action.get("compare_args")
    return {
        "name": action["name"],
        "arguments": {k: v for k, v in arguments.items() if compared is None or k in compared},
    }
