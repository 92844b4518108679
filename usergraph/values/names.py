"""Comparing names, codes and other values in free text, as wholes."""

import re
from collections.abc import Sequence

from usergraph.values.phrases import stems
from usergraph.values.shapes import as_number

_PART = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_QUALIFIER = re.compile(r", | ?\(")
_NO_PART_OF_A_NAME = {"the", "a", "an", "my", "your", "our", "dr", "doctor", "mr", "mrs", "ms", "prof", "s"}
_SHORTEST_ENDING = 3


def compare_names(heard: str, wanted: str, generic: str = "", *, are_listed: bool = False) -> bool | None:
    """Whether `heard` is `wanted`. None for common words that may be a paraphrase, or for just a code's last digits.

    "York" is not "New York", but "the Harbour branch" is "Harbour". `generic` are words for the kind of thing, and two
    values that `are_listed` in the ontology are no paraphrase of each other.
    """
    if "@" in heard and "@" in wanted:
        return wanted.casefold().strip() in re.findall(r"[\w.+'-]+@[\w.-]*\w", heard.casefold())
    said, meant = _significant_parts(heard, generic), _significant_parts(wanted, generic)
    if not said or not meant:
        return None
    bare_said, bare_meant = (_significant_parts(_QUALIFIER.split(text)[0], generic) for text in (heard, wanted))
    if (
        _comparison_key(meant) in (_comparison_key(said), _comparison_key(bare_said))
        or _comparison_key(said) == _comparison_key(bare_meant)
        or _abbreviates(said, meant)
    ):
        return True
    is_name = any(part[0].isupper() or part[0].isdigit() for part in meant)
    # "One filter" is a filter.
    counted = said[1:] if heard.lower().startswith("one ") and not is_name else said
    if (extra := _parts_around(meant, counted)) is not None and not are_listed:
        return not any(part[0].isdigit() or (is_name and part[0].isupper()) for part in extra)
    if (
        _comparison_key(said).isdigit()
        and len(_comparison_key(said)) >= _SHORTEST_ENDING
        and _comparison_key(meant).endswith(_comparison_key(said))
    ):
        return None
    return False if is_name or are_listed or any(part[0].isdigit() for part in said) else None


def _significant_parts(text: str, generic: str) -> list[str]:
    """The words and numbers of a name, without articles and titles, and without `generic` words if others remain.

    A number in words becomes figures.
    """
    parts = [as_number(part.lower()) or part for part in _PART.findall(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))]
    own = [part for part in parts if part.lower() not in _NO_PART_OF_A_NAME or (len(part) == 1 and part.isupper())]
    return [part for part in own if not stems(part) & stems(generic)] or own


def _comparison_key(parts: Sequence[str]) -> str:
    """The parts run together in lower case, each without a plural s if it has over three letters."""
    return "".join(part.casefold().removesuffix("s") if len(part) > 3 else part.casefold() for part in parts)


def _abbreviates(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether one is the other's initials, as "NYC" is, or breaks off in its last word, as "San Fran" does."""
    short, long = sorted((one, other), key=lambda parts: len(_comparison_key(parts)))
    if len(long) < 2 or not "".join(long).isalpha():
        return False
    is_cut = len(short) == len(long) and _comparison_key(long).startswith(_comparison_key(short))
    initials = "".join(part[0] for part in long).upper()
    return is_cut or (len(short) == 1 and len(short[0]) < 5 and short[0].startswith(initials))


def _parts_around(inner: Sequence[str], outer: Sequence[str]) -> list[str] | None:
    """The parts of `outer` before and after `inner`. None if `inner` is not in it."""
    for start in range(len(outer) - len(inner) + 1):
        if _comparison_key(outer[start : start + len(inner)]) == _comparison_key(inner):
            return [*outer[:start], *outer[start + len(inner) :]]
    return None
