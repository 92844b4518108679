"""A base model and field types that accept the loose ways in which people type data."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

from usergraph.schema.storable import storable, well_formed


def _as_text(value: Any) -> Any:
    """A number as a string, a boolean as "yes" or "no", a string made `well_formed`, and anything else unchanged."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        # YAML leaves an emoji that is escaped as in JSON in two halves, which could not be stored.
        return well_formed(value)
    return str(value) if isinstance(value, int | float) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_as_text)]
Name = Annotated[Text, StringConstraints(to_lower=True)]


class LenientModel(BaseModel):
    """A frozen record that people type: keys match in any case, empty values are dropped, unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _normalise_keys(cls, data: Any) -> Any:
        """A mapping with its keys in snake case, and without the values None and "". Empty lists and dicts stay.

        Nested keys are left alone. Raises `ValueError` if two keys collide.
        """
        if not isinstance(data, dict):
            return data
        tidy = {str(key).strip().lower().replace(" ", "_").replace("-", "_"): value for key, value in data.items()}
        if len(tidy) < len(data):
            raise ValueError("a key is given twice, in different spellings")
        return storable({key: value for key, value in tidy.items() if value not in (None, "")})


def as_item_list(value: Any) -> Any:
    """A list or a tuple as a list without its None and "" items. Anything else, even None, is wrapped as `[value]`."""
    return [item for item in value if item not in (None, "")] if isinstance(value, list | tuple) else [value]


Texts = Annotated[list[Text], BeforeValidator(as_item_list)]
Names = Annotated[list[Name], BeforeValidator(as_item_list)]


def require_distinct_keys(values: Any) -> Any:
    """`values`, unchanged. Raises `ValueError` if it is a dict with keys that differ only in case or outer spaces."""
    if isinstance(values, dict) and len({str(slot).strip().lower() for slot in values}) < len(values):
        raise ValueError("a slot is given twice, in different spellings")
    return values


def alphanumeric_only(name: str) -> str:
    """`name` with only its letters and digits, since people vary the spaces and punctuation."""
    return re.sub(r"[\W_]", "", name)


def lower_if_text(value: Any) -> Any:
    """A string stripped and in lower case. Anything else is unchanged."""
    return value.strip().lower() if isinstance(value, str) else value


_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """`text` with its control characters escaped, except tabs and newlines, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
