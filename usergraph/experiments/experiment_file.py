"""Experiment files: the flags of `run` as keys, with `matrix` and `variants` for several runs at once."""

import itertools
import math
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from usergraph.files.documents import read_document
from usergraph.preparation.goal_resources import takes_goal_seed
from usergraph.preparation.settings import DEFAULTS, Settings, make_settings, object_name
from usergraph.schema.errors import InputError
from usergraph.support.plugins import file_prefix
from usergraph.support.secrets import HIDDEN, hide_in_options
from usergraph.support.validation import suggest_name

MOST_CELLS = 1000
_PATH_KEYS = ("goals", "ontology", "prompt_file", "shots", "system", "dialogues", "ratings", "items")
_LONGEST_NAME = 100

Keys = dict[str, Any]


def read_cells(
    path: Path | Mapping[str, Any] | None, flags: Mapping[str, Any], options: Mapping[str, Any]
) -> dict[str, Settings]:
    """Each run's settings, by the name of its folder, which is empty for a lone run. Flags win over the file.

    `path` is an experiment file, a mapping of its contents, or None for just the flags. `options` are those of `--set`.
    A flag that names a part, as `--model` does, also drops the file's options for it, but for a cell's own. Raises
    `InputError` for a wrong key or value.
    """
    given = {key: value for key, value in flags.items() if value is not None}
    if path is None:
        return {"": make_settings(given, options)}
    where, folder = (str(path), path.parent) if isinstance(path, Path) else ("The experiment", None)
    try:
        base = _normalised_keys(read_document(path) if isinstance(path, Path) else path, folder, "matrix", "variants")
        matrix, variants = _normalised_keys(base.pop("matrix", {}), folder), base.pop("variants", {})
        rows = _cell_keys(matrix, variants, {*given, *options}, folder)
    except InputError as error:
        raise InputError(str(error) if where in str(error) else f"{where}: {error}") from error
    cells = {}
    for name, row in rows.items():
        keys = {**base, **row, **given}
        for part in {*DEFAULTS, "judge", "reader"} & given.keys():
            # `--model openai:x` replaces the file's model, and with it that model's options.
            keys = {key: value for key, value in keys.items() if not key.startswith(f"{part}.") or key in row}
        dotted = {key: keys.pop(key) for key in list(keys) if "." in key}
        try:
            cells[name] = cell = make_settings(keys, {**dotted, **options})
            if "seed" in matrix and "seed" not in given and takes_goal_seed(cell.goals, cell.ontology):
                cell.goals.options.setdefault("seed", make_settings({"seed": base.get("seed")}).seed)
        except InputError as error:
            raise InputError(f"{where}{name and f', cell {name}'}: {error}") from error
    return cells


def _normalised_keys(data: Any, folder: Path | None, *also: str) -> Keys:
    """`data` with its keys normalised, `set` merged in, None values dropped and paths resolved against `folder`.

    `--Max-Turns` becomes `max_turns`. Raises `InputError` if `data` is not a mapping, or if a key is repeated or is not
    a flag, a dotted option or in `also`.
    """
    if not isinstance(data, Mapping):
        raise InputError("expected keys and values, such as `strategy: cot`.")
    keys: Keys = {}
    known = [*Settings.model_fields, "set", *also]
    for written, value in data.items():
        key = str(written).strip().lower().lstrip("-").replace("-", "_").replace(" ", "_")
        if key in keys:
            raise InputError(f"`{key}` is given twice.")
        if key not in known and "." not in key:
            raise InputError(f"unknown key `{written}`. {suggest_name(key, known)}")
        if value is not None:
            keys |= _normalised_keys(value, folder) if key == "set" else {key: _resolve_paths(key, value, folder)}
    return keys


def _resolve_paths(key: str, value: Any, folder: Path | None) -> Any:
    """`value` with each path in it that exists relative to `folder` made absolute. Unchanged if `folder` is None.

    Only the values of keys that take files, such as `goals` and `ontology`, count as paths.
    """
    if folder is None:
        return value
    if isinstance(value, dict):
        return {k: _resolve_paths(key if k == "name" else str(k), item, folder) for k, item in value.items()}
    if isinstance(value, list):
        return [_resolve_paths(key, item, folder) for item in value]
    if isinstance(value, str) and (prefix := file_prefix(value)):
        return prefix + str(_resolve_paths("ontology", value.removeprefix(prefix), folder))
    is_path = isinstance(value, str) and key.rpartition(".")[2] in _PATH_KEYS and len(value) < 256
    return (
        str((folder / value).absolute())
        if is_path and (key != "system" or "." in value) and (folder / value).exists()
        else value
    )


def _cell_keys(matrix: Keys, variants: Any, overridden: set[str], folder: Path | None) -> dict[str, Keys]:
    """Each run's own keys by its folder's name: the matrix's combinations, then the variants, or else `{"": {}}`.

    Variants are further runs, and are not combined with the matrix. Axes in `overridden` are left out. Raises
    `InputError` for an empty axis, too many cells, malformed `variants` or a name that is not unique.
    """
    axes = {key: values if isinstance(values, list | tuple | range) else [values] for key, values in matrix.items()}
    axes = {key: values for key, values in axes.items() if key not in overridden}
    if not 0 < math.prod(map(len, axes.values())) <= MOST_CELLS:
        raise InputError(f"the matrix should have from 1 to {MOST_CELLS} cells.")
    product = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())] if axes else []
    named = list(zip(_cell_names(product), product, strict=True))
    if isinstance(variants, list) and all(isinstance(row, dict) and "name" in row for row in variants):
        pairs = [(row["name"], {key: value for key, value in row.items() if key != "name"}) for row in variants]
    elif isinstance(variants, Mapping):
        pairs = list(variants.items())
    else:
        raise InputError("`variants` should map each name to its keys.")
    rows: dict[str, Keys] = {}
    for name, row in [*named, *((str(name), _normalised_keys(row or {}, folder)) for name, row in pairs)]:
        safe = re.sub(r"[^\w.=+-]+", "-", name).strip("-.")[:_LONGEST_NAME]
        if not safe or safe.lower() in map(str.lower, rows):
            raise InputError(f"the cell `{name}` has no folder name of its own. Name it under `variants`.")
        rows[safe] = row
    return rows or {"": {}}


def _cell_names(rows: list[Keys]) -> list[str]:
    """A name for each matrix row, from its values with secrets hidden. Rows differing only in a secret are numbered.

    `{"strategy": "cot", "max_turns": 10}` gives `cot_max_turns=10`.
    """
    redacted_rows = (hide_in_options(row, keeps_ordinary=True) for row in rows)
    names = ["_".join(_value_label(key, value) for key, value in row.items()) for row in redacted_rows]
    return [
        f"{name}{names[: place + 1].count(name)}" if HIDDEN in name and names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def _value_label(key: str, value: Any) -> str:
    """One value's part of a cell's name: `option=value`, or the bare value for a strategy, model, system or goals.

    Only what follows the key's last dot and the value's last slash is kept: `model.temperature` gives
    `temperature=0.7`, and the goals `data/a.yaml` give `a.yaml`.
    """
    if isinstance(value, dict):
        text = "-".join(_value_label(key if k == "name" else k, item) for k, item in value.items())
    elif isinstance(value, list):
        text = "+".join(_value_label(key, item) for item in value)
    elif value is None or isinstance(value, str | int | float | tuple | PathLike):
        text = str(value).rpartition("/")[2]
    else:
        text = getattr(value, "__name__", None) or object_name(value).split(":", 2)[2]
    return text if key in DEFAULTS or isinstance(value, dict | list) else f"{key.rpartition('.')[2]}={text}"
