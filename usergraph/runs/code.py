"""The user's own code in a run, and what a change to it means for resuming."""

import re
from collections.abc import Iterator, Mapping, Set
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.graph.state import CompiledStateGraph, StateGraph

from usergraph.inputs.goal_source import GoalList
from usergraph.preparation.prepared_run import PreparedRun
from usergraph.preparation.settings import Spec
from usergraph.support.own_code import module_hashes, object_hashes
from usergraph.support.plugins import Group, installed_plugins, module_of

Code = Mapping[str, Mapping[str, str]]
"""By the part of the run, the hash of each of its modules."""

# A change to these parts does not prevent resuming: a bot's team edits them between tries, and a change to a bot
# behind a URL could not be seen anyway.
_UNDER_TEST = ("system", "environment", "check")
_GROUPS: dict[str, Group] = {"strategy": "strategies", "system": "systems", "goals": "goals", "scorer": "scorers"}
_IN_A_FILE = re.compile(r"python:[\w./]+:[\w.]+")


def code_hashes(prepared: PreparedRun) -> Code:
    """`{part: {module name: hash}}` for the modules behind what was given as `python:module:attr`, plug-in or object.

    The parts are such as "strategy", "system" and "check". One with no such module is left out.
    """
    settings, context = prepared.settings, prepared.context
    files = (Path(name).expanduser() for name in context.bot.files)
    named_in_files = [_IN_A_FILE.findall(path.read_text(errors="replace")) for path in files if path.is_file()]
    parts = {
        "strategy": settings.strategy,
        "model": context.model and settings.model,
        "goals": None if isinstance(prepared.source, GoalList) else settings.goals,
        "reader": settings.reader,
        "judge": settings.judge,
        "scorer": settings.scorer,
        "system": [settings.system, named_in_files],
        "environment": _with_python_prefix(settings.environment),
        "check": list({_with_python_prefix(goal.expect.check) for goal in prepared.goals if goal.expect}),
    }
    found = {part: dict(sorted(_hashes_behind(given, _GROUPS.get(part)))) for part, given in parts.items()}
    return {part: hashes for part, hashes in found.items() if hashes}


def code_changes(stored: Code, wanted: Code, unused: Set[str]) -> tuple[list[str], list[str]]:
    """Two lists: phrases for the code changes that forbid resuming, and the names of the bot's changed modules.

    The environment's and the checks' modules count as the bot's, and so does one that the bot shares with another part.
    The `unused` parts are ignored, since nothing has depended on them yet.
    """
    under_test = {name for part in _UNDER_TEST for name in wanted.get(part, ())}
    changed = {
        name: part
        for part, hashes in stored.items()
        for name, digest in hashes.items()
        if part not in unused and wanted.get(part, {}).get(name, digest) != digest
    }
    refused = [f"the {part}'s code has changed in `{name}`" for name, part in changed.items() if name not in under_test]
    return refused, [f"`{name}`" for name in changed if name in under_test]


def _with_python_prefix(given: Any) -> Any:
    """A string with `python:` before it, which users may leave out where it is implied. Anything else is unchanged."""
    return f"python:{given.removeprefix('python:')}" if isinstance(given, str) else given


def _hashes_behind(given: Any, group: Group | None) -> Iterator[tuple[str, str]]:
    """Yield (name, hash) for each of the user's modules behind `given`: a spec, a name, or a nested object.

    A string counts only if it starts with `python:` or is the name of a plug-in in `group`.
    """
    if isinstance(given, str):
        point = installed_plugins(group).get(given.lower()) if group else None
        if point or given.startswith("python:"):
            yield from module_hashes(point.module if point else module_of(given)).items()
    elif given is not None:
        yield from object_hashes(given).items()
        yield from (pair for inner in _constituents(given) for pair in _hashes_behind(inner, group))


def _constituents(given: Any) -> list[Any]:
    """What a collection, a spec, a partial function, a graph or one of its nodes is made of. Otherwise empty."""
    if isinstance(given, Mapping | list | tuple):
        return list(given.values() if isinstance(given, Mapping) else given)
    if isinstance(given, Spec):
        return [given.target, given.options]
    if isinstance(given, partial):
        return [given.func]
    if isinstance(graph := given.builder if isinstance(given, CompiledStateGraph) else given, StateGraph):
        return [node.runnable for node in graph.nodes.values()]
    functions = (getattr(given, name, None) for name in ("func", "afunc") if isinstance(given, Runnable))
    return list(filter(None, functions))
