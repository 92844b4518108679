"""The JMESPaths by which a connector says where things are in an answer."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from pydantic import AfterValidator

from usergraph.schema.errors import SetupError

_QUOTED_OR_INDEX = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1|(?:^|\.)(?P<index>\d+)(?=\.|$)""")


def _to_jmespath(path: str) -> str:
    """The path as valid JMESPath, or a `ValueError`. JSONPath's `$.` is dropped, and `.0` becomes `[0]`."""
    path = path.strip().removeprefix("$").removeprefix(".") or "@"
    path = _QUOTED_OR_INDEX.sub(lambda match: f"[{match['index']}]" if match["index"] else match[0], path)
    try:
        jmespath.compile(path)
    except JMESPathError:
        raise ValueError("not a JMESPath, such as `data.messages[*].text`") from None
    return path


def _require_quoted_values(path: str) -> str:
    """The path unchanged. Raises `ValueError` for a comparison with a bare word, like `status == done`.

    That would compare two keys, and so never be true.
    """
    for node in _walk_nodes(jmespath.compile(path).parsed):
        if node["type"] != "comparator":
            continue
        left, right = node["children"]
        if left["type"] != "literal" and right["type"] == "field":
            mark = "`" if right["value"] in ("true", "false", "null") else "'"
            raise ValueError(f"in a JMESPath, write the value as {mark}{right['value']}{mark}")
    return path


def _walk_nodes(node: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """Yield a node of a parsed JMESPath and all its descendants, parents first."""
    yield node
    for child in node["children"]:
        yield from _walk_nodes(child) if isinstance(child, dict) else ()


JsonPath = Annotated[str, AfterValidator(_to_jmespath)]
Condition = Annotated[JsonPath, AfterValidator(_require_quoted_values)]


def search(path: str, document: Any) -> Any:
    """The value at `path`, or None. Raises `SetupError` if the path cannot be evaluated.

    A function applied to the wrong type gives None too, since events differ in shape.
    """
    try:
        return jmespath.search(path, document)
    except JMESPathTypeError:
        return None
    except JMESPathError as error:
        raise SetupError(f"The connector's path `{path}` is wrong: {error}") from error


def is_given(value: Any) -> bool:
    """Whether a path's result is neither None nor False.

    A path like `type == 'text' && delta` gives false where it does not apply.
    """
    return value is not None and value is not False
