"""`run.json`: what was run, and whether a later call may carry it on."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from usergraph.environments.environment import Toolkit
from usergraph.evaluation.scoring import Scoring
from usergraph.inputs.goal_source import GoalList, GoalSource
from usergraph.preparation.prepared_run import PreparedRun
from usergraph.preparation.settings import Settings
from usergraph.prompts.taxonomy import taxonomy_label
from usergraph.runs.code import code_changes
from usergraph.runs.queries import query_changes, query_checksums
from usergraph.schema.errors import InputError
from usergraph.stored.run_folder import FORMAT_VERSION
from usergraph.support.plugins import installed_plugins
from usergraph.support.secrets import hide_in_data, hide_in_options

_PACKAGES = ("usergraph", "langgraph", "langchain-core", "langchain-openai", "torch", "transformers")
_VERSION_1_SETTINGS = {"reader": {"name": "rules"}, "date_order": None}
_MAY_GROW = ("n", "trials")
_MAY_CHANGE = (
    "concurrency",
    "min_success",
    *("engine", "workers", "rpm", "budget_tokens", "budget_minutes"),
    "price",
    "bot_price",
    "langsmith_dataset",
    *(f"{p}.{o}" for p in ("model", "system", "reader", "judge") for o in ("timeout", "retries", "api_key_env")),
)


def make_record(settings: Settings, prepared: PreparedRun) -> dict[str, Any]:
    """The contents of `run.json` for a prepared run: its settings, versions, ontology and the hashes of its inputs."""
    source, model = prepared.source, prepared.context.model
    described = settings.describe() | {"n": len(prepared.goals)} | ({} if model else {"model": None})
    hashes = {}
    if isinstance(source, GoalList):
        content = "".join(goal.model_dump_json(exclude_defaults=True) for goal in source.goals(None, 0))
        hashes["goals"] = hashlib.sha256(content.encode()).hexdigest()
    if settings.ontology is not None and (ontology := prepared.resources.given):
        described["ontology"] = {"name": described["ontology"] if isinstance(described["ontology"], str) else "given"}
        database = prepared.resources.database
        hashes["ontology"] = hashlib.sha256(repr((ontology.model_dump(), database)).encode()).hexdigest()
    traits = prepared.context.strategy.traits
    for part, names in (("the strategy's files", traits.files), ("the system's files", prepared.context.bot.files)):
        if files := [path for name in names for path in input_files(Path(name).expanduser())]:
            hashes[part] = files_hash(files)
    is_installed = isinstance(settings.goals.target, str) and settings.goals.target.lower() in installed_plugins(
        "goals"
    )
    source_name = prepared.resources.name or (settings.goals.target if is_installed else None)
    base = base_record(prepared.context.scoring, None if prepared.resources.given else source_name)
    bot = prepared.context.bot
    base["versions"] |= _convlab_version([source, prepared.resources.source], [bot.goal_source, traits.goal_source])
    return base | {
        "settings": described,
        "requested": len(prepared.goals) * settings.trials,
        "taxonomy": taxonomy_label(traits.features),
        "hashes": hashes,
        **({"queries": queries} if (queries := query_checksums(settings, bot.url)) else {}),
        "coverable": coverage_targets(source, prepared.context.scoring),
        "model": hide_in_options(model.about) if model else None,
        **({"reachable": prepared.context.bot.reachable} if prepared.context.bot.reachable else {}),
        **({"tools": _tool_declarations(toolkit)} if (toolkit := prepared.context.scoring.toolkit) else {}),
    }


def _tool_declarations(toolkit: Toolkit) -> dict[str, list[dict[str, Any]]]:
    """The declarations of the bot's and the user's tools, under `system` and `user`, with secrets hidden."""
    tools = {"system": toolkit.tools_of_bot, "user": toolkit.tools_of_user}
    return hide_in_data({speaker: [tool.declaration() for tool in own.values()] for speaker, own in tools.items()})


def base_record(scoring: Scoring, source_name: str | None) -> dict[str, Any]:
    """The part of a record that it takes to score the dialogues again: reader, ontology, database, versions, date.

    `source_name` is that of an installed goal source. It is stored as `world`, and the `database` is then empty.
    """
    return {
        "format_version": FORMAT_VERSION,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {package: version(package) for package in _PACKAGES}
        | _convlab_version(scoring.scorers.values(), [source_name]),
        "reader": scoring.reader.name,
        "world": source_name,
        "ontology": scoring.ontology.model_dump(exclude_defaults=True),
        "database": {} if source_name else scoring.database,
    }


def coverage_targets(source: GoalSource, scoring: Scoring) -> dict[str, Any]:
    """The `rules`, `tools` and `tags` that a run of these goals could reach, however few of them it plays.

    `rules` maps each name to its text, or to "" if only a goal names it. The other two are lists of names.
    """
    goals = source.goals(None, 0) if isinstance(source, GoalList) else []
    expects = [goal.expect for goal in goals if goal.expect]
    named = (name for each in expects for name in chain((call.name for call in each.tool_calls), *each.orders))
    expected = (name for name in named if "*" not in name)
    return {
        "rules": {name: "" for goal in goals for name in goal.rules} | source.suite.rules,
        "tools": list(
            dict.fromkeys([*source.suite.tools, *(scoring.toolkit.tools_of_bot if scoring.toolkit else ()), *expected])
        ),
        "tags": sorted({tag for goal in goals for tag in goal.tags}),
    }


def _convlab_version(parts: Iterable[object], goal_sources: Iterable[str | None]) -> dict[str, str]:
    """`{"convlab": version}` if one of `parts` is from `usergraph.multiwoz` or a goal source is multiwoz, else `{}`."""
    is_used = any(type(part).__module__.startswith("usergraph.multiwoz.") for part in parts)
    if not is_used and "multiwoz" not in (str(name).lower() for name in goal_sources):
        return {}
    from usergraph.multiwoz.install import VERSION

    return {"convlab": VERSION}


def input_files(path: Path) -> list[Path]:
    """`[path]` for a file. For a folder, its `*.json*` files named `dialogues*` or `run.*`, sorted. Else empty."""
    inside = sorted(file for file in path.glob("*.json*") if file.name.startswith(("dialogues", "run.")))
    return [path] if path.is_file() else inside


def files_hash(files: Iterable[Path]) -> str:
    """One SHA-256, in hex, over the SHA-256 digests of the files' contents, in the order given."""
    return hashlib.sha256(b"".join(map(_file_digest, files))).hexdigest()


def _file_digest(path: Path) -> bytes:
    """The SHA-256 of the file's contents."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def check_resumable(
    stored: dict[str, Any], wanted: dict[str, Any], folder: object, *, has_judged: bool, has_read: bool = True
) -> list[str]:
    """Raise `InputError` unless the `stored` run can be resumed as `wanted`. Return the bot's modules that changed.

    `n` and `trials` may grow, and `_MAY_CHANGE` may differ. So may the judge unless `has_judged`, and the reader's code
    unless `has_read`. `wanted` is updated with what a run keeps from its start: its date, its LangSmith experiment and
    its code's hashes.
    """
    if "transcripts" in stored["settings"]:
        raise InputError(
            f"{folder} holds the results of `usergraph score`. Use another --out, or --fresh to start over."
        )
    if stored.get("exploration") or wanted.get("exploration"):
        raise InputError(f"{folder} holds a run, and a search cannot be resumed. Use another --out, or --fresh.")
    # A run may have been stored with a value that is hidden today.
    both = hide_in_options([_VERSION_1_SETTINGS | stored["settings"], wanted["settings"]])
    before, now = (dict(_flattened(each)) for each in both)
    # Goals that are hashed may be reached by another path.
    free = {*_MAY_CHANGE, *(f"{part}.name" for part in stored["hashes"].keys() & wanted["hashes"].keys())}
    free |= {key for key in before.keys() | now.keys() if key.partition(".")[0] == "judge" and not has_judged}
    for settings in (before, now):
        if settings.get("goals.seed") is None:
            settings["goals.seed"] = settings["seed"]
    is_same_seed = before["seed"] == now["seed"]
    free |= {"goals.seed"} if "goals.name" in free or not is_same_seed else set()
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
    unused = {part for part, is_used in (("judge", has_judged), ("reader", has_read)) if not is_used}
    refused, told = code_changes(stored.get("code", {}), wanted.get("code", {}), unused)
    if changes := changes + query_changes(stored, wanted) + refused:
        drew_own = changes[0].startswith("goals.seed") and before["goals.seed"] == before["seed"]
        hint = " Its goals were drawn by its own seed: add --set goals.seed=null to carry on with those." * drew_own
        raise InputError(
            f"{folder} holds a different run: {'; '.join(changes)}. Use another --out, or --fresh to start over.{hint}"
        )
    wanted |= {key: stored[key] for key in ("created", "langsmith") if key in stored}
    for part, hashes in stored.get("code", {}).items():
        if part not in unused:
            wanted["code"] = {**wanted.get("code", {}), part: {**wanted.get("code", {}).get(part, {}), **hashes}}
    return told


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in the nested `settings` that is not a dict, with its dotted key."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
