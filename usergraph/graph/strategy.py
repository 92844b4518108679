"""A strategy: a graph that writes one user turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from usergraph.nodes.base.context import Context
from usergraph.nodes.base.state import Node, TurnInput, TurnOutput, TurnState
from usergraph.nodes.base.traits import Traits, combined
from usergraph.schema.errors import InputError
from usergraph.support.plugins import call_with_options, find

StrategyGraph = StateGraph[Any, Any, Any, Any]
Builder = StrategyGraph
Compiled = CompiledStateGraph[Any, Any, Any, Any]


def strategy_graph(*steps: Any, state: type = TurnState) -> StrategyGraph:
    """A graph with a strategy's input, output and context, which starts with `steps` in a row, if any.

    A step is a node or a pair of a name and a node. Subclass `TurnState` for keys of your own.
    """
    graph: StrategyGraph = StateGraph(state, Context, input_schema=TurnInput, output_schema=TurnOutput)
    previous = START
    for step in steps:
        name, node = step if isinstance(step, tuple) else (_name_of(step), step)
        graph.add_node(name, node).add_edge(previous, name)
        previous = name
    return graph


def _name_of(step: Any) -> str:
    """The name of a node. What is often mistaken for one is an `InputError`."""
    if isinstance(step, StateGraph | CompiledStateGraph | str | Mapping):
        raise InputError("strategy_graph takes nodes. To make one of a strategy, wrap it in nested(...).")
    if not hasattr(step, "__name__"):
        raise InputError(f"strategy_graph takes nodes or (name, node), one an argument, not a {type(step).__name__}.")
    if getattr(step, "__annotations__", {}).get("return") is Node:
        raise InputError(f"`{step.__name__}` makes a node, so call it: {step.__name__}(...).")
    return str(step.__name__)


@dataclass(frozen=True)
class Strategy:
    graph: Compiled
    traits: Traits


def build_strategy(spec: object, options: Mapping[str, Any], prefix: str = "strategy") -> Strategy:
    """From a name, a graph, or a function that takes options and returns a graph."""
    made = find("strategies", spec) if isinstance(spec, str) else spec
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
    return Strategy(made, _traits(made))


@cache
def by_templates() -> Strategy:
    """`grounded` with no model, which carries on where a script ends."""
    return build_strategy("grounded", {"phrasing": "template"})


def _traits(graph: Compiled) -> Traits:
    """A node that declares nothing may call the model, for all we know."""

    def of(node: Any) -> Traits:
        if isinstance(node, CompiledStateGraph):
            return _traits(node)
        return getattr(getattr(node, "afunc", None), "traits", Traits())

    return combined(of(spec.runnable) for spec in graph.builder.nodes.values())
