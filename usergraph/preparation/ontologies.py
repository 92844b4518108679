"""What `--ontology` names: an ontology, or a worksheet, which amounts to one."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from usergraph.agents.worksheet.goals import Branches
from usergraph.agents.worksheet.workbook import Workbook
from usergraph.files.documents import read_document
from usergraph.files.tables import TABLES
from usergraph.inputs.goal_source import GoalSource
from usergraph.inputs.ontology_files import read_ontology
from usergraph.language.generation import Generated
from usergraph.preparation.settings import WORKSHEET
from usergraph.schema.database import Database
from usergraph.schema.ontology import Ontology


def load_ontology(given: Any) -> tuple[Ontology, Database]:
    workbook = _workbook(given)
    return (workbook.ontology(with_examples=True), workbook.database) if workbook else read_ontology(given)


def generator(given: Any) -> Callable[..., GoalSource]:
    return partial(_generated, given)


def _generated(given: Any, /, no_match: Annotated[float, Field(ge=0, le=1)] = 0.2) -> GoalSource:
    workbook = _workbook(given)
    return Branches(workbook, no_match) if workbook else Generated(*read_ontology(given), no_match)


def _workbook(given: Any) -> Workbook | None:
    if not isinstance(given, str | PathLike):
        return None
    path = Path(str(given).removeprefix(WORKSHEET)).expanduser()
    if str(given).startswith(WORKSHEET) or path.suffix.lower() in TABLES:
        return Workbook(path)
    data = read_document(path)
    return Workbook(path) if isinstance(data, dict) and "worksheets" in {str(key).lower() for key in data} else None
