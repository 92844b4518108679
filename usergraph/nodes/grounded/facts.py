"""Which of the customer's facts a question asks for."""

from collections.abc import Mapping

from usergraph.language.conventions import conventions_for
from usergraph.values.text import words

_GENERIC = {"number", "id", "code", "of", "the", "my", "no", "full", "your"}


def facts_asked(facts: Mapping[str, str], question: str) -> dict[str, str]:
    """Those that it names, or else the one that shares a telling word with it: "customer ID" is the customer number."""
    asked = set(words(question))
    spellings = {name: [name, *conventions_for("", name)["names"]] for name in facts}
    named = [name for name in facts if set(words(name)) <= asked]
    named += [name for name in facts if any(" " in other and set(words(other)) <= asked for other in spellings[name])]
    if "your" in asked and not named:
        shared = {name: len({*words(" ".join(spellings[name]))} & asked - _GENERIC) for name in facts}
        named = [name for name in facts if shared[name] == max(shared.values()) > 0]
    return {name: facts[name] for name in named}
