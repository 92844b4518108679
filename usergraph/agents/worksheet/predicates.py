"""Conditions on fields, such as `topic == "leave" and weeks > 2`. They are parsed into a tree, and never run."""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Slot
from usergraph.support.validation import suggest_name
from usergraph.values.comparing import canonical_value, same_value

LONGEST, _DEEPEST = 1000, 20
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_WORDS = {"true": "yes", "yes": "yes", "false": "no", "no": "no", "none": None, "null": None}
_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019\xa0\n", "\"\"''  ")
_ALLOWED = "Use fields (with _ for a space), values in quotes, ==, !=, <, <=, >, >=, in, and, or, not."

Values = Mapping[str, str]
Test = Callable[[Values], bool]
Lookup = Callable[[Sequence[str]], Mapping[str, Slot]]
"""The slots that a dotted name stands for: one, or all of a nested worksheet's."""


@dataclass(frozen=True)
class Predicate:
    """A parsed condition. `holds` tests it on the fields' values."""

    holds: Test
    compared: list[tuple[str, str]]
    """Each slot that it reads, with each value that it is compared with."""


def parse_predicate(text: str, lookup: Lookup) -> Predicate:
    """The predicate that `text` states, with names resolved by `lookup`. Raises `InputError` if it is invalid."""
    if len(text) > LONGEST:
        raise InputError(f"it is longer than the limit of {LONGEST:,} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.translate(_QUOTES).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"`{text}` cannot be read. {_ALLOWED}") from error
    parser = _Parser(lookup)
    return Predicate(parser.test(tree, _DEEPEST), parser.compared)


class _Parser:
    """A translator of Python syntax trees into tests. It collects the slots and values that are `compared`."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup, self.compared = lookup, list[tuple[str, str]]()

    def test(self, node: ast.expr, room: int) -> Test:
        """The test of field values that `node` states. A bare field is true if it has a value, but for a boolean's no.

        `room` is how many levels of nesting are left. Raises `InputError` if they run out, or for unsupported syntax.
        """
        if not room:
            raise InputError(f"it is nested deeper than the limit of {_DEEPEST}.")
        if isinstance(node, ast.BoolOp):
            parts = [self.test(part, room - 1) for part in node.values]
            join = all if isinstance(node.op, ast.And) else any
            return lambda values: join(part(values) for part in parts)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            inner = self.test(node.operand, room - 1)
            return lambda values: not inner(values)
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            parts = [self._comparison(sides[n], sign, sides[n + 1]) for n, sign in enumerate(node.ops)]
            return lambda values: all(part(values) for part in parts)
        slots = self._slots(node)
        self.compared += [(name, "yes") for name, slot in slots.items() if slot.kind == "boolean"]
        return lambda values: any(
            _stated_value(values, name) not in (None, "no" if slot.kind == "boolean" else None)
            for name, slot in slots.items()
        )

    def _comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> Test:
        """The test that compares a field with a constant, a list or None. Raises `InputError` if it is invalid.

        A field without a value fails every comparison with constants, `!=` too. The slot and its constants are added to
        `compared`.
        """
        is_swapped = isinstance(left, ast.Constant) and not isinstance(sign, ast.In | ast.NotIn)
        left, right = (right, left) if is_swapped else (left, right)
        slots, is_negated = self._slots(left), isinstance(sign, ast.NotEq | ast.IsNot | ast.NotIn)
        is_listing = isinstance(sign, ast.In | ast.NotIn)
        if is_listing != isinstance(right, ast.List | ast.Tuple | ast.Set):
            raise InputError('a list goes with `in`, as in `topic in ["leave", "credit"]`.')
        wanted = [_literal_text(each) for each in getattr(right, "elts", [right])]
        if wanted == [None] and type(sign) not in _ORDERS:
            return lambda values: all(_stated_value(values, name) is None for name in slots) != is_negated
        constants = [value for value in wanted if value is not None]
        if len(slots) != 1 or len(constants) < len(wanted):
            raise InputError(f"`{ast.unparse(left)}` cannot be compared in that way.")
        [(name, slot)] = slots.items()
        known = ["yes", "no"] if slot.kind == "boolean" else slot.values
        for value in constants:
            if known and type(sign) not in _ORDERS and not any(same_value(Slot(), value, each) for each in known):
                raise InputError(f"`{name}` is never {value}. {suggest_name(value, known)}")
            self.compared.append(
                (name, canonical_value(slot, value) if slot.kind in ("number", "money", "time") else value)
            )
        if order := _ORDERS.get(type(sign)):
            if (bound := _as_comparable(slot, constants[0])) is None:
                raise InputError(f"only a number, a sum or a time is more or less than another, and not `{name}`.")
            return lambda values: (
                (size := _as_comparable(slot, values.get(name, ""))) is not None
                and bool(order(bound, size) if is_swapped else order(size, bound))
            )
        # A field without a value is neither equal nor unequal to anything, so it switches nothing on.
        return lambda values: (
            (held := _stated_value(values, name)) is not None
            and (any(same_value(slot, held, value) for value in constants) != is_negated)
        )

    def _slots(self, node: ast.expr) -> Mapping[str, Slot]:
        """The slots that a field's dotted name stands for. Raises `InputError` if `node` is no known field."""
        path: list[str] = []
        while isinstance(node, ast.Attribute):
            path, node = [node.attr, *path], node.value
        if not isinstance(node, ast.Name):
            raise InputError(f"`{ast.unparse(node)[:80]}` is not a field. {_ALLOWED}")
        return self._lookup(path if node.id == "self" and path else [node.id, *path])


def _literal_text(node: Any) -> str | None:
    """A literal as text: "yes" or "no" for a boolean, and None for null. Raises `InputError` for a non-literal."""
    if isinstance(node, ast.Name) and node.id.lower() in _WORDS:
        return _WORDS[node.id.lower()]
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str | int | float | None):
        raise InputError(f"`{ast.unparse(node)[:80]}` should be a number, or a value in quotes.")
    return _WORDS[str(node.value).lower()] if isinstance(node.value, bool | None) else str(node.value)


def _stated_value(values: Values, name: str) -> str | None:
    """The field's value, or None if it has none or is `dontcare`."""
    return None if values.get(name) == DONT_CARE else values.get(name)


def _as_comparable(slot: Slot, value: str) -> float | None:
    """A number, sum or time as a float to compare by, or None for another kind of slot or an unreadable value.

    A time keeps only its order: 09:30 gives 9.3.
    """
    try:
        return (
            float(canonical_value(slot, value).replace(":", ".")) if slot.kind in ("number", "money", "time") else None
        )
    except ValueError:
        return None
