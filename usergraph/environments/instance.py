"""One dialogue's own copy of an environment, and the record of what was done to it."""

import threading
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import Any

from usergraph.environments.environment import Toolkit
from usergraph.environments.states import Path, differences, expand_dotted_keys, merge, snapshot
from usergraph.environments.tools import Tool
from usergraph.schema.dialogue import Speaker
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.schema.scenario import Scenario
from usergraph.schema.storable import storable
from usergraph.support.secrets import describe_error
from usergraph.transcripts.tool_calls import result_fields

_MOST_CHANGES_STORED = 20


@dataclass(frozen=True)
class LoggedCall:
    """A call as it is stored with its turn, and the `paths` of the state that it changed."""

    speaker: Speaker
    turn: int
    stored: dict[str, Any]
    paths: list[Path]


class EnvironmentInstance:
    """One dialogue's state in an environment, with the `log` of its tool calls. `turn` is the current turn's number."""

    def __init__(self, toolkit: Toolkit, goal: Goal) -> None:
        """Build the starting state, with the goal's changes and set-up calls. `SetupError` if that fails."""
        self.toolkit, self.goal, self._scenario = toolkit, goal, goal.environment or Scenario()
        self.turn, self.log, self._lock = 0, list[LoggedCall](), threading.Lock()
        try:
            self.state = toolkit.new_state()
            merge(self.state, expand_dotted_keys(self._scenario.state, snapshot(self.state)))
            for call in self._scenario.calls:
                self.run(call.name, call.arguments)
            self.start = self._latest = snapshot(self.state)
        except Exception as error:
            raise SetupError(f"The environment could not be set up: {describe_error(error)}") from error

    def tools_of(self, speaker: Speaker) -> Mapping[str, Tool]:
        """The tools that the bot or the user has in this dialogue."""
        if speaker == "system":
            return self.toolkit.tools_of_bot
        allowed = self._scenario.user_tools
        return {name: tool for name, tool in self.toolkit.tools_of_user.items() if allowed is None or name in allowed}

    def run(self, name: str, arguments: Any) -> Any:
        """Call any of the environment's functions on the state, for a goal, and return its result.

        Nothing is logged, and no canned result is used. Raises `SetupError` if there is no such function.
        """
        if name not in self.toolkit.all_functions:
            raise SetupError(f"The environment has no function `{name}`.")
        return self.toolkit.all_functions[name](self.state, arguments)

    def call(self, speaker: Speaker, name: str, arguments: Any) -> dict[str, Any]:
        """Run the bot's or the user's tool, log the call and its changes, and return `{result}` or `{error}`.

        If the goal has a stub for the tool, that answers instead, with `canned: True` added. The result is whole,
        though the log may shorten it. A tool's error is not raised, and what it had changed in the state stays changed.
        """
        with self._lock:
            outcome, before = self._outcome(speaker, name, arguments), self._latest
            self._latest = snapshot(self.state)
            changes = {path: value for path, _, value in differences(before, self._latest)}
            stored = {"name": name, "arguments": snapshot(arguments)} | outcome
            stored |= result_fields(outcome["result"]) if "result" in outcome else {}
            stored["changes"] = {".".join(path): changes[path] for path in islice(changes, _MOST_CHANGES_STORED)}
            self.log.append(LoggedCall(speaker, self.turn, stored, list(changes)))
        return outcome

    def calls_of_turn(self) -> list[dict[str, Any]]:
        """The logged calls of turn number `self.turn`, each as `{name, arguments, changes}` with a `result` or `error`.

        `changes` has the new values by dotted path, such as `orders.W1.status`, for 20 paths at most.
        """
        return [call.stored for call in self.log if call.turn == self.turn]

    def _outcome(self, speaker: Speaker, name: str, arguments: Any) -> dict[str, Any]:
        """`{result}` or `{error}` from running the tool, or from the goal's stub for it, marked `canned`."""
        if (tool := self.tools_of(speaker).get(name)) is None:
            return {"error": f"There is no tool `{name}`."}
        stub = self._scenario.tools.get(name)
        times = sum(call.stored["name"] == name and "canned" in call.stored for call in self.log)
        try:
            if stub is None or (stub.times is not None and times >= stub.times):
                return {"result": storable(snapshot(tool(self.state, arguments)))}
            tool.checked(arguments)
        except Exception as error:
            return {"error": describe_error(error)}
        return {"canned": True} | ({"error": stub.error} if stub.error else {"result": stub.result})


current_instance: ContextVar[EnvironmentInstance | None] = ContextVar("current_instance", default=None)
"""The instance of the dialogue whose bot is replying."""
