"""Scores of dialogues and of runs."""

from usergraph.evaluation.metrics.diversity import lexical_diversity
from usergraph.evaluation.scorer import Scorer

__all__ = ["Scorer", "lexical_diversity"]
