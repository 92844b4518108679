"""People's scores of bots: a table of a name and a score, or a mapping."""

from pathlib import Path

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from usergraph.files.cells import NO_VALUE, normalise_numbers
from usergraph.files.documents import read_document
from usergraph.files.tables import TABLES, read_table
from usergraph.schema.errors import InputError
from usergraph.schema.lenient import Text

_SCORES = TypeAdapter(list[tuple[Text, FiniteFloat]], config={"coerce_numbers_to_str": True})


def read_human_scores(path: Path) -> dict[str, float]:
    """The human score of each bot or run, by name, from a table or a YAML or JSON mapping.

    A table has the name first, and the score under `score`, `success` or `rating`, or in its only other column. `80%`
    gives 80. A name with several rows gets their mean, and a row with a score such as `n/a` is left out. Raises
    `InputError` for a malformed row, or fewer than two names.
    """
    if path.suffix.lower() in TABLES:
        table = list(read_table(path, "scores").values())
        column = next(
            (name for row in table[:1] for name in row if name.lower() in ("score", "success", "rating")), None
        )
        cells = ([next(iter(row.values())), row.get(column, "")] if column else row.values() for row in table)
        scored = [row for row in map(list, cells) if row[-1] not in NO_VALUE]
        figures = normalise_numbers([row[-1].removesuffix("%").strip() for row in scored])
        rows = [[*row[:-1], figure] for row, figure in zip(scored, figures, strict=True)]
    else:
        rows = list(map(list, data.items())) if isinstance(data := read_document(path), dict) else []
    try:
        pairs = _SCORES.validate_python(rows)
    except ValidationError as error:
        row = ", ".join(map(str, rows[int(error.errors()[0]["loc"][0])]))
        raise InputError(f"{path}: `{row}` should be the name of a run or a bot, and then a number.") from error
    scores = {name: [score for other, score in pairs if other == name] for name in dict(pairs)}
    if len(scores) < 2:
        raise InputError(f"{path} should score at least two bots: `name: score`, or a table with a header.")
    return {name: sum(values) / len(values) for name, values in scores.items()}
