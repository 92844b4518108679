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
from usergraph.systems.bot import Bot, BotReply, Session, as_reply


class Agent(Bot):
    """The base of the reference bots, which runs `graph` once a turn.

    The graph takes `history` and `memory`, and returns `reply`, `memory`, `calls` and `state`.
    """

    graph: Any
    ontology: Ontology

    def __init__(self, model: Model | None, memory: BaseModel) -> None:
        """Keep the model, and the `memory` that each dialogue starts with. A graph must copy it before changing it."""
        self._model = model
        self._new_dialogue: dict[str, Any] = {"history": [], "memory": memory}
        self._dialogues: dict[str, dict[str, Any]] = {}

    def load(self) -> None:
        """Load the model, if there is one."""
        if self._model:
            self._model.load()

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The graph's reply to `message`, with its calls, state and usage. It updates the session's memory."""
        before, usage = self._dialogues.get(session.id, self._new_dialogue), Usage()
        history = [*before["history"], Turn(speaker="user", text=message or "")]
        output = await self._run(
            self.graph, before | {"history": history}, derive_seed(session.seed, len(history)), usage
        )
        history = [*history, Turn(speaker="system", text=output["reply"])]
        self._dialogues[session.id] = {"history": history, "memory": output["memory"]}
        spent = usage.model_dump() if usage.calls else None
        return as_reply(
            {"reply": output["reply"], "tool_calls": output["calls"] or None, "state": output["state"], "usage": spent}
        )

    async def close(self, session: Session) -> None:
        """Forget the session's history and memory."""
        self._dialogues.pop(session.id, None)

    async def _run(self, graph: Any, given: dict[str, Any], seed: int, usage: Usage) -> Any:
        """The final state of `graph` for `given`, run apart from the simulator's graph. It adds to `usage`."""
        with outside_our_graph():
            return await graph.ainvoke(given, context=Context(self._model, self.ontology, seed, usage))


def build_agent_model(spec: Any) -> Model:
    """The bot's model for `system.model`: a name, an object, or `{name, ...options}`.

    A named one has temperature 0 unless told otherwise. Raises `InputError` if the name is None.
    """
    options = dict(spec) if isinstance(spec, Mapping) else {"name": spec}
    target = options.pop("name", "local")
    if target is None:
        raise InputError("system.model: name a model, such as local or openai:NAME.")
    is_named = isinstance(target, str) and not target.startswith("python:")
    return build_model(target, ({"temperature": 0} if is_named else {}) | options, "system.model")
