"""The first of chain of thought's two calls."""

from typing import Any

from langgraph.runtime import Runtime

from usergraph.models.model import Call
from usergraph.nodes.base.context import Context, complete
from usergraph.nodes.base.state import Node, TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.prompts.builder import one_line, render_prompt
from usergraph.schema.errors import SimulatorError
from usergraph.support.console import print_notice

_CUE = "Step by step:"


def reasoner(max_tokens: int = 256) -> Node:
    """A node that has the model think about `prompt`, and adds the thoughts to it. They are kept in `details`."""
    has_warned = False

    async def reason(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return `prompt` with the model's reasoning added, and that reasoning in `details`.

        Raises SimulatorError if the model ran out of tokens before giving any. Other empty reasoning is warned of once.
        """
        nonlocal has_warned
        call = Call(render_prompt("reason", prompt=state["prompt"]), _CUE, max_tokens=max_tokens)
        thoughts = await complete(runtime.context, call)
        reasoning = one_line(thoughts.text).removeprefix(_CUE).strip()
        if not reasoning and thoughts.truncated:
            raise SimulatorError("The model ran out of tokens before it gave any reasoning: raise model.max_tokens.")
        if not reasoning and not has_warned:
            has_warned = True
            cause = (
                "The model's reasoning was refused or filtered" if thoughts.filtered else "The model gave no reasoning"
            )
            print_notice(f"{cause}, so a turn is written without any. `details.reasoning` is empty in each such turn.")
        return {
            "prompt": render_prompt("reason", prompt=state["prompt"], cue=_CUE, reasoning=reasoning),
            "details": {"reasoning": reasoning},
        }

    return with_traits(reason, Traits(features={"reasoning": 1}))
