"""Words as a line for a shell."""

import re
import shlex
from collections.abc import Iterable

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def shell_line(words: Iterable[str]) -> str:
    """The words as one line for a shell, which takes each as it is. Control characters are spelt out."""
    return " ".join(_spelt_out(word) if _UNPRINTABLE.search(word) else shlex.quote(word) for word in words)


def _spelt_out(word: str) -> str:
    def octal(match: re.Match[str]) -> str:
        return "".join(f"\\{byte:03o}" for byte in match[0].encode())

    # The quote too, so that a shell without $'...' cannot take the rest for a command.
    return "$'" + re.sub(rf"['\\]|{_UNPRINTABLE.pattern}", octal, word) + "'"
