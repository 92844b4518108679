"""Reading the YAML, JSON and JSON Lines that people write."""

import json
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from usergraph.schema.errors import InputError

MOST_BYTES = 50_000_000
MOST_DEPTH = 50
MOST_VALUES = 2_000_000
_SLIPS = {
    r"\A\s*\Z": "The file is empty.",
    r"^```": "Remove the ``` lines around it.",
    r"[:-]\xa0|^ *\xa0": "It has no-break spaces, as text copied from a web page does.",
    r"^\s*//": "Remove the // comments.",
    r'",\s*[]}]|[]}\d],\s*[]}]': "It may have a comma before a closing bracket.",
    r"\A\[\s*\Z": "JSON Lines has one whole record a line; name a list in brackets .json.",
}


def _number(text: str) -> int | float | str:
    """A number only if it reads back the same, so that `01234` and `1.10` stay as they were typed."""
    for kind in (int, float):
        try:
            if str(number := kind(text)) == text and text[-1].isdigit():
                return number
        except ValueError:
            continue
    return text


class _AsTyped(SafeConstructor):
    pass


for _tag in ("int", "float", "timestamp"):
    _AsTyped.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: _number(node.value))


def read_text(path: Path, most_bytes: int = MOST_BYTES, *, fallback: str | None = None) -> str:
    """The file's text, in UTF-8 or else in the encoding `fallback`."""
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path} is larger than the limit of {most_bytes // 1_000_000} MB.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        if fallback:
            return path.read_text(encoding=fallback)
        raise InputError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from error


def read_document(path: Path, most_bytes: int = MOST_BYTES) -> Any:
    """The data in `path`. JSON Lines gives a list."""
    text, suffix = read_text(path, most_bytes), path.suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        data = [_parse_json(line, path, number) for number, line in enumerate(text.split("\n")) if line.strip()]
    else:
        data = _parse_json(text, path, 0) if suffix == ".json" else parse_yaml(text, str(path))
    _check_size(data, str(path), max(MOST_VALUES, len(text)))
    return data


def parse_yaml(text: str, where: str) -> Any:
    """Several documents, parted by `---`, give one list."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsTyped
    yaml.max_depth = MOST_DEPTH
    try:
        documents = [document for document in yaml.load_all(text) if document is not None]
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{where}{line}: not valid YAML: {error.problem}.{_likely_cause(text)}") from error
    except (YAMLError, RecursionError, ValueError, TypeError, KeyError, AssertionError) as error:
        raise InputError(f"{where}: not valid YAML: {' '.join(str(error).split())}") from error
    if len(documents) > 1:
        return [item for document in documents for item in (document if isinstance(document, list) else [document])]
    return documents[0] if documents else None


def _parse_json(text: str, path: Path, lines_before: int) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            raise InputError(f"{path}: the key `{max(keys, key=keys.count)}` is given twice in one object.")
        return mapping

    try:
        return json.loads(text, parse_int=_number, parse_float=_number, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        place = f"{path}, line {lines_before + error.lineno}"
        raise InputError(f"{place}: not valid JSON: {error.msg}.{_likely_cause(text)}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested deeper than the limit of {MOST_DEPTH}.") from error


def _likely_cause(text: str) -> str:
    """For the slips that a parser's own message hides."""
    return next((f" {advice}" for slip, advice in _SLIPS.items() if re.search(slip, text, re.MULTILINE)), "")


def _check_size(data: Any, where: str, most_values: int) -> None:
    """Level by level, so that YAML aliases count each time they are used."""
    level, count = [data], 0
    for _ in range(MOST_DEPTH):
        groups = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        count += sum(map(len, groups))
        if count > most_values:
            raise InputError(f"{where} has aliases that expand to more than the limit of {most_values:,} values.")
        level = [item for group in groups for item in group]
    if level:
        raise InputError(f"{where} is nested deeper than the limit of {MOST_DEPTH}.")
