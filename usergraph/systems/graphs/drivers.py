"""Running one step of a graph's thread, in this process or on a LangGraph server."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, Protocol
from uuid import UUID

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.pregel import Pregel
from langgraph.pregel.remote import RemoteGraph
from langgraph.types import Interrupt
from pydantic import BaseModel

from usergraph.schema.errors import SetupError
from usergraph.support.callbacks import call_users_function
from usergraph.support.secrets import describe_error
from usergraph.systems.bot import Session


class GraphResult(NamedTuple):
    """The output and state of a graph's run. It `is_paused` at an interrupt, or at a breakpoint, which has none."""

    output: Any
    state: Any
    interrupts: list[Interrupt]
    is_paused: bool


class Driver(Protocol):
    """The interface for running a graph, wherever it lives."""

    remembers: bool
    """Whether the graph keeps its own state from one turn to the next."""

    async def input_keys(self) -> list[str]:
        """The keys that the graph's input may have."""

    async def run(self, given: Any, session: Session) -> GraphResult:
        """Run the graph on `given` in the session's thread until it ends or pauses, and return the result."""

    async def forget(self, session: Session) -> None:
        """Drop whatever the driver itself keeps of the session's thread."""


class _IdentitySerialiser:
    """A serialiser that keeps objects unchanged, since a graph written without a checkpointer may hold any."""

    def dumps_typed(self, obj: Any) -> tuple[str, Any]:
        """`("object", obj)`, with nothing serialised."""
        return "object", obj

    def loads_typed(self, data: tuple[str, Any]) -> Any:
        """The object that `dumps_typed` was given."""
        return data[1]


class LocalDriver:
    """Runs a graph in this process.

    One without a checkpointer is lent one, which holds its thread only while it is paused.
    """

    def __init__(self, graph: Pregel[Any, Any, Any, Any]) -> None:
        self.remembers = isinstance(graph.checkpointer, BaseCheckpointSaver)
        self._saver = InMemorySaver(serde=_IdentitySerialiser())
        self._graph = graph if self.remembers else graph.copy({"checkpointer": self._saver})

    async def input_keys(self) -> list[str]:
        """The names of the graph's state channels, without the internal ones that start with `__`."""
        return [channel for channel in self._graph.stream_channels_list if not channel.startswith("__")]

    async def run(self, given: Any, session: Session) -> GraphResult:
        """Run the graph on `given` in the session's thread until it ends or pauses, and return the result.

        Raises `SetupError` if it fails while its context lacks a required field.
        """
        config: RunnableConfig = {
            "configurable": session.variables | dict.fromkeys(("thread_id", "session_id"), session.id)
        }
        context, missing = _runtime_context(self._graph.context_schema, session.variables)
        try:
            output = await call_users_function(self._graph.ainvoke, given, config, context=context)
        except (AttributeError, KeyError, TypeError) as error:
            if not missing:
                raise
            reason = f"The graph's context needs `{missing[0]}`. Give it among the goal's `variables`."
            raise SetupError(f"{reason} {describe_error(error)}") from error
        snapshot = await call_users_function(self._graph.aget_state, config)
        interrupts = list(output.get("__interrupt__", ())) if isinstance(output, dict) else []
        if not (is_paused := bool(snapshot.next or interrupts)):
            await self.forget(session)
        return GraphResult(output, snapshot.values, interrupts, is_paused)

    async def forget(self, session: Session) -> None:
        """Delete the session's thread from the lent checkpointer. A graph's own checkpointer is left alone."""
        if session.id in self._saver.storage:
            self._saver.delete_thread(session.id)


def _runtime_context(schema: Any, variables: Mapping[str, Any]) -> tuple[dict[str, Any] | None, list[str]]:
    """The graph's runtime context, made from the goal's variables, and the required fields that they lack.

    A dataclass or pydantic schema gets only its own fields, or None if one is missing. Any other gets all variables.
    """
    if dataclasses.is_dataclass(schema):
        defaults = {field.name: (field.default, field.default_factory) for field in dataclasses.fields(schema)}
        required = {name: all(each is dataclasses.MISSING for each in both) for name, both in defaults.items()}
    elif isinstance(schema, type) and issubclass(schema, BaseModel):
        required = {name: field.is_required() for name, field in schema.model_fields.items()}
    else:
        return dict(variables), sorted(getattr(schema, "__required_keys__", set()) - variables.keys())
    missing = [name for name, is_required in required.items() if is_required and name not in variables]
    return None if missing else {name: variables[name] for name in required if name in variables}, missing


class RemoteDriver:
    """Runs a graph on a LangGraph server.

    Its blocking client is used where it has one, since the async one belongs to the first event loop.
    """

    remembers = True

    def __init__(self, graph: RemoteGraph) -> None:
        self._graph, self._keys = graph, list[str]()
        self._client: Any = graph.sync_client or graph.client

    async def input_keys(self) -> list[str]:
        """The keys of the graph's input schema, fetched once, or `["messages"]` if the server gives none."""
        if not self._keys:
            try:
                found = await call_users_function(
                    partial(self._client.assistants.get_schemas, self._graph.assistant_id)
                )
            except Exception:
                # A graph's name is not always taken for an assistant's id. A server that is down fails the run.
                return ["messages"]
            self._keys = list((found.get("input_schema") or {}).get("properties") or ["messages"])
        return self._keys

    async def run(self, given: Any, session: Session) -> GraphResult:
        """Run the graph on `given` in the session's thread until it ends or pauses, and return the result.

        Raises `SetupError` for HTTP 401, 403, 404 and 422.
        """
        config, graph = {"configurable": {"thread_id": str(UUID(session.id))}}, self._graph
        invoke, get_state = (graph.invoke, graph.get_state) if graph.sync_client else (graph.ainvoke, graph.aget_state)
        try:
            await call_users_function(invoke, given, config, context=session.variables or None)
            snapshot = await call_users_function(get_state, config)
        except Exception as error:
            if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404, 422):
                raise SetupError(f"The graph's server refused the run. {describe_error(error)}") from error
            raise
        interrupts = [each for task in snapshot.tasks for each in task.interrupts if task.result is None]
        return GraphResult(snapshot.values, snapshot.values, interrupts, bool(snapshot.next or interrupts))

    async def forget(self, session: Session) -> None:
        """Do nothing: the thread stays on its server, where it can be inspected."""
