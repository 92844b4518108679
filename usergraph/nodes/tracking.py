"""The nodes that put a state tracker around a strategy."""

from typing import Any

from langgraph.runtime import Runtime

from usergraph.evaluation.metrics.belief import Belief, Step, checklist, tracker_scores
from usergraph.models.model import FormError
from usergraph.nodes.context import Context
from usergraph.nodes.state import TurnState
from usergraph.nodes.tracker import track
from usergraph.nodes.traits import Traits, with_traits
from usergraph.prompts.goals import listed
from usergraph.schema.errors import NeedsTasks
from usergraph.schema.goal import Goal

# The tracker can be wrong, and a goal can be impossible, so the user is not held for ever.
_MOST_GOODBYES_STOPPED = 3


class TrackedState(TurnState, total=False):
    remaining: list[Step]
    again: bool
    inner_memory: dict[str, Any]


async def track_state(state: TrackedState, runtime: Runtime[Context]) -> dict[str, Any]:
    belief, record = Belief(domains=state["memory"].get("belief", {})), {}
    if len(state["history"]) > 1:
        try:
            belief = await track(belief, state["goal"], state["history"], runtime.context)
        except FormError as error:
            record["error"] = str(error)
    steps = checklist(state["goal"], belief, runtime.context.ontology)
    done, remaining = ([step.summary for step in steps if step.done == is_done] for is_done in (True, False))
    notes = [f"Done: {listed(done)}."] if done else []
    notes.append(f"Still to do: {listed(remaining)}." if remaining else "Nothing is left to do, so say goodbye.")
    domains = belief.model_dump()["domains"]
    return {
        "notes": [*state["notes"], *notes],
        "remaining": [step for step in steps if not step.done],
        "again": False,
        "memory": {**state["memory"], "belief": domains},
        "inner_memory": state["memory"].get("inner", {}),
        "details": {"tracker": {"state": domains, "done": done, "remaining": remaining, **record}},
    }


async def check_goodbye(state: TrackedState) -> dict[str, Any]:
    """An early goodbye is written again, once. If it is still a goodbye, a template brings up what remains."""
    if not state["leaving"] or state["gave_up"] or not state["remaining"]:
        return {"again": False}
    stopped = state["memory"].get("goodbyes_stopped", 0)
    if state["again"]:
        return {"again": False, "leaving": False, "utterance": state["remaining"][0].line, "source": "template"}
    if stopped >= _MOST_GOODBYES_STOPPED:
        return {"gave_up": True}
    return {
        "again": True,
        "notes": [*state["notes"], f"Do not say goodbye yet. First {state['remaining'][0].summary}."],
        "memory": {**state["memory"], "goodbyes_stopped": stopped + 1, "inner": state["inner_memory"]},
        "details": {"stopped_goodbye": state["utterance"]},
    }


def _needs_tasks(goal: Goal) -> None:
    if not goal.tasks:
        raise NeedsTasks(f"Goal `{goal.id}` has no tasks, which the state tracker needs to know what remains.")


with_traits(track_state, Traits(goal_checks=(_needs_tasks,), scorers={"dst": tracker_scores}))
