"""A table as Markdown, CSV or LaTeX. Whatever its cells hold stays text."""

import csv
import io
import re
from collections.abc import Iterable

from usergraph.report.tables import Table
from usergraph.schema.lenient import printable

_LATEX = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater"}
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_FIGURES = re.compile(r"-|[+-]?\d+(?:\.\d+)?(?: to [+-]?\d+\.\d+)?")
# A spreadsheet that splits at another separator than ours would start a cell here.
_INNER_FORMULA = re.compile(r"(?<=[;\t\n])(?= *[=+@])")
_LONGEST_CELL = 32_000


def markdown(table: Table) -> str:
    def line(row: list[str]) -> str:
        return f"| {' | '.join(map(markdown_text, row))} |\n"

    return line(table.header) + "|---" + "|---:" * (len(table.header) - 1) + "|\n" + "".join(map(line, table.rows))


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_|<\[\]])", r"\\\1", _one_line(text))


def latex(table: Table) -> str:
    def escaped(cell: str) -> str:
        return re.sub(r"[\\~^<>&%$#_{}]", lambda m: f"\\{_LATEX[m[0]]}{{}}" if m[0] in _LATEX else f"\\{m[0]}", cell)

    # After a line's end, LaTeX would take a bracket or a star for an argument.
    cells = ([re.sub(r"^(?=[\[*])", "{}", escaped(_one_line(c))) for c in row] for row in [table.header, *table.rows])
    header, *rows = (" & ".join(row) + r" \\" for row in cells)
    columns = "l" + "r" * (len(table.header) - 1)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def as_csv(table: Table) -> str:
    return "".join(map(csv_line, [table.header, *table.rows]))


def csv_line(cells: Iterable[object]) -> str:
    """What a spreadsheet would take for a formula gets an apostrophe before it."""
    texts = (_INNER_FORMULA.sub("'", printable("" if cell is None else str(cell)))[:_LONGEST_CELL] for cell in cells)
    line = io.StringIO()
    csv.writer(line).writerow(f"'{t}" if _FORMULA.match(t) and not _FIGURES.fullmatch(t) else t for t in texts)
    return line.getvalue()


def _one_line(cell: str) -> str:
    return " ".join(printable(cell).splitlines())
