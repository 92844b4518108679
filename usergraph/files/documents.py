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
_ADVICE_BY_MISTAKE = {
    r"\A\s*\Z": "The file is empty.",
    r"^```": "Remove the ``` lines around it.",
    r"[:-]\xa0|^ *\xa0": "It has no-break spaces, as text copied from a web page does.",
    r"^\s*//": "Remove the // comments.",
    r'",\s*[]}]|[]}\d],\s*[]}]': "It may have a comma before a closing bracket.",
    r"\A\[\s*\Z": "JSON Lines has one whole record a line; name a list in brackets .json.",
}


def _number_or_text(text: str) -> int | float | str:
    """`text` as a number if that prints back the same, or else unchanged, so that `01234` and `1.10` stay as typed."""
    for kind in (int, float):
        try:
            if str(number := kind(text)) == text and text[-1].isdigit():
                return number
        except ValueError:
            continue
    return text


class _AsTypedConstructor(SafeConstructor):
    """A YAML constructor that keeps dates, and numbers that would not print back the same, as strings."""

    pass


for _tag in ("int", "float", "timestamp"):
    _AsTypedConstructor.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: _number_or_text(node.value))


def read_text(path: Path, most_bytes: int = MOST_BYTES, *, fallback: str | None = None) -> str:
    """The file's text, decoded as UTF-8 or else in the encoding `fallback`.

    Raises `InputError` if it is unreadable, larger than `most_bytes`, or not UTF-8 and there is no `fallback`.
    """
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
    """The parsed data in a JSON, JSON Lines (a list) or, for any other suffix, YAML file.

    Dates, and numbers that would not print back the same, such as `1.10`, come as strings. Raises `InputError` if the
    file is unreadable, invalid, too large or nested too deep.
    """
    text, suffix = read_text(path, most_bytes), path.suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        data = [_parse_json(line, path, number) for number, line in enumerate(text.split("\n")) if line.strip()]
    else:
        data = _parse_json(text, path, 0) if suffix == ".json" else parse_yaml(text, str(path))
    _check_size(data, str(path), max(MOST_VALUES, len(text)))
    return data


def parse_yaml(text: str, where: str) -> Any:
    """The data in YAML `text`, or None if it is empty. Dates, and numbers such as `01234` or `1.10`, come as strings.

    Several documents, separated by `---`, give one list, in which a document that is a list is spliced. Raises
    `InputError`, naming `where`, if it is invalid.
    """
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsTypedConstructor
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
    """The data in JSON `text`. Raises `InputError` if it is invalid, too deep or repeats a key.

    `lines_before` is added to the line number in the message.
    """

    def to_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """A JSON object's pairs as a dict. Raises `InputError` if a key is repeated."""
        if len(mapping := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            raise InputError(f"{path}: the key `{max(keys, key=keys.count)}` is given twice in one object.")
        return mapping

    try:
        return json.loads(text, parse_int=_number_or_text, parse_float=_number_or_text, object_pairs_hook=to_dict)
    except json.JSONDecodeError as error:
        place = f"{path}, line {lines_before + error.lineno}"
        raise InputError(f"{place}: not valid JSON: {error.msg}.{_likely_cause(text)}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested deeper than the limit of {MOST_DEPTH}.") from error


def _likely_cause(text: str) -> str:
    """A sentence of advice on the first common mistake found in `text`, after a space, or "" if there is none.

    It is for mistakes that a parser's own message does not explain.
    """
    return next(
        (f" {advice}" for slip, advice in _ADVICE_BY_MISTAKE.items() if re.search(slip, text, re.MULTILINE)), ""
    )


def _check_size(data: Any, where: str, most_values: int) -> None:
    """Raise `InputError` if `data` has more than `most_values` values, or is nested deeper than `MOST_DEPTH`.

    It counts level by level, so that YAML aliases count each time they are used.
    """
    level, count = [data], 0
    for _ in range(MOST_DEPTH):
        groups = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        count += sum(map(len, groups))
        if count > most_values:
            raise InputError(f"{where} has aliases that expand to more than the limit of {most_values:,} values.")
        level = [item for group in groups for item in group]
    if level:
        raise InputError(f"{where} is nested deeper than the limit of {MOST_DEPTH}.")
