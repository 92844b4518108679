"""Detecting which public corpus some data is from, and reading it."""

from collections.abc import Iterable
from typing import Any, Literal

from usergraph.corpora.acts_only import is_acts_only, read_acts_only
from usergraph.corpora.multiwoz import read_original, read_unified
from usergraph.corpora.sgd import read_sgd
from usergraph.corpora.tau import read_tau_runs
from usergraph.corpora.tau2 import read_tau2_results
from usergraph.schema.errors import InputError
from usergraph.transcripts.transcript import Transcript

Shape = Literal["acts", "multiwoz", "sgd", "tau", "tau2", "tau2 results"]


def shape_of(data: Any) -> Shape | None:
    """The public corpus format that `data` is in, judging by its keys or its first record, or None if it is in none."""
    if is_acts_only(data):
        return "acts"
    if isinstance(data, dict) and {"tasks", "simulations"} <= data.keys():
        return "tau2 results"
    first = next(iter(data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()), None)
    keys = set[str](first if isinstance(first, dict) else ())
    if isinstance(data, dict):
        return "multiwoz" if {"goal", "log"} <= keys else None
    marks: dict[Shape, set[str]] = {
        "multiwoz": {"dataset", "turns"},
        "sgd": {"services", "turns"},
        "tau": {"traj", "info"},
        "tau2": {"user_scenario"},
    }
    return next((shape for shape, needed in marks.items() if needed <= keys), None)


def read_corpus(data: Any, where: str, split: str) -> Iterable[Transcript]:
    """The transcripts in a public corpus's `data`, of `split` if it has several.

    Raises `InputError` for tau2's tasks, which have no dialogues.
    """
    if (shape := shape_of(data)) == "multiwoz":
        return read_original(data) if isinstance(data, dict) else read_unified(data, split)
    if shape == "tau2":
        raise InputError(f"{where} holds tau2's tasks, and no dialogues. Give it as --goals, or give tau2's results.")
    if shape == "tau2 results":
        return read_tau2_results(data, where)
    if shape == "acts":
        return read_acts_only(data)
    return read_sgd(data) if shape == "sgd" else read_tau_runs(data, where)
