"""The graph that `langgraph.json` opens in LangGraph Studio.

USERGRAPH_EXPERIMENT may name an experiment file, whose first cell is used in place of the defaults.
"""

import os
from pathlib import Path

from usergraph.experiments.experiment_file import read_cells
from usergraph.graph.dialogue import build_dialogue_graph
from usergraph.preparation.prepared_run import prepare

_file = os.environ.get("USERGRAPH_EXPERIMENT")
_prepared = prepare(next(iter(read_cells(Path(_file) if _file else None, {}, {}).values())))
_prepared.load()
graph = build_dialogue_graph(_prepared.context)
