"""The files that commands write."""

from collections.abc import Iterable
from pathlib import Path

from usergraph.schema.errors import InputError
from usergraph.support.files import check_not_input, write_atomically


def check_goal_file(out: Path | None, inputs: Iterable[object], ontology: object, *, may_exist: bool) -> None:
    """Raise `InputError` if goals may not be written to `out`. None is always allowed.

    It must have a goal file's suffix, not exist unless `may_exist`, and be none of `inputs`, the `ontology`, its
    database files or a run's files. Commands call this before any slow work.
    """
    from usergraph.inputs.goal_files import SUFFIXES
    from usergraph.inputs.ontology_files import database_files
    from usergraph.runs.store import check_not_of_a_run

    if not out:
        return
    if out.suffix.lower() not in SUFFIXES:
        raise InputError(f"--out {out} should end in one of {', '.join(SUFFIXES)}.")
    check_not_input([out], [*inputs, ontology, *(database_files(ontology) if isinstance(ontology, str) else [])])
    check_not_of_a_run(out)
    if out.exists() and not may_exist:
        raise InputError(f"{out} exists. Add --fresh to overwrite it.")


def write_goal_file(out: Path, text: str, *, fresh: bool) -> None:
    """Write `text` to `out`. Raises `InputError` if that fails or, unless `fresh`, if `out` has other contents."""
    try:
        if out.is_file() and not fresh and out.read_bytes() != text.encode():
            raise InputError(f"{out} exists and holds something else. Add --fresh to overwrite it.")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
    write_output_file(out, [text.encode()])


def write_output_file(out: Path, pieces: Iterable[bytes]) -> None:
    """Write the pieces to `out` atomically. Raises `InputError` if the file cannot be written."""
    try:
        write_atomically(out, pieces)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
