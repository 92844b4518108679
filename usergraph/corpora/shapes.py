"""Detecting which public corpus some data is from, and reading it."""

from collections.abc import Iterable
from typing import Any, Literal

from usergraph.corpora.acts_only import is_acts_only, read_acts_only
from usergraph.corpora.multiwoz import read_original_multiwoz, read_unified_multiwoz
from usergraph.corpora.sgd import read_sgd
from usergraph.corpora.tau import read_tau_runs
from usergraph.corpora.tau2 import read_tau2_results
from usergraph.schema.errors import InputError
from usergraph.transcripts.transcript import Transcript

CorpusFormat = Literal["acts", "multiwoz", "sgd", "tau", "tau2", "tau2 results"]


def detect_corpus_format(data: Any) -> CorpusFormat | None:
    """The public corpus format that `data` is in, judging by its keys or its first record, or None if it is in none."""
    if is_acts_only(data):
        return "acts"
    if isinstance(data, dict) and {"tasks", "simulations"} <= data.keys():
        return "tau2 results"
    first = next(iter(data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()), None)
    keys = set[str](first if isinstance(first, dict) else ())
    if isinstance(data, dict):
        return "multiwoz" if {"goal", "log"} <= keys else None
    marks: dict[CorpusFormat, set[str]] = {
        "multiwoz": {"dataset", "turns"},
        "sgd": {"services", "turns"},
        "tau": {"traj", "info"},
        "tau2": {"user_scenario"},
    }
    return next((shape for shape, needed in marks.items() if needed <= keys), None)


def read_corpus(data: Any, where: str, split: str) -> Iterable[Transcript]:
    """The transcripts in `data`, which must be in a format that `detect_corpus_format` knows.

    `split` matters only to MultiWOZ's unified format. Raises `InputError` for tau2's tasks, which have no dialogues.
    """
    if (shape := detect_corpus_format(data)) == "multiwoz":
        return read_original_multiwoz(data) if isinstance(data, dict) else read_unified_multiwoz(data, split)
    if shape == "tau2":
        raise InputError(f"{where} holds tau2's tasks, and no dialogues. Give it as --goals, or give tau2's results.")
    if shape == "tau2 results":
        return read_tau2_results(data, where)
    if shape == "acts":
        return read_acts_only(data)
    return read_sgd(data) if shape == "sgd" else read_tau_runs(data, where)
