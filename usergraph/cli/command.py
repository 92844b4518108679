"""What every command does with its flags before it starts."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperOption

from usergraph.schema.errors import InputError
from usergraph.support.files import check_replaceable

_OUR_JUNIT = r"<\?xml version='1.0' encoding='utf-8'\?>\s*<testsuites( />|>\s*<testsuite name=\"[^\"]*\" tests=)"


class Command(TyperCommand):
    """A command that first removes an earlier JUnit file, and warns of a repeated flag that takes one value.

    The file goes first so that no stale one is left, however the command fails.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Delete any earlier `--junit` file from disk, warn of repeated single-value flags, then parse as Typer does.

        Nothing is deleted with `--help`, or by a command that has no `--junit`.
        """
        if "--help" not in args and any("--junit" in each.opts for each in self.params) and (path := _junit_path(args)):
            _remove_junit(path)
        for flag, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if count > 1 and isinstance(flag, TyperOption) and not (flag.multiple or flag.is_flag):
                from usergraph.support.console import print_notice

                print_notice(f"{flag.opts[0]} is given {count} times, and takes one value. Only the last counts.")
        return super().parse_args(ctx, args)


def _junit_path(args: list[str]) -> Path | None:
    """The last value of --junit, or None. The arguments are searched unparsed, since a mistyped flag ends parsing."""
    words = [word for arg in args for word in (arg.split("=", 1) if arg.startswith("--junit=") else [arg])]
    paths = [Path(value) for flag, value in pairwise(words) if flag == "--junit"]
    return paths[-1] if paths else None


def _remove_junit(path: Path) -> None:
    """Delete the JUnit file that usergraph wrote at `path` earlier, if there is one.

    Raises `InputError` if another file is there, if the name is that of a run's file, or if it cannot be deleted.
    """
    from usergraph.runs.store import RUN_FILES

    if path.name in RUN_FILES:
        raise InputError(f"--junit {path} is named as a file of a run's. End the name in .xml.")
    check_replaceable(path, _OUR_JUNIT, "--junit")
    try:
        if path.is_file() and path.stat().st_size:
            path.resolve().unlink()
    except OSError as error:
        raise InputError(f"Cannot remove the earlier {path}: {error.strerror}.") from error
