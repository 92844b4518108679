"""A strategy: a graph that writes one user turn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph

from usergraph.nodes.context import Context
from usergraph.nodes.state import TurnInput, TurnOutput, TurnState
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.plugins import call_with_options, find

Builder = StateGraph[Any, Any, Any, Any]
Compiled = CompiledStateGraph[Any, Any, Any, Any]


def strategy_graph(state: type = TurnState) -> Builder:
    """An empty graph with a strategy's input, output and context. Subclass `TurnState` for keys of your own."""
    return StateGraph(state, Context, input_schema=TurnInput, output_schema=TurnOutput)


def _accept(goal: Goal) -> None:
    return None


@dataclass(frozen=True)
class Strategy:
    """A compiled strategy, and what a run must know about it."""

    graph: Compiled
    needs_model: bool = True
    goal_source: str | None = None
    """The goal source whose ontology and scorers suit this strategy, when the goals come from a file."""
    check_goal: Callable[[Goal], None] = _accept
    """Raises `InputError` for a goal that the strategy cannot play."""


def compiled(graph: Builder, name: str) -> Compiled:
    # A turn is written in one go, so a strategy has no use for the checkpoints of the dialogue around it.
    return graph.compile(checkpointer=False, name=name)


def build_strategy(spec: object, options: Mapping[str, Any], prefix: str = "strategy") -> Strategy:
    """From a name, a graph, or a function that takes options and returns a graph."""
    made = find("strategies", spec) if isinstance(spec, str) else spec
    name = spec if isinstance(spec, str) else getattr(spec, "__name__", "strategy")
    if callable(made):
        made = call_with_options(made, options, prefix)
    elif options:
        raise InputError(f"{prefix}.{next(iter(options))}: a finished graph takes no options.")
    if isinstance(made, StateGraph):
        made = compiled(made, name.rpartition(":")[2])
    if isinstance(made, CompiledStateGraph):
        made = Strategy(made)
    if not isinstance(made, Strategy):
        raise InputError(f"{prefix}: `{name}` should be a LangGraph graph or return one, not {type(made).__name__}.")
    return made
