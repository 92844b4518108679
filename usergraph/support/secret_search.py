"""Finding known secrets in text, however they have been encoded, in time that does not grow with their number."""

import html
import json
import re
import string
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Self
from urllib.parse import quote, unquote

MIN_SECRET_LENGTH = 8
Span = tuple[int, int]

_MOST_ESCAPE_LAYERS, _MOST_PIECES, _FEW_PREFIXES = 3, 8, 100
_FOLD = str.maketrans(string.ascii_uppercase + string.punctuation, string.ascii_lowercase + " " * 32)
_WORD = r"(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15})"
_WORDS = re.compile(rf"{_WORD}(?:[\W_]+{_WORD})*+\W*")
_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]{5}", re.IGNORECASE)
_TRAILING = "(?:%[89abAB][0-9a-fA-F])"
_ESCAPE = re.compile(
    rf"%[0-7][0-9a-fA-F]|%[cdCD][0-9a-fA-F]{_TRAILING}|%[eE][0-9a-fA-F]{_TRAILING}{{2}}|%[fF][0-4]{_TRAILING}{{3}}"
    r"|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|\\[bfnrt\W_]"
    r"|&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});"
    r"|\n(?<=[\w+/]{64}\n)|\r\n(?<=[\w+/]{64}\r\n)"  # Base64 is often wrapped.
)


def looks_like_words(text: str) -> bool:
    """Whether `text` could be plain words, as `production` and `open-sesame` could, and `xK3f9` could not."""
    return bool(_WORDS.fullmatch(text)) and not _NO_VOWEL.search(text)


class SecretSearch:
    """An index of secrets by their first characters, for finding them in text.

    A secret of plain words is matched as it is spelt. Any other is matched in any letter case and with any punctuation,
    since readers normalise both.
    """

    def __init__(self) -> None:
        self._lengths: dict[str, frozenset[int]] = {}
        self._exact: set[str] = set()
        self._loose: set[str] = set()

    @classmethod
    def whole(cls, secret: str) -> Self:
        """A search that matches only the whole of `secret`, in any encoding, and no fragment of it."""
        (search := cls()).add(secret, with_parts=False)
        return search

    def add(self, secret: str, *, with_parts: bool = True) -> None:
        """Index `secret` in its unescaped and base64 forms and, `with_parts`, its distinctive fragments.

        Forms shorter than `MIN_SECRET_LENGTH` are skipped.
        """
        for form in {layer for layer, _ in _unescaped_layers(secret)}:
            self._index_form(
                form, is_exact=looks_like_words(form) or sum(map(str.isalnum, form)) < MIN_SECRET_LENGTH - 2
            )
        forms = set(_base64_forms(secret))
        if with_parts and not looks_like_words(secret):
            forms |= {*_normalised_forms(secret), *(piece for form in forms for piece in _fragments(form, 12))}
            forms |= {
                piece
                for piece in _fragments(secret, MIN_SECRET_LENGTH)
                if _is_distinctive(piece) and not piece.isdigit()
            }
        for form in forms:
            self._index_form(form, is_exact=False)

    def _index_form(self, form: str, *, is_exact: bool) -> None:
        """Index one form of a secret, unless it is too short. Without `is_exact`, case and punctuation are ignored."""
        if len(form) >= MIN_SECRET_LENGTH:
            folded = form.translate(_FOLD)
            (self._exact if is_exact else self._loose).add(form.replace("+", " ") if is_exact else folded)
            self._lengths[folded[:MIN_SECRET_LENGTH]] = self._lengths.get(folded[:MIN_SECRET_LENGTH], frozenset()) | {
                len(form)
            }

    def spans(self, text: str) -> Iterator[Span]:
        """The start and end of each secret or distinctive fragment in `text`, even an escaped one. They may overlap."""
        for layer, places in _unescaped_layers(text) if self._lengths and len(text) >= MIN_SECRET_LENGTH else ():
            for start, end in self._literal_spans(layer):
                yield places[start], places[end]

    def _literal_spans(self, text: str) -> Iterator[Span]:
        """The start and end of each indexed form in `text` as it stands, with no escapes undone."""
        folded, lengths = text.translate(_FOLD), self._lengths
        if len(lengths) < _FEW_PREFIXES and not any(head in folded for head in tuple(lengths)):
            return
        for start in [at for at in range(len(text)) if folded[at : at + MIN_SECRET_LENGTH] in lengths]:
            for end in (start + length for length in lengths[folded[start : start + MIN_SECRET_LENGTH]]):
                is_found = folded[start:end] in self._loose or text[start:end].replace("+", " ") in self._exact
                if is_found and end <= len(text):
                    yield start, end


def _unescaped_layers(text: str) -> Iterator[tuple[str, Sequence[int]]]:
    """Yield `text`, and then `text` with one more layer of escapes undone each time, up to three.

    Each comes with the position in the original of each of its characters, and of its end.
    """
    places: Sequence[int] = range(len(text) + 1)
    yield text, places
    for _ in range(_MOST_ESCAPE_LAYERS):
        pieces, inner, at = [], list[int](), 0
        for match in _ESCAPE.finditer(text):
            if (meant := _unescaped(match[0])) != match[0]:
                pieces += [text[at : match.start()], meant]
                inner += [*places[at : match.start()], *[places[match.start()]] * len(meant)]
                at = match.end()
        if not pieces:
            return
        text, places = "".join(pieces) + text[at:], [*inner, *places[at:]]
        yield text, places


def _unescaped(escape: str) -> str:
    """The text that one percent, HTML or backslash escape stands for. A line break within base64 gives ""."""
    if escape[0] != "\\":
        return unquote(escape) if escape[0] == "%" else html.unescape(escape.strip())
    return str(json.loads('"' + escape.replace("\\x", "\\u00") + '"')) if escape[1] in "uxbfnrt" else escape[1]


def _normalised_forms(secret: str) -> Iterator[str]:
    """The distinctive strings that a reader may make of `secret`: split at punctuation, or with its marks removed."""
    joined = [re.sub(r"[\W_]", "", secret), re.sub(r"\b([A-Za-z]{1,3})-(?=\d{3})", r"\1", secret)]
    return filter(_is_distinctive, [*re.split(r"[\s.,;:!?]", secret), *joined])


def _fragments(form: str, shortest: int) -> list[str]:
    """`form` cut into equal pieces of at least `shortest` characters, which cover both ends. A short form gives none.

    Matching these leaves little to see of a secret that a quote or an excerpt has cut short.
    """
    size = max(shortest, len(form) // _MOST_PIECES)
    starts = [*range(0, len(form) - size, size), len(form) - size] if len(form) >= size + MIN_SECRET_LENGTH else []
    return [form[start : start + size] for start in starts]


def _is_distinctive(part: str) -> bool:
    """Whether a part of a secret is worth matching alone: it has 7 or more letters and digits, and is not words."""
    return sum(map(str.isalnum, part)) >= MIN_SECRET_LENGTH - 1 and not looks_like_words(part.strip(string.punctuation))


def _base64_forms(secret: str) -> Iterator[str]:
    """The base64 forms of `secret`: alone and, at each alignment in other bytes, the characters that it determines."""
    spellings = (secret, quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1])
    # Basic authentication is in Latin-1.
    for raw in {secret.encode("latin-1", "replace"), *(each.encode(errors="replace") for each in spellings)}:
        yield b64encode(raw).decode()
        for before, first in enumerate((0, 2, 3)):
            yield b64encode(bytes(before) + raw).decode()[first : (before + len(raw)) * 4 // 3]
