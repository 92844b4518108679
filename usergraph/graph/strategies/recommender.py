"""understand -> decide -> phrase"""

from typing import Literal

from usergraph.graph import StrategyGraph, strategy_graph
from usergraph.nodes.recommender.population import Population, RecommenderOptions
from usergraph.nodes.recommender.steps import SeekerState, seeker_nodes


def recommender(sources: RecommenderOptions, phrasing: Literal["template", "model"] = "template") -> StrategyGraph:
    """An agenda user for recommenders. It acts as people did in labelled dialogues, with the taste of a real rater."""
    return strategy_graph(*seeker_nodes(Population(sources), by_model=phrasing == "model"), state=SeekerState)
