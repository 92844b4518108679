"""A bot that is a graph of one turn, with a memory for each dialogue."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from usergraph.models.model import Model
from usergraph.models.specs import build_model
from usergraph.nodes.base.context import Context
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Ontology
from usergraph.support.callbacks import outside_our_graph
from usergraph.support.seeds import derive_seed
from usergraph.systems.bot import Bot, Reply, Session, as_reply


class Agent(Bot):
    """The graph gets `history` and `memory`, and leaves `reply`, `memory`, `calls` and `state`."""

    graph: Any
    ontology: Ontology

    def __init__(self, model: Model | None, memory: BaseModel) -> None:
        """`memory` is that of a new dialogue. A graph copies it before it changes it."""
        self._model = model
        self._blank: dict[str, Any] = {"history": [], "memory": memory}
        self._dialogues: dict[str, dict[str, Any]] = {}

    def load(self) -> None:
        if self._model:
            self._model.load()

    async def reply(self, message: str | None, session: Session) -> Reply:
        before, usage = self._dialogues.get(session.id, self._blank), Usage()
        history = [*before["history"], Turn(speaker="user", text=message or "")]
        left = await self._run(
            self.graph, before | {"history": history}, derive_seed(session.seed, len(history)), usage
        )
        history = [*history, Turn(speaker="system", text=left["reply"])]
        self._dialogues[session.id] = {"history": history, "memory": left["memory"]}
        spent = usage.model_dump() if usage.calls else None
        return as_reply(
            {"reply": left["reply"], "tool_calls": left["calls"] or None, "state": left["state"], "usage": spent}
        )

    async def close(self, session: Session) -> None:
        self._dialogues.pop(session.id, None)

    async def _run(self, graph: Any, given: dict[str, Any], seed: int, usage: Usage) -> Any:
        with outside_our_graph():
            return await graph.ainvoke(given, context=Context(self._model, self.ontology, seed, usage))


def own_model(spec: Any) -> Model:
    """From `system.model`: a name, an object, or `{name, ...options}`. A named one is greedy unless told otherwise."""
    options = dict(spec) if isinstance(spec, Mapping) else {"name": spec}
    target = options.pop("name", "local")
    if target is None:
        raise InputError("system.model: name a model, such as local or openai:NAME.")
    is_named = isinstance(target, str) and not target.startswith("python:")
    return build_model(target, ({"temperature": 0} if is_named else {}) | options, "system.model")
