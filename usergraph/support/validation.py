"""Turning a wrong name or a failed validation into a sentence that says how to fix it."""

import difflib
from collections.abc import Iterable

from pydantic import ValidationError

_MOST_PROBLEMS = 5


def closest_name(wrong: str, right: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name in `right` most like `wrong`, or None if none has a `difflib` ratio of at least `cutoff`.

    Only `wrong` is put in lower case first.
    """
    return next(iter(difflib.get_close_matches(wrong.lower(), sorted(right), n=1, cutoff=cutoff)), None)


def suggest_name(wrong: str, right: Iterable[str]) -> str:
    """A sentence for an error message, which offers the name in `right` closest to `wrong`, or else lists them all."""
    names = sorted(right)
    if name := closest_name(wrong, names):
        return f"Did you mean `{name}`?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def explain_validation_error(error: ValidationError, keys: Iterable[str], prefix: str = "") -> str:
    """A message with the place and the cause of the first five problems in `error`, as `place: cause; place: cause`.

    A place is like `tasks[1].domain`, counted from 1, and starts with `prefix`. `keys` are suggested in place of an
    unknown one. Values are left out, since they may be secret.
    """
    problems: dict[str, str] = {}
    for problem in error.errors():
        # Pydantic names the branch of a union in the path, as in `function-before[...]`.
        steps = [step for step in problem["loc"] if not any(mark in str(step) for mark in ("[", "Reference"))]
        place = prefix + "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps)
        if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            cause = f"unknown key. {suggest_name(str(steps[-1]), keys)}"
        else:
            cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
        problems.setdefault(place.lstrip("."), cause)
    shown = list(problems.items())[:_MOST_PROBLEMS]
    return "; ".join(f"{place}: {cause}" if place else cause for place, cause in shown)
