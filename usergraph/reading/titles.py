"""Finding a catalogue's items and attributes in text. Titles are often everyday words, so their capitals count."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from usergraph.corpora.ratings import CatalogueItem
from usergraph.values.text import words

TITLE = "\N{SECTION SIGN}"
_WORD = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"\s*\((\d{4})\)$")


class Titles:
    """An index of a catalogue's titles and attributes, for finding them in text."""

    def __init__(self, items: Iterable[CatalogueItem]) -> None:
        self._items: dict[tuple[str, ...], list[CatalogueItem]] = defaultdict(list)
        for item in items:
            self._items[tuple(_WORD.findall(_title_without_year(item).lower()))].append(item)
        self._longest = max(map(len, self._items))
        self._attributes = sorted({name for alike in self._items.values() for i in alike for name in i.attributes})

    def read(self, text: str) -> tuple[list[CatalogueItem], list[str], str]:
        """The items that `text` names, the attributes that it names, and the text with `TITLE` in each item's place.

        The text comes back with one `TITLE` for each item, in the same order. Words of a title name no attribute.
        """
        spans = list(self._spans(text := text.replace(TITLE, "")))
        starts, ends = [0, *(end for _, end, _ in spans)], [*(start for start, _, _ in spans), len(text)]
        text = TITLE.join(text[start:end] for start, end in zip(starts, ends, strict=True))
        said = f" {' '.join(words(text))} "
        return [item for *_, item in spans], [a for a in self._attributes if f" {' '.join(words(a))} " in said], text

    def _spans(self, text: str) -> Iterator[tuple[int, int, CatalogueItem]]:
        """The start, end and item of each title in `text`, from left to right, the longest first, with no overlap."""
        found, taken = list(_WORD.finditer(text)), 0
        spelt = [word[0].lower() for word in found]
        for first in range(len(found)):
            for last in (
                range(min(first + self._longest, len(found)), first, -1) if found[first].start() >= taken else ()
            ):
                start, end = found[first].start(), found[last - 1].end()
                if (alike := self._items.get(tuple(spelt[first:last]))) and (
                    hit := _match_title(text, start, end, alike)
                ):
                    taken = hit[0]
                    yield start, *hit
                    break


def _match_title(text: str, start: int, end: int, alike: list[CatalogueItem]) -> tuple[int, CatalogueItem] | None:
    """The end offset and the item of `alike` that `text[start:end]` names, or None if it is no title there.

    With its year or in quotes, any capitals will do. Otherwise they must match, and a one-word title does not count if
    it opens a sentence, is a number or is very short. `alike` are the items whose titles have those words. The offset
    lies after the year, if one follows.
    """
    if year := re.match(r"[^\w\s(]{0,4} ?\((\d{4})\)", text[end : end + 12]):
        return end + year.end(), next((item for item in alike if item.title.endswith(f"({year[1]})")), alike[0])
    said = _WORD.findall(text[start:end])
    is_quoted = start > 0 and text[start - 1] in '"\u201c*' and text[end : end + 1] in ('"', "\u201d", "*")
    is_opening = not re.search(r"[\w,:] +$", text[max(start - 4, 0) : start])
    is_telling = len(said) > 1 or (not is_opening and len(said[0]) > 2 and not said[0].isdigit())
    exact = next((item for item in alike if _WORD.findall(_title_without_year(item)) == said), None)
    return (end, exact or alike[0]) if is_quoted or (exact and is_telling) else None


def _title_without_year(item: CatalogueItem) -> str:
    return _YEAR.sub("", item.title)
