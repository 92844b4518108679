"""A reply as the customer sees it: Markdown and HTML out, lists and tables kept, reasoning left out."""

import re
from functools import cache, lru_cache
from html.parser import HTMLParser
from typing import Any, Literal, NamedTuple

LineKind = Literal["prose", "heading", "item", "row", "small_print"]

_THOUGHT = r"(?:think|thinking|thought|reasoning|scratchpad)"
_REASONING = re.compile(rf"<({_THOUGHT})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_END_OF_REASONING = re.compile(rf"</{_THOUGHT}>", re.IGNORECASE)
_MARKUP = re.compile(r"[\n*_`~<>\[\]|#&\\]|^\s*(?:[-+•]|\d+[.)])\s")
_BULLET = re.compile(r"^([^\S\n]*)[•◦▪]\s*", re.MULTILINE)
_MARKER = r"(?:[-+*]|\d{1,9}[.)])[ \t]"
_NESTING = re.compile(rf"^(?:[ \t>]|{_MARKER}(?=[ \t]*(?:>|{_MARKER})))+", re.MULTILINE)
_BLOCKS = {"p", "div", "br", "li", "ul", "ol", "pre", "blockquote", "hr", "table", "section", "details", "dt", "dd"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_UNSEEN = {"script", "style", "s", "del", "strike"}
_FINE = {"em", "i", "small", "sub"}


class Line(NamedTuple):
    """One line of a reply. An item of a numbered list has its `number`, which is not part of its text."""

    text: str
    kind: LineKind = "prose"
    number: int | None = None


def without_reasoning(reply: str) -> str:
    """`reply` without what a model thought before it answered. Some servers drop the opening tag."""
    return _END_OF_REASONING.split(_REASONING.sub("", reply))[-1] if "<" in reply else reply


@lru_cache(maxsize=1024)
def plain_lines(reply: str) -> tuple[Line, ...]:
    """The lines of `reply`, without markup. A line wholly in italics, beside other lines, is small print."""
    if not _MARKUP.search(reply):
        return (Line(" ".join(reply.split())),) if reply.strip() else ()
    collector = _LineCollector()
    collector.feed(_as_html(_BULLET.sub(r"\1- ", without_reasoning(reply))))
    collector.close()
    collector.end_line()
    lines = collector.lines
    if all(line.kind == "small_print" for line in lines):
        return tuple(Line(line.text) for line in lines)
    if len(numbered := [line for line in lines if line.number is not None]) == 1 and numbered[0].number != 1:
        # "250. That is the fee." is a number, though Markdown takes it for a list.
        return tuple(Line(f"{line.number}. {line.text}".strip()) if line in numbered else line for line in lines)
    return tuple(line if line.text else Line(f"{line.number}.") for line in lines)


def plain_text(reply: str) -> str:
    """The text of `plain_lines`, one to a line."""
    return "\n".join(line.text for line in plain_lines(reply))


def _as_html(text: str) -> str:
    """The parser drops all that follows a list or a quote that is nested too deep for it, so those are made flat."""
    parser, references = _markdown(), dict[str, Any]()
    tokens = parser.parse(text, references)
    if any(token.level >= parser.options.maxNesting - 1 for token in tokens):
        tokens = parser.parse(_NESTING.sub("", re.sub(r"\r\n?", "\n", text)), references)
    return str(parser.renderer.render(tokens, parser.options, references))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")


class _LineCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._text, self._has_body = "", False
        self._kind: LineKind = "prose"
        self._number: int | None = None
        self._next_numbers: list[int | None] = []
        self._unseen = self._fine = 0
        self._link, self._in_code = "", False
        self._cells: list[str] | None = None
        self._header: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen += tag in _UNSEEN
        self._fine += tag in _FINE
        self._break(tag)
        if tag in ("ul", "ol"):
            start = dict(attrs).get("start") or "1"
            self._next_numbers.append(int(start) if tag == "ol" and start.isdecimal() and len(start) < 10 else None)
        elif tag == "li":
            self._kind, self._number = "item", self._next_numbers[-1] if self._next_numbers else None
            if self._number is not None:
                self._next_numbers[-1] = self._number + 1
        elif tag in _HEADINGS:
            self._kind = "heading"
        elif tag == "a":
            self._link = (dict(attrs).get("href") or "").removeprefix("mailto:").removeprefix("tel:")
        elif tag == "table":
            self._header = []
        elif tag == "tr":
            self._cells = []

    def handle_endtag(self, tag: str) -> None:
        self._unseen = max(self._unseen - (tag in _UNSEEN), 0)
        self._fine = max(self._fine - (tag in _FINE), 0)
        self._break(tag)
        if tag in ("ul", "ol") and self._next_numbers:
            self._next_numbers.pop()
        elif tag == "li" and self._number is not None:
            self.lines.append(Line("", "item", self._number))
            self._kind, self._number = "prose", None
        elif tag == "a" and self._link not in self._text:
            self._text += f" ({self._link})"
        elif tag in ("td", "th") and self._cells is not None:
            self._cells.append(" ".join(self._text.split()))
            self._text = ""
        elif tag == "tr":
            self._end_row()

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        first, *others = data.split("\n") if self._in_code else [data]
        self._text += first
        self._has_body |= not self._fine and any(map(str.isalnum, data))
        for line in others:
            self.end_line()
            self._text, self._has_body = line, True

    def end_line(self) -> None:
        if text := " ".join(self._text.split()):
            is_fine = self._kind == "prose" and not self._has_body and any(map(str.isalnum, text))
            self.lines.append(Line(text, "small_print" if is_fine else self._kind, self._number))
            self._kind, self._number = "prose", None
        self._text, self._has_body = "", False

    def _break(self, tag: str) -> None:
        if tag in _BLOCKS or tag in _HEADINGS:
            if self._cells is None:
                self.end_line()
            else:
                self._text += " "
        self._in_code ^= tag == "pre"

    def _end_row(self) -> None:
        """Two cells are a label and its value. In a wider table each cell gets its column's name."""
        cells, self._cells = self._cells or [], None
        if len(cells) > 2 and len(self._header) == len(cells):
            text = ", ".join(": ".join(filter(None, pair)) for pair in zip(self._header, cells, strict=True) if pair[1])
        else:
            text = (": " if len(cells) == 2 else ", ").join(filter(None, cells))
        self._header = self._header or cells
        self.lines += [Line(text, "row")] if text else []
