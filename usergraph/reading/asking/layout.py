"""A reply as sentences, each with the list that follows it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from usergraph.reading.plain_text import Line, plain_lines

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z]\.)(?<![ap]\.m\.)(?<!e\.g\.)\s+(?![a-z)])")
_INLINE_NUMBER = re.compile(r"(?:^|(?<=\s))\(?(\d{1,2})[.)]\s+")


@dataclass
class Passage:
    """A sentence, which is empty where a reply starts with a list, and the items that it leads into."""

    text: str
    items: list[Line] = field(default_factory=list)


def passages_of(reply: str) -> list[Passage]:
    """The sentences of `reply`, each with the list items or table rows that follow it.

    Small print is left out unless it is a question. A list that opens the reply comes under an empty sentence.
    """
    passages = [Passage("")]
    for line in (each for whole in plain_lines(reply) for each in _split_inline_list(whole)):
        if line.kind in ("item", "row"):
            passages[-1].items.append(line)
        elif line.kind != "small_print" or line.text.endswith("?"):
            passages += map(Passage, _SENTENCE_END.split(line.text))
    return [passage for passage in passages if passage.text or passage.items]


def _split_inline_list(line: Line) -> Iterator[Line]:
    """The line, or the lines of a list that is numbered within it: "Pick one: 1. Red 2. Blue. Thanks."."""
    lead, *rest = _INLINE_NUMBER.split(f"{line.number}. {line.text}" if line.number == 1 else line.text)
    numbers, items = list(map(int, rest[::2])), rest[1::2]
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)):
        yield line
        return
    items[-1], *after = _SENTENCE_END.split(items[-1], maxsplit=1)
    yield from [Line(lead.strip())] * bool(lead.strip())
    for number, item in zip(numbers, items, strict=True):
        yield Line(re.sub(r"[ ,;.]*(?:\b(?:or|and))?[ ,;.]*$", "", item), "item", number)
    yield from map(Line, after)
