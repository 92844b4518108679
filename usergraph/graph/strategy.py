"""A strategy: a graph that writes one user turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from usergraph.nodes.base.context import Context
from usergraph.nodes.base.state import Node, TurnInput, TurnOutput, TurnState
from usergraph.nodes.base.traits import Traits, combine_traits
from usergraph.schema.errors import InputError
from usergraph.support.plugins import call_with_options, find_plugin

StrategyGraph = StateGraph[Any, Any, Any, Any]
Builder = StrategyGraph
Compiled = CompiledStateGraph[Any, Any, Any, Any]


def strategy_graph(*steps: Any, state: type = TurnState) -> StrategyGraph:
    """An uncompiled graph with a strategy's input, output and context, which starts with `steps` in a row, if any.

    A step is a node or a pair of a name and a node. For keys of your own, pass a subclass of `TurnState` as `state`.
    """
    graph: StrategyGraph = StateGraph(state, Context, input_schema=TurnInput, output_schema=TurnOutput)
    previous = START
    for step in steps:
        name, node = step if isinstance(step, tuple) else (_node_name(step), step)
        graph.add_node(name, node).add_edge(previous, name)
        previous = name
    return graph


def _node_name(step: Any) -> str:
    """The `__name__` of a node. Raises `InputError` for a strategy, an uncalled node factory or a nameless object."""
    if isinstance(step, StateGraph | CompiledStateGraph | str | Mapping):
        raise InputError("strategy_graph takes nodes. To make one of a strategy, wrap it in nested(...).")
    if not hasattr(step, "__name__"):
        raise InputError(f"strategy_graph takes nodes or (name, node), one an argument, not a {type(step).__name__}.")
    if getattr(step, "__annotations__", {}).get("return") is Node:
        raise InputError(f"`{step.__name__}` makes a node, so call it: {step.__name__}(...).")
    return str(step.__name__)


@dataclass(frozen=True)
class Strategy:
    """A strategy's compiled graph, and the combined traits of its nodes."""

    graph: Compiled
    traits: Traits


def build_strategy(spec: object, options: Mapping[str, Any], prefix: str = "strategy") -> Strategy:
    """The compiled strategy for `spec`: a name, a graph, or a function that takes `options` and returns a graph.

    Raises `InputError` for an unknown name, a wrong option or a graph that does not compile. `prefix` names the setting
    in the message.
    """
    made = find_plugin("strategies", spec) if isinstance(spec, str) else spec
    name = spec if isinstance(spec, str) else getattr(spec, "__name__", "strategy")
    if callable(made):
        made = call_with_options(made, options, prefix)
    elif options:
        raise InputError(f"{prefix}.{next(iter(options))}: a finished graph takes no options.")
    if isinstance(made, StateGraph):
        try:
            made = made.compile(name=name.rpartition(":")[2])
        except ValueError as error:
            raise InputError(f"{prefix}: the graph of `{name}` does not compile: {error}") from error
    if not isinstance(made, CompiledStateGraph):
        raise InputError(f"{prefix}: `{name}` should be a LangGraph graph or return one, not {type(made).__name__}.")
    return Strategy(made, _graph_traits(made))


@cache
def template_strategy() -> Strategy:
    """The `grounded` strategy with template phrasing and no model, built once. It carries on where a script ends."""
    return build_strategy("grounded", {"phrasing": "template"})


def _graph_traits(graph: Compiled) -> Traits:
    """The combined traits of the graph's nodes, at any depth. A node that declares none is taken to need the model."""

    def node_traits(node: Any) -> Traits:
        """The traits of a subgraph, or those that a node's function declares, or else the defaults."""
        if isinstance(node, CompiledStateGraph):
            return _graph_traits(node)
        return getattr(getattr(node, "afunc", None), "traits", Traits())

    return combine_traits(node_traits(spec.runnable) for spec in graph.builder.nodes.values())
