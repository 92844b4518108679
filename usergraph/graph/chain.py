"""A strategy whose graph is a plain row of our own nodes, run without LangGraph's scheduler when nothing watches it.

Scheduling such a row takes more of the processor than all the rest of a turn. The graph stays the definition.
"""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from langgraph.graph import END, START
from langgraph.runtime import Runtime

from usergraph.nodes.context import Context
from usergraph.nodes.state import Node, TurnOutput, TurnState


@dataclass(frozen=True)
class Chain:
    steps: list[tuple[Node, bool]]
    """Each node, and whether it takes the runtime."""

    @classmethod
    def of(cls, graph: Any) -> Self | None:
        builder, steps = graph.builder, []
        following = dict(builder.edges)
        if builder.branches or builder.waiting_edges or len(following) < len(builder.edges):
            return None
        name = following.pop(START, END)
        while name != END:
            spec = builder.nodes[name]
            node: Any = getattr(spec.runnable, "afunc", None)
            is_plain = spec.input_schema is TurnState and not (spec.retry_policy or spec.cache_policy or spec.ends)
            if not (is_plain and getattr(node, "__module__", "").startswith("usergraph.nodes.")):
                return None
            steps.append((node, "runtime" in inspect.signature(node).parameters))
            name = following.pop(name, END)
        return cls(steps) if len(steps) == len(builder.nodes) else None

    async def ainvoke(self, given: Mapping[str, Any], context: Context) -> dict[str, Any]:
        state: dict[str, Any] = {**given, "details": {}}
        runtime = Runtime(context=context)
        for node, takes_runtime in self.steps:
            update = await (node(dict(state), runtime) if takes_runtime else node(dict(state)))
            state |= update | {"details": state["details"] | update.get("details", {})}
        return {key: value for key, value in state.items() if key in TurnOutput.__annotations__}
