"""Replacing a file: only one that usergraph wrote, never an input, and whole or not at all."""

import re
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path

from usergraph.schema.errors import InputError

_HEAD_BYTES = 65_536


def is_foreign_file(path: Path, beginning: str | None = None) -> bool:
    """Whether `path` is a non-blank file that usergraph did not write: its start does not match the regex `beginning`.

    Without `beginning`, every non-blank file is foreign. Raises `InputError` if it cannot be read.
    """
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode(errors="replace")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return bool(head.strip()) and not (beginning and re.match(beginning, head, re.DOTALL))


def check_replaceable(path: Path, beginning: str | None, flag: str) -> None:
    """Raise `InputError` if `path` is a non-blank file whose start does not match the regex `beginning`.

    Such a file is not usergraph's to replace. `flag` is the option that named it, for the message.
    """
    if is_foreign_file(path, beginning):
        raise InputError(f"{path} is not usergraph's, so it will not be replaced. Move it, or use another {flag}.")


def check_not_input(outputs: Iterable[Path], inputs: Iterable[object]) -> None:
    """Raise `InputError` if one of `inputs` is a path, under any name, to one of `outputs`."""
    paths = [Path(each) for each in inputs if isinstance(each, str | PathLike)]
    for output, path in ((output, path) for output in outputs for path in paths):
        with suppress(OSError, ValueError, RuntimeError):
            if path.expanduser().samefile(output):
                raise InputError(f"{output} is an input, so it will not be replaced. Use another --out.")


def write_atomically(path: Path, pieces: Iterable[bytes]) -> None:
    """Write the pieces to `path` atomically, creating its folder. A pipe or a device is written to directly."""
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            file.writelines(pieces)
        return
    real = path.resolve()
    partial = real.with_name(f".{real.name}.partial")
    real.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("wb") as file:
            file.writelines(pieces)
        partial.replace(real)
    finally:
        partial.unlink(missing_ok=True)
