"""understand -> plan -> phrase -> verify -> (phrase again | template), or draft -> veto -> draft again"""

from typing import Literal

from pydantic import PositiveInt

from usergraph.graph.strategy import Builder, strategy_graph
from usergraph.nodes.grounded.by_model.steps import DraftState, drafting
from usergraph.nodes.grounded.manner import Manner
from usergraph.nodes.grounded.steps import GroundedState, speaking, understanding
from usergraph.nodes.grounded.steps import planning as planning_by_code
from usergraph.prompts.parts import is_set_phrase

Next = Literal["phrase", "template", "__end__"]


def grounded(
    manner: Manner,
    phrasing: Literal["model", "template"] = "model",
    reading: Literal["rules", "model"] | None = None,
    tries: PositiveInt = 3,
    planning: Literal["code", "model"] = "code",
) -> Builder:
    """Code keeps the goal and plans each move, or vetoes a model's. Every draft is checked before it is sent."""
    del reading  # The run takes it for its default reader.
    if planning == "model":
        return _planned_by_model(manner, tries)
    plan = planning_by_code(manner, phrasing)
    phrase, verify, template = speaking(manner)
    if phrasing == "template":
        return strategy_graph(understanding(), plan, template, state=GroundedState)

    async def after_plan(state: GroundedState) -> Literal["phrase", "template"]:
        return "template" if is_set_phrase(state["move"]) else "phrase"

    async def after_verify(state: GroundedState) -> Next:
        return "__end__" if state["utterance"] else "phrase" if len(state["rejected"]) < tries else "template"

    graph = strategy_graph(understanding(), plan, state=GroundedState).add_conditional_edges("plan", after_plan)
    graph.add_node(phrase).add_node(verify).add_node(template).add_edge("phrase", "verify")
    return graph.add_conditional_edges("verify", after_verify)


def _planned_by_model(manner: Manner, tries: int) -> Builder:
    async def after_veto(state: DraftState) -> Literal["draft", "__end__"]:
        return "__end__" if state["utterance"] else "draft"

    return strategy_graph(*drafting(manner, tries), state=DraftState).add_conditional_edges("veto", after_veto)
