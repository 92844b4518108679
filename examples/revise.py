"""A strategy of one's own: build_prompt -> draft -> criticise -> revise -> clean

usergraph run --strategy python:revise:revise --out runs/revise    (from this folder)
"""

from usergraph.graph import strategy_graph
from usergraph.nodes import TurnState, clean, generate, prompt_builder
from usergraph.prompts import PromptStyle


def revise(style: PromptStyle, criticism_tokens: int = 48):
    """The model drafts a line, criticises it, and writes it again."""

    async def criticise(state: TurnState, runtime):
        drafted = f"{state['prompt']}\n### DRAFT OF THE CUSTOMER'S LINE\n{state['raw'].strip()}\n### CRITICISM"
        question = "Does the draft miss a requirement, invent one, or sound like the ASSISTANT?"
        criticism = await runtime.context.ask(f"{drafted}\n{question}", max_tokens=criticism_tokens)
        return {
            "prompt": f"{drafted}\n{criticism.strip()}\n### BETTER LINE",
            "details": {"draft": state["raw"], "criticism": criticism},
        }

    return strategy_graph(prompt_builder(style), ("draft", generate), criticise, ("revise", generate), clean)
