"""Hashes of the user's own Python source. Comments and layout do not count, and nothing is run to find them."""

import ast
import hashlib
import inspect
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple


class _Source(NamedTuple):
    """A module's hash, and the names that it imports."""

    digest: str
    imports: list[str]


# A module's source as it was when first seen loaded. A notebook goes on running that until it reloads the module.
_loaded: dict[str, tuple[ModuleSpec, _Source]] = {}


def module_hashes(name: str) -> dict[str, str]:
    """The source hashes, by module name, of a loaded module and of the local modules that it imports, recursively.

    Imports inside functions count. Installed packages, usergraph and the running script have no hashes.
    """
    top = getattr(sys.modules.get(name.partition(".")[0]), "__spec__", None)
    if not top or name.partition(".")[0] in ("usergraph", "__main__"):
        return {}
    places = top.submodule_search_locations or ([top.origin] if top.has_location and top.origin else [])
    roots = [root for place in places if not (root := str(Path(place).parent)).startswith(_installed_folders())]
    hashes, due, seen = {}, [name], set()
    while roots and due:
        for spec in _specs_along(due.pop(), roots):
            if spec.name == "usergraph":
                break
            if spec.name not in seen and (source := _module_source(spec)):
                hashes[spec.name] = source.digest
                due += source.imports
            seen.add(spec.name)
    return hashes


def object_hashes(thing: Any) -> dict[str, str]:
    """The `module_hashes` of the module that defines `thing`: a function, a class or an instance of one.

    In a script or a notebook, which also holds settings such as the run's `n`, only the definition itself is hashed,
    under its own name. The result is empty if its source cannot be found.
    """
    owner = thing if inspect.isroutine(thing) or inspect.isclass(thing) else type(thing)
    if (module := getattr(owner, "__module__", None)) != "__main__":
        return module_hashes(module) if module else {}
    with suppress(OSError, TypeError):
        return {owner.__qualname__: _parse_source(dedent(inspect.getsource(owner)).encode(), "").digest}
    return {}


@cache
def _installed_folders() -> tuple[str, ...]:
    """The folders of the standard library and of installed packages."""
    return sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()


def _specs_along(name: str, roots: list[str]) -> Iterator[ModuleSpec]:
    """The import specs of `name`'s parent packages and then of its module, as far as they are found in `roots`."""
    parts, places = name.split("."), roots
    for depth in range(len(parts)):
        # By its last part alone, so that a namespace package does not look for a parent that is not imported.
        if not (spec := PathFinder.find_spec(parts[depth], places)):
            return
        places = (
            [str(Path(place, parts[depth])) for place in places] if spec.origin is None or _is_package(spec) else []
        )
        spec.name = ".".join(parts[: depth + 1])
        yield spec


def _is_package(spec: ModuleSpec) -> bool:
    return Path(spec.origin or "").stem == "__init__"


def _module_source(spec: ModuleSpec) -> _Source | None:
    """The hash and imports of a module, or None if it has no readable `.py` file.

    For a loaded module, they are those that were first seen, until it is reloaded.
    """
    if not (spec.origin or "").endswith(".py"):
        return None
    running = getattr(sys.modules.get(spec.name), "__spec__", None)
    if spec.name in _loaded and _loaded[spec.name][0] is running:
        return _loaded[spec.name][1]
    try:
        text = Path(str(spec.origin)).read_bytes()
    except OSError:
        return None
    source = _parse_source(text, spec.name if _is_package(spec) else spec.name.rpartition(".")[0])
    if running and running.origin == spec.origin:
        _loaded[spec.name] = running, source
    return source


def _parse_source(text: bytes, package: str) -> _Source:
    """The hash of source code, ignoring comments and layout, and its imports, resolved against `package`.

    Code that does not parse is hashed as it is, and has no imports.
    """
    imports: list[str] = []
    with suppress(SyntaxError, ValueError, RecursionError):
        tree = ast.parse(text)
        text = ast.unparse(tree).encode(errors="replace")
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                imports += (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    imports += (f"{module}.{alias.name}" for alias in node.names)
    return _Source(hashlib.sha256(text).hexdigest()[:16], imports)
