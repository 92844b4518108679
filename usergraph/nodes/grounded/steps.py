"""plan, phrase, verify and template, as nodes."""

from dataclasses import replace
from typing import Any

from langgraph.runtime import Runtime

from usergraph.language.typos import with_typos
from usergraph.nodes.context import Context
from usergraph.nodes.grounded.catching_up import catch_up
from usergraph.nodes.grounded.caveats import planned_by_code
from usergraph.nodes.grounded.exchange import Exchange
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.planner import next_move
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
from usergraph.schema.reading import Reading
from usergraph.values.text import words

_EXAMPLES, _MOST_ANGER = 4, 3
_STYLES = ("terse", "typos", "changes_mind", "all_at_once", "impatient")


class GroundedState(TurnState, total=False):
    heard: Reading
    move: Move
    brief: Brief
    anger: int
    copied: bool
    rejected: list[dict[str, Any]]


def understanding() -> Node:
    """A node that puts the reading of the bot's last reply into `heard`."""

    async def understand(state: GroundedState) -> dict[str, Any]:
        return {"heard": (state["history"][-1].reading if state["history"] else None) or Reading()}

    return with_traits(understand, Traits(needs_model=False, needs_readings=True, goal_checks=(_has_tasks,)))


def planning(usual: Manner, phrasing: str) -> Node:
    """A node that decides the `move`, for a customer of the `usual` manner and its goal's behaviours."""

    async def plan(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        manner = usual.of(state["goal"])
        progress, context = _progress(state, manner, runtime.context), runtime.context
        heard, setbacks = state["heard"].acts(progress.current), sum(task.setbacks for task in progress.tasks)
        move = next_move(Exchange(state["goal"], progress, state["heard"], context.ontology, manner, context.rng))
        domain, task = state["goal"].tasks[progress.current].domain, progress.tasks[progress.current]
        known = [Act("inform", domain, slot, value) for slot, value in task.said.items()]
        reply = state["history"][-1].text if state["history"] else ""
        upsets = sum(task.setbacks + task.checked + task.dropped for task in progress.tasks)
        is_upset = sum(task.setbacks for task in progress.tasks) > setbacks or move.name == "check" or task.dropped
        anger = min(upsets, _MOST_ANGER) if "angry" in progress.behaviours and is_upset else 0
        shown = {"side_question": move.name == "side_question", "presses": move.name == "press", "angry": anger}
        shown |= {"vague": any(act.intent == "vague" for act in move.acts)}
        shown |= {style: getattr(manner, style) for style in _STYLES} | {"changes_mind": move.name == "change"}
        details: dict[str, Any] = {"move": move.name, "planned": move.planned, "again": move.lead == "again"}
        details["anger"] = anger
        details["behaviours"] = [name for name, is_shown in shown.items() if is_shown]
        return {
            "move": move,
            "brief": Brief(move.planned, Situation.after([heard], [domain]), known, reply),
            "anger": anger,
            "rejected": [],
            "memory": progress.model_dump(mode="json"),
            "leaving": move.name == "goodbye",
            "gave_up": move.name == "give_up",
            "details": {name: value for name, value in details.items() if value},
        }

    return with_traits(plan, Traits(needs_model=False, reads_notes=False, caveats=(planned_by_code(usual, phrasing),)))


def speaking(usual: Manner) -> tuple[Node, Node, Node]:
    """The nodes phrase, verify and template."""

    async def phrase(state: GroundedState, runtime: Runtime[Context]) -> dict[str, Any]:
        manner = usual.of(state["goal"])
        move, context, persona = state["move"], runtime.context, state["persona"] or manner.persona
        examples = examples_of(move, state["brief"], manner, context, _EXAMPLES)
        about, reply = " ".join([persona or "", *state["notes"]]), state["brief"].before
        text, raw = await reworded(examples, reply, about, context, terse=manner.terse)
        # What a persona adds is wanted. What a model adds unasked is mostly beside the point.
        text = text if persona else trimmed(text, replace(state["brief"], planned=move.acts), context.ontology)
        said = led(text, move, manner, context, state["anger"])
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
        move, context, manner = state["move"], runtime.context, usual.of(state["goal"])
        text = led(template_of(move, state["brief"], manner, context), move, manner, context, state["anger"])
        details = {"rejected": state["rejected"]} if state["rejected"] else {}
        return {"utterance": typed(text, state, runtime.context), "source": "template", "details": details}

    def typed(text: str, state: GroundedState, context: Context) -> str:
        """A typo stays only if the move can still be read."""
        if not usual.of(state["goal"]).typos:
            return text
        faults = problems(text, state["brief"], context.ontology)
        return with_typos(text, context.rng, lambda tried: problems(tried, state["brief"], context.ontology) == faults)

    by_code = Traits(needs_model=False)
    return phrase, with_traits(verify, by_code), with_traits(template, by_code)


def _progress(state: GroundedState, manner: Manner, context: Context) -> Progress:
    """The stored progress. At first there is none, but a goal's `opening` or `script` may have been sent."""
    if state["memory"]:
        return Progress.model_validate(state["memory"])
    goal = state["goal"]
    progress = Progress(tasks=[TaskProgress() for _ in goal.tasks], behaviours=manner.draw(context.rng))
    catch_up(progress, state["history"], goal, context.ontology)
    return progress


def _has_tasks(goal: Goal) -> None:
    if not goal.tasks:
        raise NeedsTasks(f"Goal `{goal.id}`: grounded needs `tasks`. `usergraph goals --model` writes them from prose.")
