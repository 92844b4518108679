"""Goal files: YAML, JSON, JSON Lines, a spreadsheet, or a corpus."""

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML

from usergraph.corpora.shapes import CorpusFormat, detect_corpus_format, read_corpus
from usergraph.corpora.tau2 import tau2_goal
from usergraph.files.archives import read_data_file, report_format_errors
from usergraph.files.tables import SPREADSHEETS
from usergraph.inputs.goal_source import GoalList
from usergraph.inputs.goal_tables import read_goal_table
from usergraph.inputs.ontology_files import read_ontology
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.suite import Suite
from usergraph.support.goal_errors import explain_goal_error
from usergraph.support.plugins import add_to_import_path
from usergraph.support.validation import suggest_name

SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")


def read_goal_file(path: Path) -> GoalList:
    """The goals in a YAML, JSON or JSON Lines file, a spreadsheet or a corpus (its test split, if it has several).

    The settings beside a file's `goals` become the list's `suite`, whose `expect` is already merged into each goal. The
    file's folder becomes a place to import the user's modules from. Raises `InputError` if the file is invalid or has
    no goals.
    """
    add_to_import_path(path.parent)
    if path.suffix.lower() in SPREADSHEETS:
        return _validate_goals(read_goal_table(path), path)
    data = read_data_file(path)
    if shape := detect_corpus_format(data):
        with report_format_errors(path, f"in the format of {shape} throughout"):
            found = map(tau2_goal, data) if shape == "tau2" else (t.goal for t in read_corpus(data, str(path), "test"))
            return corpus_goals([Goal.model_validate(goal) for goal in found], path, shape)
    suite = Suite()
    if isinstance(data, dict):
        key = next((key for key in data if str(key).strip().lower() == "goals"), None)
        data, suite = ([data], suite) if key is None else (data.pop(key), _validate_suite(data, path))
    if data is not None and not isinstance(data, list):
        raise InputError(f"{path} should hold a list of goals, in YAML, JSON, JSON Lines, CSV or .xlsx.")
    source = as_goals(data or [], path)
    for goal in source.goals(None, 0):
        if name := next((name for name in goal.rules if suite.rules and name not in suite.rules), None):
            raise InputError(
                f"{source.place_of(goal)}: the file has no rule `{name}`. {suggest_name(name, suite.rules)}"
            )
    source.keep(list(map(suite.applied_to, source.goals(None, 0))))
    source.suite, source.given = suite, suite.ontology
    return source


def _validate_suite(data: Any, path: Path) -> Suite:
    """The keys beside a file's `goals` as a `Suite`. Raises `InputError` if they are invalid."""
    try:
        return Suite.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{path}, beside `goals`: {explain_goal_error(error, outermost=Suite)}") from error


def corpus_goals(goals: Sequence[Goal], path: Path, shape: CorpusFormat | None) -> GoalList:
    """A `GoalList` of recorded dialogues' goals, the last for each id, marked with where their ontology comes from.

    MultiWOZ's get `multiwoz` as their `source_name`. SGD's get the `schema.json` at or beside `path` as `given`, if
    there is one. `shape` is None for a user's own transcripts.
    """
    source = as_goals({goal.id: goal for goal in goals}.values(), path)
    source.source_name, source.is_corpus = "multiwoz" if shape == "multiwoz" else None, shape is not None
    if shape == "sgd" and (schema := (path if path.is_dir() else path.parent) / "schema.json").exists():
        source.given = read_ontology(schema)[0]
    return source


def read_goals(path: Path) -> list[Goal]:
    """All the goals in a goal file, as a plain list. Raises `InputError` if it is invalid or has none."""
    return read_goal_file(path).goals(None, 0)


def as_goals(items: Iterable[Any], file: Path | None = None) -> GoalList:
    """A `GoalList` of `items`, which are goals, their plain data or descriptions. None is skipped.

    Raises `InputError` if one is invalid, an id is repeated, or there are none.
    """
    given = (item for item in items if item is not None)
    return _validate_goals({f"goal {number}": item for number, item in enumerate(given, start=1)}, file)


def _validate_goals(items: Mapping[str, Any], file: Path | None) -> GoalList:
    """A `GoalList` of `items`, given by place. Raises `InputError` for a bad goal, a repeated id or no goals."""
    goals, places, where = [], dict[str, str](), file or "goals"
    for place, item in items.items():
        try:
            goal = Goal.model_validate({"description": item} if isinstance(item, str) else item)
        except ValidationError as error:
            raise InputError(f"{where}, {place}: {explain_goal_error(error)}") from error
        if goal.id in places:
            raise InputError(f"{where}, {place}: it repeats {places[goal.id]} (id `{goal.id}`).")
        goals.append(goal)
        places[goal.id] = place
    if not goals:
        raise InputError(f"{where} holds no goals.")
    return GoalList(goals, file, places)


def format_goals(goals: Sequence[Goal], suffix: str, suite: Suite | None = None) -> str:
    """The text of a goal file: JSON Lines or JSON if `suffix` says so, or else YAML.

    JSON Lines has no place for a `suite`, so there each goal gets the suite's expectations.
    """
    suite = suite or Suite()
    if suffix == ".jsonl":
        lines = (suite.applied_to(goal).model_dump(mode="json", exclude_defaults=True) for goal in goals)
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in lines)
    records: Any = [goal.model_dump(mode="json", exclude_defaults=True) for goal in goals]
    if head := suite.model_dump(mode="json", exclude_defaults=True):
        records = head | {"goals": records}
    if suffix == ".json":
        return json.dumps(records, ensure_ascii=False, indent=2) + "\n"
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 120
    yaml.dump(records, text)
    return text.getvalue()
