"""The `Reader` protocol, and reading those turns of a dialogue that have no current reading."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from usergraph.reading.asking.completion import complete_reading
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Reading
from usergraph.support.memo import cache_by_identity
from usergraph.support.secrets import hide_in_data


@dataclass(frozen=True)
class ReadingRequest:
    """What a reader is given: `turns`, of which those from `start` on are to be read, with the goal and ontology.

    The turns before `start` have their readings. The goal has no `expect`.
    """

    turns: Sequence[Turn]
    start: int
    goal: Goal
    ontology: Ontology


@runtime_checkable
class Reader(Protocol):
    """Turns words into readings. `name` holds its version too: a stored reading under another name is made again."""

    name: str

    async def read(self, request: ReadingRequest) -> Sequence[Reading]:
        """One reading for each turn from `request.start` on."""


def slots_of(task: Task, goal: Goal) -> tuple[str, ...]:
    """The names that a reader's model is told: the task's slots, its requests and the customer's facts."""
    return tuple(dict.fromkeys([*(slot for slot, _ in task.values()), *task.requests, *goal.facts]))


async def with_readings(turns: Sequence[Turn], goal: Goal, ontology: Ontology, reader: Reader) -> list[Turn]:
    """`turns`, each with a reading by `reader`, which reads from the first turn whose reading is missing or stale.

    A reading is current if this reader made it of the same words, goal and ontology.
    Raises `SetupError` if the reader gives the wrong number of readings.
    """
    keys = _reading_keys(turns, goal, ontology, reader)
    stale = (number for number, turn in enumerate(turns) if not turn.reading or turn.reading.key != keys[number])
    if (start := next(stale, None)) is None:
        return list(turns)
    words = [
        Turn(speaker=t.speaker, text=t.text, reading=t.reading if n < start else None) for n, t in enumerate(turns)
    ]
    told = goal.model_copy(update={"expect": None, "variables": {}})
    readings = await reader.read(ReadingRequest(words, start, told, ontology))
    if len(readings) != len(turns) - start:
        raise SetupError(f"The reader `{reader.name}` gave {len(readings)} readings for {len(turns) - start} turns.")
    read = list(turns[:start])
    for turn, reading, key in zip(turns[start:], readings, keys[start:], strict=True):
        stamped = Reading.model_validate(reading).model_copy(update={"reader": reader.name, "key": key})
        whole = complete_reading(stamped, turn, [each.reading or Reading() for each in read], told, ontology)
        read.append(turn.model_copy(update={"reading": whole}))
    return read


def _reading_keys(turns: Sequence[Turn], goal: Goal, ontology: Ontology, reader: Reader) -> list[str]:
    """For each turn, a hash of the reader's name, the ontology, the goal's tasks and facts, and the turns up to it.

    Secrets are hidden first, as they are in a stored dialogue.
    """
    given, *texts = hide_in_data([goal.model_dump_json(include={"tasks", "facts"}), *(turn.text for turn in turns)])
    digest, keys = hashlib.sha256(f"{reader.name}\0{_ontology_digest(ontology)}\0{given}".encode()), []
    for turn, text in zip(turns, texts, strict=True):
        digest.update(f"\0{turn.speaker}\0{text}".encode(errors="replace"))
        keys.append(digest.hexdigest()[:12])
    return keys


@cache_by_identity
def _ontology_digest(ontology: Ontology) -> str:
    """The SHA-256 of the ontology's JSON, in hex."""
    return hashlib.sha256(ontology.model_dump_json(exclude_defaults=True).encode()).hexdigest()
