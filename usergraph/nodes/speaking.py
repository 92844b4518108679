"""The three steps that most strategies end in: build the prompt, generate, clean."""

from itertools import chain
from typing import Any

from langchain_core.runnables import RunnableLambda
from langgraph.runtime import Runtime

from usergraph.language.cleaning import clean_output
from usergraph.models.model import Call
from usergraph.nodes.base.context import Context, complete, model_of
from usergraph.nodes.base.state import Node, TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.prompts.builder import CUE, SPEAKERS, PromptStyle, style_features, turn_prompt
from usergraph.prompts.templates import CustomTemplate
from usergraph.schema.errors import SimulatorError
from usergraph.support.callbacks import is_unobserved
from usergraph.support.console import print_notice

_TRIES = 3


def prompt_builder(style: PromptStyle | None = None, *, reserve: int = 0) -> Node:
    """A node that writes `prompt`, leaving room for `reserve` more tokens.

    What overflows the model's context goes in this order: whole shots, the last first; then the oldest turns.
    """
    style = PromptStyle.model_validate(style or {})
    own = None if style.template is None else CustomTemplate(style.template)
    left_out = {"shots", "notes"} - own.variables if own else set()

    async def build_prompt(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the fullest `prompt` that fits the model's context, dropping shots and then old turns.

        Raises SimulatorError if none fits. Warns once of shots or notes that the user's template does not show.
        """
        shots, history, context = state.get("shots", []), state["history"], runtime.context
        for name in sorted(name for name in left_out if state.get(name)):
            left_out.remove(name)
            print_notice(
                f"The strategy has `{name}` for the prompt, and the template {style.template} does not show them."
            )
        goal, persona, notes = state["goal"], state["persona"], state["notes"]
        tries = [(shots[:kept], history) for kept in range(len(shots), -1, -1)]
        for some, recent in chain(tries, (([], history[dropped:]) for dropped in range(1, len(history)))):
            prompt = turn_prompt(style, goal, context.ontology, recent, persona, some, notes, own)
            if model_of(context).fits(Call(prompt, CUE), reserve):
                dropped = {"shots_dropped": len(shots) - len(some), "turns_dropped": len(history) - len(recent)}
                details = {name: count for name, count in dropped.items() if count}
                return {"prompt": prompt, "lines": 2 if style.level == 5 else 1, "details": details}
        raise SimulatorError("The goal and the bot's last reply alone overflow the model's context window.")

    files = (str(style.template),) if own else ()
    return with_traits(build_prompt, Traits(style_features(style), files=files, reads_notes="notes" not in left_out))


async def generate(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
    """Return the model's answer to `prompt` as `raw`, uncleaned, with `truncated` and `source`.

    It asks up to three times for one that has the customer's words or leaves. Raises SimulatorError if none does.
    """
    call = Call(state["prompt"], CUE, lines=state.get("lines", 1), stop=(f"\n{SPEAKERS['system']}:",))
    for attempt in range(_TRIES):
        completion = await complete(runtime.context, call)
        if any(clean_output(completion.text, call.text)):
            return {
                "raw": completion.text,
                "truncated": completion.truncated,
                "source": "retry" if attempt else "model",
            }
    hint = " It ran out of tokens: raise model.max_tokens." if completion.truncated else ""
    hint = " Its content filter held the answer back." if completion.filtered else hint
    raise SimulatorError(
        f"The model said nothing as the customer in {_TRIES} tries. Last: {completion.text[:200]!r}.{hint}"
    )


async def clean(state: TurnState) -> dict[str, Any]:
    """Return `utterance`, which is the model's `raw` output cleaned, and whether the user is `leaving`."""
    prompt = Call(state.get("prompt", ""), CUE).text
    cleaned = clean_output(state["raw"], prompt, truncated=state.get("truncated", False))
    return {"utterance": cleaned.text, "leaving": cleaned.leaving}


def turn_writer(style: PromptStyle | None = None) -> Node:
    """A node that does build_prompt, generate and clean in one step of the graph. A trace shows all three."""
    build_prompt = prompt_builder(style)

    async def speak(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Build the prompt, generate and clean, and return the three updates merged."""
        update: Any = await _run_traced(build_prompt, state, runtime)
        update |= await _run_traced(generate, state | update, runtime)
        return {**update, **await _run_traced(clean, state | update)}

    return with_traits(speak, build_prompt.traits)  # type: ignore[attr-defined]


async def _run_traced(node: Node, state: TurnState, *arguments: Any) -> dict[str, Any]:
    """Run `node` and return its update. If callbacks are listening, it shows in the trace as a run of its own."""

    async def run(given: TurnState) -> dict[str, Any]:
        """Call the node on `given`, with the other arguments, and return its update."""
        return await node(given, *arguments)

    return await (run(state) if is_unobserved() else RunnableLambda(run, name=node.__name__).ainvoke(state))
