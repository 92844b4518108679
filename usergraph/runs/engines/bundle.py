"""All that a worker on another machine needs to play a run's dialogues, since it shares no disk with this one."""

import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from usergraph.graph.state import DialogueContext
from usergraph.inputs.goal_source import GoalList
from usergraph.language.generation import Generated
from usergraph.models.variables import provider_of, provider_variables
from usergraph.preparation.goal_resources import build_source
from usergraph.preparation.prepared_run import PreparedRun, worker_context
from usergraph.preparation.settings import Settings, Spec
from usergraph.runs.record import input_files
from usergraph.schema.errors import InputError
from usergraph.support.plugins import file_prefix, import_object

_MOST_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Bundle:
    """A run's settings, input files, user modules and environment variables, packed for a Ray worker.

    `recipe` is the pickled settings, goal source, ontology and database. It is unpickled last, because it may name the
    user's modules.
    """

    modules: dict[str, bytes]
    inputs: dict[str, bytes]
    places: dict[str, str]
    """Where each input is, by the name that the settings give it."""
    environment: dict[str, str] = field(repr=False)
    """The variables that the settings or the connector name, and LangSmith's."""
    providers: dict[str, str] = field(repr=False)
    """The variables of the providers in use."""
    paths: frozenset[str]
    """The names of those `providers` variables whose value is a file or a folder."""
    recipe: bytes = field(repr=False)

    @classmethod
    def of(cls, settings: Settings, prepared: PreparedRun) -> Self:
        """The bundle for a prepared run. Raises `InputError` for over 1 GB of files, or an unpicklable object."""
        from ray import cloudpickle

        context, resources = prepared.context, prepared.resources
        names = (*context.strategy.traits.files, *context.bot.files)
        found = {name: input_files(Path(name).expanduser()) for name in names}
        if sum(file.stat().st_size for files in found.values() for file in files) > _MOST_BYTES:
            raise InputError(f"--engine ray: the run's files exceed the limit of {_MOST_BYTES // 10**9} GB.")
        inputs = {
            name: {_bundle_path(file): file.read_bytes() for file in files} for name, files in found.items() if files
        }
        is_bare = isinstance(resources.source, GoalList | Generated)
        source = None if is_bare else Spec(resources.name) if resources.name else settings.goals
        unused = {"goals": Spec([]), "ontology": None} | ({} if context.model else {"model": Spec(None)})
        lean = settings.model_copy(update=unused)
        try:
            recipe = cloudpickle.dumps((lean, source, context.ontology, resources.database, bool(context.model)))
        except Exception as error:
            raise InputError(f"--engine ray cannot send an object ({error}). Give it as python:module:attr.") from error
        connectors = (text.decode(errors="replace") for name in context.bot.files for text in inputs[name].values())
        modules, providers = dict(_user_modules()), _provider_variables(lean)
        places = {name: _bundle_path(Path(name).expanduser()) for name in inputs}
        return cls(
            modules,
            {path: content for files in inputs.values() for path, content in files.items()},
            places,
            _named_variables(" ".join([repr(lean), *connectors])),
            providers,
            frozenset(
                name for name, value in providers.items() if value.startswith(os.sep) and os.access(value, os.F_OK)
            ),
            recipe,
        )

    def unpack(self, folder: Path) -> DialogueContext:
        """Write the files into `folder`, update `os.environ` and `sys.path`, and return the worker's loaded context."""
        from ray import cloudpickle

        # A path that this machine lacks would only hide its own credentials or cache.
        missing = {name for name in self.paths if not os.access(self.providers[name], os.F_OK)}
        os.environ.update({k: v for k, v in self.providers.items() if k not in missing} | self.environment)
        moved = {name: folder / "inputs" / place for name, place in self.places.items()}
        files = {folder / "modules" / name: content for name, content in self.modules.items()}
        files |= {folder / "inputs" / place: content for place, content in self.inputs.items()}
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        sys.path.append(str(folder / "modules"))
        settings, source, ontology, database, has_model = cloudpickle.loads(self.recipe)
        specs = {part: _relocated(spec, moved) for part, spec in settings if isinstance(spec, Spec)}
        goals = build_source(source) if source else GoalList([])
        return worker_context(settings.model_copy(update=specs), goals, ontology, database, has_model=has_model)


def _bundle_path(path: Path) -> str:
    """A file's path within the bundle: its absolute path without the root.

    Files thus keep their places beside each other, since one may name another.
    """
    return "/".join(Path(os.path.normpath(path.absolute())).parts[1:])


def _relocated(value: Any, moved: dict[str, Path]) -> Any:
    """`value`, with each path that is a key of `moved` replaced by its new place, through specs, dicts and lists."""
    if isinstance(value, Spec):
        return replace(value, target=_relocated(value.target, moved), options=_relocated(value.options, moved))
    if isinstance(value, dict):
        return {key: _relocated(item, moved) for key, item in value.items()}
    if isinstance(value, list):
        return [_relocated(item, moved) for item in value]
    if isinstance(value, str) and (prefix := file_prefix(value)):
        return prefix + str(_relocated(value.removeprefix(prefix), moved))
    return str(moved.get(os.fspath(value), value)) if isinstance(value, str | os.PathLike) else value


def _user_modules() -> Iterator[tuple[str, bytes]]:
    """The relative path and the source of each imported module of the user's: not installed, ours or `__main__`."""
    installed = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    for name, module in list(sys.modules.items()):
        file = str(getattr(module, "__dict__", {}).get("__file__"))
        is_own = file.endswith(".py") and not file.startswith(installed) and Path(file).is_file()
        if is_own and name.partition(".")[0] not in ("usergraph", "__main__", "__mp_main__"):
            yield (
                name.replace(".", "/") + ("/__init__.py" if file.endswith("__init__.py") else ".py"),
                Path(file).read_bytes(),
            )


def _named_variables(text: str) -> dict[str, str]:
    """The environment variables that `text` names as `${NAME}` or an `api_key_env`, and LangSmith's, with values."""
    named = set(re.findall(r"(?:\$\{\s*(?:env\.)?|'api_key_env': ')(\w+)", text))
    prefixes = ("LANGSMITH_", "LANGCHAIN_")
    return {name: value for name, value in os.environ.items() if name in named or name.startswith(prefixes)}


def _provider_variables(settings: Settings) -> dict[str, str]:
    """The environment variables of each provider that the simulator, reader, judge, bot or bot's model uses."""
    specs = [settings.model, settings.reader, settings.judge, settings.system]
    if (own := settings.system.options.get("model")) is not None:
        specs.append(Spec.of({"name": "local", **own} if isinstance(own, Mapping) else own, "system.model"))
    found = (provider_variables(_provider(spec.target), spec.options) for spec in specs if spec)
    return {name: value for variables in found for name, value in variables.items()}


def _provider(target: Any) -> str:
    """The provider of a model, by its name or its class, or an empty string for what has none.

    "openai:NAME" gives "openai", "local" gives "hf", and a URL gives "".
    """
    if not isinstance(target, str):
        return provider_of(target)
    if target.startswith("python:"):
        return provider_of(import_object(target))
    provider, colon, _ = ("hf:" if target.lower() == "local" else target.lower()).partition(":")
    return provider if colon and provider not in ("http", "https") else ""
