"""Forms for a model to fill in, made for one turn."""

import re
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import spotter_for
from usergraph.values.text import words


def make_form(types: dict[str, Any], about: str) -> type[BaseModel]:
    """A new pydantic model with a field of each of `types`, all None by default, and `about` as its description."""
    fields: dict[str, Any] = {name: (kind, Field(None)) for name, kind in types.items()}
    config = ConfigDict(coerce_numbers_to_str=True, protected_namespaces=())
    return create_model("Form", __config__=config, __doc__=about, **fields)


def field_name(*parts: str) -> str:
    """`parts` joined into one name, with an underscore for each run of spaces or punctuation."""
    return re.sub(r"\W+", "_", " ".join(parts).strip())


def one_of(values: list[str]) -> Any:
    """A `Literal` type that allows only `values`."""
    return Literal[tuple(values)]


def mentioned_values(domain: str, slot: str, text: str, ontology: Ontology) -> list[str]:
    """The distinct values in `text` that would fit the slot, in order, as the ontology spells them.

    They need not be listed there: a time, a number or a match of the slot's pattern is known by its shape.
    """
    readings = (mention.readings.get((domain, slot)) for mention in spotter_for(ontology).find(words(text)))
    return list(dict.fromkeys(filter(None, readings)))


def field_text(written: str | None) -> str:
    """The text that a model put in a field, stripped. Empty for None, and for the words "null" and "none"."""
    return "" if (text := (written or "").strip()).lower() in ("null", "none") else text


def ontology_spelling(domain: str, slot: str, value: str, ontology: Ontology) -> str:
    """The ontology's spelling of the first of the slot's values that `value` mentions, or else `value` itself."""
    return next(iter(mentioned_values(domain, slot, value, ontology)), value)
