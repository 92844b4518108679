"""A goal for each transcript: from its tool calls, or by an ontology and a reader."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from usergraph.language.actions import is_action_tool, name_parts
from usergraph.reading.reader import Reader, with_readings
from usergraph.schema.dialogue import DONT_CARE, Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Reading
from usergraph.suites.authoring.subjects import DomainClassifier
from usergraph.suites.authoring.wishes import Lexicon, ReadTranscript, Wish, lexicon_of
from usergraph.support.console import progress_bar
from usergraph.support.threads import for_each_concurrently
from usergraph.transcripts.tool_calls import has_failed
from usergraph.values.text import find_quote

_AT_ONCE, _PHONE_DIGITS = 16, 9


def goal_by_calls(turns: Sequence[Turn]) -> Goal | None:
    """A goal with a task for each action tool that the bot called, or None if it called none.

    `cancel_order` gives the intent "cancel" and the domain "order". The booking is the arguments that the customer
    said, of the tool's last call that did not fail, or else its first. Those said for look-ups become facts.
    """
    said = " . ".join(turn.text for turn in turns if turn.speaker == "user")
    tasks, facts = dict[str, dict[str, Any]](), dict[str, str]()
    for call in (call for turn in turns if turn.speaker == "system" for call in turn.tool_calls or []):
        given = {" ".join(name_parts(name)): words for name, words in _arguments_said(call.get("arguments"), said)}
        verb, *rest = name_parts(name := str(call.get("name")))
        if is_action_tool(name) and verb and (name not in tasks or not has_failed(call)):
            tasks[name] = {"domain": " ".join(rest) or "request", "intent": verb, "booking": given}
        else:
            facts |= given
    booked = {value for task in tasks.values() for value in task["booking"].values()}
    facts = {name: fact for name, fact in facts.items() if fact not in booked}
    return Goal.model_validate({"tasks": list(tasks.values()), "facts": facts}) if tasks else None


def _arguments_said(arguments: Any, said: str) -> Iterator[tuple[str, str]]:
    """Yield (name, the customer's words) for each text or number argument whose value occurs in `said`.

    A phone number matches by its last nine digits, and may come back as the bot wrote it.
    """
    for name, value in arguments.items() if isinstance(arguments, dict) else ():
        is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
        # A bot writes a phone number its own way, with or without the country's code.
        ending = re.sub(r"\D", "", str(value))[-_PHONE_DIGITS:]
        is_phone = len(ending) == _PHONE_DIGITS and ending in re.sub(r"[ ().-]", "", said)
        if is_plain and name_parts(name)[0] and (words := find_quote(said, str(value)) or str(value) * is_phone):
            yield name, words


async def goals_by_reader(
    transcripts: Sequence[Sequence[Turn]], ontology: Ontology, reader: Reader
) -> list[Goal | None]:
    """Each transcript's goal, in order, with the values as its customer gave them. None where no task shows."""
    subjects, parts = DomainClassifier(ontology, transcripts), defaultdict[int, list[ReadTranscript]](list)

    async def read(number: int) -> None:
        """Split transcript `number` by domain, read each part, and add them to `parts`."""
        turns, found = transcripts[number], subjects.domains_in(transcripts[number])
        for (domain, start), (_, end) in zip(found, [*found[1:], ("", len(turns))], strict=False):
            parts[number].append(await _read_part(turns[start:end], domain, subjects, ontology, reader))
        advance(1)

    with progress_bar("Transcripts", len(transcripts)) as advance:
        await for_each_concurrently(range(len(transcripts)), read, _AT_ONCE)
    every = [part for number in sorted(parts) for part in parts[number]]
    lexicons = {name: lexicon_of([part for part in every if part.domain == name]) for name in ontology.domains}
    tasks = [
        [task for part in parts[number] for task in _tasks_in_part(part, lexicons[part.domain], subjects, ontology)]
        for number in range(len(transcripts))
    ]
    return [Goal.model_validate({"tasks": each}) if each else None for each in tasks]


async def _read_part(
    turns: Sequence[Turn], domain: str, subjects: DomainClassifier, ontology: Ontology, reader: Reader
) -> ReadTranscript:
    """One domain's turns with their readings, for which the reader is told every slot that a customer may give.

    `local` reads values only in a reply, so it also reads the customer's turns as if they were the bot's.
    """
    slots = {name: slot for name, slot in ontology.slots(domain).items() if slot.informable}
    intent = subjects.intent_in(domain, turns, is_transaction=True)
    told = Goal.model_validate(
        {"tasks": {"domain": domain, "intent": intent, "constraints": dict.fromkeys(slots, DONT_CARE)}}
    )
    own = {n: Turn(speaker="system", text=turn.text) for n, turn in enumerate(turns) if turn.speaker == "user"}
    again = await with_readings([*own.values()], told, ontology, reader) if reader.name.startswith("local/") else []
    restated = {number: turn.reading or Reading() for number, turn in zip(own, again, strict=False)}
    return ReadTranscript(domain, await with_readings(turns, told, ontology, reader), restated, slots)


def _tasks_in_part(
    part: ReadTranscript, lexicon: Lexicon, subjects: DomainClassifier, ontology: Ontology
) -> Iterator[dict[str, Any]]:
    """Yield the fields of each task in one domain's part of a transcript, if it has a value or a request.

    A task ends where the bot reports it done, if more values follow. The last value given for a slot counts. All are
    `constraints`, but if the bot awaits a yes or reports it done, booking slots and recapped ones are `booking`.
    """
    readings, wishes = [turn.reading or Reading() for turn in part.turns], list(part.wishes(lexicon))
    done = [n + 1 for n, reading in enumerate(readings) if any(each.status == "done" for each in reading.outcomes)]
    starts = [
        0,
        *(n for n, end in zip(done, [*done[1:], len(readings)], strict=False) if _wishes_between(wishes, n, end)),
    ]
    for start, end in zip(starts, [*starts[1:], len(readings)], strict=True):
        values, own = {wish.slot: wish.value for wish in _wishes_between(wishes, start, end)}, readings[start:end]
        is_transaction = any(each.status in ("done", "awaiting_yes") for reading in own for each in reading.outcomes)
        recap = {value.slot for reading in own for value in reading.values if value.role == "recap"}
        recap = set(ontology.domains[part.domain].booking) | recap if is_transaction else set()
        asked = (
            slot
            for turn, reading in zip(part.turns[start:end], own, strict=True)
            for question in (reading.questions if turn.speaker == "user" else ())
            for slot in question.slots
        )
        task = {
            "domain": part.domain,
            "intent": subjects.intent_in(part.domain, part.turns[start:end], is_transaction=is_transaction),
            "constraints": {slot: value for slot, value in values.items() if slot not in recap},
            "booking": {slot: value for slot, value in values.items() if slot in recap},
            "requests": [s for s in dict.fromkeys(asked) if s not in values and s in ontology.slots(part.domain)],
        }
        yield from [task] if values or task["requests"] else []


def _wishes_between(wishes: Sequence[Wish], start: int, end: int) -> list[Wish]:
    """The wishes that were given from turn `start` up to, but not including, turn `end`."""
    return [wish for wish in wishes if start <= wish.turn < end]
