"""The grounded user's nodes that take in the bot's reply and plan the next move."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from langgraph.runtime import Runtime

from usergraph.nodes.base.channels import with_kept_entries
from usergraph.nodes.base.context import Context
from usergraph.nodes.base.hooks import Function, load_hook
from usergraph.nodes.base.state import Node
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.nodes.grounded.catching_up import catch_up
from usergraph.nodes.grounded.caveats import code_planning_caveats
from usergraph.nodes.grounded.exchange import Exchange
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.own_moves import checked_move, record_custom_move
from usergraph.nodes.grounded.planner import proposed_move, record_move
from usergraph.nodes.grounded.progress import GoalProgress, TaskProgress
from usergraph.nodes.grounded.state import GroundedState
from usergraph.reading.situation import Situation
from usergraph.reading.verifier import UtteranceSpec
from usergraph.schema.act import Act
from usergraph.schema.errors import NeedsTasks
from usergraph.schema.goal import Goal
from usergraph.schema.move import Move
from usergraph.schema.reading import Reading

_MOST_ANGER = 3
_STYLES = ("terse", "typos", "changes_mind", "all_at_once", "impatient")


async def understand(state: GroundedState) -> dict[str, Any]:
    """Return the reading of the bot's last reply as `heard`. It is empty if there is none."""
    return {"heard": (state["history"][-1].reading if state["history"] else None) or Reading()}


def move_planner(
    manner: Manner | None = None, planner: Function | None = None, *, phrasing: Literal["model", "template"] = "model"
) -> Node:
    """A node that decides the `move`, from `heard` and the progress, which it keeps in the memory.

    `planner` gets the built-in planner's move, and returns the one to make. `phrasing` is for the run's notices.
    """
    usual = manner or Manner()
    own = None if planner is None else load_hook(planner, "planner", "move", "state", "runtime")

    async def plan(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the next `move`, the updated progress in `memory`, and whether the user leaves or gives up.

        The user's own planner, if there is one, may replace the built-in move.
        """
        manner, context, memory = usual.of(state["goal"]), runtime.context, dict(state["memory"])
        progress = _load_progress(state, manner, context)
        heard, setbacks = state["heard"].acts(progress.current), sum(task.setbacks for task in progress.tasks)
        exchange = Exchange(state["goal"], progress, state["heard"], context.ontology, manner, context.rng)
        move = proposed = proposed_move(exchange)
        if own:
            made = await own(proposed.model_copy(deep=True), state={**state, "memory": memory}, runtime=runtime)
            move = checked_move(made, proposed)
        (record_move if move == proposed else record_custom_move)(move, exchange)
        domain, task = state["goal"].tasks[progress.current].domain, progress.tasks[progress.current]
        known = [Act("inform", domain, slot, value) for slot, value in task.said.items()]
        reply = state["history"][-1].text if state["history"] else ""
        anger = _anger_level(move, progress, setbacks)
        replaced = {} if move == proposed else {"proposed": {"move": proposed.name, "planned": proposed.planned}}
        return {
            "move": move,
            "rejected": [],
            "_brief": UtteranceSpec(move.planned, Situation.after([heard], [domain]), known, reply),
            "_anger": anger,
            "memory": with_kept_entries(memory, progress=progress.model_dump(mode="json")),
            "leaving": move.name == "goodbye",
            "gave_up": move.name == "give_up",
            "details": {**_turn_details(move, manner, anger), **replaced},
        }

    caveats = (code_planning_caveats(usual, phrasing, has_planner=bool(own)),)
    traits = own.traits if own else Traits(needs_model=False)
    return with_traits(plan, replace(traits, reads_notes=False, caveats=caveats))


def _anger_level(move: Move, progress: GoalProgress, setbacks_before: int) -> int:
    """This turn's anger from 0 to 3: the number of upsets so far, if an angry customer is upset now, and else 0.

    An upset is a setback, having to ask whether it is done, or a dropped task.
    """
    upsets = sum(task.setbacks + task.checked + task.dropped for task in progress.tasks)
    has_setback = sum(task.setbacks for task in progress.tasks) > setbacks_before
    is_upset = has_setback or move.name == "check" or progress.tasks[progress.current].dropped
    return min(upsets, _MOST_ANGER) if "angry" in progress.behaviours and is_upset else 0


def _turn_details(move: Move, manner: Manner, anger: int) -> Mapping[str, Any]:
    """The turn's `details`: `move`, `planned`, `again`, `anger` and the `behaviours` shown. Empty ones are left out.

    `move` is the move's name, `planned` its acts, and `again` whether it is a repeat.
    """
    shown = {"side_question": move.name == "side_question", "presses": move.name == "press", "angry": anger}
    shown |= {"vague": any(act.intent == "vague" for act in move.acts)}
    shown |= {style: getattr(manner, style) for style in _STYLES} | {"changes_mind": move.name == "change"}
    details = {"move": move.name, "planned": move.planned, "again": move.lead == "again", "anger": anger}
    behaviours = [name for name, is_shown in shown.items() if is_shown]
    return {name: value for name, value in {**details, "behaviours": behaviours}.items() if value}


def _load_progress(state: GroundedState, manner: Manner, context: Context) -> GoalProgress:
    """The progress from the memory or, if there is none, a new one with its behaviours drawn.

    A new one takes in the history, since a goal's `opening` or `script` may have been sent already.
    """
    goal = state["goal"]
    if stored := state["memory"].get("progress"):
        progress = GoalProgress.model_validate(stored)
        # A strategy around this one may reveal the goal task by task.
        progress.tasks += [TaskProgress() for _ in goal.tasks[len(progress.tasks) :]]
        return progress
    progress = GoalProgress(tasks=[TaskProgress() for _ in goal.tasks], behaviours=manner.draw(context.rng))
    catch_up(progress, state["history"], goal, context.ontology)
    return progress


def _require_tasks(goal: Goal) -> None:
    """Raise NeedsTasks if the goal has no tasks."""
    if not goal.tasks:
        raise NeedsTasks(f"Goal `{goal.id}`: grounded needs `tasks`. `usergraph goals --model` writes them from prose.")


with_traits(understand, Traits(needs_model=False, needs_readings=True, goal_checks=(_require_tasks,)))
