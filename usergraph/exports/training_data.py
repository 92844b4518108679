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
from usergraph.support.files import check_not_input, check_ours
from usergraph.support.secrets import hide_in_text

_BEGINNING = r'\{"messages": \[|\[\s*\{\s*"dataset": "usergraph"|PK.{1,40}data/dialogues\.json'
_ROLE = "You are a customer who is writing to a service. Write your next message, and nothing else."


@dataclass
class Export:
    """The dialogues of `runs` in a format. `notes` counts what was left out or is incomplete, by its sentence."""

    runs: Sequence[Results]
    only_successful: bool
    count: int = 0
    notes: Counter[str] = field(default_factory=Counter)

    def openai(self, assistant: Speaker) -> Iterator[bytes]:
        """A line of JSON for each dialogue."""
        for run in self.runs:
            ontology, tools = Ontology.model_validate(run.record["ontology"]), run.record.get("tools", {})
            bot_prompt = self._bot_prompt(run.record) if assistant == "system" else None
            for dialogue in self._chosen(run):
                prompt = bot_prompt if assistant == "system" else _user_prompt(dialogue.goal, ontology)
                own = _allowed(tools.get(assistant, []), dialogue.goal, assistant)
                if not (example := chat_example(dialogue, assistant, prompt, own)):
                    self.notes["Left out, since the assistant says nothing"] += 1
                    continue
                calls = [c for turn in dialogue.turns if turn.speaker == assistant for c in turn.tool_calls or []]
                self.notes["With calls, but no `tools`, since the run has no schemas"] += bool(calls and not own)
                is_lacking = any("result" not in call and not call.get("error") for call in calls)
                self.notes["With an empty result for a call, since none was reported"] += is_lacking
                self.count += 1
                yield json.dumps(example, ensure_ascii=False).encode(errors="replace") + b"\n"
        self._check_any()

    def convlab(self, *, zipped: bool) -> Iterator[bytes]:
        """ConvLab's `dialogues.json`, or its `data.zip`."""
        from usergraph.multiwoz.export import Converter, as_json, data_zip

        unified: list[dict[str, Any]] = []
        for run in self.runs:
            ontology, goals = Ontology.model_validate(run.record["ontology"]), (each.goal for each in run.dialogues())
            converter = Converter(ontology, goals, is_multiwoz=_has_acts(run))
            for dialogue in self._chosen(run):
                is_read = any(turn.acts is not None or turn.reading for turn in dialogue.turns)
                self.notes["Without acts, until `usergraph score --out` has read them"] += not is_read
                unified.append(converter.unified(dialogue, len(unified)))
        self.count = len(unified)
        self._check_any()
        yield data_zip(unified) if zipped else as_json(unified)

    def _chosen(self, run: Results) -> Iterator[Dialogue]:
        for dialogue in run.dialogues():
            if dialogue.end_reason in UNFINISHED or not dialogue.turns:
                self.notes["Left out as unfinished"] += 1
            elif self.only_successful and not dialogue.success:
                self.notes["Left out as failed or not scored"] += 1
            else:
                yield dialogue

    def _check_any(self) -> None:
        if not self.count:
            raise InputError(" ".join(["There is no dialogue to export.", *self.sentences()]))

    def sentences(self) -> list[str]:
        return [f"{note}: {count}." for note, count in self.notes.items() if count]

    def _bot_prompt(self, record: Mapping[str, Any]) -> str | None:
        """The prompt of an `openai:` bot. One in a file counts only while the file is as the run had it."""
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
    """Raise `InputError` unless `out` is new, or with `fresh` an earlier export that `runs` were not made from."""
    check_not_input([out], (value for run in runs for value in dotted_settings(run.record["settings"]).values()))
    check_not_of_a_run(out)
    if out.exists() and not out.is_file():
        raise InputError(f"--out {out} is not a file. Give a file's name, or leave --out out to print.")
    check_ours(out, _BEGINNING, "--out")
    if out.exists() and not fresh:
        raise InputError(f"{out} exists. Add --fresh to overwrite it.")


def _has_acts(run: Results) -> bool:
    """Whether its turns have acts of their own, as those of MultiWOZ's goals do."""
    return any(turn.acts is not None for dialogue in run.dialogues() for turn in dialogue.turns)


def _user_prompt(goal: Goal, ontology: Ontology) -> str:
    persona = goal.persona and f"Who you are: {goal.persona}"
    return "\n".join(filter(None, [_ROLE, persona, goal_as_prose(goal, ontology)]))


def _allowed(tools: list[dict[str, Any]], goal: Goal, speaker: Speaker) -> list[dict[str, Any]]:
    """A goal may give the user only some of its tools."""
    names = goal.environment.user_tools if goal.environment and speaker == "user" else None
    return [tool for tool in tools if names is None or tool["name"] in names]
