"""Demonstrations at random."""

import random
from collections.abc import Iterable

from usergraph.retrievers.base import ShotRetriever
from usergraph.schema.goal import Goal
from usergraph.transcripts.transcript import Transcript


class RandomRetriever(ShotRetriever):
    """Retrieves demonstrations at random. The draw follows from `seed` alone."""

    def _ranked(self, query: str, goal: Goal, seed: int) -> Iterable[Transcript]:
        """All the demonstrations, shuffled by `seed`."""
        return random.Random(seed).sample(self.shots, len(self.shots))
