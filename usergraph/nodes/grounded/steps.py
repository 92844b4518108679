"""understand, plan, phrase, verify and template, as nodes."""

from dataclasses import replace
from typing import Any

from langgraph.runtime import Runtime

from usergraph.language.typos import with_typos
from usergraph.nodes.context import Context
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.planner import Planner
from usergraph.nodes.grounded.progress import Progress, TaskProgress
from usergraph.nodes.grounded.wording import examples_of, led, template_of
from usergraph.nodes.rewording import reworded
from usergraph.nodes.state import Node, TurnState
from usergraph.nodes.traits import Traits, with_traits
from usergraph.reading.situation import Situation
from usergraph.reading.trimming import trimmed
from usergraph.reading.verifier import Brief, problems
from usergraph.schema.act import Act
from usergraph.schema.errors import NeedsTasks
from usergraph.schema.goal import Goal
from usergraph.schema.move import Move
from usergraph.values.text import words

_EXAMPLES = 4


class GroundedState(TurnState, total=False):
    heard: list[Act]
    move: Move
    brief: Brief
    copied: bool
    rejected: list[dict[str, Any]]


def understanding() -> Node:
    """A node that puts what was read in the bot's last reply, as far as it bears on the task in hand, into `heard`."""

    async def understand(state: GroundedState) -> dict[str, Any]:
        progress = _progress(state)
        reading = state["history"][-1].reading if progress.last else None
        return {"heard": reading.acts(progress.current) if reading else []}

    return with_traits(understand, Traits(needs_model=False, needs_readings=True, goal_checks=(_has_tasks,)))


def speaking(manner: Manner) -> tuple[Node, Node, Node, Node]:
    """The nodes plan, phrase, verify and template, for a customer of this manner."""

    async def plan(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        progress, context = _progress(state), runtime.context
        move = Planner(state["goal"], progress, context.ontology, manner, context.rng).next_move(state["heard"])
        domain, task = state["goal"].tasks[progress.current].domain, progress.tasks[progress.current]
        known = [Act("inform", domain, slot, value) for slot, value in task.said.items()]
        reply = state["history"][-1].text if state["history"] else ""
        return {
            "move": move,
            "brief": Brief(move.planned, Situation.after([state["heard"]], [domain]), known, reply),
            "rejected": [],
            "memory": progress.model_dump(mode="json"),
            "leaving": move.name == "goodbye",
            "gave_up": move.name == "give_up",
            "details": {
                "move": move.name,
                "planned": move.planned,
                **({"again": True} if move.lead == "again" else {}),
            },
        }

    async def phrase(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        examples = examples_of(state["move"], state["brief"], manner, runtime.context, _EXAMPLES)
        persona = state["persona"] or manner.persona
        about, reply = " ".join([persona or "", *state["notes"]]), state["brief"].before
        text, raw = await reworded(examples, reply, about, runtime.context, terse=manner.terse)
        # What a persona adds is wanted. What a model adds unasked is mostly beside the point.
        text = (
            text
            if persona
            else trimmed(text, replace(state["brief"], planned=state["move"].acts), runtime.context.ontology)
        )
        said = led(text, state["move"], manner, runtime.context)
        return {"copied": words(text) in map(words, examples), "raw": raw, "utterance": said}

    async def verify(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        text, rejected = state["utterance"], state["rejected"]
        found = problems(text, state["brief"], runtime.context.ontology) if text else ["says nothing"]
        if any(turn.speaker == "user" and words(turn.text) == words(text) for turn in state["history"][-2:]):
            found.append("repeats the last turn")
        if found:
            return {"utterance": "", "rejected": [*rejected, {"text": text, "problems": found}]}
        details = {"copied": state["copied"], **({"rejected": rejected} if rejected else {})}
        said = typed(text, state, runtime.context)
        return {"utterance": said, "source": "retry" if rejected else "model", "details": details}

    async def template(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        move, context = state["move"], runtime.context
        text = led(template_of(move, state["brief"], manner, context), move, manner, context)
        details = {"rejected": state["rejected"]} if state["rejected"] else {}
        return {"utterance": typed(text, state, runtime.context), "source": "template", "details": details}

    def typed(text: str, state: GroundedState, context: Context) -> str:
        """A typo stays only if the move can still be read."""
        if not manner.typos:
            return text
        faults = problems(text, state["brief"], context.ontology)
        return with_typos(text, context.rng, lambda tried: problems(tried, state["brief"], context.ontology) == faults)

    by_code = Traits(needs_model=False)
    return with_traits(plan, by_code), phrase, with_traits(verify, by_code), with_traits(template, by_code)


def _progress(state: GroundedState) -> Progress:
    return Progress.model_validate(state["memory"] or {"tasks": [TaskProgress() for _ in state["goal"].tasks]})


def _has_tasks(goal: Goal) -> None:
    if not goal.tasks:
        raise NeedsTasks(f"Goal `{goal.id}`: grounded needs `tasks`. `usergraph goals --model` writes them from prose.")
