"""LangSmith, when its environment variables turn it on. No dialogue waits for it or depends on it."""

import time
from collections.abc import Mapping
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tracers.langchain import get_client
from langsmith import Client, uuid7
from langsmith.utils import LangSmithNotFoundError, get_tracer_project, tracing_is_enabled

from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.support.console import notice
from usergraph.support.secrets import describe_error

_PATIENCE_SECONDS = 15


class Tracing:
    def __init__(self, record: Mapping[str, Any]) -> None:
        settings = record["settings"]
        self._queue: SimpleQueue[tuple[str, list[dict[str, Any]]] | None] = SimpleQueue()
        self._sender = None
        if tracing_is_enabled():
            self._sender = Thread(target=self._send, args=[get_client(), get_tracer_project()], daemon=True)
            self._sender.start()
        self._metadata = {part: (settings[part] or {}).get("name") for part in ("strategy", "model", "system")}
        self._metadata |= {"seed": settings["seed"], "taxonomy": record["taxonomy"]}

    def config(self, goal: Goal, trial: int) -> RunnableConfig:
        """Metadata is copied at every step of a graph, so it is left out unless it will be seen."""
        if self._sender is None:
            return {"run_id": uuid7()}
        return {"run_id": uuid7(), "metadata": {**self._metadata, "goal": goal.id, "trial": trial}}

    def report(self, dialogue: Dialogue, config: RunnableConfig) -> None:
        """Link the dialogue to its trace, and queue its scores as feedback."""
        if self._sender is None:
            return
        dialogue.trace_id = str(config["run_id"])
        scores = {f"{scorer}.{name}": s for scorer, named in dialogue.scores.items() for name, s in named.items()}
        feedback = [{"key": key, "score": round(s, 4)} for key, s in scores.items() if isinstance(s, int | float)]
        self._queue.put((dialogue.trace_id, [{"key": "end_reason", "value": dialogue.end_reason}, *feedback]))

    def finish(self) -> None:
        if self._sender is not None:
            self._queue.put(None)
            self._sender.join(_PATIENCE_SECONDS)
            if self._sender.is_alive():
                notice("LangSmith is slow to answer, so some traces or scores may not have reached it.")

    def _send(self, client: Client, project_name: str | None) -> None:
        """On a thread of its own, because the client may ask the server, and retry, before it queues anything."""
        project, warned = None, False
        while item := self._queue.get():
            trace, feedback = item
            try:
                project = project or _project_id(client, project_name)
                for entry in feedback:
                    client.create_feedback(trace, trace_id=trace, session_id=project, **entry)
            except Exception as error:
                if not warned:
                    notice(f"LangSmith did not get some scores: {describe_error(error)}")
                warned = True
        client.flush(timeout=_PATIENCE_SECONDS)


def _project_id(client: Client, name: str | None) -> Any:
    """A new project comes into being a moment after its first trace arrives."""
    client.flush(timeout=_PATIENCE_SECONDS)
    for _ in range(_PATIENCE_SECONDS // 2):
        with suppress(LangSmithNotFoundError):
            return client.read_project(project_name=name).id
        time.sleep(1)
    return client.read_project(project_name=name).id
