"""Importing ConvLab's unmodified source beside current libraries, patched to be quiet, quick and repeatable."""

import importlib
import logging
import random
import sys
import threading
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cache, lru_cache
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from usergraph.multiwoz.install import convlab_root
from usergraph.multiwoz.names import group_by_act

_MODULES = {
    "agenda": "policy.rule.multiwoz.policy_agenda_multiwoz",
    "database": "util.multiwoz.dbquery",
    "evaluator": "evaluator.multiwoz_eval",
    "goals": "task.multiwoz.goal_generator",
    "policy": "policy.rule.multiwoz.rule_based_multiwoz_bot",
    "state": "util.multiwoz.state",
    "templates": "nlg.template.multiwoz.nlg",
    "tracker": "dst.rule.multiwoz.dst",
    "values": "dst.rule.multiwoz.dst_util",
}
_generator: ContextVar[random.Random] = ContextVar("convlab_generator")
_import_lock = threading.Lock()


@contextmanager
def drawing_from(generator: random.Random) -> Iterator[None]:
    """Within this block, ConvLab's randomness comes from `generator` and not from the global ones."""
    token = _generator.set(generator)
    try:
        yield
    finally:
        _generator.reset(token)


def convlab() -> SimpleNamespace:
    """ConvLab's modules, by the short names in `_MODULES`. The first call installs and imports them."""
    with _import_lock:
        return _import_once()


class _ContextRandom:
    """A stand-in for the `random` module that uses the generator set by `drawing_from`."""

    def __getattr__(self, name: str) -> Any:
        """That attribute of the current generator. Raises `LookupError` outside `drawing_from`."""
        return getattr(_generator.get(), name)

    def sample(self, population: Iterable[Any], k: int) -> list[Any]:
        """`k` items drawn without replacement by the current generator, from any iterable."""
        # ConvLab samples from a dict's keys, which Python has refused since 3.11.
        return _generator.get().sample(list(population), k)


@cache
def _import_once() -> SimpleNamespace:
    """The modules in `_MODULES`, imported and patched once."""
    loaded = import_isolated(_MODULES, {})
    _patch_globals(loaded)
    return loaded


def import_isolated(names: Mapping[str, str], stand_ins: Mapping[str, Mapping[str, Any]]) -> SimpleNamespace:
    """The ConvLab modules in `names`, by their short names, imported without being left in `sys.modules`.

    They print nothing, and draw from the generator set by `drawing_from`. `stand_ins` gives the members of further
    modules to fake during the import.
    """
    contents = {**_stand_ins(), **stand_ins}
    root = str(convlab_root())
    # A ConvLab that the user has imported is set aside meanwhile, and ours is never left where they would find it.
    theirs = _pop_modules(contents)
    sys.path.insert(0, root)
    try:
        for name, members in contents.items():
            sys.modules[name] = ModuleType(name)
            vars(sys.modules[name]).update(members)
        with warnings.catch_warnings(action="ignore"):
            modules = {short: importlib.import_module(f"convlab.{name}") for short, name in names.items()}
    finally:
        sys.path.remove(root)
        _pop_modules(contents)
        sys.modules.update(theirs)
    for module in modules.values():
        vars(module).update(
            print=_do_nothing, pprint=_do_nothing, _log=_do_nothing, logging=logging.getLogger("usergraph.convlab")
        )
        vars(module).update(random=_ContextRandom())
    return SimpleNamespace(**modules)


def _do_nothing(*_: object) -> None:
    """Do nothing. It replaces ConvLab's printing functions."""
    return None


def _pop_modules(others: Collection[str]) -> dict[str, ModuleType]:
    """Remove ConvLab's modules and `others` from `sys.modules`, and return them by name."""
    return {
        name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "convlab" or name in others
    }


def _stand_ins() -> dict[str, dict[str, Any]]:
    """The members of each fake module, by its name. The real ones would import torch or download code."""

    def unchanged(*act: str) -> tuple[str, ...]:
        """The arguments, unchanged. It replaces ConvLab's `normalize_domain_slot_value`."""
        return act

    def downloaded(_dataset: str, _file: str, names: str | list[str]) -> Any:
        """Our replacement for the named object that ConvLab would download, or a list for a list of names."""
        code = {"reverse_da": group_by_act, "reverse_da_slot_name_map": {}, "normalize_domain_slot_value": unchanged}
        return code[names] if isinstance(names, str) else [code[name] for name in names]

    def load_ontology(_dataset: str) -> dict[str, Any]:
        """An ontology that holds only MultiWOZ's empty `state`."""
        state = convlab().state.default_state()["belief_state"]
        return {"state": {domain: dict.fromkeys(slots, "") for domain, slots in state.items()}}

    return {
        "fuzzywuzzy": {"fuzz": None},
        "convlab.policy.rule.multiwoz.rule": {"RulePolicy": None},
        "convlab.util.unified_datasets_util": {
            "load_ontology": load_ontology,
            "relative_import_module_from_unified_datasets": downloaded,
        },
    }


def _patch_globals(loaded: SimpleNamespace) -> None:
    """Patch ConvLab's modules to share one database, and to seed numpy's draws from the dialogue's generator."""

    def multinomial(n: int, weights: list[float]) -> Any:
        """The counts of `n` draws with these weights, seeded from the dialogue's generator."""
        return np.random.default_rng(_generator.get().getrandbits(64)).multinomial(n, weights)

    database = _shared_database(loaded.database)
    for module in vars(loaded).values():
        vars(module).update(Database=lambda: database)
    loaded.goals.np = SimpleNamespace(argmax=np.argmax, random=SimpleNamespace(multinomial=multinomial))


def _shared_database(module: Any) -> Any:
    """A ConvLab `Database` for all dialogues, which caches its queries except those for taxis.

    Nothing changes its rows, so `module` is patched to copy them shallowly.
    """
    module.deepcopy = copy
    database = module.Database()
    query = database.query
    remembered = lru_cache(maxsize=1024)(query)
    database.query = lambda domain, constraints: (query if domain == "taxi" else remembered)(
        domain, tuple(map(tuple, constraints))
    )
    return database
