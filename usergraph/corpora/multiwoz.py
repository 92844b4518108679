"""MultiWOZ's dialogues, in the original format and in ConvLab's unified one."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from usergraph.corpora.multiwoz_text import align_with_description, named_taxi_end
from usergraph.schema.goal import Goal
from usergraph.support.detokenise import detokenise
from usergraph.transcripts.transcript import Transcript, alternating_turns

DATABASE_SLOTS = {"pricerange": "price range", "leaveAt": "leave at", "arriveBy": "arrive by", "trainID": "train id"}


def read_original_multiwoz(dialogues: Mapping[str, Any]) -> Iterator[Transcript]:
    """A transcript, with its goal and detokenised text, for each dialogue in MultiWOZ's original format."""
    for name, dialogue in dialogues.items():
        goal = dialogue["goal"]
        message = goal.get("message", [])
        description = _strip_markup(message if isinstance(message, str) else ". ".join(message))
        domains = [d for d, wanted in goal.items() if isinstance(wanted, dict) and wanted.keys() & {"info", "reqt"}]
        tasks = [
            _build_task(
                domain,
                *_first_and_last_choices(goal[domain], "info"),
                *_first_and_last_choices(goal[domain], "book"),
                goal[domain].get("reqt", []),
            )
            for domain in sorted(domains, key=lambda domain: (domain == "taxi", description.find(domain)))
        ]
        texts = [detokenise(turn["text"]) for turn in dialogue["log"]]
        yield Transcript(_build_goal(name, description, tasks), alternating_turns(texts))


def read_unified_multiwoz(dialogues: list[dict[str, Any]], split: str) -> Iterator[Transcript]:
    """A transcript for each dialogue of `split` in ConvLab's unified format, or for all if none is in `split`."""
    for dialogue in [dialogue for dialogue in dialogues if dialogue.get("data_split") == split] or dialogues:
        informs, requests = dialogue["goal"]["inform"], dialogue["goal"]["request"]
        tasks = []
        for domain in {**informs, **requests}:
            # `3|2` is a first choice and its fallback.
            options = {slot: value.split("|") for slot, value in informs.get(domain, {}).items()}
            groups = [
                {s.removeprefix("book "): v[which] for s, v in options.items() if s.startswith("book ") == booking}
                for booking in (False, True)
                for which in (0, -1)
            ]
            tasks.append(
                _build_task(domain, groups[0], groups[1], groups[2], groups[3], list(requests.get(domain, [])))
            )
        goal = _build_goal(
            dialogue.get("original_id", dialogue["dialogue_id"]), _strip_markup(dialogue["goal"]["description"]), tasks
        )
        first = dialogue["turns"][0]["speaker"] if dialogue["turns"] else "user"
        yield Transcript(goal, alternating_turns([turn["utterance"] for turn in dialogue["turns"]], first))


def implied_taxi_ends(earlier: list[dict[str, Any]], given: Mapping[str, Any]) -> dict[str, Any]:
    """References to the places of `earlier` tasks, for the ends of a taxi ride that are not in `given`.

    The destination is the last attraction, hotel or restaurant, and the departure is the one before it, if there is
    one. After a hotel alone, the result is `{"destination": {"from": "hotel.name"}}`.
    """
    places = [{"from": f"{t['domain']}.name"} for t in earlier if t["domain"] in ("attraction", "hotel", "restaurant")]
    return {
        end: place for end, place in zip(("destination", "departure"), places[::-1], strict=False) if end not in given
    }


def _first_and_last_choices(wanted: Mapping[str, Any], part: str) -> tuple[dict[str, str], dict[str, str]]:
    """The slot values that the user tries first, and those tried last, for a goal's `info` or `book` part.

    The first are `fail_info`, or `book` overlaid with `fail_book`. Without those, the two are the same. Keys such as
    `invalid` hold booleans, and are not slots.
    """
    last, first = (
        {s: v for s, v in wanted.get(key, {}).items() if isinstance(v, str)} for key in (part, f"fail_{part}")
    )
    return (last | first if part == "book" else first or last), last


def _build_task(
    domain: str,
    find: dict[str, str],
    else_find: dict[str, str],
    book: dict[str, str],
    else_book: dict[str, str],
    asks: list[str],
) -> dict[str, Any]:
    """A task's plain data, with usergraph's slot names. Each fallback keeps only what differs from its first choice."""

    def rename_slots(values: dict[str, str], unless: Mapping[str, str]) -> dict[str, str]:
        """`values` under usergraph's slot names, without those that are blank or the same in `unless`."""
        return {
            DATABASE_SLOTS.get(s, s): value for s, value in values.items() if value.strip() and unless.get(s) != value
        }

    return {
        "domain": domain,
        "constraints": rename_slots(find, {}),
        "fallback": rename_slots(else_find, find),
        "booking": rename_slots(book, {}),
        "booking_fallback": rename_slots(else_book, book),
        "requests": ["car type" if (domain, s) == ("taxi", "type") else DATABASE_SLOTS.get(s, s) for s in asks],
    }


def _build_goal(name: str, description: str, tasks: list[dict[str, Any]]) -> Goal:
    """The `Goal` for a dialogue, with its tasks corrected to match `description`, and any taxi last.

    The ends of a taxi ride that the text leaves out are the places visited before it.
    """
    tasks = sorted(align_with_description(tasks, description), key=lambda task: task["domain"] == "taxi")
    if tasks and tasks[-1]["domain"] == "taxi":
        end, place = named_taxi_end(description) or ("", "")
        route = sorted(tasks[:-1], key=lambda task: (task["domain"] == place) == (end == "destination"))
        tasks[-1]["constraints"] |= implied_taxi_ends(route, tasks[-1]["constraints"])
    return Goal.model_validate({"id": name.removesuffix(".json"), "description": description, "tasks": tasks})


def _strip_markup(marked_up: str) -> str:
    """A goal's text without its span tags and HTML entities, ending in one full stop unless it is empty."""
    text = html.unescape(re.sub(r"</?span[^>]*>", "", marked_up)).strip()
    return text and f"{text.rstrip('.')}."
