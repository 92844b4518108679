"""Strategies as nodes of another: one at a time, or side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from langgraph.errors import GraphBubbleUp
from langgraph.graph import START
from langgraph.runtime import Runtime

from usergraph.graph.strategy import Strategy, StrategyGraph, build_strategy, strategy_graph
from usergraph.nodes.base.channels import with_kept_entries
from usergraph.nodes.base.context import Context, nested_context
from usergraph.nodes.base.hooks import Function
from usergraph.nodes.base.state import Node, TurnInput, TurnState
from usergraph.nodes.base.traits import with_traits
from usergraph.nodes.selection import EnsembleState, Selection, turn_selector
from usergraph.schema.errors import InputError
from usergraph.support.secrets import describe_error


def nested(spec: Any, name: str = "inner", /, **more: Any) -> Node:
    """A node that writes the turn by another strategy: a name, `{"name": ..., option: value}` or a graph.

    That strategy gets this one's goal, history and notes, and keeps its own memory under `name`. `more` are
    further options for it. Its turn is also put in `nested_turns[name]`.
    """
    return _strategy_node(_build_nested(spec, name, more), name)


def side_by_side(
    members: Sequence[Any] | Mapping[str, Any],
    selection: Selection | Function = "consistency",
    *,
    share_memory: bool = False,
) -> StrategyGraph:
    """A graph in which all `members` write the turn at once, and the node `select` passes on the best.

    A member is what `nested` takes. Those of a list are named `member_1` and so on. `selection` is the options, or
    just their `selector`. With `share_memory`, all members go on from the memory of the one that was chosen.
    """
    if isinstance(members, str) or not members:
        raise InputError("side_by_side takes a list of strategies, or a dict of them by name.")
    named = members if isinstance(members, Mapping) else {f"member_{n}": spec for n, spec in enumerate(members, 1)}
    graph, built = strategy_graph(state=EnsembleState), dict[int, Strategy]()
    for name, spec in named.items():
        # Copies of one strategy share what it loads, such as a corpus of demonstrations.
        built[id(spec)] = built.get(id(spec)) or _build_nested(spec, name, {})
        graph.add_node(name, _candidate_node(_strategy_node(built[id(spec)], name), name)).add_edge(START, name)
    options = selection if isinstance(selection, Selection) else Selection.model_construct(selector=selection)
    select = turn_selector(list(named), options, must_sample=len(built) == 1 < len(named), share_memory=share_memory)
    return graph.add_node(select).add_edge(list(named), "select")


def _build_nested(spec: Any, name: str, more: dict[str, Any]) -> Strategy:
    """The strategy that `spec` names, zero-shot if it names none, with its own options over those of `more`.

    An `InputError` is raised again with `name` in its message.
    """
    options = more | (dict(spec) if isinstance(spec, Mapping) else {"name": spec})
    try:
        return build_strategy(options.pop("name", "zero-shot"), options)
    except InputError as error:
        raise InputError(f"In the strategy's {name}: {error}") from error


def _strategy_node(strategy: Strategy, name: str) -> Node:
    """A node called `name` that runs `strategy`'s graph for one turn, and has that strategy's traits."""
    graph = strategy.graph

    async def run(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        """The inner strategy's update: its turn, which is also put in `nested_turns`, and its memory under `name`."""
        memory = state["memory"].get(name, {})
        given = {key: value for key, value in state.items() if key in TurnInput.__annotations__} | {"memory": memory}
        turn = {"leaving": False, "gave_up": False} | await graph.ainvoke(
            given, context=nested_context(runtime.context, name)
        )
        memory = turn.pop("memory", memory)
        if turn.get("utterance") or turn["leaving"] or turn["gave_up"]:
            # A turn is written whole, so that it takes nothing over from one that was written before or beside it.
            turn = {"utterance": "", "raw": None, "source": None} | turn
        return {**turn, "nested_turns": {name: turn}, "memory": with_kept_entries(state["memory"], **{name: memory})}

    run.__name__ = name
    return with_traits(run, strategy.traits)


def _candidate_node(member: Node, name: str) -> Node:
    """A node that runs `member` as one candidate of an ensemble, and records a failure instead of raising it."""

    async def propose(state: TurnState, runtime: Runtime[Context]) -> dict[str, Any]:
        """The member's `nested_turns` and `memory`, or `failures` with the reason if it raised or wrote nothing."""
        try:
            said = await member(state, runtime)
        except GraphBubbleUp:
            raise
        except Exception as error:
            return {"failures": {name: describe_error(error)}}
        if not (said.get("utterance") or said["leaving"] or said["gave_up"]):
            return {"failures": {name: "It wrote nothing."}}
        return {"nested_turns": said["nested_turns"], "memory": said["memory"]}

    return with_traits(propose, member.traits)  # type: ignore[attr-defined]
