"""Caching a result for as long as its argument lives."""

import weakref
from collections.abc import Callable
from typing import TypeVar

Argument = TypeVar("Argument")
Result = TypeVar("Result")


def cache_by_identity(work: Callable[[Argument], Result]) -> Callable[[Argument], Result]:
    """`work`, with its result cached by the argument's identity until that object is garbage-collected.

    It is for objects that hold dicts, and so cannot be hashed.
    """
    results: dict[int, Result] = {}

    def cached_work(argument: Argument) -> Result:
        """The result of `work` for this very object, computed on the first call only."""
        if id(argument) not in results:
            results[id(argument)] = work(argument)
            weakref.finalize(argument, results.pop, id(argument), None)
        return results[id(argument)]

    return cached_work
