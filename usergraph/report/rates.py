"""Success rates and comparisons as text. A run that looked for failures on purpose has no success rate."""

from collections.abc import Mapping, Sequence
from typing import Any

from usergraph.evaluation.metrics.comparison import Results, compare_runs

_MOST_DIGITS = 6
_NOT_COMPARED = "They cannot be compared: an exploration looks for failures on purpose, so it has no success rate."


def percent(share: float) -> str:
    """The share as a percentage, such as `42%`, with as many decimals as keep it from rounding to 0% or 100%."""
    digits = next((d for d in range(_MOST_DIGITS) if 0 < round(100 * share, d) < 100), 0)
    return f"{100 * share:.{digits}f}%"


def percent_range(figure: Mapping[str, Any]) -> str:
    """A rate's interval, as in `40% to 58%`."""
    return f"{percent(figure['low'])} to {percent(figure['high'])}"


def passed(run: Results) -> int:
    """How many of the run's dialogues passed."""
    return int(run.summary["scored"] - sum(run.summary["blame"].values()))


def is_exploration(run: Results) -> bool:
    """Whether the run looked for failures on purpose."""
    return bool(run.record.get("exploration"))


def probing(run: Results) -> str:
    """The sentence that stands for an exploration's success rate: how many of its scored dialogues failed."""
    scored = run.summary["scored"]
    return f"{scored - passed(run)} of {scored} probing dialogues failed; this is not the bot's success rate"


def comparisons(runs: Sequence[Results]) -> list[dict[str, Any]]:
    """A dict for each run after the first: its comparison with the first, as `compare_runs` gives it.

    If either is an exploration, the dict has only `run`, `against` and `notes`.
    """
    first, *others = runs
    comparable = [] if is_exploration(first) else [run for run in others if not is_exploration(run)]
    entries = {entry["run"]: entry for entry in compare_runs([first, *comparable])}
    return [entries.get(run.name, {"run": run.name, "against": first.name, "notes": [_NOT_COMPARED]}) for run in others]


def difference(entry: Mapping[str, Any]) -> str:
    """A comparison in two sentences: the difference in points with its interval and p, and how many goals moved.

    "+5 points (+1 to +9), p = 0.02. Of 100 goals, 7 got better and 2 worse." `entry` must be of a comparison that could
    be made.
    """
    mean, low, high = (_signed_points(entry[key]) for key in ("difference", "low", "high"))
    moved = f"Of {entry['n']} goals, {len(entry['better'])} got better and {len(entry['worse'])} worse."
    return f"{mean} points ({low} to {high}), p = {entry['p']:.2g}. {moved}"


def _signed_points(change: float) -> str:
    """A change in a rate as percentage points with a sign, such as `+5` for 0.05."""
    return f"{'-' if change < 0 else '+'}{percent(abs(change)).removesuffix('%')}"
