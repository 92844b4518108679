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
from usergraph.support.plugins import Group, installed, module_of

Code = Mapping[str, Mapping[str, str]]
"""By the part of the run, the hash of each of its modules."""

# A bot's team changes these between one try and the next, and a bot behind a URL changes unseen.
_UNDER_TEST = ("system", "environment", "check")
_GROUPS: dict[str, Group] = {"strategy": "strategies", "system": "systems", "goals": "goals", "scorer": "scorers"}
_IN_A_FILE = re.compile(r"python:[\w./]+:[\w.]+")


def code_of(prepared: PreparedRun) -> Code:
    """The hashes of the code behind each part that was given as `python:module:attr`, a plug-in or an object."""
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
        "environment": _as_spec(settings.environment),
        "check": list({_as_spec(goal.expect.check) for goal in prepared.goals if goal.expect}),
    }
    found = {part: dict(sorted(_hashes(given, _GROUPS.get(part)))) for part, given in parts.items()}
    return {part: hashes for part, hashes in found.items() if hashes}


def code_changes(stored: Code, wanted: Code, unused: Set[str]) -> tuple[list[str], list[str]]:
    """In words, the changes that make it a different run, and those that are only to be told.

    A module that the bot shares with another part counts as the bot's. Nothing has depended on the `unused` parts yet.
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


def _as_spec(given: Any) -> Any:
    """With its `python:`, which may be left out where nothing else could be meant."""
    return f"python:{given.removeprefix('python:')}" if isinstance(given, str) else given


def _hashes(given: Any, group: Group | None) -> Iterator[tuple[str, str]]:
    if isinstance(given, str):
        point = installed(group).get(given.lower()) if group else None
        if point or given.startswith("python:"):
            yield from module_hashes(point.module if point else module_of(given)).items()
    elif given is not None:
        yield from object_hashes(given).items()
        yield from (pair for inner in _inside(given) for pair in _hashes(inner, group))


def _inside(given: Any) -> list[Any]:
    """What a collection, a spec, a partial function, a graph or one of its nodes is made of."""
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
