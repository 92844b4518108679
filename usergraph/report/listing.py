"""The dialogues as the page holds them: a small index, and the rest in packed blocks that it opens when needed."""

import base64
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from usergraph.corpora.run_folder import Key, natural_order
from usergraph.evaluation.blame.causes import cause_of
from usergraph.evaluation.metrics.comparison import Results
from usergraph.prompts.goals import goal_as_prose
from usergraph.report.formats import DIALOGUE_COLUMNS, csv_line, dialogue_line
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.ontology import Ontology

_BLOCK = 100
_OUTCOMES = {True: "passed", False: "failed", None: "unscored"}


class Listing:
    """A row is a goal and a trial, with a cell for each run: outcome, cause, turns, and place among the blocks."""

    def __init__(self, runs: Sequence[Results]) -> None:
        self.blocks: list[str] = []
        self.causes: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * len(runs))
        self.lengths = [Counter[tuple[int, str]]() for _ in runs]
        self._rows: dict[Key, tuple[str, list[Any]]] = {}
        self._numbers: dict[tuple[str, str], int] = {}
        self._pending: list[dict[str, Any]] = []
        self._names = [run.name for run in runs]
        for column, run in enumerate(runs):
            ontology = Ontology.model_validate(run.record["ontology"])
            for dialogue in run.dialogues():
                self._add(dialogue, column, ontology)
        self._pack()

    def index(self) -> dict[str, Any]:
        return {
            "runs": self._names,
            "block": _BLOCK,
            "causes": list(self._numbers),
            "header": csv_line(DIALOGUE_COLUMNS),
            "rows": [[*key, *self._rows[key]] for key in sorted(self._rows, key=natural_order)],
        }

    def commonest_causes(self) -> list[tuple[int, str, str, list[int]]]:
        ordered = sorted(self.causes, key=lambda cause: -sum(self.causes[cause]))
        return [(self._numbers[cause], *cause, self.causes[cause]) for cause in ordered]

    def _add(self, dialogue: Dialogue, column: int, ontology: Ontology) -> None:
        outcome, number = _OUTCOMES[dialogue.success], None
        if dialogue.blame:
            cause = dialogue.blame.party, cause_of(dialogue) or ""
            number = self._numbers.setdefault(cause, len(self._numbers))
            self.causes[cause][column] += 1
        self.lengths[column][len(dialogue.turns), outcome] += 1
        domains = ", ".join(dict.fromkeys(task.domain for task in dialogue.goal.tasks))
        _, row = self._rows.setdefault((dialogue.id, dialogue.trial), (domains, [None] * len(self._names)))
        row[column] = outcome, number, len(dialogue.turns), len(self.blocks) * _BLOCK + len(self._pending)
        shown = dialogue.model_dump(mode="json", exclude={"goal": True, "turns": {"__all__": {"tokens", "reading"}}})
        for turn, said in zip(dialogue.turns, shown["turns"], strict=True):
            said |= {"read": read} if (read := str(turn.reading or "")) else {}
        self._pending.append(
            shown
            | {
                "goal": goal_as_prose(dialogue.goal, ontology),
                "domains": [task.domain for task in dialogue.goal.tasks],
                "csv": dialogue_line(self._names[column], dialogue),
            }
        )
        if len(self._pending) == _BLOCK:
            self._pack()

    def _pack(self) -> None:
        if self._pending:
            self.blocks.append(base64.b64encode(zlib.compress(json.dumps(self._pending).encode(), 3)).decode())
            self._pending = []
