"""One text being written, and the interface of a network that continues it."""

from dataclasses import dataclass
from typing import Any, Protocol

from torch import Tensor


@dataclass(eq=False)
class Sequence:
    """The tokens of one text being generated. The network has read the first `seen`, and keeps them in `cache`.

    If `states` is a list, the network adds to it the last hidden states of what it reads, a row for each token.
    """

    tokens: list[int]
    capacity: int
    seen: int = 0
    cache: Any = None
    states: list[Tensor] | None = None


class Network(Protocol):
    """The interface of a language model that the scheduler can run."""

    bytes_per_token: int

    def share_prefix(self, sequence: Sequence, donor: Sequence, length: int) -> None:
        """Reuse `donor`'s cache for the first `length` tokens of `sequence`, if the network can."""

    def advance(self, sequences: list[Sequence]) -> Tensor:
        """Read more of each sequence. Returns a row of logits for each, for the token after the last one read."""

    def look_ahead(self, sequence: Sequence, tokens: list[int]) -> Tensor:
        """The last hidden state that each of `tokens` would have if it came next. `sequence` stays as it is."""
