"""Building a reader from a `--reader` value."""

import hashlib
import inspect
import json
from collections.abc import Mapping
from typing import Any

from usergraph.reading.reader import Reader, ReadingRequest
from usergraph.reading.rules.reader import RulesReader
from usergraph.schema.errors import InputError, SetupError
from usergraph.schema.reading import Reading
from usergraph.support.plugins import call_with_options, import_object
from usergraph.support.secrets import hide_in_options

LOCAL, RULES = "local", "rules"
# These change how a model is reached, and not what it says.
_CONNECTION_OPTIONS = ("timeout", "retries", "api_key_env", "base_url")


class StoredReader:
    """A stand-in with the name of a stored run's reader, so that its readings are kept. It cannot read anew."""

    def __init__(self, name: str) -> None:
        self.name = name

    async def read(self, request: ReadingRequest) -> list[Reading]:
        """Always raise `SetupError`: being asked to read means that the stored readings are stale."""
        raise SetupError(
            f"What `{self.name}` read no longer fits the goal or the ontology. Name a reader with --reader."
        )


def build_reader(spec: object, options: Mapping[str, Any]) -> Reader:
    """The reader that `spec` names or is: `local`, `rules`, a model, `python:module:attr`, a class or an object.

    Raises `InputError` for a bad spec or options. Nothing heavy is loaded until `load_reader`.
    """
    target = import_object(spec) if isinstance(spec, str) and spec.startswith("python:") else spec
    if isinstance(target, str) and target.lower() == LOCAL:
        from usergraph.reading.local.reader import LocalReader

        target = LocalReader
    elif isinstance(target, str) and target.lower() == RULES:
        target = RulesReader
    elif isinstance(target, str) and ":" not in target:
        raise InputError(
            f"`{target}` is not a reader. Use local, rules, a model such as openai:NAME, or python:module:attr."
        )
    if inspect.isclass(target):
        target = call_with_options(target, options, "reader")
    elif isinstance(target, Reader) and options:
        raise InputError(f"reader.{next(iter(options))}: a reader given as an object takes no options.")
    return target if isinstance(target, Reader) else _model_reader(target, options)


def load_reader(reader: Reader) -> None:
    """Call the reader's `load`, which does its slow preparation, if it has one."""
    if load := getattr(reader, "load", None):
        load()


def _model_reader(spec: object, options: Mapping[str, Any]) -> Reader:
    """A `ModelReader` for a model's spec or a LangChain model. Raises `InputError` for anything else.

    Its name has a hash of any options that may change what the model says.
    """
    from langchain_core.language_models import BaseLanguageModel

    from usergraph.models.specs import build_model
    from usergraph.reading.model import ModelReader

    if not isinstance(spec, str | BaseLanguageModel):
        raise InputError(f"A reader needs a `name` and an async `read`, which a {type(spec).__name__} lacks.")
    model = build_model(spec, options, "reader")
    telling = hide_in_options({key: value for key, value in options.items() if key not in _CONNECTION_OPTIONS})
    tuning = f"+{hashlib.sha256(json.dumps(telling, sort_keys=True, default=str).encode()).hexdigest()[:8]}"
    label = spec if isinstance(spec, str) else str(getattr(spec, "model_name", None) or type(spec).__name__)
    return ModelReader(model, label + (tuning if telling else ""))
