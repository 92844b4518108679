"""A prompt template of the user's own. It runs in Jinja's sandbox, and sees only text and lists of text."""

import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from usergraph.schema.errors import InputError, SimulatorError
from usergraph.support.validation import suggest_name

_MOST_BYTES = 1_000_000
_READING_FILES: tuple[type[nodes.Node], ...] = (nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)
_LINES = ["CUSTOMER: Hello.", "ASSISTANT: Hello."] * 32
_SAMPLE = {
    "persona": "You are the CUSTOMER.",
    "instruction": "Write the next line.",
    "shots": [{"goal": "Say hello.", "lines": _LINES}] * 64,
    "goal": "Say hello.",
    "history": _LINES,
    "notes": ["Be brief."] * 64,
}


class CustomTemplate:
    """The template in a file, which is read and tried once, so that a mistake shows before the first dialogue."""

    def __init__(self, path: str | Path) -> None:
        """Read the file, compile it in the sandbox and render it once with sample values.

        Raises InputError if any of that fails, or if it reads another file or uses an unknown variable.
        """
        self._place = f"strategy.template: {path}"
        sandbox = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
        try:
            tree = sandbox.parse(self._read(Path(path).expanduser()))
            self._template, self.variables = sandbox.from_string(tree), meta.find_undeclared_variables(tree)
        except TemplateSyntaxError as error:
            raise InputError(f"{self._place}, line {error.lineno}: {error.message}") from error
        if other := next(filter(None, map(tree.find, _READING_FILES)), None):
            raise InputError(f"{self._place}, line {other.lineno}: a template cannot read another file.")
        for name in tree.find_all(nodes.Name):
            if name.name in self.variables - _SAMPLE.keys():
                hint = suggest_name(name.name, _SAMPLE)
                raise InputError(f"{self._place}, line {name.lineno}: there is no variable `{name.name}`. {hint}")
        try:
            self.render(_SAMPLE)
        except SimulatorError as error:
            raise InputError(str(error)) from error

    def render(self, values: Mapping[str, Any]) -> str:
        """The prompt for `values`, stripped. Raises SimulatorError if the template fails or comes out empty."""
        try:
            prompt = self._template.render(values).strip()
        except Exception as error:
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"
            ]
            raise SimulatorError(f"{self._place}{f', line {lines[-1]}' if lines else ''}: {error}") from error
        if not prompt:
            raise SimulatorError(f"{self._place}: the prompt comes out empty.")
        return prompt

    def _read(self, path: Path) -> str:
        """The file's text. Raises InputError if it cannot be read, is over 1 MB or is not UTF-8."""
        try:
            if path.stat().st_size > _MOST_BYTES:
                raise InputError(f"{self._place} is larger than 1 MB, which is too much for a prompt.")
            return path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise InputError(f"{self._place} cannot be read: {error.strerror}. Give a Jinja file's path.") from error
        except ValueError as error:
            raise InputError(f"{self._place} is not text in UTF-8. Save it as that.") from error
