"""The dialogues as the page holds them: a small index, and the rest in packed blocks that it opens when needed."""

import base64
import json
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from usergraph.evaluation.metrics.comparison import Results
from usergraph.report.causes import CauseTally
from usergraph.report.chats import OUTCOMES, chat_view
from usergraph.report.commands import Commands
from usergraph.report.dialogue_csv import DIALOGUE_COLUMNS, dialogue_line
from usergraph.report.formats import csv_line
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.ontology import Ontology
from usergraph.stored.run_folder import Key, natural_order

_BLOCK_SIZE = 100
_LABELS = ("domain", "tag", "rule", "tool")
Labels = tuple[tuple[str, ...], ...]


class Listing:
    """The dialogues of some runs for the HTML page: an index of rows, and compressed `blocks` of their details.

    A row is a goal and a trial, with a cell for each run: outcome, cause, turns, labels and place among the blocks. A
    cell has its cause and its labels as numbers, since many cells have the same.
    """

    def __init__(self, runs: Sequence[Results], commands: Sequence[Commands]) -> None:
        """Read every dialogue of the runs into the rows, `blocks`, `causes` and `lengths`. `commands` has one a run."""
        self.blocks: list[str] = []
        self.causes = CauseTally(len(runs))
        self.lengths = [Counter[tuple[int, str]]() for _ in runs]
        self._runs, self._commands = runs, commands
        self._rows: dict[Key, list[Any]] = {}
        self._cause_numbers: dict[str, int] = {}
        self._label_numbers: dict[Labels, int] = {}
        self._pending: list[dict[str, Any]] = []
        for column, run in enumerate(runs):
            ontology = Ontology.model_validate(run.record["ontology"])
            for dialogue in run.dialogues():
                self._add_dialogue(dialogue, column, ontology)
        self._pack_pending()

    def labels(self) -> dict[str, list[str]]:
        """By kind (domain, tag, rule, tool), the sorted names that the dialogues can be filtered by."""
        found = ({name for labels in self._label_numbers for name in labels[place]} for place in range(len(_LABELS)))
        return {kind: sorted(names) for kind, names in zip(_LABELS, found, strict=True)}

    def index(self, entries: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """The JSON data from which the page lists and filters: runs, notes, changes, causes, labels and sorted rows.

        A row is `[goal id, trial, cells]`, with a cell for each run, None where the run lacks that dialogue. `changes`
        has each run's `worse` and `better` goals, from `entries`, the comparisons with the first run.
        """
        causes = {
            cause.key: {"key": cause.key, "party": cause.party, "text": cause.text, "family": family.key}
            for family in self.causes.families()
            for cause in family.members or [family]
        }
        return {
            "runs": [run.name for run in self._runs],
            "notes": [commands.notes for commands in self._commands],
            "changes": [{way: entry.get(way, []) for way in ("worse", "better")} for entry in [{}, *entries]],
            "block": _BLOCK_SIZE,
            "causes": [causes[key] for key in self._cause_numbers],
            "labels": [dict(zip(_LABELS, labels, strict=True)) for labels in self._label_numbers],
            "header": csv_line(DIALOGUE_COLUMNS),
            "rows": [[*key, self._rows[key]] for key in sorted(self._rows, key=natural_order)],
        }

    def _add_dialogue(self, dialogue: Dialogue, column: int, ontology: Ontology) -> None:
        """Count the dialogue, put its cell in the row's `column`, and queue its details, packing a block when full."""
        run, commands, outcome = self._runs[column], self._commands[column], OUTCOMES[dialogue.success]
        self.lengths[column][len(dialogue.turns), outcome] += 1
        cause = self.causes.add(dialogue, column)
        self._rows.setdefault((dialogue.id, dialogue.trial), [None] * len(self._runs))[column] = (
            outcome,
            cause and self._cause_numbers.setdefault(cause.key, len(self._cause_numbers)),
            len(dialogue.turns),
            self._label_numbers.setdefault(_labels_of(dialogue), len(self._label_numbers)),
            len(self.blocks) * _BLOCK_SIZE + len(self._pending),
        )
        rerun = commands.rerun(dialogue)
        line = dialogue_line(run.name, dialogue, run.record["settings"], rerun)
        self._pending.append(
            chat_view(dialogue, ontology) | {"rerun": rerun, "shrink": commands.shrink(dialogue), "csv": line}
        )
        if len(self._pending) == _BLOCK_SIZE:
            self._pack_pending()

    def _pack_pending(self) -> None:
        """Move the pending dialogues, if any, into a new block of `blocks`: JSON, compressed and in base64."""
        if self._pending:
            self.blocks.append(base64.b64encode(zlib.compress(json.dumps(self._pending).encode(), 3)).decode())
            self._pending = []


def _labels_of(dialogue: Dialogue) -> Labels:
    """The dialogue's domains, tags, rules and called tools, as four tuples without repeats."""
    goal = dialogue.goal
    tools = sorted({str(call.get("name")) for turn in dialogue.turns for call in turn.tool_calls or []})
    kinds = [task.domain for task in goal.tasks], goal.tags, goal.rules, tools
    return tuple(tuple(dict.fromkeys(names)) for names in kinds)
