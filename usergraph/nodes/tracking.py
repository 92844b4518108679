"""The nodes that put a state tracker around a strategy."""

from itertools import pairwise
from typing import Any

from langgraph.runtime import Runtime

from usergraph.evaluation.metrics.belief import Belief, ChecklistItem, checklist, tracker_scores
from usergraph.models.model import FormError
from usergraph.nodes.base.channels import with_kept_entries
from usergraph.nodes.base.context import Context
from usergraph.nodes.base.state import Node, TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.nodes.subgoals import MORE_TO_COME, partial_goal, subgoals_of
from usergraph.nodes.tracker import update_belief
from usergraph.prompts.goals import join_with_and
from usergraph.schema.errors import NeedsTasks
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology

# The tracker can be wrong, and a goal can be impossible, so the user is not held for ever.
_MOST_GOODBYES_STOPPED = 3


class TrackedState(TurnState, total=False):
    """A turn's state, with what `state_tracker` and `check_goodbye` pass between them."""

    again: bool
    """Whether `check_goodbye` wants the turn written once more."""
    _remaining: list[ChecklistItem]
    _memory_before: dict[str, Any]


def state_tracker(*, reveal: bool = False) -> Node:
    """A node that has the model track the dialogue's state, and says in `notes` what is done and what remains.

    With `reveal`, it also cuts `goal` down to its subgoals so far, and adds each when the one before it is met.
    """

    async def track_state(state: TrackedState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the updated belief in the memory, and `notes` on what is done and what remains.

        With `reveal`, `goal` is cut down to the subgoals so far. A form that the model fails to fill in leaves the
        belief as it was, and the error goes into `details`.
        """
        goal, memory, ontology = state["goal"], state["memory"], runtime.context.ontology
        belief, record = Belief(domains=memory.get("belief", {})), {}
        if len(state["history"]) > 1:
            try:
                belief = await update_belief(belief, goal, state["history"], runtime.context)
            except FormError as error:
                record["error"] = str(error)
        steps, domains = checklist(goal, belief, ontology), belief.model_dump()["domains"]
        done, remaining = _done_and_remaining(steps)
        update: dict[str, Any] = {
            "notes": [*state["notes"], *_progress_notes(steps, may_leave=True)],
            "again": False,
            "_remaining": [step for step in steps if not step.done],
            "_memory_before": memory,
            "memory": with_kept_entries(memory, belief=domains),
            "details": {"tracker": {"state": domains, "done": done, "remaining": remaining, **record}},
        }
        if reveal:
            subgoals, before = subgoals_of(goal), memory.get("revealed", 0)
            shown = _subgoals_to_show(own_steps := _steps_by_subgoal(goal, belief, ontology), before)
            update["goal"] = partial_goal(goal, subgoals[:shown])
            may_leave = shown == len(subgoals) and bool(own_steps[-1] or shown == before)
            notes = _progress_notes([step for steps in own_steps[:shown] for step in steps], may_leave=may_leave)
            update["notes"] = [*state["notes"], *notes, *([MORE_TO_COME] if shown < len(subgoals) else [])]
            update["memory"] = with_kept_entries(update["memory"], revealed=shown)
            update["details"] |= {"subgoals_shown": shown, "subgoals": len(subgoals)}
        return update

    features = {"planning": 1} if reveal else {}
    return with_traits(track_state, Traits(features, goal_checks=(_require_tasks,), scorers={"dst": tracker_scores}))


def _done_and_remaining(steps: list[ChecklistItem]) -> tuple[list[str], list[str]]:
    """The summaries of the steps that are done, and of those that remain."""
    return [step.summary for step in steps if step.done], [step.summary for step in steps if not step.done]


def _progress_notes(steps: list[ChecklistItem], *, may_leave: bool) -> list[str]:
    """Notes for the prompt on what is done and still to do. With `may_leave` and nothing left, one says to leave."""
    done, remaining = _done_and_remaining(steps)
    notes = [f"Done: {join_with_and(done)}."] if done else []
    if remaining:
        return [*notes, f"Still to do: {join_with_and(remaining)}."]
    return [*notes, "Nothing is left to do, so say goodbye."] if may_leave else notes


def _steps_by_subgoal(goal: Goal, belief: Belief, ontology: Ontology) -> list[list[ChecklistItem]]:
    """For each subgoal in order, the checklist steps that it adds to those before it."""
    subgoals = subgoals_of(goal)
    so_far = [checklist(partial_goal(goal, subgoals[: n + 1]), belief, ontology) for n in range(len(subgoals))]
    return [steps[len(earlier) :] for earlier, steps in pairwise([[], *so_far])]


def _subgoals_to_show(steps: list[list[ChecklistItem]], before: int) -> int:
    """How many subgoals to show now, given that `before` were shown: one more for each that is met, and at least 1.

    A subgoal with no steps to track is given a turn of its own.
    """
    shown = max(before, 1)
    while shown < len(steps) and all(step.done for step in steps[shown - 1]) and (steps[shown - 1] or shown == before):
        shown += 1
    return shown


async def check_goodbye(state: TrackedState) -> dict[str, Any]:
    """Stop a goodbye that comes while steps remain, by setting `again` so that the turn is written once more.

    If the second try is a goodbye too, a template brings up what remains. After three stopped goodbyes in a dialogue,
    the next sets `gave_up`.
    """
    if not state.get("leaving") or state.get("gave_up") or not state["_remaining"]:
        return {"again": False}
    stopped, first = state["memory"].get("goodbyes_stopped", 0), state["_remaining"][0]
    if state["again"]:
        return {"again": False, "leaving": False, "utterance": first.line, "source": "template"}
    if stopped >= _MOST_GOODBYES_STOPPED:
        return {"gave_up": True}
    undone = {name: state["_memory_before"].get(name, {}) for name in state["nested_turns"]}
    return {
        "again": True,
        "notes": [*state["notes"], f"Do not say goodbye yet. First {first.summary}."],
        "memory": with_kept_entries(state["memory"] | undone, goodbyes_stopped=stopped + 1),
        "details": {"stopped_goodbye": state["utterance"]},
    }


def _require_tasks(goal: Goal) -> None:
    """Raise NeedsTasks if the goal has no tasks, which the state tracker needs."""
    if not goal.tasks:
        raise NeedsTasks(f"Goal `{goal.id}` has no tasks, which the state tracker needs to know what remains.")
