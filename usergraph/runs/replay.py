"""The settings of a stored run, to run some of it again."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from usergraph.preparation.settings import Settings, make_settings
from usergraph.runs.run import run_folder
from usergraph.schema.errors import InputError
from usergraph.stored.run_folder import read_record
from usergraph.support.secrets import HIDDEN

# These settings concern the run as a whole, and do not affect how a dialogue goes.
_NOT_INHERITED = ("min_success", "budget_tokens", "budget_minutes", "engine", "workers", "langsmith_dataset")


def settings_from_run(run: Path, flags: Mapping[str, Any], options: Mapping[str, Any]) -> Settings:
    """The stored run's settings, overridden by the `flags` and the `--set` `options` that are given now.

    A part that is named again loses its stored options. Budgets, the engine and `min_success` are not taken over.
    Raises `InputError` if no bot is named, or if a secret or an object that was not stored is not given again.
    """
    folder = run_folder(run.expanduser())
    stored = read_record(folder, with_database=False)["settings"]
    if "system" not in stored and flags.get("system") is None:
        raise InputError(f"{folder} holds scored transcripts, and names no bot. Give --system.")
    kept = {key: value for key, value in stored.items() if key in Settings.model_fields and key not in _NOT_INHERITED}
    if isinstance(kept.get("ontology"), dict):
        kept["ontology"] = kept["ontology"]["name"]
    given = {key: value for key, value in flags.items() if value is not None}
    kept |= {"n": None} if "goals" in given else {}
    settings = make_settings(kept | given, options)
    for part, value in settings:
        described = {"name": value.target, **value.options} if hasattr(value, "target") else {"name": value}
        for key in _unrecoverable_keys(described):
            flag = f"--{part}" if key == "name" else f"--set {part}.{key}=VALUE"
            raise InputError(f"{folder} does not hold all of its {part}: a secret or an object. Give {flag} again.")
    return settings


def _unrecoverable_keys(options: Mapping[str, Any]) -> Iterator[str]:
    """The dotted keys of stored options that cannot be reused: hidden secrets, and objects that cannot be imported."""
    for key, value in options.items():
        if isinstance(value, Mapping):
            yield from (f"{key}.{inner}" for inner in _unrecoverable_keys(value))
        elif isinstance(value, str) and (HIDDEN in value or (key == "name" and _is_unimportable(value))):
            yield key


def _is_unimportable(name: str) -> bool:
    """Whether a stored name stands for a Python object that cannot be imported by it, such as a lambda or a list.

    It goes by the name's form, such as `<lambda>`, `__main__` or "a list", and tries no import.
    """
    is_unnamed = name.startswith("python:") and any(mark in name for mark in ("<", " (", ":__main__:"))
    return is_unnamed or name in ("a list", "given")
