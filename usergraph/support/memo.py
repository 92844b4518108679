"""Remembering a result for as long as its argument lives."""

import weakref
from collections.abc import Callable
from typing import TypeVar

Argument = TypeVar("Argument")
Result = TypeVar("Result")


def once_each(work: Callable[[Argument], Result]) -> Callable[[Argument], Result]:
    """`work`, done once for each object. It is for those that hold dicts, and so cannot be a cache's key."""
    results: dict[int, Result] = {}

    def remembered(argument: Argument) -> Result:
        if id(argument) not in results:
            results[id(argument)] = work(argument)
            weakref.finalize(argument, results.pop, id(argument), None)
        return results[id(argument)]

    return remembered
