"""Finding a filled form, as JSON, in what a model wrote."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel

from usergraph.models.thinking import without_thoughts
from usergraph.schema.storable import storable

Form = TypeVar("Form", bound=BaseModel)
_OPENING = re.compile(r'\{\s*["}]')
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}]', re.DOTALL)
_STARTS_WITH_OBJECT = re.compile(r"\s*(?:```\w*\s*)?\{")


def starts_with_object(text: str) -> bool:
    """Whether a JSON object comes first, bare or in a code fence."""
    return bool(_STARTS_WITH_OBJECT.match(text))


def form_in(text: str, form: type[Form]) -> Form:
    """The JSON object among the thoughts, prose and code fences of `text`, validated as the pydantic model `form`.

    Objects that do not fit are skipped. Raises ValueError if none fits, if two that fit differ, or if the last object
    is broken: what came before may be a draft.
    """
    objects = list(_json_objects(text))
    # A closing tag inside the only object is being quoted, and ends no thought.
    is_bare = len(objects) == 1 and starts_with_object(text) and text.rstrip("`\n\r\t ").endswith("}")
    if not is_bare:
        objects = list(_json_objects(without_thoughts(text)))
    if not objects or objects[-1] is None:
        raise ValueError("no whole JSON object")
    fitting = []
    for found in objects:
        if found is not None and (len(objects) == 1 or found.keys() & form.model_fields.keys()):
            with suppress(ValueError):
                fitting.append(form.model_validate(found))
    if not fitting or any(other != fitting[0] for other in fitting):
        raise ValueError("no single object that fits")
    return fitting[0]


def _json_objects(text: str) -> Iterator[dict[str, Any] | None]:
    """Yield each outermost JSON object in `text`, parsed, or None for one that is broken."""
    end = 0
    while opening := _OPENING.search(text, end):
        depth, end = 0, len(text)
        for token in _STRING_OR_BRACE.finditer(text, opening.start()):
            if not (depth := depth + (token[0] == "{") - (token[0] == "}")):
                end = token.end()
                break
        try:
            yield storable(json.loads(text[opening.start() : end], strict=False))
        except (ValueError, RecursionError):
            yield None
