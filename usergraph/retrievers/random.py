"""Demonstrations at random."""

import random
from collections.abc import Iterable

from usergraph.retrievers.base import ShotRetriever
from usergraph.schema.goal import Goal
from usergraph.transcripts.transcript import Transcript


class RandomRetriever(ShotRetriever):
    """The draw follows from `seed` alone."""

    def _ranked(self, query: str, goal: Goal, seed: int) -> Iterable[Transcript]:
        return random.Random(seed).sample(self.shots, len(self.shots))
