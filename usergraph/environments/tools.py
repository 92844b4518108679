"""A plain function over the state, as a tool: its name, its description and the schema of its arguments."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ConfigDict, ValidationError, create_model

from usergraph.schema.errors import InputError
from usergraph.support.secrets import describe_error
from usergraph.support.validation import explain_validation_error

_ARGUMENTS_CONFIG = ConfigDict(extra="forbid", coerce_numbers_to_str=True, protected_namespaces=())


class ArgumentError(Exception):
    """A call's arguments do not fit its tool."""


class Tool:
    """A function as a tool. Its docstring is the description, and its parameters after `state` are the arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        """Build the arguments' schema. `InputError` unless `function` is a plain one that takes `state` first."""
        if not inspect.isroutine(function) or inspect.iscoroutinefunction(function):
            raise InputError(f"An environment takes plain functions, without `async` or `@tool`, not {function!r:.80}.")
        self._function, self.name, self.description = function, function.__name__, inspect.getdoc(function) or ""
        if list(inspect.signature(function).parameters)[:1] != ["state"]:
            raise InputError(f"The first parameter of `{self.name}` should be `state`.")
        try:
            _, *parameters = inspect.signature(function, eval_str=True).parameters.values()
            fields: dict[str, Any] = {
                p.name: (Any if p.annotation is p.empty else p.annotation, ... if p.default is p.empty else p.default)
                for p in parameters
            }
            self._arguments = create_model(self.name, __config__=_ARGUMENTS_CONFIG, **fields)
            self.schema = {key: value for key, value in self._arguments.model_json_schema().items() if key != "title"}
        except Exception as error:
            raise InputError(f"The parameters of `{self.name}` have no schema: {describe_error(error)}") from error

    def checked(self, arguments: Any) -> dict[str, Any]:
        """The arguments in the types that the function declares. Raises `ArgumentError` if they do not fit."""
        if not isinstance(arguments, Mapping):
            raise ArgumentError("The arguments should be a JSON object.")
        try:
            return dict(self._arguments.model_validate(arguments))
        except ValidationError as error:
            raise ArgumentError(explain_validation_error(error, self._arguments.model_fields)) from error

    def __call__(self, state: dict[str, Any], arguments: Any) -> Any:
        """The function's result on `state`, once the arguments are validated. `ArgumentError` if they do not fit."""
        return self._function(state, **self.checked(arguments))

    def declaration(self) -> dict[str, Any]:
        """The tool's `name`, `description` and `parameters` schema, as function calling takes them."""
        return {"name": self.name, "description": self.description, "parameters": self.schema}
