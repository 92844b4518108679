"""Progress and notices, which go to stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from usergraph.schema.lenient import escape_controls
from usergraph.support.secrets import hide_in_text

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_notice(message: str) -> None:
    """Print `message` to stderr, with secrets hidden and control characters escaped."""
    stderr.print(escape_controls(hide_in_text(message)))


@contextmanager
def show_activity(doing: str) -> Iterator[None]:
    """Show `doing` on stderr while the block runs, as a spinner on a terminal, and then how long it took."""
    start = time.monotonic()
    if stderr.is_terminal:
        with stderr.status(Text(escape_controls(doing))):
            yield
    else:
        print_notice(f"{doing} ...")
        yield
    print_notice(f"{doing}: done in {time.monotonic() - start:.0f} s")


@contextmanager
def progress_bar(what: str, total: int, done: int = 0, *, live: bool = True) -> Iterator[Callable[[int], None]]:
    """Show a progress bar on stderr, and yield a function that advances it by a number of steps.

    Where stderr is a log, or without `live`, a line is printed at each tenth of the way instead.
    """
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = (what, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
    live = live and (stderr.is_terminal or stderr.is_jupyter)
    with Progress(*columns, console=stderr, disable=not live, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=total, completed=done)

        def advance(steps: int) -> None:
            """Add `steps` to the count. Without a live bar, print the count whenever it passes a tenth of the total."""
            nonlocal done
            done += steps
            bar.advance(task, steps)
            if not live and done * 10 // total > (done - steps) * 10 // total:
                print_notice(f"{what}: {done} of {total}")

        yield advance
