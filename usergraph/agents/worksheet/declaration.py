"""A worksheet file as it is written."""

from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from usergraph.schema.lenient import LenientModel, Name, Names, Text, Texts, distinct
from usergraph.schema.ontology import Slot


def _typed(fields: Any) -> Any:
    """A field's name alone is text, with a word it has that type, and with a list those values."""
    if isinstance(fields, list) and all(isinstance(name, str) for name in fields):
        fields = dict.fromkeys(fields)
    if not isinstance(distinct(fields), dict):
        return fields
    short: dict[type, str] = {list: "values", str: "type"}
    return {name: {short[type(f)]: f} if type(f) in short else f or {} for name, f in fields.items()}


class Field(Slot):
    """`type` is a kind of value, a worksheet or a knowledge base. `examples` are for generated goals alone."""

    type: Name | None = None
    description: Text | None = None
    question: Text | None = None
    examples: Texts = []
    required: bool = False
    dont_ask: bool = False
    confirm: bool = False
    predicate: Text | None = None
    action: Text | None = None


class Worksheet(LenientModel):
    description: Text | None = None
    fields: Annotated[dict[Name, Field], BeforeValidator(_typed)]
    confirm: bool = False
    predicate: Text | None = None
    action: Text | None = None


class Base(LenientModel):
    """`search` are the columns that a customer may search by. `order` has a column's words, the lowest first."""

    file: Text
    table: Text | None = None
    search: Names | None = None
    order: Annotated[dict[Name, Texts], BeforeValidator(distinct)] = {}

    @model_validator(mode="before")
    @classmethod
    def _by_file(cls, data: Any) -> Any:
        return {"file": data} if isinstance(data, str) else data


class Declaration(LenientModel):
    worksheets: Annotated[dict[Name, Worksheet], BeforeValidator(distinct)]
    knowledge: Annotated[dict[Name, Base], BeforeValidator(distinct)] = {}
    actions: dict[Text, Text] = {}
