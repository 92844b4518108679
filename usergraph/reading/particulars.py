"""The particulars of a goal in prose that show without a model: by their shape, a capital letter or a preposition."""

import re
from collections.abc import Iterator

from usergraph.values.shapes import DATE, MONEY, TIME
from usergraph.values.text import holds, words

_NAME = r"[A-Z][\w'-]*(?: [A-Z][\w'-]*)*"
_OWN = re.compile(r"\b[Yy]our ((?:\w+ ){1,3})is (.+?)(?=[,;]| and |\.(?: |$)|$)")
_BY_PREPOSITION = {"from": "origin", "to": "destination", "in": "city", "at": "location"}
_NO_NOUN = r"(?!(?:at|on|in|for|to|from|and|or|but|with|because|is|if|that|which|by|please)\b)"


def own_facts(prose: str) -> dict[str, str]:
    """ "You are Jo Park", "your PIN is 0423"."""
    named = {"name": found[1]} if (found := re.search(rf"\b[Yy]ou are ({_NAME})", prose)) else {}
    return named | {what.strip().lower(): value for what, value in _OWN.findall(prose)}


def shaped_values(prose: str) -> Iterator[tuple[str, str]]:
    """Days, times, sums, codes and counts, each with a name for its slot."""
    text = " ".join(words(prose))
    for name, pattern in (("day", DATE), ("time", TIME), ("amount", MONEY)):
        yield from ((name, re.sub(r"(?<=[$£€]) ", "", match[0])) for match in pattern.finditer(text))
        text = pattern.sub("_", text)
    for noun, code in re.findall(rf"\b{_NO_NOUN}(\w+) #?((?=[A-Z-]*\d{{3}})[A-Z][A-Z\d-]+|\d{{4,}})\b", prose):
        yield from [(noun if noun in ("number", "id") else f"{noun} number", code)] if holds(text, code) else ()
    yield from ((noun, count) for count, noun in re.findall(rf"\b(\d{{1,3}}) {_NO_NOUN}([a-z]+s|people)\b", text))
    yield from (("people", count) for count in re.findall(r"\bfor (\d{1,2})(?! [a-z]+s\b| people)\b", text))


def proper_names(prose: str) -> Iterator[tuple[str, str]]:
    """ "The Harbour branch" is a branch, and "from Oslo" an origin."""
    for lead, name, noun in re.findall(rf"\b([a-z]+) ({_NAME})(?: {_NO_NOUN}([a-z]+))?", prose):
        if not name.isupper() and not any(holds(value, name) for _, value in shaped_values(prose)):
            yield (noun if lead in ("the", "a", "an") and noun else _BY_PREPOSITION.get(lead, "name")), name
