"""`usergraph export`: stored dialogues as training data."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from usergraph.evaluation.metrics.comparison import Results
from usergraph.exports.fine_tuning import chat_example
from usergraph.files.documents import read_text
from usergraph.preparation.dotted import dotted_settings
from usergraph.prompts.goals import goal_as_prose
from usergraph.runs.record import files_hash
from usergraph.runs.store import check_not_of_a_run
from usergraph.schema.dialogue import UNFINISHED, Dialogue, Speaker
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.files import check_not_input, check_replaceable
from usergraph.support.secrets import hide_in_text

_EXPORT_SIGNATURE = r'\{"messages": \[|\[\s*\{\s*"dataset": "usergraph"|PK.{1,40}data/dialogues\.json'
_USER_INSTRUCTION = "You are a customer who is writing to a service. Write your next message, and nothing else."


@dataclass
class Export:
    """An export of the dialogues of `runs` as training data.

    `count` is how many were exported. `notes` counts those that were left out or are incomplete, by the reason.
    """

    runs: Sequence[Results]
    only_successful: bool
    count: int = 0
    notes: Counter[str] = field(default_factory=Counter)

    def openai(self, assistant: Speaker) -> Iterator[bytes]:
        """Yield a line of JSON in OpenAI's fine-tuning format for each dialogue, with `assistant` as the side to train.

        Updates `count` and `notes`. Raises `InputError` at the end if there was nothing to export.
        """
        for run in self.runs:
            ontology, tools = Ontology.model_validate(run.record["ontology"]), run.record.get("tools", {})
            bot_prompt = self._bot_prompt(run.record) if assistant == "system" else None
            for dialogue in self._exportable_dialogues(run):
                prompt = bot_prompt if assistant == "system" else _user_prompt(dialogue.goal, ontology)
                own = _allowed_tools(tools.get(assistant, []), dialogue.goal, assistant)
                if not (example := chat_example(dialogue, assistant, prompt, own)):
                    self.notes["Left out, since the assistant says nothing"] += 1
                    continue
                calls = [c for turn in dialogue.turns if turn.speaker == assistant for c in turn.tool_calls or []]
                self.notes["With calls, but no `tools`, since the run has no schemas"] += bool(calls and not own)
                is_lacking = any("result" not in call and not call.get("error") for call in calls)
                self.notes["With an empty result for a call, since none was reported"] += is_lacking
                self.count += 1
                yield json.dumps(example, ensure_ascii=False).encode(errors="replace") + b"\n"
        self._check_not_empty()

    def convlab(self, *, zipped: bool) -> Iterator[bytes]:
        """Yield, in one piece, the bytes of ConvLab's `dialogues.json` or, if `zipped`, its `data.zip`.

        Updates `count` and `notes`. Raises `InputError` if there is nothing to export.
        """
        from usergraph.multiwoz.export import UnifiedConverter, as_json, data_zip

        unified: list[dict[str, Any]] = []
        for run in self.runs:
            ontology, goals = Ontology.model_validate(run.record["ontology"]), (each.goal for each in run.dialogues())
            converter = UnifiedConverter(ontology, goals, is_multiwoz=_has_acts(run))
            for dialogue in self._exportable_dialogues(run):
                is_read = any(turn.acts is not None or turn.reading for turn in dialogue.turns)
                self.notes["Without acts, until `usergraph score --out` has read them"] += not is_read
                unified.append(converter.unified(dialogue, len(unified)))
        self.count = len(unified)
        self._check_not_empty()
        yield data_zip(unified) if zipped else as_json(unified)

    def _exportable_dialogues(self, run: Results) -> Iterator[Dialogue]:
        """Yield the run's dialogues, or only the passed with `only_successful`. Count those left out in `notes`.

        One with no turns, or that ended in a simulator or set-up error, is always left out.
        """
        for dialogue in run.dialogues():
            if dialogue.end_reason in UNFINISHED or not dialogue.turns:
                self.notes["Left out as unfinished"] += 1
            elif self.only_successful and not dialogue.success:
                self.notes["Left out as failed or not scored"] += 1
            else:
                yield dialogue

    def _check_not_empty(self) -> None:
        """Raise `InputError`, with the notes as reasons, if no dialogue was exported."""
        if not self.count:
            raise InputError(" ".join(["There is no dialogue to export.", *self.sentences()]))

    def sentences(self) -> list[str]:
        """Each of `notes` whose count is above zero, as a sentence such as "Left out as unfinished: 3." """
        return [f"{note}: {count}." for note, count in self.notes.items() if count]

    def _bot_prompt(self, record: Mapping[str, Any]) -> str | None:
        """The system prompt of the run's `openai:` bot, or None if it had none.

        A prompt file that is missing or has changed since the run also gives None, and is counted in `notes`.
        """
        system = record["settings"].get("system") or {}
        if not system.get("prompt_file"):
            return system["prompt"] if isinstance(system.get("prompt"), str) else None
        with suppress(OSError):
            if files_hash([path := Path(system["prompt_file"]).expanduser()]) == record["hashes"].get(
                "the system's files"
            ):
                return hide_in_text(read_text(path))
        self.notes[f"Runs without their system prompt, since {system['prompt_file']} has changed or is not here"] += 1
        return None


def check_target(out: Path, runs: Sequence[Results], *, fresh: bool) -> None:
    """Raise `InputError` unless `out` may be written: it is new or, with `fresh`, an earlier export.

    It may never be an input of `runs`, or one of a run's own files.
    """
    check_not_input([out], (value for run in runs for value in dotted_settings(run.record["settings"]).values()))
    check_not_of_a_run(out)
    if out.exists() and not out.is_file():
        raise InputError(f"--out {out} is not a file. Give a file's name, or leave --out out to print.")
    check_replaceable(out, _EXPORT_SIGNATURE, "--out")
    if out.exists() and not fresh:
        raise InputError(f"{out} exists. Add --fresh to overwrite it.")


def _has_acts(run: Results) -> bool:
    """Whether any turn of the run has acts of its own, as those of MultiWOZ's goals do."""
    return any(turn.acts is not None for dialogue in run.dialogues() for turn in dialogue.turns)


def _user_prompt(goal: Goal, ontology: Ontology) -> str:
    """The system prompt for an example that trains the user: its role, any persona, and the goal in prose."""
    persona = goal.persona and f"Who you are: {goal.persona}"
    return "\n".join(filter(None, [_USER_INSTRUCTION, persona, goal_as_prose(goal, ontology)]))


def _allowed_tools(tools: list[dict[str, Any]], goal: Goal, speaker: Speaker) -> list[dict[str, Any]]:
    """The tools that the speaker may use: all of them, unless it is the user and the goal lists its `user_tools`."""
    names = goal.environment.user_tools if goal.environment and speaker == "user" else None
    return [tool for tool in tools if names is None or tool["name"] in names]
