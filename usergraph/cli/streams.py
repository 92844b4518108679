"""Standard output and error that outlast their reader, so that a closed pipe or a full disk costs no dialogue."""

import io
from typing import Any, TextIO


class Outlet(io.FileIO):
    """A file descriptor that drops all that is written after its first `error`."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            if not self.error:
                return super().write(data)
        except OSError as error:
            self.error = error
        return len(data)


def never_raising(stream: TextIO) -> TextIO:
    """A stream to the same place that never raises. A terminal's is kept, since Windows has its own kind."""
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="backslashreplace")
    if stream.isatty():
        return stream
    buffer = io.BufferedWriter(Outlet(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True)


def lost_output(stream: TextIO) -> str | None:
    """Why some of what was written to a `never_raising` stream is lost, unless its reader had simply had enough."""
    outlet = getattr(getattr(stream, "buffer", None), "raw", None)
    if not isinstance(outlet, Outlet):
        return None
    stream.flush()
    return outlet.error.strerror if outlet.error and not isinstance(outlet.error, BrokenPipeError) else None
