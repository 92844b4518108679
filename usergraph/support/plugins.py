"""Finding strategies, systems, goal sources and scorers by name, and calling them with checked options."""

import importlib
import inspect
import sys
from collections.abc import Callable, Mapping
from functools import cache, reduce
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from usergraph.schema.errors import InputError
from usergraph.support.secrets import describe_error
from usergraph.support.validation import explain_validation_error, suggest_name

Group = Literal["strategies", "systems", "goals", "scorers", "defaults"]
T = TypeVar("T")


@cache
def installed_plugins(group: Group) -> dict[str, EntryPoint]:
    """The entry points of the group `usergraph.GROUP`, by name."""
    return {point.name: point for point in entry_points(group=f"usergraph.{group}")}


def file_prefix(spec: str) -> str:
    """The start of a spec that names an installed bot and its file, as `worksheet:` does in `worksheet:FILE`, or ""."""
    name, colon, _ = spec.partition(":")
    return name + colon if colon and name + colon in installed_plugins("systems") else ""


def find_plugin(group: Group, name: str) -> Any:
    """The object behind a plug-in's name, in any case, or a `python:module:attr`. Raises `InputError` if unknown."""
    if name.startswith("python:"):
        return import_object(name)
    if name.lower() not in installed_plugins(group):
        hint = suggest_name(name, [*installed_plugins(group), "python:module:attr"])
        raise InputError(f"`{name}` is not one of the installed {group}. {hint}")
    return installed_plugins(group)[name.lower()].load()


def import_object(spec: str) -> Any:
    """Import and return the object that `python:module:attr` names. Any failure is an `InputError`.

    The working directory is added to `sys.path`, since the module may lie there.
    """
    module, _, attribute = spec.removeprefix("python:").rpartition(":")
    if not module or not attribute:
        raise InputError(f"`{spec}` should have the form python:module:attr.")
    add_to_import_path(Path.cwd())
    try:
        loaded = importlib.import_module(module_of(spec))
        return reduce(getattr, attribute.split("."), loaded)
    except Exception as error:
        raise InputError(f"Cannot load `{spec}`: {describe_error(error)}") from error


def module_of(spec: str) -> str:
    """The name of the module in `python:module:attr`, which may be written as a path."""
    return spec.removeprefix("python:").rpartition(":")[0].removesuffix(".py").replace("/", ".")


def add_to_import_path(folder: Path) -> None:
    """Append `folder` to `sys.path`, unless it is there, so that `python:` specs can name the modules in it."""
    if (place := str(folder.absolute())) not in sys.path:
        sys.path.append(place)


def call_with_options(factory: Callable[..., T], options: Mapping[str, Any], prefix: str) -> T:
    """What `factory` returns for `options`, which are validated by its signature and passed as keywords.

    A wrong option raises `InputError`, which names it as `prefix.option`. A parameter whose type is a pydantic model,
    and which has no default, stands for that model's fields.
    """
    parameters = inspect.signature(factory, eval_str=True).parameters.values()
    fields: dict[str, Any] = {}
    groups: dict[str, type[BaseModel]] = {}
    for p in parameters:
        if p.default is p.empty and isinstance(p.annotation, type) and issubclass(p.annotation, BaseModel):
            groups[p.name] = p.annotation
            fields |= {name: (field.annotation, field) for name, field in p.annotation.model_fields.items()}
        elif p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
            fields[p.name] = (
                Any if p.annotation is p.empty else p.annotation,
                ... if p.default is p.empty else p.default,
            )
    open_ended = any(p.kind is p.VAR_KEYWORD for p in parameters)
    config = ConfigDict(
        extra="allow" if open_ended else "forbid", arbitrary_types_allowed=True, coerce_numbers_to_str=True
    )
    try:
        checked = dict(create_model("Options", __config__=config, **fields).model_validate(options))
    except ValidationError as error:
        raise InputError(explain_validation_error(error, fields, prefix)) from error
    for name, group in groups.items():
        checked[name] = group(**{field: checked.pop(field) for field in group.model_fields})
    return factory(**checked)
