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
# With their defaults. Those that only spread the work, such as --workers, are left out.
_FLAGS = {"n": None, "trials": 1, "seed": 0, "max_turns": 20, "date_order": None, "min_success": None, "rpm": None}
_FLAGS |= {"budget_tokens": None, "budget_minutes": None, "price": None, "bot_price": None}
# How a record names an object that no import can find.
_OBJECT = re.compile(r"python:(?:__main__:|builtins:|functools:|usergraph\.(?:schema|corpora)\.|.*[<(]).*", re.DOTALL)
_GIVEN = {"--goals": "a list", "--ontology": "given"}
_CLASS = re.compile(r"python:\S+[:.]_*[A-Z]\w*[a-z]\w*")
_READ_AS_DATA = re.compile(r"[\[{].*|true|false|null|-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?", re.DOTALL | re.IGNORECASE)
_LONGEST_NAME = 80


class Commands:
    """The commands for the dialogues of one run, which is stored in `folder`."""

    def __init__(self, run: Results, folder: Path) -> None:
        settings = run.record["settings"]
        self._name, self._folder, self._is_exploration = run.name, folder, is_exploration(run)
        self._has_trials = settings.get("trials", 1) > 1
        given = list(_named_settings(settings))
        self._obstacle = _obstacle(settings, given)
        self._flags = "" if self._obstacle else shell_line(_flags(settings))
        self._blanks = list(_blank_flags(settings))
        self.notes = [self._obstacle] if self._obstacle else list(_notes(given, self._is_exploration))
        """What someone must know before they run the commands, or why there are none."""

    def rerun(self, dialogue: Dialogue) -> str | None:
        """The command that plays the dialogue's goal again, into a new folder. None if it passed, or none can."""
        if dialogue.success or self._obstacle or self._is_exploration:
            return None
        out = f"reruns/{_file_name(self._name)}-{_file_name(dialogue.id)}"
        return f"usergraph run {self._flags} {shell_line(['--only', dialogue.id, '--out', out])}"

    def shrink(self, dialogue: Dialogue) -> str | None:
        """The command that cuts the failure down. None unless it is the bot's, in a run that can be rerun."""
        if self._obstacle or not dialogue.blame or dialogue.blame.party != "system":
            return None
        arguments = [str(self._folder), dialogue.id]
        options = ["--trial", str(dialogue.trial)] if self._has_trials or dialogue.trial else []
        options += [*self._blanks, "--out", f"{_file_name(dialogue.id)}-shrunk.yaml"]
        looks_like_option = any(argument.startswith("-") for argument in arguments)
        words = [*options, "--", *arguments] if looks_like_option else [*arguments, *options]
        return f"usergraph shrink {shell_line(words)}"


def _file_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.]+", "-", text).strip("-.")[:_LONGEST_NAME] or "goal"


def _specs(settings: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each part that the run had, as its `name` and options. The first release always read by rules."""
    for part in _PARTS:
        if spec := settings.get(part, "rules" if part == "reader" else None):
            yield part, spec if isinstance(spec, dict) else {"name": spec}
    yield from (("scorer", {"name": name}) for name in settings.get("scorer") or [])


def _flags(settings: Mapping[str, Any]) -> Iterator[str]:
    for part, spec in _specs(settings):
        yield from chain.from_iterable(_part_flags(part, spec))
    for name, default in _FLAGS.items():
        if (value := settings.get(name, default)) != default:
            yield "-n" if name == "n" else f"--{name.replace('_', '-')}"
            yield ",".join(map(_as_typed, value)) if isinstance(value, list) else _as_typed(value)


def _blank_flags(settings: Mapping[str, Any]) -> Iterator[str]:
    """The flags that hold a secret, which `shrink` cannot take from the record. A part named anew needs its options."""
    for part, spec in _specs(settings):
        flags = _part_flags(part, spec)
        yield from chain.from_iterable(flag for flag in flags if BLANK in flag[1] or BLANK in flags[0][1])


def _part_flags(part: str, spec: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The flag that names the part, and a `--set` for each of its options."""
    options = (("--set", _blanked(f"{key}={_as_typed(value)}")) for key, value in _options(part, spec))
    return [(f"--{part}", _blanked(str(spec.get("name")))), *options]


def _options(part: str, spec: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The part's options by their dotted keys. A mapping stays whole unless `--set` can give each of its items."""
    for key, value in spec.items():
        if key == "name":
            continue
        items = value.items() if isinstance(value, dict) else ()
        if items and all(re.fullmatch(r"[\w-]+", inner) and _can_be_set(item) for inner, item in items):
            yield from ((f"{part}.{key}.{inner}", item) for inner, item in items)
        else:
            yield f"{part}.{key}", value


def _can_be_set(value: Any) -> bool:
    """Whether `--set` reads the value back as it is. It strips text, takes `12` for a number and `1e-05` for text."""
    if isinstance(value, float):
        return bool(_READ_AS_DATA.fullmatch(repr(value)))
    text = _blanked(value) if isinstance(value, str) else ""
    return text == text.strip() and not _READ_AS_DATA.fullmatch(text)


def _as_typed(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _blanked(text: str) -> str:
    return hide_in_text(text).replace(HIDDEN, BLANK)


def _named_settings(settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each part's name by its flag, and each option by its dotted key."""
    for part, spec in _specs(settings):
        yield f"--{part}", spec.get("name")
        yield from _options(part, spec)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, str):
        yield value


def _obstacle(settings: Mapping[str, Any], given: Named) -> str | None:
    """Why no command can rerun the run, if none can."""
    if "transcripts" in settings:
        return "No command reruns this dialogue: it was scored from a transcript."
    objects = ", ".join(key.lstrip("-") for key, value in given if _is_object(key, value))
    return f"No command reruns this dialogue: its run took objects from Python ({objects})." if objects else None


def _is_object(key: str, value: Any) -> bool:
    """Whether the record names an object that no flag can give."""
    is_unnamed = key.startswith("--") and (not isinstance(value, str) or value == _GIVEN.get(key))
    return is_unnamed or any(map(_OBJECT.fullmatch, _texts(value)))


def _notes(given: Named, is_exploration: bool) -> Iterator[str]:
    if is_exploration:
        yield "The exploration made this goal, so no goal file has it to play again."
    if hidden := [key for key, value in given if any(BLANK in _blanked(text) for text in _texts(value))]:
        yield f"Secrets are not stored. Replace {BLANK} in {', '.join(hidden)}."
    if classes := [key for key, value in given if any(map(_CLASS.fullmatch, _texts(value)))]:
        yield f"If the run was given an object for {', '.join(classes)}, name that object, and not its class."
    if inexact := [key for key, value in given if not key.startswith("--") and not _can_be_set(value)]:
        yield f"--set cannot give {', '.join(inexact)} exactly as the run had it. An experiment file can."
