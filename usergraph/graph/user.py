"""The dialogue's user node: one run of the strategy."""

import time

from usergraph.graph.state import Cast, DialogueState
from usergraph.models.model import Call
from usergraph.nodes.context import Context
from usergraph.nodes.state import TurnInput, TurnOutput
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.errors import SimulatorError
from usergraph.support.seeds import derive_seed

_WORDLESS_GOODBYE = "Goodbye."


async def next_turn(state: DialogueState, cast: Cast) -> DialogueState:
    goal, usage, started = state["goal"], Usage(), time.perf_counter()
    calls: list[Call] = []
    given: TurnInput = {
        "goal": goal.model_copy(update={"variables": {}, "expect": None}),
        "persona": goal.persona,
        # Only the words: the bot's state and tool calls are its insides.
        "history": [Turn(speaker=turn.speaker, text=turn.text) for turn in state["turns"]],
        "memory": state["memory"],
        "notes": [],
    }
    seed = derive_seed(state["seed"], len(state["turns"]))
    context = Context(cast.model, cast.ontology, seed, usage, calls, cast.examples)
    said: TurnOutput = await cast.strategy.graph.ainvoke(given, context=context) or {}  # type: ignore[assignment]
    text, leaving = said.get("utterance", "").strip(), said.get("leaving") or said.get("gave_up")
    if not text and not leaving:
        raise SimulatorError("The strategy returned no `utterance`.")
    turn = Turn(
        speaker="user",
        text=text or _WORDLESS_GOODBYE,
        raw=said.get("raw"),
        source=said.get("source", "model" if usage.calls else "template") if text else "template",
        tokens=usage,
        details=said.get("details") or None,
    )
    turn.model_dump_json()  # Details that cannot be stored must fail here, where it costs one dialogue.
    return {
        "turns": [*state["turns"], turn],
        "turn_seconds": [*state["turn_seconds"], round(time.perf_counter() - started, 4)],
        "prompts": [call.text for call in calls],
        "memory": said.get("memory", state["memory"]),
        "end_reason": "user_gave_up" if said.get("gave_up") else "user_done" if leaving else None,
    }
