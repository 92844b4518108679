"""Dialogues as a pandas data frame."""

from typing import TYPE_CHECKING, Any

from usergraph.evaluation.blame.causes import cause_of
from usergraph.preparation.dotted import dotted_settings
from usergraph.runs.run import RunOrFolder, grouped_results
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import SetupError

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = (
    *("run", "id", "trial", "success", "end_reason", "party", "cause", "reason", "turn"),
    *("turns", "slips", "seconds", "domains", "tags", "text"),
)
_SPEAKERS = {"user": "user", "system": "bot"}


def to_dataframe(*runs: RunOrFolder) -> "DataFrame":
    """A pandas data frame with a row for each dialogue: its verdict, its run's settings and its scores.

    Each of `runs` is a run, an experiment or the folder of either. `success` is NA where there is no verdict. Raises
    `SetupError` if pandas is not installed.
    """
    try:
        import pandas
    except ImportError as error:
        raise SetupError("to_dataframe needs pandas. Install the extra `usergraph[pandas]`, or pandas.") from error
    rows: list[dict[str, Any]] = []
    for run in (run for group in grouped_results(runs) for run in group):
        settings = dotted_settings(run.record["settings"])
        rows += (
            _fixed_columns(run.name, dialogue) | settings | _score_columns(dialogue) for dialogue in run.dialogues()
        )
    columns = sorted(dict.fromkeys([*_COLUMNS, *(key for row in rows for key in row)]), key=_is_score)
    return pandas.DataFrame(rows, columns=columns).astype({"success": "boolean", "turn": "Int64"})


def _fixed_columns(run: str, dialogue: Dialogue) -> dict[str, Any]:
    """The dialogue's values for `_COLUMNS`, by name: its ids, verdict, blame, counts, domains, tags and text."""
    blame, goal = dialogue.blame, dialogue.goal
    values = (
        *(run, dialogue.id, dialogue.trial, dialogue.success, dialogue.end_reason),
        *(blame and blame.party, cause_of(dialogue)),
        *((blame.reason, blame.turn) if blame else (dialogue.unscored_reason or dialogue.error, None)),
        *(len(dialogue.turns), len(dialogue.slips), dialogue.seconds),
        *(list(dict.fromkeys(task.domain for task in goal.tasks)), list(goal.tags)),
        "\n".join(f"{_SPEAKERS[turn.speaker]}: {turn.text}" for turn in dialogue.turns),
    )
    return dict(zip(_COLUMNS, values, strict=True))


def _score_columns(dialogue: Dialogue) -> dict[str, Any]:
    """The dialogue's scores by column name, `scores.<scorer>.<name>`.

    True and False become 1 and 0, so that a column with gaps stays one of numbers.
    """
    return {
        f"scores.{scorer}.{name}": int(value) if isinstance(value, bool) else value
        for scorer, scores in dialogue.scores.items()
        for name, value in scores.items()
    }


def _is_score(column: str) -> bool:
    return column.startswith("scores.")
