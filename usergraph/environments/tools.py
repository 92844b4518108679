"""A plain function over the state, as a tool: its name, its description and the schema of its arguments."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ConfigDict, ValidationError, create_model

from usergraph.schema.errors import InputError
from usergraph.support.secrets import describe_error
from usergraph.support.validation import explain

_STRICT = ConfigDict(extra="forbid", coerce_numbers_to_str=True, protected_namespaces=())


class ArgumentError(Exception):
    """A call's arguments do not fit its tool."""


class Tool:
    """The docstring is the description, and the parameters after `state` are the arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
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
            self._arguments = create_model(self.name, __config__=_STRICT, **fields)
            self.schema = {key: value for key, value in self._arguments.model_json_schema().items() if key != "title"}
        except Exception as error:
            raise InputError(f"The parameters of `{self.name}` have no schema: {describe_error(error)}") from error

    def checked(self, arguments: Any) -> dict[str, Any]:
        """The arguments in the types that the function declares, or else an `ArgumentError`."""
        if not isinstance(arguments, Mapping):
            raise ArgumentError("The arguments should be a JSON object.")
        try:
            return dict(self._arguments.model_validate(arguments))
        except ValidationError as error:
            raise ArgumentError(explain(error, self._arguments.model_fields)) from error

    def __call__(self, state: dict[str, Any], arguments: Any) -> Any:
        return self._function(state, **self.checked(arguments))

    def declaration(self) -> dict[str, Any]:
        """The tool as a model is told of it."""
        return {"name": self.name, "description": self.description, "parameters": self.schema}
