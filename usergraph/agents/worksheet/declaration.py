"""The schema of a worksheet file."""

from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from usergraph.schema.lenient import LenientModel, Name, Names, Text, Texts, require_distinct_keys
from usergraph.schema.ontology import Slot


def _expand_shorthand(fields: Any) -> Any:
    """`fields` with each shorthand expanded to a field's dict. Other input is passed on for pydantic to judge.

    A name alone is a text field, a name with a word has that type, and a name with a list has those values.
    """
    if isinstance(fields, list) and all(isinstance(name, str) for name in fields):
        fields = dict.fromkeys(fields)
    if not isinstance(require_distinct_keys(fields), dict):
        return fields
    short: dict[type, str] = {list: "values", str: "type"}
    return {name: {short[type(f)]: f} if type(f) in short else f or {} for name, f in fields.items()}


class Field(Slot):
    """One field of a worksheet.

    `type` is a kind of value, a worksheet or a knowledge base. `examples` are only for generated goals.
    """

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
    """A task's fields, with its condition, its action and whether it is confirmed first."""

    description: Text | None = None
    fields: Annotated[dict[Name, Field], BeforeValidator(_expand_shorthand)]
    confirm: bool = False
    predicate: Text | None = None
    action: Text | None = None


class Base(LenientModel):
    """The declaration of a knowledge base.

    `search` are the columns that a customer may search by. `order` has a column's words, the lowest first.
    """

    file: Text
    table: Text | None = None
    search: Names | None = None
    order: Annotated[dict[Name, Texts], BeforeValidator(require_distinct_keys)] = {}

    @model_validator(mode="before")
    @classmethod
    def _accept_file_name(cls, data: Any) -> Any:
        """`{"file": data}` if `data` is a string, and otherwise `data` unchanged."""
        return {"file": data} if isinstance(data, str) else data


class Declaration(LenientModel):
    """A whole worksheet file: its worksheets, knowledge bases and registered actions, each by name."""

    worksheets: Annotated[dict[Name, Worksheet], BeforeValidator(require_distinct_keys)]
    knowledge: Annotated[dict[Name, Base], BeforeValidator(require_distinct_keys)] = {}
    actions: dict[Text, Text] = {}
