"""A bot's modules, each to be tested by itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from usergraph.schema.act import Act
from usergraph.schema.database import Row
from usergraph.schema.dialogue import Turn


class BotModules(NamedTuple):
    """A bot's modules as functions, with None for one that it lacks.

    All but `say` get the turns so far, of which the user's is the last.
    """

    understand: Callable[[Sequence[Turn]], Iterable[Sequence[str]]] | None = None
    track: Callable[[Sequence[Turn]], Mapping[str, Any]] | None = None
    plan: Callable[[Sequence[Turn]], Mapping[str, Any]] | None = None
    say: Callable[[Sequence[Act]], str] | None = None
    answer_with_results: Callable[[Sequence[Turn], Mapping[str, list[Row]]], Turn] | None = None
    """Gives the reply with its acts, where each method of a service returns the given rows."""


def bot_modules_of(thing: Any) -> BotModules | None:
    """The `understand`, `track`, `plan`, `say` and `answer_with_results` of `thing`, or None if it has none of them.

    A class that has one is instantiated first, without arguments.
    """
    thing = thing() if isinstance(thing, type) and any(hasattr(thing, name) for name in BotModules._fields) else thing
    found = BotModules(*(getattr(thing, name, None) for name in BotModules._fields))
    return found if any(found) else None
