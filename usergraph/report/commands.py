"""The shell commands that rerun and shrink a dialogue, built from its run's record."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from usergraph.evaluation.metrics.comparison import Results
from usergraph.report.rates import is_exploration
from usergraph.report.shell import shell_line
from usergraph.schema.dialogue import Dialogue
from usergraph.support.secrets import HIDDEN, hide_in_text

Named = list[tuple[str, Any]]
BLANK = "FILL_IN"
_PARTS = ("strategy", "model", "system", "goals", "ontology", "environment", "reader", "judge")
# The plain flags, with their defaults. Those that only spread the work, such as --workers, are left out.
_FLAGS = {"n": None, "trials": 1, "seed": 0, "max_turns": 20, "date_order": None, "min_success": None, "rpm": None}
_FLAGS |= {"budget_tokens": None, "budget_minutes": None, "price": None, "bot_price": None}
# How a record names an object that no import can find.
_UNIMPORTABLE_OBJECT = re.compile(
    r"python:(?:__main__:|builtins:|functools:|usergraph\.(?:schema|corpora)\.|.*[<(]).*", re.DOTALL
)
_NAMES_OF_OBJECTS = {"--goals": "a list", "--ontology": "given"}
_CLASS = re.compile(r"python:\S+[:.]_*[A-Z]\w*[a-z]\w*")
_READ_AS_DATA = re.compile(r"[\[{].*|true|false|null|-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?", re.DOTALL | re.IGNORECASE)
_LONGEST_NAME = 80


class Commands:
    """The shell commands that rerun or shrink the dialogues of one run, which is stored in `folder`."""

    def __init__(self, run: Results, folder: Path) -> None:
        """Work out the run's flags from its record, and the `notes` on using the commands or on why there are none."""
        settings = run.record["settings"]
        self._name, self._folder, self._is_exploration = run.name, folder, is_exploration(run)
        self._has_trials = settings.get("trials", 1) > 1
        given = list(_named_settings(settings))
        self._why_not_rerunnable = _why_not_rerunnable(settings, given)
        self._flags = "" if self._why_not_rerunnable else shell_line(_flags(settings))
        self._blanks = list(_flags_with_secrets(settings))
        self.notes = (
            [self._why_not_rerunnable]
            if self._why_not_rerunnable
            else list(_command_caveats(given, self._is_exploration))
        )
        """What someone must know before they run the commands, or why there are none."""

    def rerun(self, dialogue: Dialogue) -> str | None:
        """The `usergraph run` line that plays every trial of the dialogue's goal again, into `reruns/<run>-<id>`.

        None if it passed, if the run is an exploration, or if no command can rerun the run.
        """
        if dialogue.success or self._why_not_rerunnable or self._is_exploration:
            return None
        out = f"reruns/{_file_name(self._name)}-{_file_name(dialogue.id)}"
        return f"usergraph run {self._flags} {shell_line(['--only', dialogue.id, '--out', out])}"

    def shrink(self, dialogue: Dialogue) -> str | None:
        """The `usergraph shrink` line for the dialogue. None unless the bot is blamed, in a run that can be rerun."""
        if self._why_not_rerunnable or not dialogue.blame or dialogue.blame.party != "system":
            return None
        arguments = [str(self._folder), dialogue.id]
        options = ["--trial", str(dialogue.trial)] if self._has_trials or dialogue.trial else []
        options += [*self._blanks, "--out", f"{_file_name(dialogue.id)}-shrunk.yaml"]
        looks_like_option = any(argument.startswith("-") for argument in arguments)
        words = [*options, "--", *arguments] if looks_like_option else [*arguments, *options]
        return f"usergraph shrink {shell_line(words)}"


def _file_name(text: str) -> str:
    """`text` as a safe file name of at most 80 characters, with hyphens for unsafe ones; "goal" if none is left."""
    return re.sub(r"[^A-Za-z0-9_.]+", "-", text).strip("-.")[:_LONGEST_NAME] or "goal"


def _part_specs(settings: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield (part, dict of its `name` and options) for each of `_PARTS` that the run had, and for each scorer.

    A part is what a flag such as `--model` or `--goals` names. A record with no reader gets `rules`, by which the first
    release always read.
    """
    for part in _PARTS:
        if spec := settings.get(part, "rules" if part == "reader" else None):
            yield part, spec if isinstance(spec, dict) else {"name": spec}
    yield from (("scorer", {"name": name}) for name in settings.get("scorer") or [])


def _flags(settings: Mapping[str, Any]) -> Iterator[str]:
    """Yield the command-line words that give the run's settings: its parts, then flags not at their defaults."""
    for part, spec in _part_specs(settings):
        yield from chain.from_iterable(_part_flags(part, spec))
    for name, default in _FLAGS.items():
        if (value := settings.get(name, default)) != default:
            yield "-n" if name == "n" else f"--{name.replace('_', '-')}"
            yield ",".join(map(_as_argument, value)) if isinstance(value, list) else _as_argument(value)


def _flags_with_secrets(settings: Mapping[str, Any]) -> Iterator[str]:
    """Yield the words of the flags that hold a secret, with `BLANK` in its place.

    `shrink` cannot take those from the record. If a part's name holds one, all its options are given too, since a part
    that is named anew loses them.
    """
    for part, spec in _part_specs(settings):
        flags = _part_flags(part, spec)
        yield from chain.from_iterable(flag for flag in flags if BLANK in flag[1] or BLANK in flags[0][1])


def _part_flags(part: str, spec: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The (flag, value) pairs for a part: its name, then a `--set` for each option, with secrets as `BLANK`."""
    options = (("--set", _blank_secrets(f"{key}={_as_argument(value)}")) for key, value in _options(part, spec))
    return [(f"--{part}", _blank_secrets(str(spec.get("name")))), *options]


def _options(part: str, spec: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the part's options but `name` as (dotted key, value), such as `("model.temperature", 0.7)`.

    A mapping is split one level further if `--set` can give each of its items, and otherwise stays whole.
    """
    for key, value in spec.items():
        if key == "name":
            continue
        items = value.items() if isinstance(value, dict) else ()
        if items and all(re.fullmatch(r"[\w-]+", inner) and _can_be_set(item) for inner, item in items):
            yield from ((f"{part}.{key}.{inner}", item) for inner, item in items)
        else:
            yield f"{part}.{key}", value


def _can_be_set(value: Any) -> bool:
    """Whether `--set` would read the value back unchanged. Only a string or a float can fail.

    `--set` strips text, takes the text "12" for a number, and takes the float `1e-05` for text.
    """
    if isinstance(value, float):
        return bool(_READ_AS_DATA.fullmatch(repr(value)))
    text = _blank_secrets(value) if isinstance(value, str) else ""
    return text == text.strip() and not _READ_AS_DATA.fullmatch(text)


def _as_argument(value: Any) -> str:
    """The value as it is typed on a command line: a string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _blank_secrets(text: str) -> str:
    """`text` with `BLANK` in place of each secret, and of each mark of one that was hidden."""
    return hide_in_text(text).replace(HIDDEN, BLANK)


def _named_settings(settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield (`--part`, its name) for each part of the run, and (dotted key, value) for each of its options."""
    for part, spec in _part_specs(settings):
        yield f"--{part}", spec.get("name")
        yield from _options(part, spec)


def _strings_in(value: Any) -> Iterator[str]:
    """Yield every string in `value`, at any depth of lists and of dicts' values."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(item)
    elif isinstance(value, str):
        yield value


def _why_not_rerunnable(settings: Mapping[str, Any], given: Named) -> str | None:
    """A sentence on why no command can rerun the run (it scored transcripts, or took Python objects), or else None."""
    if "transcripts" in settings:
        return "No command reruns this dialogue: it was scored from a transcript."
    objects = ", ".join(key.lstrip("-") for key, value in given if _is_python_object(key, value))
    return f"No command reruns this dialogue: its run took objects from Python ({objects})." if objects else None


def _is_python_object(key: str, value: Any) -> bool:
    """Whether the recorded setting stands for a Python object that no flag can give. `key` is `--part` or dotted.

    It goes by the stored name, such as a lambda's or "a list", and imports nothing. `python:shop:bot` is not one.
    """
    is_unnamed = key.startswith("--") and (not isinstance(value, str) or value == _NAMES_OF_OBJECTS.get(key))
    return is_unnamed or any(map(_UNIMPORTABLE_OBJECT.fullmatch, _strings_in(value)))


def _command_caveats(given: Named, is_exploration: bool) -> Iterator[str]:
    """Yield a sentence for each caveat on the commands: made-up goals, secrets, classes, and inexact `--set` values."""
    if is_exploration:
        yield "The exploration made this goal, so no goal file has it to play again."
    if hidden := [key for key, value in given if any(BLANK in _blank_secrets(text) for text in _strings_in(value))]:
        yield f"Secrets are not stored. Replace {BLANK} in {', '.join(hidden)}."
    if classes := [key for key, value in given if any(map(_CLASS.fullmatch, _strings_in(value)))]:
        yield f"If the run was given an object for {', '.join(classes)}, name that object, and not its class."
    if inexact := [key for key, value in given if not key.startswith("--") and not _can_be_set(value)]:
        yield f"--set cannot give {', '.join(inexact)} exactly as the run had it. An experiment file can."
