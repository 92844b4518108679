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
_HIDDEN_TAGS = {"script", "style", "s", "del", "strike"}
_SMALL_PRINT_TAGS = {"em", "i", "small", "sub"}


class Line(NamedTuple):
    """One line of a reply. An item of a numbered list has its `number`, which is not part of its text."""

    text: str
    kind: LineKind = "prose"
    number: int | None = None


def without_reasoning(reply: str) -> str:
    """`reply` without what a model thought before it answered, in tags such as `<think>`.

    Some servers drop the opening tag, so all before a lone closing tag goes too. So does all after an unclosed tag.
    """
    return _END_OF_REASONING.split(_REASONING.sub("", reply))[-1] if "<" in reply else reply


@lru_cache(maxsize=1024)
def plain_lines(reply: str) -> tuple[Line, ...]:
    """The lines of `reply`, without markup. A line wholly in italics, beside other lines, is small print.

    Reasoning and struck-out text are left out, and a link's address follows its text in brackets.
    """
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
    """Markdown `text` rendered as HTML.

    Lists and quotes that are nested too deep for the parser are flattened, or it would drop all that follows them.
    """
    parser, references = _markdown_parser(), dict[str, Any]()
    tokens = parser.parse(text, references)
    if any(token.level >= parser.options.maxNesting - 1 for token in tokens):
        tokens = parser.parse(_NESTING.sub("", re.sub(r"\r\n?", "\n", text)), references)
    return str(parser.renderer.render(tokens, parser.options, references))


@cache
def _markdown_parser() -> Any:
    """The shared CommonMark parser, with tables and strikethrough, and without indented code blocks."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")


class _LineCollector(HTMLParser):
    """An HTML parser that gathers the visible text in `lines`."""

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
        """End the line at a block tag, and note the list, item, heading, link, table or style that `tag` opens."""
        self._unseen += tag in _HIDDEN_TAGS
        self._fine += tag in _SMALL_PRINT_TAGS
        self._break_at_block(tag)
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
        """Close the block, list, cell, row or style of `tag`. A link's address is added if the text lacks it."""
        self._unseen = max(self._unseen - (tag in _HIDDEN_TAGS), 0)
        self._fine = max(self._fine - (tag in _SMALL_PRINT_TAGS), 0)
        self._break_at_block(tag)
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
        """Add `data` to the current line, unless it is hidden or struck out. In a code block, newlines end lines."""
        if self._unseen:
            return
        first, *others = data.split("\n") if self._in_code else [data]
        self._text += first
        self._has_body |= not self._fine and any(map(str.isalnum, data))
        for line in others:
            self.end_line()
            self._text, self._has_body = line, True

    def end_line(self) -> None:
        """Append the gathered text, if any, to `lines` and start a new line. Prose all in italics is small print."""
        if text := " ".join(self._text.split()):
            is_fine = self._kind == "prose" and not self._has_body and any(map(str.isalnum, text))
            self.lines.append(Line(text, "small_print" if is_fine else self._kind, self._number))
            self._kind, self._number = "prose", None
        self._text, self._has_body = "", False

    def _break_at_block(self, tag: str) -> None:
        """End the line if `tag` is a block or heading, or in a table row add a space. `pre` toggles code mode."""
        if tag in _BLOCKS or tag in _HEADINGS:
            if self._cells is None:
                self.end_line()
            else:
                self._text += " "
        self._in_code ^= tag == "pre"

    def _end_row(self) -> None:
        """Append the table row to `lines`: two cells as "label: value", and more each after its column's name."""
        cells, self._cells = self._cells or [], None
        if len(cells) > 2 and len(self._header) == len(cells):
            text = ", ".join(": ".join(filter(None, pair)) for pair in zip(self._header, cells, strict=True) if pair[1])
        else:
            text = (": " if len(cells) == 2 else ", ").join(filter(None, cells))
        self._header = self._header or cells
        self.lines += [Line(text, "row")] if text else []
