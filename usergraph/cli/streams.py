"""Standard output and error that ignore write errors, so that a closed pipe or a full disk loses no dialogue."""

import io
from typing import Any, TextIO


class ErrorRecordingFile(io.FileIO):
    """A file descriptor that keeps its first write error in `error`, and discards all that is written from then on."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        """Write `data` and return the number of bytes taken. From the first `OSError` on, discard it as if written."""
        try:
            if not self.error:
                return super().write(data)
        except OSError as error:
            self.error = error
        return len(data)


def never_raising(stream: TextIO) -> TextIO:
    """A stream to the same file that ignores write errors, and escapes the characters that it cannot encode.

    A terminal's stream only gets the escaping, since Windows has its own kind. One that is not a `TextIOWrapper` is
    returned unchanged.
    """
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="backslashreplace")
    if stream.isatty():
        return stream
    buffer = io.BufferedWriter(ErrorRecordingFile(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True)


def lost_output_reason(stream: TextIO) -> str | None:
    """Flush a `never_raising` stream and return its write error's message. None if it had none, or a broken pipe."""
    outlet = getattr(getattr(stream, "buffer", None), "raw", None)
    if not isinstance(outlet, ErrorRecordingFile):
        return None
    stream.flush()
    return outlet.error.strerror if outlet.error and not isinstance(outlet.error, BrokenPipeError) else None
