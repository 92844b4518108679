"""The `usergraph` command."""

import atexit
import gc
import os
import signal
import sys
from importlib.metadata import version
from types import FrameType
from typing import Annotated

import typer

from usergraph.cli.command import Command
from usergraph.cli.compare import compare
from usergraph.cli.components import components
from usergraph.cli.explore import explore
from usergraph.cli.export import export
from usergraph.cli.goals import goals
from usergraph.cli.ping import ping
from usergraph.cli.prompt import prompt
from usergraph.cli.report import report
from usergraph.cli.run import chat, run
from usergraph.cli.score import score
from usergraph.cli.shrink import shrink
from usergraph.cli.strategies import strategies
from usergraph.cli.streams import lost_output_reason, never_raising
from usergraph.cli.train import train
from usergraph.schema.errors import InputError, SetupError, UsergraphError
from usergraph.support.secrets import hide_in_error

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    *(run, ping, explore, shrink, score, compare, report, export, train),
    *(components, chat, goals, strategies, prompt),
):
    app.command(cls=Command)(command)


def _print_version(wanted: bool) -> None:
    """Print usergraph's version and exit, if `--version` was given."""
    if wanted:
        print(f"usergraph {version('usergraph')}")
        raise typer.Exit


@app.callback()
def usergraph(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Test a task-oriented chatbot by playing its customer."""


def _forward_to_sigint(number: int, frame: FrameType | None) -> None:
    """Handle a signal as Ctrl-C, by calling the current SIGINT handler or else Python's default one."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)


def main() -> None:
    """Run the command line. An `InputError` is printed and exits with 2, and any other `UsergraphError` with 3.

    SIGTERM acts as Ctrl-C. A failed write to standard output is reported only once the command has finished.
    """
    # The libraries' imports make millions of objects that stay. Searching them for garbage is a third of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, _forward_to_sigint)
    sys.stdout, sys.stderr = never_raising(sys.stdout), never_raising(sys.stderr)
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        try:
            app()
        except SystemExit:
            if reason := lost_output_reason(sys.stdout):
                raise SetupError(f"Cannot write to standard output: {reason}. Any files were written.") from None
            raise
    except UsergraphError as error:
        from usergraph.support.console import print_notice

        print_notice(f"Error: {hide_in_error(str(error))}")
        sys.exit(2 if isinstance(error, InputError) else 3)
