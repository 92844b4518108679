"""Which rules, tools, slot values and tags a run reached, and how each fared."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from usergraph.schema.dialogue import UNFINISHED, Dialogue, bot_calls
from usergraph.support.secrets import hide_in_text

MOST_ROWS = 500
# A slot with more values than this holds names or codes, of which nobody means to try every one.
_MOST_VALUES = 30


class Coverage:
    """Counts the dialogues that reach each rule, tool, slot value and tag, by verdict.

    A rule or tag is reached by a dialogue of its goal, a tool by a call, and a value by the user's saying it.
    """

    def __init__(self, record: Mapping[str, Any]) -> None:
        """Start at zero for all that the run's record lists, so that what is never reached has a row too."""
        known = record.get("coverable", {})
        self._quotes, self._values = known.get("rules", {}), dict(_listed_values(record.get("ontology", {})))
        names = {kind: known.get(kind, ()) for kind in ("rules", "tools", "tags")} | {"values": self._values.values()}
        self._counts = {
            kind: defaultdict(Counter[bool | None], {name: Counter[bool | None]() for name in each})
            for kind, each in names.items()
        }

    def add(self, dialogue: Dialogue) -> None:
        """Count a finished dialogue once for each thing that it reached. An unfinished one is ignored."""
        if dialogue.end_reason in UNFINISHED:
            return
        tools = (str(call.get("name")) for _, call in bot_calls(dialogue))
        values = filter(None, (self._values.get(said) for said in _values_said(dialogue)))
        reached = {"rules": dialogue.goal.rules, "tools": tools, "values": values, "tags": dialogue.goal.tags}
        for kind, names in reached.items():
            for name in dict.fromkeys(names):
                self._counts[kind][name][dialogue.success] += 1

    def rows(self) -> dict[str, list[dict[str, Any]]]:
        """For each kind that has any, its rows: `name`, `dialogues`, `passed`, `failed`, and a rule's `quote`.

        The kinds are `rules`, `tools`, `tags` and `values`. Each keeps only its first `MOST_ROWS` rows.
        """
        return {
            kind: [
                {"name": name, "dialogues": count.total(), "passed": count[True], "failed": count[False]}
                | ({"quote": self._quotes.get(name, "")} if kind == "rules" else {})
                for name, count in list(counts.items())[:MOST_ROWS]
            ]
            for kind, counts in self._counts.items()
            if counts
        }


def _listed_values(ontology: Mapping[str, Any]) -> Iterator[tuple[tuple[str, str, str], str]]:
    """A (key, label) pair for each value of the informable slots that list at most 30.

    An example is `(("hotel", "area", "north"), "hotel.area = North")`.
    """
    for domain, described in ontology.get("domains", {}).items():
        for name, slot in described.get("slots", {}).items():
            if slot.get("informable", True) and len(slot.get("values", [])) <= _MOST_VALUES:
                values = map(hide_in_text, slot.get("values", []))
                yield from (((domain, name, value.lower()), f"{domain}.{name} = {value}") for value in values)


def _values_said(dialogue: Dialogue) -> Iterator[tuple[str, str, str]]:
    """The domain, slot and lower-case value of each wish that the user was read to give.

    The goal's values that are in the user's text follow, since a reading may respell one.
    """
    for turn in dialogue.turns:
        for value in turn.reading.values if turn.speaker == "user" and turn.reading else ():
            yield from [(value.domain, value.slot, value.value.lower())] if value.role == "wish" else []
    said = " ".join(turn.text for turn in dialogue.turns if turn.speaker == "user").lower()
    for task in dialogue.goal.tasks:
        for slot, wanted in task.values():
            if isinstance(wanted, str) and len(wanted) > 2 and wanted.lower() in said:
                yield task.domain, slot, wanted.lower()
