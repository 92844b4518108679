"""The part of a hosted model's form that ranks and compares. Columns and tests are choices, never free text."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from usergraph.agents.worksheet.form import Form
from usergraph.agents.worksheet.knowledge import Knowledge
from usergraph.nodes.base.forms import entry, one_of
from usergraph.prompts.builder import one_line
from usergraph.reading.rankings import ENDS, TESTS
from usergraph.schema.act import Act

_OTHER = "something else"


class RankingForm:
    """`types` are the fields to add to the form, and `notes` show the model how each column is written."""

    def __init__(self, forms: Mapping[str, Form]) -> None:
        bases = {domain: form.knowledge for domain, form in forms.items() if form.knowledge}
        # The model may name a column that has no order, or none at all, so that the customer is told so.
        self._columns = {
            f"{domain}: {column or _OTHER}": (domain, column)
            for domain, base in bases.items()
            for column in (*base.columns, "")
            if column != "name"
        }
        self.notes = [
            one_line(f"{label} ({_example(bases[domain], column)})")
            for label, (domain, column) in self._columns.items()
            if bases[domain].can_rank(column)
        ]
        self.types: dict[str, Any] = {}
        if bases:
            named, among = one_of(list(self._columns)), list[str] | None
            ranking = _part("Ranking", {"column": named, "first": one_of([*ENDS])}, count=int | None, among=among)
            limit = _part("Limit", {"column": named, "test": one_of([*TESTS])}, value=str | None, than=str | None)
            self.types = {"ranking": ranking | None, "limits": list[limit] | None, "browsing": bool | None}  # type: ignore[valid-type]

    def acts(self, filled: Mapping[str, Any]) -> list[Act]:
        acts = []
        if ranking := filled.get("ranking"):
            domain, column = self._columns[ranking.column]
            acts.append(Act(ranking.first, domain, column, str(ranking.count or 1)))
            acts += [Act("among", domain, "name", name) for name in ranking.among or [] if entry(name)]
        for limit in filled.get("limits") or []:
            domain, column = self._columns[limit.column]
            acts.append(Act(limit.test, domain, column, entry(limit.value)))
            acts += [Act("than", domain, column, limit.than)] if entry(limit.than) else []
        domains = dict.fromkeys(act.domain for act in acts)
        return [*acts, *(Act("wonder", domain) for domain in domains if filled.get("browsing"))]


def _example(base: Knowledge, column: str) -> str:
    if order := base.orders.get(column):
        return " < ".join(order)
    return f"such as {next(cell for cell in base.cells(column) if base.size(column, cell) is not None)}"


def _part(name: str, required: Mapping[str, Any], **optional: Any) -> type[BaseModel]:
    """A strict schema must list every key as required, and a model without one may still leave some out."""
    fields: dict[str, Any] = {key: (kind, ...) for key, kind in required.items()}
    fields |= {key: (kind, None) for key, kind in optional.items()}
    config = ConfigDict(coerce_numbers_to_str=True, json_schema_extra={"required": [*fields]})
    return create_model(name, __config__=config, **fields)
