"""What one side of the dialogues took: calls, tokens, time and money."""

from array import array
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from usergraph.schema.dialogue import Turn, Usage


class UsageMeter:
    """Adds up one speaker's turns, tokens and seconds."""

    def __init__(self) -> None:
        self.turns, self._usage, self._seconds = 0, Usage(), array("f")

    def add(self, turn: Turn, seconds: float | None) -> None:
        """Count a turn, with its tokens and seconds where they are known."""
        self.turns += 1
        if turn.tokens:
            self._usage.add(turn.tokens)
        if seconds is not None:
            self._seconds.append(seconds)

    def figures(self, price: Sequence[float] | None) -> dict[str, Any]:
        """The calls and tokens, the mean, median and p95 `seconds` of a turn, and the `cost`.

        `price` is that of a million input tokens, and of a million output tokens. The cost is None without a price, or
        if no tokens were reported.
        """
        tokens, ordered = (self._usage.input_tokens, self._usage.output_tokens), sorted(self._seconds)
        cost = (tokens[0] * price[0] + tokens[1] * price[1]) / 1e6 if price and any(tokens) else None
        seconds = ordered and {
            "mean": round(fmean(ordered), 4),
            "median": round(ordered[len(ordered) // 2], 4),
            "p95": round(ordered[int(len(ordered) * 0.95)], 4),
        }
        return {**self._usage.model_dump(), "seconds": seconds or None, "cost": cost}
