"""understand -> plan -> phrase -> verify -> (phrase again | template), or draft -> veto -> draft again"""

from typing import Any, Literal

from pydantic import PositiveInt

from usergraph.graph import StrategyGraph, strategy_graph
from usergraph.nodes import TurnState
from usergraph.nodes.grounded import (
    GroundedState,
    Manner,
    draft_and_veto,
    is_set_phrase,
    move_phraser,
    move_planner,
    template_phraser,
    understand,
    verifier,
)
from usergraph.schema.errors import InputError  # In a copy: from usergraph import InputError


def grounded(
    manner: Manner,
    phrasing: Literal["model", "template"] = "model",
    reading: Literal["rules", "model"] | None = None,
    tries: PositiveInt = 3,
    planning: Literal["code", "model"] = "code",
    planner: Any = None,
    phraser: Any = None,
) -> StrategyGraph:
    """Code keeps the goal and plans each move, or vetoes a model's. Every draft is checked before it is sent."""
    del reading  # The run takes it for its default reader.
    if planning == "model" and (planner or phraser):
        raise InputError("strategy.planning=model takes no planner or phraser, since one call does both. Leave it out.")
    if phrasing == "template" and phraser:
        raise InputError("strategy.phrasing=template would never call strategy.phraser. Leave one of them out.")
    if planning == "model":
        return _planned_by_model(manner, tries)
    plan, template = move_planner(manner, planner, phrasing=phrasing), template_phraser(manner)
    if phrasing == "template":
        return strategy_graph(understand, plan, template, state=GroundedState)

    async def after_plan(state: GroundedState) -> Literal["phrase", "template"]:
        return "template" if is_set_phrase(state["move"]) else "phrase"

    async def after_verify(state: GroundedState) -> Literal["phrase", "template", "__end__"]:
        return "__end__" if state["utterance"] else "phrase" if len(state["rejected"]) < tries else "template"

    graph = strategy_graph(understand, plan, state=GroundedState).add_conditional_edges("plan", after_plan)
    graph.add_node(move_phraser(manner, phraser)).add_node(verifier(manner)).add_node(template)
    return graph.add_edge("phrase", "verify").add_conditional_edges("verify", after_verify)


def _planned_by_model(manner: Manner, tries: int) -> StrategyGraph:
    async def after_veto(state: TurnState) -> Literal["draft", "__end__"]:
        return "__end__" if state["utterance"] else "draft"

    return strategy_graph(*draft_and_veto(manner, tries)).add_conditional_edges("veto", after_veto)
