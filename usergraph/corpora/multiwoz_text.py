"""MultiWOZ's tasks, brought into line with the text that its users were given.

The stored goal has first choices that the text leaves out, lacks fallbacks that the text has, and has no order. The
text comes from a few templates. Where it does not follow them, the stored goal stands.
"""

import re
from typing import Any

from usergraph.schema.dialogue import DONT_CARE

_OPENINGS = {
    "attraction": "looking for (?:places to go|a particular attraction)",
    "hotel": "looking for a (?:place to stay|(?:particular )?hotel)",
    "restaurant": "looking for a (?:place to dine|(?:particular )?restaurant)",
    "train": "looking for a train",
    "taxi": "want to book a taxi",
}
_IF_NO_MATCH = re.compile(r"if there is no such \w+, how about ([^.]*)")
_IF_REFUSED = re.compile(r"if the booking fails how about ([^.]*)")
_BOOKING_VALUES = {"time": r"(\d\d?:\d\d)", "stay": r"(\d+) night", "day": r"\b([a-z]+day)\b"}
_TRAVEL_TIMES = {"leave at": r"leave (?:after|the \w+ by) (\d\d?:\d\d)", "arrive by": r"arrive by (\d\d?:\d\d)"}
_AMENITIES = {"internet": "(?:internet|wifi)", "parking": "parking"}
_TAXI_ENDS = {"departure": r"leave the (\w+) by", "destination": r"arrives the (\w+) by"}


def align_with_description(tasks: list[dict[str, Any]], description: str) -> list[dict[str, Any]]:
    """The tasks in the order of `description`, each corrected by its domain's passage as `_align_with_passage` does.

    A passage starts at a stock phrase such as "looking for a train". A task without one is unchanged, and comes last.
    """
    passages = _passages(description.lower())
    described = [
        _align_with_passage(task, passages[task["domain"]]) if task["domain"] in passages else task for task in tasks
    ]
    places = {domain: place for place, domain in enumerate(passages)}
    return sorted(described, key=lambda task: places.get(task["domain"], len(places)))


def named_taxi_end(description: str) -> tuple[str, str] | None:
    """The end of the taxi ride that the text names and the domain there, as in `("departure", "hotel")`, or None."""
    found = ((end, re.search(pattern, description.lower())) for end, pattern in _TAXI_ENDS.items())
    return next(((end, match[1]) for end, match in found if match), None)


def _passages(text: str) -> dict[str, str]:
    """Each domain's part of a goal's lower-case text, by domain, in the text's order."""
    starts = sorted((match.start(), d) for d, opening in _OPENINGS.items() if (match := re.search(opening, text)))
    ends = [*(start for start, _ in starts[1:]), len(text)]
    return {domain: text[start:end] for (start, domain), end in zip(starts, ends, strict=False)}


def _align_with_passage(task: dict[str, Any], passage: str) -> dict[str, Any]:
    """A copy of the task that keeps only the fallbacks that `passage` offers, with its first choices to match.

    Travel times, and the values after "if the booking fails how about", are read from the text. Any other first choice
    stays, becomes `DONT_CARE`, or is replaced by its stored fallback.
    """
    constraints, fallback = _align_constraints(task["constraints"], task["fallback"], passage)
    refused = " ".join(_IF_REFUSED.findall(passage))
    instead = {
        slot: value for slot, value in _extract_values(_BOOKING_VALUES, refused).items() if slot in task["booking"]
    }
    booking = task["booking"] | {
        slot: last
        for slot, last in task["booking_fallback"].items()
        if slot not in instead and not _asks_for(passage, slot, task["booking"].get(slot, ""))
    }
    return task | {
        "constraints": constraints | _extract_values(_TRAVEL_TIMES, passage),
        "fallback": fallback,
        "booking": booking,
        "booking_fallback": {slot: value for slot, value in instead.items() if value != booking[slot]},
    }


def _align_constraints(
    first: dict[str, str], changes: dict[str, str], passage: str
) -> tuple[dict[str, str], dict[str, str]]:
    """(constraints, fallback), chosen by `passage` from the stored `first` choices and their fallback, `changes`.

    A change stays a fallback only if "if there is no such ..., how about" asks for it. Otherwise it replaces the first
    choice, unless the text asks for that and not for it. An amenity that the text waives becomes `DONT_CARE`.
    """
    wishes, alternative = _IF_NO_MATCH.sub("", passage), " ".join(_IF_NO_MATCH.findall(passage))
    fallback = {slot: last for slot, last in changes.items() if _asks_for(alternative, slot, last)}
    constraints = first | {
        slot: last
        for slot, last in changes.items()
        if slot not in fallback and (_asks_for(wishes, slot, last) or not _asks_for(wishes, slot, first.get(slot, "")))
    }
    # "It doesn't need to have free parking" is stored as `no`, but a hotel that has it will do.
    waived = {slot for slot, name in _AMENITIES.items() if re.search(rf"doesn't need to \w+ (?:free )?{name}", wishes)}
    return {slot: DONT_CARE if slot in waived else value for slot, value in constraints.items()}, fallback


def _asks_for(text: str, slot: str, value: str) -> bool:
    """Whether the lower-case `text` has `value` as whole words: after "type of" for `type`, before "night" for `stay`.

    For `internet` and `parking`, it is whether the text denies the amenity (for "no") or names it without denying it.
    """
    if amenity := _AMENITIES.get(slot):
        is_denied = bool(re.search(rf"doesn't (?:need to )?\w+ (?:free )?{amenity}", text))
        return is_denied if value == "no" else not is_denied and bool(re.search(amenity, text))
    # "The hotel should" and "such hotel" do not ask for the type `hotel`, nor "2 people" for two nights.
    before, after = "type of " * (slot == "type"), " night" if slot == "stay" else r"(?!\w)"
    return bool(value and re.search(rf"(?<!\w){before}{re.escape(value.lower())}{after}", text))


def _extract_values(patterns: dict[str, str], text: str) -> dict[str, str]:
    """By slot, the first value that the slot's pattern captures in `text`. Slots without a match are left out."""
    return {slot: match[1] for slot, pattern in patterns.items() if (match := re.search(pattern, text))}
