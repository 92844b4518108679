"""What `--ontology` names: an ontology, or a worksheet, which amounts to one."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from usergraph.agents.worksheet.defaults import PREFIX
from usergraph.agents.worksheet.goals import BranchCoverageGoals
from usergraph.agents.worksheet.workbook import Workbook
from usergraph.files.documents import read_document
from usergraph.files.tables import TABLES
from usergraph.inputs.goal_source import GoalSource
from usergraph.inputs.ontology_files import ontology_from
from usergraph.language.generation import Generated
from usergraph.schema.database import Database
from usergraph.schema.ontology import Ontology


def load_ontology(given: Any) -> tuple[Ontology, Database]:
    """The ontology and its database, from an ontology's file, object or plain data, or from a worksheet's file."""
    loaded = _read_workbook_or_ontology(given)
    return (loaded.ontology(with_examples=True), loaded.database) if isinstance(loaded, Workbook) else loaded


def goal_generator(given: Any) -> Callable[..., GoalSource]:
    """A function from the options of `--goals ontology` to the source that draws goals from `given`."""
    return partial(_generated_goals, given)


def _generated_goals(given: Any, /, no_match: Annotated[float, Field(ge=0, le=1)] = 0.2) -> GoalSource:
    """A source of goals that go down a worksheet's branches, or that are drawn from an ontology's values.

    `no_match` is the share of goals that fall back, because their first choice is not in the database.
    """
    loaded = _read_workbook_or_ontology(given)
    return BranchCoverageGoals(loaded, no_match) if isinstance(loaded, Workbook) else Generated(*loaded, no_match)


def _read_workbook_or_ontology(given: Any) -> Workbook | tuple[Ontology, Database]:
    """A workbook, if `given` names a worksheet by its prefix, suffix or keys, or else the ontology and its database."""
    if not isinstance(given, str | PathLike):
        return ontology_from(given, None)
    path = Path(str(given).removeprefix(PREFIX)).expanduser()
    if str(given).startswith(PREFIX) or path.suffix.lower() in TABLES:
        return Workbook(path)
    data = read_document(path)
    is_worksheet = isinstance(data, dict) and "worksheets" in {str(key).lower() for key in data}
    return Workbook(path) if is_worksheet else ontology_from(data, path)
