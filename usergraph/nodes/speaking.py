"""The three steps that most strategies end in: build the prompt, generate, clean."""

from collections.abc import Awaitable, Callable
from typing import Any

from langgraph.runtime import Runtime

from usergraph.language.cleaning import clean_output
from usergraph.models.model import Call
from usergraph.nodes.context import Context, complete, model_of
from usergraph.nodes.state import TurnState
from usergraph.prompts.builder import CUE, SPEAKERS, PromptStyle
from usergraph.schema.errors import SimulatorError

Node = Callable[..., Awaitable[dict[str, Any]]]
_TRIES = 3


def prompt_builder(style: PromptStyle) -> Node:
    """A node that writes `prompt`. What overflows the model's context goes oldest turn first; the goal stays."""

    async def build_prompt(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        history = state["history"]
        for dropped in range(max(len(history), 1)):
            prompt = style.render(state["goal"], runtime.context.ontology, history[dropped:], state["persona"])
            if model_of(runtime.context).fits(Call(prompt, CUE)):
                return {"prompt": prompt, "lines": 2 if style.level == 5 else 1}
        raise SimulatorError("The goal and the bot's last reply alone overflow the model's context window.")

    return build_prompt


async def generate(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
    """Answer `prompt` as the customer, into `raw`. An answer with no words of the customer's is asked for again."""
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
    raise SimulatorError(
        f"The model said nothing as the customer in {_TRIES} tries. Last: {completion.text[:200]!r}.{hint}"
    )


async def clean(state: TurnState) -> dict[str, Any]:
    """Turn `raw` into `utterance` and `leaving`."""
    prompt = Call(state.get("prompt", ""), CUE).text
    cleaned = clean_output(state["raw"], prompt, truncated=state.get("truncated", False))
    return {"utterance": cleaned.text, "leaving": cleaned.leaving}
