"""Data in the form in which it can be written as JSON and read back."""

from typing import Any

HIDDEN = "[hidden]"
MOST_LEVELS, MOST_DIGITS = 100, 300
TOO_DEEP = f"[nested more than {MOST_LEVELS} deep]"
TOO_LONG = f"[a number of more than {MOST_DIGITS} digits]"
_TOO_LARGE = 10**MOST_DIGITS


def well_formed(text: str) -> str:
    """`text` with each pair of surrogates joined into its character, and U+FFFD for a lone one."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable(value: Any, *, mends_text: bool = True) -> Any:
    """A copy of nested dicts, lists and tuples, with a note in place of what is too deep, circular or a huge integer.

    With `mends_text`, its strings are made `well_formed`. Any other object, such as a set or a date, is kept as it is,
    so the result may still be more than JSON can hold.
    """
    within: set[int] = set()

    def storable_copy(part: Any) -> Any:
        """A copy of `part`, made recursively, with `TOO_DEEP` or `TOO_LONG` in place of what cannot be stored."""
        if type(part) is str:
            return well_formed(part) if mends_text else part
        if isinstance(part, int):
            return part if -_TOO_LARGE < part < _TOO_LARGE else TOO_LONG
        if not (isinstance(part, dict | list) or type(part) is tuple):
            return part
        if len(within) == MOST_LEVELS or id(part) in within:
            return TOO_DEEP
        within.add(id(part))
        if isinstance(part, dict):
            copy: Any = {storable_copy(key): storable_copy(item) for key, item in part.items()}
        else:
            copy = (list if isinstance(part, list) else tuple)(map(storable_copy, part))
        within.remove(id(part))
        return copy

    return storable_copy(value)


def parse_json_int(digits: str) -> int | str:
    """`digits` as an integer, or `TOO_LONG` beyond `MOST_DIGITS` digits, since Python refuses very long ones."""
    return int(digits) if len(digits.lstrip("-")) <= MOST_DIGITS else TOO_LONG
