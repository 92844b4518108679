"""Choosing the next token."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize


@dataclass(frozen=True)
class TokenSampler:
    """Samples tokens by temperature, top-k and top-p.

    It draws from its own generator, so its choices do not depend on what else is being written.
    """

    rng: random.Random
    temperature: float
    top_k: int
    top_p: float

    def choose(self, logits: Tensor) -> int:
        """The index of a token drawn from `logits`, or the likeliest at temperature 0. A `top_k` of 0 allows all."""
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

    def penalise(self, logits: Tensor, written: list[int]) -> Tensor:
        """A copy of `logits` in which the tokens of `context` and `written` are penalised by `strength`."""
        seen = torch.tensor(sorted({*self.context, *written}), dtype=torch.long)
        scores = logits[seen]
        return logits.index_put((seen,), torch.where(scores < 0, scores * self.strength, scores / self.strength))


@dataclass(frozen=True)
class ContrastiveSearch:
    """Contrastive search (Su et al., 2022).

    A token scores (1 - alpha) x its probability - alpha x its similarity to the context.
    """

    alpha: float
    top_k: int

    def choose(self, logits: Tensor, context: Tensor, look_ahead: Callable[[list[int]], Tensor]) -> int:
        """The id of the best-scoring token among the `top_k` likeliest.

        A token's similarity is the highest cosine between its hidden state and one of those in `context`.
        """
        probabilities, tokens = logits.softmax(dim=0).topk(min(self.top_k, len(logits)))
        cosines = normalize(look_ahead(tokens.tolist()).float()) @ normalize(context.float()).T
        return int(tokens[((1 - self.alpha) * probabilities - self.alpha * cosines.amax(dim=1).cpu()).argmax()])


@dataclass(frozen=True)
class ChoiceConstraint:
    """Constrained decoding, which allows only the tokens that lead to one of the token sequences in `spellings`."""

    spellings: list[list[int]]
    sampler: TokenSampler | None = None

    def choose(self, logits: Tensor, written: list[int]) -> int:
        """The next token among those that continue a spelling: the likeliest, or one drawn by `sampler`."""
        allowed = list(dict.fromkeys(rest[0] for rest in self._continuations(written)))
        if self.sampler:
            return allowed[self.sampler.choose(logits[allowed])]
        return max(allowed, key=lambda token: float(logits[token]))

    def is_settled(self, written: list[int]) -> bool:
        """Whether `written` decides the choice: just one spelling starts with it, or one is complete."""
        rests = self._continuations(written)
        return len(rests) == 1 or not all(rests)

    def _continuations(self, written: list[int]) -> list[list[int]]:
        """The remaining tokens of each spelling that starts with `written`."""
        return [tokens[len(written) :] for tokens in self.spellings if tokens[: len(written)] == written]
