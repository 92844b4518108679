"""Quoting words as a command line for a shell."""

import re
import shlex
from collections.abc import Iterable

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def shell_line(words: Iterable[str]) -> str:
    """The words quoted and joined into one line, which a shell takes literally. Control characters are escaped."""
    return " ".join(_quote_with_escapes(word) if _UNPRINTABLE.search(word) else shlex.quote(word) for word in words)


def _quote_with_escapes(word: str) -> str:
    """The word in a shell's `$'...'` quotes, with its control characters, quotes and backslashes as octal escapes."""

    def octal(match: re.Match[str]) -> str:
        """The matched character's UTF-8 bytes as octal escapes."""
        return "".join(f"\\{byte:03o}" for byte in match[0].encode())

    # The quote is escaped too, so that a shell without $'...' cannot take the rest for a command.
    return "$'" + re.sub(rf"['\\]|{_UNPRINTABLE.pattern}", octal, word) + "'"
