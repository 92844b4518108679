"""`run.json`: what was run, and whether a later call may carry it on."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from usergraph.corpora.ontology_files import read_ontology
from usergraph.corpora.run_folder import FORMAT_VERSION
from usergraph.corpora.source import GoalList
from usergraph.prompts.taxonomy import label
from usergraph.runs.casting import Production
from usergraph.runs.settings import Settings
from usergraph.schema.errors import InputError
from usergraph.support.secrets import hide_in_options

_PACKAGES = ("usergraph", "langgraph", "langchain-core", "langchain-openai", "torch", "transformers")
_MAY_GROW = ("n", "trials")
_MAY_CHANGE = ("concurrency", "model.timeout", "model.api_key_env", "system.timeout")


def make_record(settings: Settings, production: Production) -> dict[str, Any]:
    source, model = production.source, production.cast.model
    described = settings.describe() | {"n": len(production.goals)} | ({} if model else {"model": None})
    hashes = {}
    if isinstance(source, GoalList):
        content = "".join(goal.model_dump_json(exclude_defaults=True) for goal in source.goals(None, 0))
        hashes["goals"] = hashlib.sha256(content.encode()).hexdigest()
    if settings.ontology is not None:
        described["ontology"] = {"name": described["ontology"] if isinstance(described["ontology"], str) else "given"}
        ontology, database = read_ontology(settings.ontology)
        hashes["ontology"] = hashlib.sha256(repr((ontology.model_dump(), database)).encode()).hexdigest()
    traits = production.cast.strategy.traits
    if files := [path for name in traits.files for path in _files(Path(name).expanduser())]:
        hashes["the strategy's files"] = hashlib.sha256(b"".join(map(_digest, files))).hexdigest()
    return {
        "format_version": FORMAT_VERSION,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": described,
        "requested": len(production.goals) * settings.trials,
        "taxonomy": label(traits.features),
        "hashes": hashes,
        "model": hide_in_options(model.about) if model else None,
        "versions": {package: version(package) for package in _PACKAGES},
        "ontology": production.cast.ontology.model_dump(exclude_defaults=True),
    }


def _files(path: Path) -> list[Path]:
    inside = sorted(file for file in path.glob("dialogues*") if file.is_file())
    return [path] if path.is_file() else inside


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def check_resumable(stored: dict[str, Any], wanted: dict[str, Any], folder: object) -> None:
    before, now = dict(_flat(stored["settings"])), dict(_flat(wanted["settings"]))
    # Goals that are hashed may be reached by another path.
    free = {*_MAY_CHANGE, *(f"{part}.name" for part in stored["hashes"].keys() & wanted["hashes"].keys())}
    changes = [
        f"{key} was {before.get(key, 'not set')}, now {now.get(key, 'not set')}"
        for key in sorted((before.keys() | now.keys()) - free)
        if (now[key] < before[key] if key in _MAY_GROW else now.get(key) != before.get(key))
    ]
    changes += [
        f"the contents of {part} have changed"
        for part, digest in stored["hashes"].items()
        if wanted["hashes"].get(part, digest) != digest
    ]
    if changes:
        raise InputError(
            f"{folder} holds a different run: {'; '.join(changes)}. Use another --out, or --fresh to start over."
        )


def _flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
