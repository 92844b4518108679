"""The files of labelled replies, whose format `replies/README.md` describes."""

import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from usergraph.schema.errors import InputError

REPLIES = Path(__file__).parent / "replies"
_OUTCOMES = "done done* other awaiting refused refused* unavailable broke put_off handover puzzled nothing"
_ROLES = {"|": "stated", "?": "option", "!": "lacking"}
_TAG = re.compile(
    r"(?P<evidence><<)|\[\[(?P<kind>open|yesno|choice|courtesy)(?:/(?P<asked>[^:\]]+))?: ?"
    r"|\{(?P<slot>[^{}|?!]+)(?P<role>[|?!])(?P<value>[^{}]+)\}|(?P<close>>>(?!>)|\]\])"
)


class Span(NamedTuple):
    """A range of a reply's characters, with its label (`evidence`, a question's kind or a value's role) and slots."""

    start: int
    end: int
    label: str
    slots: tuple[str, ...] = ()


class LabelledReply(NamedTuple):
    """A bot's reply without its tags, with its outcome, the customer's message before it, and its labelled spans."""

    outcome: str
    customer: str
    reply: str
    spans: list[Span]


@dataclass
class LabelledTask:
    """A task with its labelled replies. `slots` and `requests` map each slot to all of its names."""

    domains: list[str]
    intents: list[str]
    slots: dict[str, list[str]]
    requests: dict[str, list[str]]
    openings: list[str] = field(default_factory=list)
    replies: list[LabelledReply] = field(default_factory=list)


def labelled_tasks(*, set_aside: bool) -> list[LabelledTask]:
    """The tasks of the package's labelled files: those to train on or, with `set_aside`, those that are held out.

    About one domain in 16 is held out.
    """
    tasks = [task for path in sorted(REPLIES.glob("*.txt")) for task in read_labelled(path)]
    return [task for task in tasks if (zlib.crc32(task.domains[0].encode()) % 16 == 0) == set_aside]


def read_labelled(path: Path) -> list[LabelledTask]:
    """The tasks of a file of labelled replies. Raises `InputError` that lists every malformed line.

    Tasks of one domain share the same list object as `domains`.
    """
    tasks: list[LabelledTask] = []
    domains: list[str] = []
    faults = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        try:
            if line.startswith("#"):
                domains = _split_names(line[1:])
            elif line.startswith("@"):
                intents, slots, requests = line[1:].split("|")
                tasks.append(
                    LabelledTask(
                        domains, _split_names(intents), dict(_parse_slots(slots)), dict(_parse_slots(requests))
                    )
                )
            elif line.startswith(">"):
                tasks[-1].openings.append(line[1:].strip())
            elif line.strip():
                tasks[-1].replies.append(_parse_reply(line, tasks[-1]))
        except (ValueError, IndexError) as error:
            faults.append(f"{path.name}, line {number}: {error}")
    if faults:
        raise InputError("\n".join(faults))
    return tasks


def parse_tags(tagged: str) -> tuple[str, list[Span]]:
    """The reply without its tags, and the span that each tag marked in it. Raises `ValueError` for an unpaired tag.

    `<<...>>` marks evidence, `[[open/slot: ...]]` a question, and `{slot|value}` a value. `For {people|4}` gives "For
    4" and `Span(4, 5, "stated", ("people",))`.
    """
    text, spans, taken = "", [], 0
    opened: dict[str, Span] = {}
    for tag in _TAG.finditer(tagged):
        text, taken = text + tagged[taken : tag.start()], tag.end()
        if tag["slot"]:
            spans.append(Span(len(text), len(text) + len(tag["value"]), _ROLES[tag["role"]], (tag["slot"].strip(),)))
            text += tag["value"]
        elif tag["close"] in opened:
            spans.append(opened.pop(tag["close"])._replace(end=len(text)))
        elif tag["close"]:
            raise ValueError(f"{tag['close']} closes nothing")
        else:
            asked = tuple(slot.strip() for slot in tag["asked"].split(",")) if tag["asked"] else ()
            opened["]]" if tag["kind"] else ">>"] = Span(len(text), 0, tag["kind"] or "evidence", asked)
    if opened:
        raise ValueError(f"{next(iter(opened))} is missing")
    return text + tagged[taken:], spans


def _parse_reply(line: str, task: LabelledTask) -> LabelledReply:
    """The labelled reply of an `OUTCOME | CUSTOMER | REPLY` line.

    Raises `ValueError` for a malformed line, an unknown outcome, a slot that `task` lacks, or unmarked evidence.
    """
    outcome, customer, tagged = (part.strip() for part in line.split(" |", 2))
    reply, spans = parse_tags(tagged.replace("\\n", "\n"))
    if outcome not in _OUTCOMES.split():
        raise ValueError(f"`{outcome}` is no outcome")
    if unknown := {slot for span in spans for slot in span.slots} - task.slots.keys() - task.requests.keys():
        raise ValueError(f"the task has no slot `{min(unknown)}`")
    if outcome != "nothing" and all(span.label != "evidence" for span in spans):
        raise ValueError("<<the words that show the outcome>> are not marked")
    return LabelledReply(outcome, customer, reply, spans)


def _split_names(text: str) -> list[str]:
    """The names in `a / b / c`, stripped, without empty ones."""
    return [name.strip() for name in text.split("/") if name.strip()]


def _parse_slots(text: str) -> Iterator[tuple[str, list[str]]]:
    """A (first name, all names) pair for each slot in a list such as `return time/time, boat`."""
    return ((names[0], names) for names in map(_split_names, text.split(",")) if names)


if __name__ == "__main__":
    try:
        read = [task for name in sys.argv[1:] for task in read_labelled(Path(name))]
    except InputError as fault:
        sys.exit(str(fault))
    print(len(read), "tasks", Counter(reply.outcome for task in read for reply in task.replies).most_common())
