"""The files that commands write."""

from collections.abc import Iterable
from pathlib import Path

from usergraph.schema.errors import InputError


def check_goal_file(out: Path | None, *, may_exist: bool) -> None:
    """Raise `InputError` now, before any slow work, if `out` is not to be written."""
    from usergraph.corpora.goal_files import SUFFIXES

    if out and out.suffix.lower() not in SUFFIXES:
        raise InputError(f"--out {out} should end in one of {', '.join(SUFFIXES)}.")
    if out and out.exists() and not may_exist:
        raise InputError(f"{out} exists. Add --fresh to overwrite it.")


def write_goal_file(out: Path, text: str, *, fresh: bool) -> None:
    """Write it, unless it would replace something else without `fresh`."""
    try:
        if out.exists() and not fresh and out.read_bytes() != text.encode():
            raise InputError(f"{out} exists and holds something else. Add --fresh to overwrite it.")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error


def write_bytes_whole(out: Path, pieces: Iterable[bytes]) -> None:
    """Write the pieces to `out`, which is replaced only once they are all there."""
    real = out.resolve()
    partial = real.with_name(f".{real.name}.partial")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.writelines(pieces)
            partial.replace(real)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
