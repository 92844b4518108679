"""The modules of a blackboard whose model is tuned: each has it write the next lines of the symbolic sequence."""

from collections.abc import Callable, Sequence

from langgraph.runtime import Runtime

from usergraph.agents.blackboard import notation
from usergraph.agents.blackboard.board import Board, Values
from usergraph.agents.speech import ANYTHING_ELSE
from usergraph.models.model import Call
from usergraph.nodes.base.context import Context, complete
from usergraph.schema.database import Row
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.errors import SetupError

Service = Callable[[str, str, Values], list[Row]]
"""Gives the rows for a service's name, one of its methods, and the arguments."""
_ACCEPTING = {"select", "affirm", "affirm_intent"}
_LONGEST_LINE = 128


async def track(board: Board, runtime: Runtime[Context]) -> Board:
    """A board update with the `service`, `intent`, `proposed` values and `requested` slots that the model writes.

    `proposed` is the new values by slot, as yet unchecked. It also sets `accepts`, and the `sequence` so far. Raises
    `SetupError` if the ontology has no domain.
    """
    context, ontology = runtime.context, runtime.context.ontology
    if not ontology.domains:
        raise SetupError("The blackboard has no domain to serve. Give --ontology, or keep schema.json beside SGD.")
    routing = _Sequence(context, notation.routing_lines(board["memory"].service, board["window"][-1].text))
    service = await routing.write("service", list(ontology.domains))
    sequence, slots = (
        _Sequence(context, notation.context_lines(service, ontology, board["window"])),
        ontology.slots(service),
    )
    acts = (await sequence.write("acts")).split(", ")
    intent = await sequence.write("intent", [*notation.intents_of(service, ontology), notation.NONE])
    given, asked = notation.read_values(await sequence.write("sets")), (await sequence.write("asks")).split(", ")
    return {
        "service": service,
        "intent": intent,
        "accepts": not _ACCEPTING.isdisjoint(acts),
        "proposed": {slot: value for slot, value in given.items() if slot in slots and slots[slot].informable},
        "requested": [slot for slot in asked if slot in slots],
        "sequence": sequence.text,
    }


async def execute_by_model(board: Board, context: Context, serve: Service) -> Board:
    """A board update after entering the turn's values, and making the call, if any, that the model then chooses.

    The call's arguments come from the state, and a method that lacks a required one cannot be chosen.
    """
    service, symbols = board["service"], board["memory"].model_copy(deep=True)
    symbols.service, symbols.intent, symbols.requested = service, board["intent"], board["requested"]
    held = symbols.state[service] = symbols.state.get(service, {}) | board["proposed"]
    values, intents = {s: v for s, v in held.items() if v != DONT_CARE}, notation.intents_of(service, context.ontology)
    ready = [name for name, intent in intents.items() if values.keys() >= set(intent.required)]
    sequence, calls = _Sequence(context, board["sequence"] + notation.line("state", notation.write_values(held))), []
    call = await sequence.write("call", [notation.NONE, *ready, *[notation.NEXT_RESULT] * (service in symbols.results)])
    if call in intents:
        arguments = {
            slot: values[slot] for slot in (*intents[call].required, *intents[call].optional) if slot in values
        }
        symbols.results[service], symbols.offered[service] = serve(service, call, arguments), 0
        calls.append({"name": call, "arguments": arguments})
    elif call == notation.NEXT_RESULT:
        symbols.offered[service] += 1
    written = sequence.text + notation.line("results", notation.results_text(symbols, call))
    return {"memory": symbols, "state": symbols.state, "calls": calls, "sequence": written}


async def respond(board: Board, runtime: Runtime[Context]) -> Board:
    """A board update with the `acts` and `reply` that the model writes. An empty reply offers more help."""
    sequence = _Sequence(runtime.context, board["sequence"])
    acts, reply = notation.read_acts(await sequence.write("action"), board["service"]), await sequence.write("response")
    return {"acts": acts, "reply": ANYTHING_ELSE if reply in ("", notation.NONE) else reply}


class _Sequence:
    """A text that grows by the lines that the model writes."""

    def __init__(self, context: Context, text: str) -> None:
        self._context, self.text = context, text

    async def write(self, label: str, choices: Sequence[str] = ()) -> str:
        """Have the model write the line `label`, append it to `text`, and return its value.

        The value is one of `choices` if there are any. A single choice needs no call.
        """
        allowed = tuple(f" {choice}\n" for choice in choices)
        call = Call(f"{self.text}{label}:", max_tokens=_LONGEST_LINE, stop=("\n",), choices=allowed)
        value = choices[0] if len(choices) == 1 else (await complete(self._context, call)).text.strip()
        self.text += notation.line(label, value)
        return value
