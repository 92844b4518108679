"""Choosing the next token."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize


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
class Penalty:
    """The repetition penalty, as transformers has it: on the tokens of `context`, and on those written since."""

    strength: float
    context: list[int]

    def applied(self, logits: Tensor, written: list[int]) -> Tensor:
        seen = torch.tensor(sorted({*self.context, *written}), dtype=torch.long)
        scores = logits[seen]
        return logits.index_put((seen,), torch.where(scores < 0, scores * self.strength, scores / self.strength))


@dataclass(frozen=True)
class ContrastiveSearch:
    """Su et al. (2022): a token scores (1 - alpha) x its probability - alpha x its likeness to the context."""

    alpha: float
    top_k: int

    def choose(self, logits: Tensor, context: Tensor, look_ahead: Callable[[list[int]], Tensor]) -> int:
        """The best of the `top_k` likeliest. Likeness is the highest cosine to one of the hidden states `context`."""
        probabilities, tokens = logits.softmax(dim=0).topk(min(self.top_k, len(logits)))
        cosines = normalize(look_ahead(tokens.tolist()).float()) @ normalize(context.float()).T
        return int(tokens[((1 - self.alpha) * probabilities - self.alpha * cosines.amax(dim=1).cpu()).argmax()])


@dataclass(frozen=True)
class Choices:
    """Allows only the tokens that lead to one of `spellings`. Takes the likeliest, unless there is a `sampler`."""

    spellings: list[list[int]]
    sampler: Sampler | None = None

    def choose(self, logits: Tensor, written: list[int]) -> int:
        allowed = list(dict.fromkeys(rest[0] for rest in self._open(written)))
        if self.sampler:
            return allowed[self.sampler.choose(logits[allowed])]
        return max(allowed, key=lambda token: float(logits[token]))

    def is_settled(self, written: list[int]) -> bool:
        rests = self._open(written)
        return len(rests) == 1 or not all(rests)

    def _open(self, written: list[int]) -> list[list[int]]:
        return [tokens[len(written) :] for tokens in self.spellings if tokens[: len(written)] == written]
