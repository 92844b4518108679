"""Goal files: YAML, JSON or JSON Lines."""

import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML

from usergraph.corpora.documents import read_document
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal, Task
from usergraph.support.validation import explain

SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")


def read_goals(path: Path) -> list[Goal]:
    data = read_document(path)
    if isinstance(data, dict):
        only = [value for key, value in data.items() if str(key).lower() == "goals" and len(data) == 1]
        data = only[0] if only else [data]
    if data is not None and not isinstance(data, list):
        raise InputError(f"{path} should hold a list of goals, in YAML, JSON or JSON Lines.")
    return as_goals(data or [], str(path))


def as_goals(items: Iterable[Any], where: str) -> list[Goal]:
    """A bare string is a goal's description."""
    goals: dict[str, Goal] = {}
    for number, item in enumerate((item for item in items if item is not None), start=1):
        try:
            goal = Goal.model_validate({"description": item} if isinstance(item, str) else item)
        except ValidationError as error:
            raise InputError(
                f"{where}, goal {number}: {explain(error, [*Goal.model_fields, *Task.model_fields])}"
            ) from error
        if goal.id in goals:
            raise InputError(
                f"{where}, goal {number}: it repeats goal {list(goals).index(goal.id) + 1} (id `{goal.id}`)."
            )
        goals[goal.id] = goal
    if not goals:
        raise InputError(f"{where} holds no goals.")
    return list(goals.values())


def format_goals(goals: Sequence[Goal], suffix: str) -> str:
    records = [goal.model_dump(mode="json", exclude_defaults=True) for goal in goals]
    if suffix == ".jsonl":
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    if suffix == ".json":
        return json.dumps(records, ensure_ascii=False, indent=2) + "\n"
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 120
    yaml.dump(records, text)
    return text.getvalue()
