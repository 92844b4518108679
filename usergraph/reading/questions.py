"""What the English of a bot's question shows, where its reading names no slot."""

import re
from collections.abc import Mapping

from usergraph.language.conventions import conventions_for
from usergraph.values.text import words

_GENERIC = {"number", "id", "code", "of", "the", "my", "no", "full", "your"}
_WANTS_A_DETAIL = re.compile(r"\b(?:wh\w+(?! you)|how|your|any\w*|or|need|have)\b", re.IGNORECASE)
_CLOSED = re.compile(r"(?:do|would|is|are|will|any)\b", re.IGNORECASE)


def wants_a_detail(question: str) -> bool:
    """Whether a bare yes would not answer it."""
    return bool(_WANTS_A_DETAIL.search(question))


def is_personal(question: str) -> bool:
    """Whether it is about something of the customer's own."""
    return "your" in words(question)


def is_open(question: str) -> bool:
    """Whether any of the task's values might answer it."""
    return not _CLOSED.match(question) and not is_personal(question)


def facts_asked(facts: Mapping[str, str], question: str) -> dict[str, str]:
    """The facts that it names, or else the one that shares a telling word with it, as "customer ID" does."""
    asked = set(words(question))
    spellings = {name: [name, *conventions_for("", name)["names"]] for name in facts}
    named = [name for name in facts if set(words(name)) <= asked]
    named += [name for name in facts if any(" " in other and set(words(other)) <= asked for other in spellings[name])]
    if is_personal(question) and not named:
        shared = {name: len({*words(" ".join(spellings[name]))} & asked - _GENERIC) for name in facts}
        named = [name for name in facts if shared[name] == max(shared.values()) > 0]
    return {name: facts[name] for name in named}
