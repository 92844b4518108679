"""Calling the user's own functions: bots, hooks and checks."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables.config import var_child_runnable_config

from usergraph.schema.errors import InputError
from usergraph.support.plugins import import_object
from usergraph.support.threads import run_in_thread


def is_unobserved() -> bool:
    """Whether this is inside a graph's run that no tracer, callback or stream of messages listens to.

    Callers can then skip LangChain's bookkeeping for a model or a tool, which costs more than the call itself.
    """
    callbacks = (var_child_runnable_config.get() or {}).get("callbacks")
    return isinstance(callbacks, BaseCallbackManager) and not callbacks.handlers


@contextmanager
def outside_our_graph() -> Iterator[None]:
    """Within the block, drop all of LangChain's inherited config except the callbacks.

    A graph that is run there shows in our trace, but is not a subgraph of ours. A subgraph would be handed our runtime
    context, and would keep its checkpoints under a new name each turn.
    """
    token = var_child_runnable_config.set({"callbacks": (var_child_runnable_config.get() or {}).get("callbacks")})
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


async def call_users_function(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """The result of a user's function, called outside our graph. An async one is awaited; a plain one gets a thread."""
    with outside_our_graph():
        if inspect.iscoroutinefunction(function):
            return await function(*arguments, **keywords)
        result = await run_in_thread(lambda: function(*arguments, **keywords))
        return await result if inspect.isawaitable(result) else result


class Callback:
    """A user's function, to be called with those of the `offered` arguments that its signature names.

    Unless `by_name` is set, one required parameter of another name gets the first of them.
    """

    def __init__(self, spec: Any, offered: Sequence[str], what: str, *, by_name: bool = False) -> None:
        """Take `spec`, a function or its import path, and match its parameters to the `offered` names.

        Raises `InputError`, naming it as `what`, if it is not callable or requires a parameter that is not offered.
        """
        self._function = import_object(spec) if isinstance(spec, str) else spec
        if not callable(self._function):
            raise InputError(f"{what} should be a function, given as python:module:attr.")
        parameters = inspect.signature(self._function).parameters
        self._wanted = {name: name for name in offered if name in parameters}
        for name, parameter in parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                self._wanted |= {other: other for other in offered if other not in self._wanted.values()}
            elif name not in offered and parameter.default is parameter.empty and "*" not in str(parameter):
                if by_name or offered[0] in self._wanted.values():
                    raise InputError(f"{what} has the parameter `{name}`. It can be given: {', '.join(offered)}.")
                self._wanted[name] = offered[0]

    async def __call__(self, given: Mapping[str, Any]) -> Any:
        """The function's result, when called with those values of `given` that it asks for."""
        return await call_users_function(
            self._function, **{name: given[source] for name, source in self._wanted.items()}
        )
