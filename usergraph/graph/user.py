"""The dialogue's user node: one run of the strategy."""

import time
from functools import partial
from typing import Any

from usergraph.graph.state import Cast, DialogueState
from usergraph.models.model import Call
from usergraph.nodes.acting import chosen_calls, notes_on_calls
from usergraph.nodes.context import Context
from usergraph.nodes.state import TurnInput
from usergraph.reading.reader import with_readings
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.errors import SimulatorError
from usergraph.support.secrets import hide_in_data
from usergraph.support.seeds import derive_seed
from usergraph.support.threads import in_own_thread

_WORDLESS_GOODBYE = "Goodbye."


async def _read(state: DialogueState, cast: Cast) -> list[Turn]:
    """The turns so far, each with its reading."""
    originals = cast.originals[state["session_id"]]
    real = originals.restore(state["turns"])
    read = await with_readings(real, originals.goal, cast.ontology, cast.scoring.reader)
    return [originals.hide(n, turn) if n in originals.turns else turn for n, turn in enumerate(read)]


async def _act(state: DialogueState, cast: Cast, context: Context) -> list[dict[str, Any]] | None:
    """The calls that the user makes before it speaks. None, if it has no tools that it can use."""
    instance = cast.sessions[state["session_id"]].environment if cast.scoring.toolkit else None
    if not (instance and instance.tools_of("user") and cast.user_can_act):
        return None
    instance.turn = len(state["turns"])
    if state["turns"]:
        for call in await chosen_calls(instance.tools_of("user"), state["goal"], state["turns"], context):
            await in_own_thread(partial(instance.call, "user", call["name"], call["arguments"]))
    return hide_in_data(instance.calls_of_turn())


async def next_turn(state: DialogueState, cast: Cast) -> DialogueState:
    if (opening := state["goal"].opening) and all(turn.speaker != "user" for turn in state["turns"]):
        sent = Turn(speaker="user", text=opening, source="goal")
        return {"turns": [*state["turns"], sent], "turn_seconds": [*state["turn_seconds"], 0.0], "end_reason": None}
    turns = await _read(state, cast) if cast.strategy.traits.needs_readings and state["turns"] else state["turns"]
    goal, usage, started = state["goal"], Usage(), time.perf_counter()
    calls: list[Call] = []
    # Only the words: the bot's state and tool calls are its insides.
    unheard = turns[len(state["history"]) :]
    history = [*state["history"], *(Turn(speaker=t.speaker, text=t.text, reading=t.reading) for t in unheard)]
    seed = derive_seed(state["seed"], len(state["turns"]))
    context = Context(cast.model, cast.ontology, seed, usage, calls, cast.examples)
    made = await _act(state, cast, context)
    given: TurnInput = {
        "goal": goal.model_copy(update={"variables": {}, "expect": None, "environment": None}),
        "persona": goal.persona,
        "history": list(history),
        "memory": state["memory"],
        "notes": [] if made is None else notes_on_calls(turns, made),
    }
    said: Any = (await cast.strategy.graph.ainvoke(given, context=context, version="v2")).value or {}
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
