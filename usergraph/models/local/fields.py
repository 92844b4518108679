"""What a local model may write in each field of a form."""

from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin


def choices_of(annotation: Any) -> list[Any] | None:
    """Every value of the type, as JSON has it, or None if they cannot be listed."""
    if get_origin(annotation) is Literal:
        return [value.value if isinstance(value, Enum) else value for value in get_args(annotation)]
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [member.value for member in annotation]
    if get_origin(annotation) in (Union, UnionType):
        parts = [choices_of(part) for part in get_args(annotation)]
        return None if None in parts else [value for part in parts for value in part or ()]
    return [True, False] if annotation is bool else [None] if annotation is NoneType else None


def scalar_of(annotation: Any) -> type | None:
    """`str`, `int` or `float`, if the type is one of them, optional or not. Otherwise None."""
    parts = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    kinds = [part for part in parts if part is not NoneType]
    return kinds[0] if len(kinds) == 1 and kinds[0] in (str, int, float) else None
