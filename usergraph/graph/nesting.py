"""One strategy as a node of another."""

from collections.abc import Mapping
from typing import Any

from langgraph.graph import START
from langgraph.runtime import Runtime

from usergraph.graph.strategy import Builder, build_strategy, strategy_graph
from usergraph.nodes.context import Context, branch
from usergraph.nodes.selection import EnsembleState, Selection, selector
from usergraph.nodes.state import Node, TurnInput, TurnState
from usergraph.nodes.traits import with_traits
from usergraph.schema.errors import InputError, SimulatorError


def nested(spec: Any, name: str = "inner", /, **more: Any) -> Node:
    """A node that writes the turn by another strategy: a name, `{"name": ..., option: value}` or a graph.

    That strategy gets this one's goal, history and notes, and keeps its own memory under `name`. `more` are
    further options for it.
    """
    options = more | (dict(spec) if isinstance(spec, Mapping) else {"name": spec})
    try:
        strategy = build_strategy(options.pop("name", "zero-shot"), options)
    except InputError as error:
        raise InputError(f"In the strategy's {name}: {error}") from error
    graph = strategy.graph

    async def run(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        memory = state["memory"].get(name, {})
        given = {key: value for key, value in state.items() if key in TurnInput.__annotations__} | {"memory": memory}
        said = await graph.ainvoke(given, context=branch(runtime.context, name))
        return {
            "leaving": False,
            "gave_up": False,
            **said,
            "memory": {**state["memory"], name: said.get("memory", memory)},
        }

    run.__name__ = name
    return with_traits(run, strategy.traits)


def side_by_side(members: Mapping[str, Any], selection: Selection, *, must_sample: bool = False) -> Builder:
    """members, all at once -> select"""
    graph = strategy_graph(state=EnsembleState)
    for name, spec in members.items():
        graph.add_node(name, _candidate(nested(spec, name), name)).add_edge(START, name)
    return graph.add_node("select", selector(list(members), selection, must_sample)).add_edge(list(members), "select")


def _candidate(member: Node, name: str) -> Node:
    async def propose(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        try:
            said = await member(state, runtime)
        except SimulatorError as error:
            return {"failures": {name: str(error)}}
        return {"candidates": {name: said | {"memory": said["memory"][name]}}}

    return with_traits(propose, member.traits)  # type: ignore[attr-defined]
