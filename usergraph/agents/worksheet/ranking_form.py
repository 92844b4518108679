"""The part of a hosted model's form that ranks and compares. Columns and tests are choices, never free text."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from usergraph.agents.worksheet.form import Form
from usergraph.agents.worksheet.knowledge import Knowledge
from usergraph.nodes.base.forms import field_text, one_of
from usergraph.prompts.builder import one_line
from usergraph.reading.rankings import ENDS, TESTS
from usergraph.schema.act import Act

_OTHER = "something else"


class RankingForm:
    """The form fields by which a model reports rankings and limits.

    `types` are the fields to add to the form, and `notes` show the model how each column is written.
    """

    def __init__(self, forms: Mapping[str, Form]) -> None:
        """Build `types` and `notes` from the forms' knowledge bases. Both are empty if there is none."""
        bases = {domain: form.knowledge for domain, form in forms.items() if form.knowledge}
        # The model may name a column that has no order, or none at all, so that the customer is told so.
        self._columns = {
            f"{domain}: {column or _OTHER}": (domain, column)
            for domain, base in bases.items()
            for column in (*base.columns, "")
            if column != "name"
        }
        self.notes = [
            one_line(f"{label} ({_column_hint(bases[domain], column)})")
            for label, (domain, column) in self._columns.items()
            if bases[domain].can_rank(column)
        ]
        self.types: dict[str, Any] = {}
        if bases:
            named, among = one_of(list(self._columns)), list[str] | None
            ranking = _make_subform(
                "Ranking", {"column": named, "first": one_of([*ENDS])}, count=int | None, among=among
            )
            limit = _make_subform(
                "Limit", {"column": named, "test": one_of([*TESTS])}, value=str | None, than=str | None
            )
            self.types = {"ranking": ranking | None, "limits": list[limit] | None, "browsing": bool | None}  # type: ignore[valid-type]

    def acts(self, filled: Mapping[str, Any]) -> list[Act]:
        """The acts for the ranking and limits in a `filled` form, with `wonder` if the customer is only browsing.

        A ranking is `Act("lowest", domain, column, count)` or "highest", with an `among` act for each row named. A
        limit has its test as the intent, as in `Act("under", domain, "price", "20")`, and may have a `than` act.
        """
        acts = []
        if ranking := filled.get("ranking"):
            domain, column = self._columns[ranking.column]
            acts.append(Act(ranking.first, domain, column, str(ranking.count or 1)))
            acts += [Act("among", domain, "name", name) for name in ranking.among or [] if field_text(name)]
        for limit in filled.get("limits") or []:
            domain, column = self._columns[limit.column]
            acts.append(Act(limit.test, domain, column, field_text(limit.value)))
            acts += [Act("than", domain, column, limit.than)] if field_text(limit.than) else []
        domains = dict.fromkeys(act.domain for act in acts)
        return [*acts, *(Act("wonder", domain) for domain in domains if filled.get("browsing"))]


def _column_hint(base: Knowledge, column: str) -> str:
    """A hint at the column's values for the prompt: its declared order, or "such as" and one value."""
    if order := base.orders.get(column):
        return " < ".join(order)
    return f"such as {next(cell for cell in base.cells(column) if base.size(column, cell) is not None)}"


def _make_subform(name: str, required: Mapping[str, Any], **optional: Any) -> type[BaseModel]:
    """A pydantic model with the `required` fields, and the `optional` ones defaulting to None.

    Its JSON schema lists all as required, as a strict schema must. A model without one may still leave some out.
    """
    fields: dict[str, Any] = {key: (kind, ...) for key, kind in required.items()}
    fields |= {key: (kind, None) for key, kind in optional.items()}
    config = ConfigDict(coerce_numbers_to_str=True, json_schema_extra={"required": [*fields]})
    return create_model(name, __config__=config, **fields)
