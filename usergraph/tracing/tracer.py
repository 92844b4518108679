"""Tracing to LangSmith, when its environment variables turn it on. No dialogue waits for it or depends on it."""

import hashlib
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langchain_core.tracers.langchain import LangChainTracer
from langsmith import Client, get_tracing_context, uuid7
from langsmith.utils import LangSmithNotFoundError, get_tracer_project, tracing_is_enabled

from usergraph.preparation.dotted import dotted_settings
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice
from usergraph.support.secrets import describe_error, hide_in_data
from usergraph.tracing.feedback import Feedback, feedback_of, send_feedback

_PATIENCE_SECONDS = 15
_LONGEST_VALUE = 200
TRACED = ("settings", "taxonomy", "run", "destination")
"""The keys of its `record` that `Tracing` reads."""


class Destination(TypedDict):
    """The experiment that takes a run's traces, and the id of each goal's example."""

    project: str
    examples: dict[str, str]


def trace_metadata(record: Mapping[str, Any]) -> dict[str, Any]:
    """A run's metadata for LangSmith: its settings by dotted key, `run` and `taxonomy`, with secrets hidden.

    `run` is its name, and `taxonomy` its strategy's label. A text of over 200 characters is cut, and ends in its hash.
    """
    given = dotted_settings(record["settings"]) | {"run": record.get("run"), "taxonomy": record["taxonomy"]}
    metadata = hide_in_data({"model": None} | given)
    for key, value in metadata.items():
        if isinstance(value, str) and len(value) > _LONGEST_VALUE:
            digest = hashlib.sha256(value.encode(errors="replace")).hexdigest()
            metadata[key] = f"{value[:_LONGEST_VALUE]}... ({digest[:8]})"
    return metadata


@cache
def _hiding_client() -> Client:
    """The one shared LangSmith client that hides secrets in every step of a trace.

    That includes the steps of a bot's own graph and of the models.
    """
    return Client(anonymizer=hide_in_data)


class Tracing:
    """Links a run's dialogues to LangSmith traces, and sends their feedback from a background thread."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        """If tracing is on, choose the project and the client, and start the thread that sends feedback.

        `record` is the run's, and may also have its name as `run` and a `destination`. A notice says if it asks for a
        dataset but has no `destination` key.
        """
        self._queue: SimpleQueue[tuple[str, Feedback, Feedback] | None] = SimpleQueue()
        self._destination: Destination | None = record.get("destination")
        self._sender, self._metadata = None, trace_metadata(record)
        if tracing_is_enabled():
            context = get_tracing_context()
            own = context["parent"].session_name if context["parent"] else context["project_name"]
            self._project = self._destination["project"] if self._destination else own or get_tracer_project()
            self._client = context["client"] or _hiding_client()
            self._sender = Thread(target=self._send_queued_feedback, args=[self._client, self._project], daemon=True)
            self._sender.start()
        if record["settings"].get("langsmith_dataset") and "destination" not in record:
            print_notice("--langsmith-dataset has no effect here, since this command makes up goals as it goes.")

    def config(self, goal: Goal, trial: int) -> RunnableConfig:
        """The config for one dialogue's graph: a new `run_id` and, if tracing is on, metadata and a tracer.

        Metadata is copied at every step of a graph, so it is left out unless it will be seen.
        """
        if self._sender is None:
            return {"run_id": uuid7()}
        config: RunnableConfig = {"run_id": uuid7(), "metadata": {**self._metadata, "goal": goal.id, "trial": trial}}
        example = self._destination["examples"][goal.id] if self._destination else None
        return config | {"callbacks": [LangChainTracer(example, self._project, self._client)]}

    def report(self, dialogue: Dialogue, config: RunnableConfig) -> None:
        """If tracing is on, set the dialogue's `trace_id` from `config`, and queue its verdict and scores to send."""
        if self._sender is not None:
            dialogue.trace_id = str(config["run_id"])
            self.revise(dialogue.trace_id, {}, feedback_of(dialogue))

    def revise(self, trace: str, before: Feedback, after: Feedback) -> None:
        """Queue a change of a trace's feedback from `before` to `after`, for the background thread to send."""
        self._queue.put((trace, before, after))

    def finish(self) -> None:
        """Stop the sending thread, waiting up to 15 seconds for what is queued. A notice says if that was too short."""
        if self._sender is not None:
            self._queue.put(None)
            self._sender.join(_PATIENCE_SECONDS)
            if self._sender.is_alive():
                print_notice("LangSmith is slow to answer, so some traces or scores may not have reached it.")

    def _send_queued_feedback(self, client: Client, project_name: str | None) -> None:
        """Send queued feedback until None is queued, then flush the client. Only the first error gets a notice.

        It runs on a thread of its own, because the client may ask the server, and retry, before it queues anything.
        """
        project, warned = None, False
        while item := self._queue.get():
            try:
                project = project or _project_id(client, project_name)
                send_feedback(client, project, *item)
            except Exception as error:
                if not warned:
                    print_notice(f"LangSmith did not get some scores: {describe_error(error)}")
                warned = True
        client.flush(timeout=_PATIENCE_SECONDS)


def _project_id(client: Client, name: str | None) -> Any:
    """The id of the named LangSmith project, after flushing the client. Raises `LangSmithNotFoundError` if none.

    It retries for about seven seconds, since a new project exists only a moment after its first trace arrives.
    """
    client.flush(timeout=_PATIENCE_SECONDS)
    for _ in range(_PATIENCE_SECONDS // 2):
        with suppress(LangSmithNotFoundError):
            return client.read_project(project_name=name).id
        time.sleep(1)
    return client.read_project(project_name=name).id
