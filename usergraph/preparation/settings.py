"""What a run is asked to do, from flags or keywords."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    InstanceOf,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    ValidationError,
)

from usergraph.schema.errors import InputError
from usergraph.schema.lenient import lower_if_text
from usergraph.schema.ontology import DateOrder
from usergraph.schema.storable import storable
from usergraph.support.plugins import file_prefix, installed_plugins
from usergraph.support.secrets import hide_in_options
from usergraph.support.validation import explain_validation_error, suggest_name

DEFAULTS = {"strategy": "grounded", "model": "local", "system": "convlab", "goals": "multiwoz"}
FROM_ONTOLOGY = "ontology"


def _split_prices(given: Any) -> Any:
    """The input and output prices, from a pair or a text such as "0.15,0.60". Raises `ValueError` unless two.

    They are not converted: that text gives `["0.15", "0.60"]`.
    """
    prices = re.split(r"[,/]", given.replace("$", "")) if isinstance(given, str) else given
    if not isinstance(prices, list | tuple) or len(prices) != 2:
        raise ValueError("give the prices of a million tokens read and written, as in 0.15,0.60")
    return prices


def _check_share(given: float) -> float:
    """`given`, if it is from 0 to 1. Otherwise raise `ValueError`."""
    if not 0 <= given <= 1:
        raise ValueError("give a share from 0 to 1, such as 0.9 for 90%")
    return given


Price = Annotated[list[Annotated[float, Field(ge=0, allow_inf_nan=False)]], BeforeValidator(_split_prices)]


@dataclass
class Spec:
    """What a flag such as `--model` was given: a name or an object, as `target`, and its options."""

    target: Any
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, value: Any, part: str) -> Self:
        """The spec for a name, a path, an object or `{"name": ..., option: value}`.

        A mapping without a `name` raises `InputError`, whose message names the setting `part`.
        """
        if not isinstance(value, Mapping):
            return cls(fspath(value) if isinstance(value, PathLike) else value)
        if "name" not in value:
            raise InputError(f"{part}: options need a `name` beside them.")
        return cls(cls.of(value["name"], part).target, {k: _copy_mappings(v) for k, v in value.items() if k != "name"})

    def describe(self) -> dict[str, Any]:
        """The spec's `name` and options as `run.json` stores them: objects by their names, and secrets hidden."""
        described: dict[str, Any] = hide_in_options(self.plain())
        return described

    def plain(self) -> dict[str, Any]:
        """The spec's `name` and options as JSON data, with objects by their names. Secrets are not hidden."""
        target = "a list" if isinstance(self.target, list | tuple) else self.target
        plain: dict[str, Any] = _as_json_data({"name": target, **self.options})
        return plain


def _copy_mappings(value: Any) -> Any:
    """`value` with its nested mappings copied as dicts. Other values are shared."""
    return {key: _copy_mappings(item) for key, item in value.items()} if isinstance(value, Mapping) else value


def _as_json_data(value: Any) -> Any:
    """`value` as JSON data: tuples become lists, paths become text, and other objects their `object_name`."""
    if isinstance(value, Mapping):
        return {str(key): _as_json_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json_data(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    return fspath(value) if isinstance(value, PathLike) else object_name(value)


def object_name(thing: Any) -> str:
    """`python:module:qualname` for a function or a class, or for an object's class, with any name in brackets.

    As in `python:shop:Bot (v2)`. That name is the first of its `model_name`, `model` and `name` that is a string.
    """
    owner = thing if hasattr(thing, "__qualname__") else type(thing)
    labels = (getattr(thing, key, None) for key in ("model_name", "model", "name"))
    label = next((f" ({label})" for label in labels if isinstance(label, str)), "")
    return f"python:{owner.__module__}:{owner.__qualname__}{label}"


class Settings(BaseModel):
    """A run's validated flags."""

    model_config = ConfigDict(extra="forbid")

    strategy: InstanceOf[Spec]
    model: InstanceOf[Spec]
    system: InstanceOf[Spec]
    goals: InstanceOf[Spec]
    reader: InstanceOf[Spec] = Field(default_factory=lambda: Spec(None))
    """Its target is None until the run has chosen its default."""
    date_order: Annotated[DateOrder | None, BeforeValidator(lower_if_text)] = None
    ontology: Any = None
    environment: Any = None
    judge: InstanceOf[Spec] | None = None
    scorer: list[Any] = []
    min_success: Annotated[float, AfterValidator(_check_share)] | None = None
    price: Price | None = None
    bot_price: Price | None = None
    n: PositiveInt | None = None
    trials: PositiveInt = 1
    seed: int = 0
    concurrency: PositiveInt = 8
    engine: Annotated[Literal["local", "ray"], BeforeValidator(lower_if_text)] = "local"
    workers: PositiveInt | None = None
    rpm: PositiveFloat | None = None
    budget_tokens: PositiveInt | None = None
    budget_minutes: PositiveFloat | None = None
    max_turns: PositiveInt = 20
    langsmith_dataset: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None

    def describe(self) -> dict[str, Any]:
        """The settings as `run.json` stores them: with objects by their names, and the specs' secrets hidden."""
        return {
            name: value.describe() if isinstance(value, Spec) else storable(_as_json_data(value))
            for name, value in self
        }


def make_settings(given: Mapping[str, Any], overrides: Mapping[str, Any] | None = None) -> Settings:
    """Validated settings, with defaults for what is left out. Raises `InputError` for a wrong flag or option.

    `given` holds the flags, None for those left out. `overrides` holds the dotted options of `--set`.
    """
    values = {name: value for name, value in given.items() if value is not None}
    for part in ("strategy", "model", "system", "judge", "reader"):
        if isinstance(values.get(part), list):
            raise InputError(f"{part}: give one. An experiment file takes several under `matrix`.")
    values = _with_defaults(values)
    specs = {part: Spec.of(values[part], part) for part in (*DEFAULTS, *({"judge"} & values.keys()))}
    specs["reader"] = Spec.of(values.get("reader"), "reader")
    for key, value in (overrides or {}).items():
        part, *path = (step.strip() for step in key.split("."))
        if part.lower() == "judge" and "judge" not in specs:
            raise InputError(f"--set {key}: name the judge too, with --judge MODEL.")
        if part.lower() not in specs or not all(path) or not path:
            if part.lower() in specs:
                hint = "For example: model.temperature=0.7."
            elif path:
                hint = suggest_name(part, specs)
            else:
                hint = f"Say whose it is, as in strategy.{part} or model.{part}."
            raise InputError(
                f"--set {key}: a key is strategy, model, system, goals, reader or judge, a dot and an option. {hint}"
            )
        _set_nested_option(specs[part.lower()].options, [path[0].lower().replace("-", "_"), *path[1:]], value)
    if not isinstance(values.get("scorer", []), list | tuple):
        values["scorer"] = [values["scorer"]]
    try:
        settings = Settings.model_validate(values | specs)
    except ValidationError as error:
        raise InputError(explain_validation_error(error, Settings.model_fields)) from error
    settings.describe()  # This registers their secrets, before any error can quote one.
    return settings


def _with_defaults(given: dict[str, Any]) -> dict[str, Any]:
    """The flags, with what the named parts imply and then `DEFAULTS` for those still left out.

    With an ontology, the default goals are drawn from it. A part that implies flags has an entry point of its name in
    `usergraph.defaults`: a function of which part it is and of the flags, which returns the flags.
    """
    for part in ("goals", "system", "strategy"):
        if isinstance(target := Spec.of(given.get(part), part).target, str):
            name = file_prefix(target) or target.lower()
            given = (
                installed_plugins("defaults")[name].load()(part, given)
                if name in installed_plugins("defaults")
                else given
            )
    return DEFAULTS | ({"goals": FROM_ONTOLOGY} if "ontology" in given else {}) | given


def _set_nested_option(options: dict[str, Any], path: list[str], value: Any) -> None:
    """Set the option at `path` in the nested `options` to `value`, making dicts on the way.

    A value in the way becomes the new dict's `name`, and a string that is set on a dict replaces only its `name`.
    """
    for step in path[:-1]:
        if not isinstance(options.get(step), dict):
            options[step] = {"name": options[step]} if step in options else {}
        options = options[step]
    if isinstance(options.get(path[-1]), dict) and isinstance(value, str):
        options[path[-1]]["name"] = value
    else:
        options[path[-1]] = value
