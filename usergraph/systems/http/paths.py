"""The JMESPaths by which a connector says where things are in an answer."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from pydantic import AfterValidator

from usergraph.schema.errors import SetupError

_QUOTED_OR_INDEX = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1|(?:^|\.)(?P<index>\d+)(?=\.|$)""")


def _compiled(path: str) -> str:
    """The path as JMESPath spells it. JSONPath's `$.` and a number between dots are taken as they are meant."""
    path = path.strip().removeprefix("$").removeprefix(".") or "@"
    path = _QUOTED_OR_INDEX.sub(lambda match: f"[{match['index']}]" if match["index"] else match[0], path)
    try:
        jmespath.compile(path)
    except JMESPathError:
        raise ValueError("not a JMESPath, such as `data.messages[*].text`") from None
    return path


def _with_quoted_values(path: str) -> str:
    """The path, unless it is like `status == done`, which compares two keys, and so would never be true."""
    for node in _nodes(jmespath.compile(path).parsed):
        if node["type"] != "comparator":
            continue
        left, right = node["children"]
        if left["type"] != "literal" and right["type"] == "field":
            mark = "`" if right["value"] in ("true", "false", "null") else "'"
            raise ValueError(f"in a JMESPath, write the value as {mark}{right['value']}{mark}")
    return path


def _nodes(node: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield node
    for child in node["children"]:
        yield from _nodes(child) if isinstance(child, dict) else ()


JsonPath = Annotated[str, AfterValidator(_compiled)]
Condition = Annotated[JsonPath, AfterValidator(_with_quoted_values)]


def search(path: str, document: Any) -> Any:
    """What is at `path`, or None. Events differ in shape, so a function that meets another type finds nothing."""
    try:
        return jmespath.search(path, document)
    except JMESPathTypeError:
        return None
    except JMESPathError as error:
        raise SetupError(f"The connector's path `{path}` is wrong: {error}") from error


def is_given(value: Any) -> bool:
    """Whether a path found something. One like `type == 'text' && delta` gives false where it does not apply."""
    return value is not None and value is not False
