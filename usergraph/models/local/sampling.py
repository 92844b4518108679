"""Choosing the next token."""

import random
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Sampler:
    """Draws from its own generator, so its choices do not depend on what else is being written."""

    rng: random.Random
    temperature: float
    top_k: int
    top_p: float

    def choose(self, logits: Tensor) -> int:
        if self.temperature == 0:
            return int(logits.argmax())
        best, tokens = logits.topk(min(self.top_k or len(logits), len(logits)))
        cumulative = torch.softmax(best.double() / self.temperature, dim=0).cumsum(dim=0)
        last = min(int(torch.searchsorted(cumulative, self.top_p)), len(tokens) - 1)
        return int(tokens[torch.searchsorted(cumulative, self.rng.random() * cumulative[last])])


@dataclass(frozen=True)
class Choices:
    """Allows only the tokens that lead to one of `spellings`, and takes the likeliest."""

    spellings: list[list[int]]

    def choose(self, logits: Tensor, written: list[int]) -> int:
        return max((rest[0] for rest in self._open(written)), key=lambda token: float(logits[token]))

    def is_settled(self, written: list[int]) -> bool:
        rests = self._open(written)
        return len(rests) == 1 or not all(rests)

    def _open(self, written: list[int]) -> list[list[int]]:
        return [tokens[len(written) :] for tokens in self.spellings if tokens[: len(written)] == written]
