"""A table as Markdown, CSV or LaTeX, with its cells escaped so that none is taken for markup or a formula."""

import csv
import io
import re
from collections.abc import Iterable

from usergraph.report.tables import TextTable
from usergraph.schema.lenient import escape_controls

_LATEX = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater"}
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_FIGURES = re.compile(r"-|[+-]?\d+(?:\.\d+)?(?: to [+-]?\d+\.\d+)?")
# A spreadsheet that splits at another separator than ours would start a cell here.
_INNER_FORMULA = re.compile(r"(?<=[;\t\n])(?= *[=+@])")
_LONGEST_CELL = 32_000


def as_markdown(table: TextTable) -> str:
    """The table in Markdown, with its cells escaped, and all columns but the first aligned right."""

    def line(row: list[str]) -> str:
        """One row of a Markdown table, with its cells escaped and a newline at its end."""
        return f"| {' | '.join(map(escape_markdown, row))} |\n"

    return line(table.header) + "|---" + "|---:" * (len(table.header) - 1) + "|\n" + "".join(map(line, table.rows))


def escape_markdown(text: str) -> str:
    """`text` on one line, with a backslash before each character that Markdown would take for inline markup."""
    return re.sub(r"([\\`*_|<\[\]])", r"\\\1", _one_line(text))


def as_latex(table: TextTable) -> str:
    """The table as a LaTeX `tabular`, with its cells escaped, and all columns but the first aligned right."""

    def escaped(cell: str) -> str:
        """The cell with LaTeX's special characters escaped."""
        return re.sub(r"[\\~^<>&%$#_{}]", lambda m: f"\\{_LATEX[m[0]]}{{}}" if m[0] in _LATEX else f"\\{m[0]}", cell)

    # After a line's end, LaTeX would take a bracket or a star for an argument.
    cells = ([re.sub(r"^(?=[\[*])", "{}", escaped(_one_line(c))) for c in row] for row in [table.header, *table.rows])
    header, *rows = (" & ".join(row) + r" \\" for row in cells)
    columns = "l" + "r" * (len(table.header) - 1)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def as_csv(table: TextTable) -> str:
    """The table as CSV text, with its header first."""
    return "".join(map(csv_line, [table.header, *table.rows]))


def csv_line(cells: Iterable[object]) -> str:
    """The cells as one line of CSV, with its line ending. None is empty, and a cell is cut to 32,000 characters.

    What a spreadsheet would take for a formula gets an apostrophe before it.
    """
    texts = (
        _INNER_FORMULA.sub("'", escape_controls("" if cell is None else str(cell)))[:_LONGEST_CELL] for cell in cells
    )
    line = io.StringIO()
    csv.writer(line).writerow(f"'{t}" if _FORMULA.match(t) and not _FIGURES.fullmatch(t) else t for t in texts)
    return line.getvalue()


def _one_line(cell: str) -> str:
    """The cell with its control characters spelt out, and spaces for its line breaks."""
    return " ".join(escape_controls(cell).splitlines())
