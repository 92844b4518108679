"""Functions of the user's that take the place of a built-in choice: a selector, a planner or a phraser."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from usergraph.nodes.base.traits import Traits
from usergraph.schema.errors import InputError
from usergraph.support.plugins import import_object

Function = str | Callable[..., Any]
"""A function, plain or async, or its `python:module:attr`."""


@dataclass(frozen=True)
class Hook:
    """A plain or async function, with the keyword arguments that it takes and the traits that it gives its node."""

    function: Callable[..., Any]
    wanted: tuple[str, ...]
    """The arguments that it takes by name, after its first."""
    traits: Traits

    async def __call__(self, first: Any, /, **offered: Any) -> Any:
        """The function's result, awaited if need be, for `first` and those of `offered` that it takes."""
        result = self.function(first, **{name: offered[name] for name in self.wanted})
        return await result if inspect.isawaitable(result) else result


def load_hook(given: Function, option: str, first: str, *offered: str) -> Hook:
    """The function `given` as a Hook, imported if it is a string. It needs a model only if it takes `runtime`.

    Raises InputError, naming `strategy.OPTION`, unless it can be called with `first` and any of `offered`.
    """
    function = load_object(given, option)
    if not callable(function):
        raise InputError(f"strategy.{option}: should be a function, not {type(function).__name__}.")
    try:
        signature = inspect.signature(function)
        wanted = tuple(name for name in offered if name in list(signature.parameters)[1:])
        signature.bind(first, **dict.fromkeys(wanted))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"strategy.{option}: the function should take `{first}`, and then any of {', '.join(offered)} by those "
            f"names: {error}."
        ) from error
    return Hook(function, wanted, Traits(needs_model="runtime" in wanted, files=module_files(given)))


def load_object(given: Any, option: str) -> Any:
    """`given` itself or, for a string, the object at that `python:module:attr`. Raises InputError for a bad string."""
    if not isinstance(given, str):
        return given
    if not given.startswith("python:"):
        raise InputError(f"strategy.{option}: `{given}` should have the form python:module:attr.")
    try:
        return import_object(given)
    except InputError as error:
        raise InputError(f"strategy.{option}: {error}") from error


def module_files(given: Any) -> tuple[str, ...]:
    """The file of the imported module that a `python:module:attr` names, as a tuple. Empty for anything else."""
    name = given.removeprefix("python:").rpartition(":")[0] if isinstance(given, str) else ""
    file = getattr(sys.modules.get(name.removesuffix(".py").replace("/", ".")), "__file__", None)
    return (file,) if file else ()
