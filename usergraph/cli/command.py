"""What every command does with its flags before it starts."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperOption

from usergraph.schema.errors import InputError
from usergraph.support.files import check_ours

_OUR_JUNIT = r"<\?xml version='1.0' encoding='utf-8'\?>\s*<testsuites( />|>\s*<testsuite name=\"[^\"]*\" tests=)"


class Command(TyperCommand):
    """One that leaves no earlier JUnit file however it fails, and tells of a flag whose first value is dropped."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--help" not in args and any("--junit" in each.opts for each in self.params) and (path := _junit_path(args)):
            _remove_junit(path)
        for flag, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if count > 1 and isinstance(flag, TyperOption) and not (flag.multiple or flag.is_flag):
                from usergraph.support.console import notice

                notice(f"{flag.opts[0]} is given {count} times, and takes one value. Only the last counts.")
        return super().parse_args(ctx, args)


def _junit_path(args: list[str]) -> Path | None:
    """The last value of --junit. The arguments are searched unparsed, since a mistyped flag ends the parsing."""
    words = [word for arg in args for word in (arg.split("=", 1) if arg.startswith("--junit=") else [arg])]
    paths = [Path(value) for flag, value in pairwise(words) if flag == "--junit"]
    return paths[-1] if paths else None


def _remove_junit(path: Path) -> None:
    """Remove an earlier JUnit file of ours. Any other file there is an `InputError`."""
    from usergraph.runs.store import RUN_FILES

    if path.name in RUN_FILES:
        raise InputError(f"--junit {path} is named as a file of a run's. End the name in .xml.")
    check_ours(path, _OUR_JUNIT, "--junit")
    try:
        if path.is_file() and path.stat().st_size:
            path.resolve().unlink()
    except OSError as error:
        raise InputError(f"Cannot remove the earlier {path}: {error.strerror}.") from error
