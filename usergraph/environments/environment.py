"""An environment: a starting state, and the functions that act on it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from usergraph.environments.tools import Tool
from usergraph.schema.errors import InputError

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

Functions = Sequence[Callable[..., Any]]


class Environment:
    """Tools for the bot and for the user, over a state that is new for each dialogue.

    `state` is a dict, which is copied, or a function that returns one. Each function takes it as its first parameter.
    `functions` are for goals alone, to set the state up and to assert things of it.

    >>> def lock(state, door: str):
    ...     "Lock a door."
    ...     state[door] = "locked"
    >>> Environment({"front": "open"}, tools=[lock]).tools[0].name
    'lock'
    """

    def __init__(
        self,
        state: Mapping[str, Any] | Callable[[], Mapping[str, Any]],
        *,
        tools: Functions = (),
        user_tools: Functions = (),
        functions: Functions = (),
    ) -> None:
        """Raises `InputError` for a state that is no dict or function, a bad tool, or two with one name."""
        if not isinstance(state, Mapping) and not callable(state):
            raise InputError("An environment's state should be a dict, or a function that returns one.")
        names = Counter(Tool(function).name for function in dict.fromkeys([*tools, *user_tools, *functions]))
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError(f"Two of the environment's functions are called `{twice[0]}`.")
        self._state, self._functions = state, (tuple(tools), tuple(user_tools), tuple(functions))

    @property
    def tools(self) -> "list[BaseTool]":
        """The bot's tools, for a LangChain agent. Each acts on the state of the dialogue that calls it."""
        from usergraph.environments.langchain import EnvironmentTool

        return [EnvironmentTool.of(Tool(function)) for function in self._functions[0]]


class Toolkit:
    """An environment as a run holds it: the bot's tools, the user's tools and all functions, each by name."""

    def __init__(self, environment: Environment) -> None:
        self._state = environment._state
        self.tools_of_bot, self.tools_of_user, others = (
            {tool.name: tool for tool in map(Tool, functions)} for functions in environment._functions
        )
        self.all_functions = self.tools_of_bot | self.tools_of_user | others

    def new_state(self) -> dict[str, Any]:
        """A deep copy of the starting state, which shares nothing with any other."""
        return deepcopy(dict(self._state() if callable(self._state) else self._state))
