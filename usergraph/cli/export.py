"""`usergraph export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from usergraph.cli.files import write_output_file
from usergraph.schema.errors import InputError


class ExportFormat(StrEnum):
    """The training data formats of `usergraph export`."""

    OPENAI = "openai"
    CONVLAB = "convlab"


class Assistant(StrEnum):
    """The speaker whose turns become the assistant's messages in the training data."""

    BOT = "bot"
    USER = "user"


def export(
    runs: Annotated[list[Path], Argument(help="A run folder, or several, or an experiment's.")],
    format_: Annotated[
        ExportFormat,
        Option("--format", case_sensitive=False, help="Chat fine-tuning JSONL, or ConvLab's unified format."),
    ],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Default: printed. For convlab, a .zip gets the ontology too.")
    ] = None,
    assistant: Annotated[
        Assistant | None, Option(case_sensitive=False, help="For openai: who is to be learnt from. Default: bot.")
    ] = None,
    only_successful: Annotated[bool, Option("--only-successful", help="Just the dialogues that passed.")] = False,
    fresh: Annotated[bool, Option("--fresh", help="Overwrite --out.")] = False,
) -> None:
    """Write a run's dialogues as training data."""
    from usergraph.exports.training_data import Export, check_target
    from usergraph.runs.run import load_results
    from usergraph.support.console import print_notice

    out = out and out.expanduser()
    is_zipped = bool(out and out.suffix.lower() == ".zip")
    if assistant and format_ == ExportFormat.CONVLAB:
        raise InputError("--assistant is for --format openai. ConvLab's format names both speakers.")
    if is_zipped and format_ == ExportFormat.OPENAI:
        raise InputError(f"--out {out}: --format openai writes JSON Lines, so end the name in .jsonl.")
    job = Export(load_results(runs), only_successful)
    if out:
        check_target(out, job.runs, fresh=fresh)
    if format_ == ExportFormat.OPENAI:
        pieces = job.openai("user" if assistant == Assistant.USER else "system")
    else:
        pieces = job.convlab(zipped=is_zipped)
    if out:
        write_output_file(out, pieces)
    else:
        sys.stdout.buffer.writelines(pieces)
    print_notice("\n".join([f"Dialogues exported{f' to {out}' if out else ''}: {job.count}.", *job.sentences()]))
