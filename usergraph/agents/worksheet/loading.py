"""Parsing a file once, though a run asks for its worksheet as the ontology, as the goals and as the bot."""

import hashlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

Loaded = TypeVar("Loaded")


def load_once(load: Callable[..., Loaded], path: Path, *options: Hashable) -> Loaded:
    """`load(path, *options)`, or its earlier result if the file holds the same bytes as it did then."""
    digest = None
    # `load` says what is wrong with a file that cannot be read.
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").digest()
    loaded: Loaded = _load_cached(load, path, options, digest) if digest else load(path, *options)
    return loaded


@lru_cache(maxsize=16)
def _load_cached(load: Callable[..., Any], path: Path, options: tuple[Hashable, ...], _digest: bytes) -> Any:
    """`load(path, *options)`, cached. The digest of the file's bytes is only part of the cache key."""
    return load(path, *options)
