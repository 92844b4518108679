"""A reply's Markdown as marks, from which the page builds its elements. No HTML attribute comes from the bot."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Mark = str | tuple[str] | tuple[str, int] | tuple[()]
"""Text; a tag that opens, with a numbered list's start; or nothing, which closes the last tag."""

_MARKUP = re.compile(r"[*`~\[|#\\]|\b_|&#?\w+;|^\s*(?:[-+>=]|\d+[.)]\s)", re.MULTILINE)
_LONGEST_PARSED = 50_000


@lru_cache(maxsize=1024)
def reply_marks(reply: str) -> tuple[Mark, ...] | None:
    """The reply's Markdown as a flat tuple of `Mark`s, or None if it has no markup or is too long to parse.

    `*Hi*` gives `(("p",), ("em",), "Hi", (), ())`, in which `()` closes a tag. With None, the page shows the reply as
    it is. HTML in a reply stays text.
    """
    if len(reply) > _LONGEST_PARSED or not _MARKUP.search(reply):
        return None
    marks = tuple(_tokens_to_marks(_parser().parse(reply)))
    return None if marks in ((), (("p",), reply, ())) else marks


@cache
def _parser() -> "MarkdownIt":
    """The one shared CommonMark parser, with tables and strikethrough, and without HTML or indented code."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")


def _tokens_to_marks(tokens: Sequence["Token"]) -> Iterator[Mark]:
    """Yield the `Mark`s of markdown-it's tokens. A link keeps only its words, and an image only its description."""
    for token in (token for token in tokens if not token.hidden):
        if token.nesting < 0:
            yield ()
        elif token.nesting > 0:
            yield ("ol", int(token.attrs.get("start", 1))) if token.tag == "ol" else (token.tag,)
        elif token.type == "inline":
            yield from _tokens_to_marks(token.children or [])
        elif token.type == "image":
            yield f"[image: {token.content}]" if token.content else "[image]"
        elif token.type in ("code_inline", "fence"):
            yield from (("pre" if token.block else "code",), token.content, ())
        elif token.type == "hr":
            yield from (("hr",), ())
        else:
            yield "\n" if token.tag == "br" else token.content
