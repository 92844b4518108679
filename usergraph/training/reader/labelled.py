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
    """Characters of a reply, with their label (`evidence`, a question's kind or a value's role) and their slots."""

    start: int
    end: int
    label: str
    slots: tuple[str, ...] = ()


class LabelledReply(NamedTuple):
    outcome: str
    customer: str
    reply: str
    spans: list[Span]


@dataclass
class LabelledTask:
    """A task with its replies. Each slot maps to all of its names."""

    domains: list[str]
    intents: list[str]
    slots: dict[str, list[str]]
    requests: dict[str, list[str]]
    openings: list[str] = field(default_factory=list)
    replies: list[LabelledReply] = field(default_factory=list)


def labelled_tasks(*, set_aside: bool) -> list[LabelledTask]:
    """The tasks of the package's files: those to train on, or those of the one domain in 16 that is set aside."""
    tasks = [task for path in sorted(REPLIES.glob("*.txt")) for task in read_labelled(path)]
    return [task for task in tasks if (zlib.crc32(task.domains[0].encode()) % 16 == 0) == set_aside]


def read_labelled(path: Path) -> list[LabelledTask]:
    """The tasks of a file. Tasks of one domain share the list `domains`."""
    tasks: list[LabelledTask] = []
    domains: list[str] = []
    faults = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        try:
            if line.startswith("#"):
                domains = _names(line[1:])
            elif line.startswith("@"):
                intents, slots, requests = line[1:].split("|")
                tasks.append(LabelledTask(domains, _names(intents), dict(_slots(slots)), dict(_slots(requests))))
            elif line.startswith(">"):
                tasks[-1].openings.append(line[1:].strip())
            elif line.strip():
                tasks[-1].replies.append(_reply(line, tasks[-1]))
        except (ValueError, IndexError) as error:
            faults.append(f"{path.name}, line {number}: {error}")
    if faults:
        raise InputError("\n".join(faults))
    return tasks


def untagged(tagged: str) -> tuple[str, list[Span]]:
    """A reply without its tags, and where each of them was."""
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


def _reply(line: str, task: LabelledTask) -> LabelledReply:
    outcome, customer, tagged = (part.strip() for part in line.split(" |", 2))
    reply, spans = untagged(tagged.replace("\\n", "\n"))
    if outcome not in _OUTCOMES.split():
        raise ValueError(f"`{outcome}` is no outcome")
    if strays := {slot for span in spans for slot in span.slots} - task.slots.keys() - task.requests.keys():
        raise ValueError(f"the task has no slot `{min(strays)}`")
    if outcome != "nothing" and all(span.label != "evidence" for span in spans):
        raise ValueError("<<the words that show the outcome>> are not marked")
    return LabelledReply(outcome, customer, reply, spans)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split("/") if name.strip()]


def _slots(text: str) -> Iterator[tuple[str, list[str]]]:
    return ((names[0], names) for names in map(_names, text.split(",")) if names)


if __name__ == "__main__":
    try:
        read = [task for name in sys.argv[1:] for task in read_labelled(Path(name))]
    except InputError as fault:
        sys.exit(str(fault))
    print(len(read), "tasks", Counter(reply.outcome for task in read for reply in task.replies).most_common())
