"""Comparing runs with the first of them, paired by goal."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from usergraph.evaluation.metrics.statistics import Cluster, holm, paired_difference
from usergraph.schema.dialogue import Dialogue

LEVEL = 0.05
_UNIMPORTANT = ("timeout", "api_key_env")


@dataclass(frozen=True)
class Results:
    """A run as a comparison or a report needs it."""

    name: str
    record: Mapping[str, Any]
    summary: Mapping[str, Any]
    dialogues: Callable[[], Iterable[Dialogue]]

    @cached_property
    def goals(self) -> dict[str, tuple[int, Cluster]]:
        """By id, each scored goal's `(content hash, (successes, trials))`. Unscored dialogues do not count.

        The hash is of what the goal asks for, and is valid only in this process.
        """
        found: dict[str, tuple[int, Cluster]] = {}
        for dialogue in (dialogue for dialogue in self.dialogues() if dialogue.success is not None):
            ignored = {"variables", "persona", *(("tasks", "facts", "inferred") if dialogue.goal.inferred else ())}
            content = hash(dialogue.goal.model_dump_json(exclude=ignored, exclude_defaults=True))
            won, trials = found.get(dialogue.id, (content, (0, 0)))[1]
            found[dialogue.id] = content, (won + bool(dialogue.success), trials + 1)
        return found

    def label(self, *parts: str) -> str:
        """The settings of these parts as one label, such as `convlab` or `cot level=2, local`."""
        specs = (self.record["settings"].get(part) or {} for part in parts)
        words = (
            " ".join(str(v) if key == "name" else f"{key}={v}" for key, v in spec.items() if key not in _UNIMPORTANT)
            for spec in specs
        )
        return ", ".join(filter(None, words))

    @property
    def bot(self) -> str:
        """The label of the run's bot, or the run's name if it has none."""
        return self.label("system") or self.name

    @property
    def simulator(self) -> str:
        """The label of the run's strategy and model, or "recorded" if it has neither."""
        return self.label("strategy", "model") or "recorded"


def compare_runs(runs: Sequence[Results]) -> list[dict[str, Any]]:
    """A comparison with the first run for each later run, with p-values adjusted by Holm's method.

    One without a goal in common has `notes` and no `difference`.
    """
    entries = [_compare_pair(runs[0], run) for run in runs[1:]]
    tested = [entry for entry in entries if "p" in entry]
    for entry, p in zip(tested, holm([entry["p"] for entry in tested]), strict=True):
        entry |= {"unadjusted_p": entry["p"], "p": p, "significant": p < LEVEL}
    return entries


def _compare_pair(base: Results, run: Results) -> dict[str, Any]:
    """The difference in success from `base` to `run`, with `notes` and the goals that got `worse` and `better`.

    Without a goal in common, it has only the two names and `notes`.
    """
    shared = [goal for goal in base.goals if goal in run.goals]
    pairs = {g: (base.goals[g][1], run.goals[g][1]) for g in shared if base.goals[g][0] == run.goals[g][0]}
    entry = {"run": run.name, "against": base.name, "notes": list(_caveats(base, run, len(shared), len(pairs)))}
    if not pairs:
        return entry
    changes = {goal: after[0] / after[1] - before[0] / before[1] for goal, (before, after) in pairs.items()}
    ordered = sorted(changes, key=lambda goal: -abs(changes[goal]))
    moved = {"worse": [g for g in ordered if changes[g] < 0], "better": [g for g in ordered if changes[g] > 0]}
    return entry | paired_difference(list(pairs.values())) | moved


def _caveats(base: Results, run: Results, shared: int, paired: int) -> Iterator[str]:
    """Warnings about comparing the two runs: goals that are left out, and settings that differ.

    `shared` counts the goals with the same id, and `paired` those that also have the same content.
    """
    if not paired:
        why = "their goals have the same ids, but differ" if shared else "they have no scored goal in common"
        yield f"They cannot be compared: {why}."
        return
    if shared > paired:
        yield f"{shared - paired} goals have the same id but differ, and are left out."
    if lone := len(base.goals) + len(run.goals) - 2 * shared:
        yield f"{lone} goals were scored in only one of the two, and are left out."
    if base.bot != run.bot and base.simulator != run.simulator:
        yield "Both the bot and the simulator differ, so the difference cannot be put down to either."
    for key, what in (("max_turns", "--max-turns"), ("judge", "the judge")):
        if base.record["settings"].get(key) != run.record["settings"].get(key):
            yield f"They differ in {what}, which can move success by itself."
    if base.record.get("reader") != run.record.get("reader"):
        yield "They were read by different readers. `usergraph score --reader` reads a run again."
    if base.record["hashes"].get("ontology") != run.record["hashes"].get("ontology"):
        yield "They were judged with different ontologies or databases."
    if base.record["versions"]["usergraph"] != run.record["versions"]["usergraph"]:
        yield "They were judged by different versions of usergraph. `usergraph score` judges a run again."
