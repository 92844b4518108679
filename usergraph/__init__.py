"""usergraph tests task-oriented chatbots by playing the customer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from usergraph.experiments.cells import run_experiment
    from usergraph.experiments.comparing import compare
    from usergraph.exports.dataframe import to_dataframe
    from usergraph.runs.api import asimulate, dialogue_graph, load_goals, simulate
    from usergraph.runs.run import Experiment, Run, load_run
    from usergraph.schema.act import Act
    from usergraph.schema.dialogue import Dialogue, Turn
    from usergraph.schema.errors import InputError, SetupError, SimulatorError, UsergraphError
    from usergraph.schema.goal import Goal, Task
    from usergraph.schema.ontology import Ontology

__all__ = [
    "Act",
    "Dialogue",
    "Experiment",
    "Goal",
    "InputError",
    "Ontology",
    "Run",
    "SetupError",
    "SimulatorError",
    "Task",
    "Turn",
    "UsergraphError",
    "asimulate",
    "compare",
    "dialogue_graph",
    "load_goals",
    "load_run",
    "run_experiment",
    "simulate",
    "to_dataframe",
]

# Lightest first. Nothing is imported until it is asked for, which keeps `usergraph --help` quick.
_HOMES = (
    *("schema.errors", "schema.goal", "schema.dialogue", "schema.ontology"),
    *("runs.run", "exports.dataframe", "experiments.comparing", "runs.api", "experiments.cells"),
)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'usergraph' has no attribute '{name}'")
    modules = (import_module(f"usergraph.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
