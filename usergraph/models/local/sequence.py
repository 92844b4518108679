"""One text being written, and the interface of a network that continues it."""

from dataclasses import dataclass
from typing import Any, Protocol

from torch import Tensor


@dataclass(eq=False)
class Sequence:
    """The network has read the first `seen` of `tokens`, and keeps what it made of them in `cache`."""

    tokens: list[int]
    capacity: int
    seen: int = 0
    cache: Any = None


class Network(Protocol):
    bytes_per_token: int

    def share_prefix(self, sequence: Sequence, donor: Sequence, length: int) -> None:
        """Spare `sequence` the reading of the `length` tokens that it has in common with `donor`, if that can be."""

    def advance(self, sequences: list[Sequence]) -> Tensor:
        """Read more of each sequence. Returns a row of logits for each, for the token after the last one read."""
