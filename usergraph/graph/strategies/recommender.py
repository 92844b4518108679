"""understand -> decide -> phrase"""

from typing import Literal

from usergraph.graph import StrategyGraph, strategy_graph
from usergraph.nodes.recommender.population import Population, Sources
from usergraph.nodes.recommender.steps import SeekerState, seeking


def recommender(sources: Sources, phrasing: Literal["template", "model"] = "template") -> StrategyGraph:
    """An agenda user for recommenders. It acts as people did in labelled dialogues, with the taste of a real rater."""
    return strategy_graph(*seeking(Population(sources), by_model=phrasing == "model"), state=SeekerState)
