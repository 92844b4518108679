"""The dialogue's user node: one run of the strategy."""

import time
from functools import partial
from typing import Any

from usergraph.graph.state import DialogueContext, DialogueState
from usergraph.graph.strategy import template_strategy
from usergraph.graph.user_tools import choose_user_calls, notes_on_calls
from usergraph.models.model import Call
from usergraph.nodes.base.context import Context
from usergraph.nodes.base.state import TurnInput
from usergraph.reading.reader import with_readings
from usergraph.schema.dialogue import EndReason, Turn, Usage
from usergraph.schema.errors import SimulatorError
from usergraph.support.secrets import hide_in_data
from usergraph.support.seeds import derive_seed
from usergraph.support.threads import run_in_thread

_WORDLESS_GOODBYE = "Goodbye."


async def _turns_with_readings(state: DialogueState, dialogue_context: DialogueContext) -> list[Turn]:
    """The turns so far, with the reader's readings added. It reads the real words, and secrets are hidden again."""
    originals = dialogue_context.originals[state["session_id"]]
    real = originals.restore(state["turns"])
    read = await with_readings(real, originals.goal, dialogue_context.ontology, dialogue_context.scoring.reader)
    return [originals.hide(n, turn) if n in originals.turns else turn for n, turn in enumerate(read)]


async def _run_user_tools(
    state: DialogueState, dialogue_context: DialogueContext, context: Context
) -> list[dict[str, Any]] | None:
    """Execute the tool calls that the model chooses for the user, and return them with their results, secrets hidden.

    None if the user has no tools that it can use. No call is made before the dialogue's first turn.
    """
    instance = dialogue_context.sessions[state["session_id"]].environment if dialogue_context.scoring.toolkit else None
    if not (instance and instance.tools_of("user") and dialogue_context.user_can_act):
        return None
    instance.turn = len(state["turns"])
    if state["turns"]:
        for call in await choose_user_calls(instance.tools_of("user"), state["goal"], state["turns"], context):
            await run_in_thread(partial(instance.call, "user", call["name"], call["arguments"]))
    return hide_in_data(instance.calls_of_turn())


def _script_end_reason(turns: list[Turn]) -> EndReason:
    """How a script's last line ends the dialogue: `user_gave_up` if the bot just repeated itself, else `user_done`.

    A customer who stops after the same reply twice has given up, and has not left early.
    """
    replies = [turn.text for turn in turns if turn.speaker == "system"]
    return "user_gave_up" if len(replies) > 1 and replies[-1] == replies[-2] else "user_done"


async def next_turn(state: DialogueState, dialogue_context: DialogueContext) -> DialogueState:
    """The state's update that adds the user's next turn: the goal's next scripted line, or else the strategy's.

    Past the end of a `script`, `template_strategy` speaks. Otherwise the user's own tools are called before the
    strategy runs. Raises `SimulatorError` if it neither speaks nor leaves; leaving without words sends "Goodbye."
    """
    goal = state["goal"]
    if lines := goal.lines[sum(turn.speaker == "user" for turn in state["turns"]) :]:
        return {
            "turns": [*state["turns"], Turn(speaker="user", text=lines[0], source="goal")],
            "turn_seconds": [*state["turn_seconds"], 0.0],
            "end_reason": _script_end_reason(state["turns"])
            if goal.script and not goal.carry_on and not lines[1:]
            else None,
        }
    strategy = template_strategy() if goal.script else dialogue_context.strategy
    turns = (
        await _turns_with_readings(state, dialogue_context)
        if strategy.traits.needs_readings and state["turns"]
        else state["turns"]
    )
    usage, started = Usage(), time.perf_counter()
    calls: list[Call] = []
    # The strategy sees only the words and their readings, not the bot's state or tool calls.
    unheard = turns[len(state["history"]) :]
    history = [*state["history"], *(Turn(speaker=t.speaker, text=t.text, reading=t.reading) for t in unheard)]
    seed = derive_seed(state["seed"], len(state["turns"]))
    context = Context(dialogue_context.model, dialogue_context.ontology, seed, usage, calls, dialogue_context.examples)
    made = None if goal.script else await _run_user_tools(state, dialogue_context, context)
    given: TurnInput = {
        "goal": goal.model_copy(update={"variables": {}, "expect": None, "environment": None}),
        "persona": goal.persona,
        "history": list(history),
        "memory": state["memory"],
        "notes": [] if made is None else notes_on_calls(turns, made),
    }
    said: Any = (await strategy.graph.ainvoke(given, context=context, version="v2")).value or {}
    text, leaving = said.get("utterance", "").strip(), said.get("leaving") or said.get("gave_up")
    if not text and not leaving:
        raise SimulatorError("The strategy returned no `utterance`.")
    turn = Turn(
        speaker="user",
        text=text or _WORDLESS_GOODBYE,
        tool_calls=made,
        raw=said.get("raw"),
        source=said.get("source", "model" if usage.calls else "template") if text else "template",
        tokens=usage,
        details=said.get("details") or None,
    )
    turn.model_dump_json()  # Details that cannot be stored must fail here, where it costs one dialogue.
    return {
        "turns": [*turns, turn],
        "turn_seconds": [*state["turn_seconds"], round(time.perf_counter() - started, 4)],
        "history": history,
        "prompts": [call.text for call in calls],
        "memory": said.get("memory", state["memory"]),
        "end_reason": "user_gave_up" if said.get("gave_up") else "user_done" if leaving else None,
    }
