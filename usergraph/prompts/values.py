"""How slots and their values go into a sentence."""

import re

from rapidfuzz.distance import OSA

from usergraph.schema.ontology import Slot
from usergraph.values.shapes import as_boolean

_DAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day")


def natural_spelling(slot: Slot, value: str) -> str:
    """A value as people write it: "Friday", and "concert hall" for `concerthall`.

    Only a weekday, a boolean (as yes or no) and a value with a near-identical synonym that has a space are changed.
    """
    if slot.kind == "boolean" and value.lower() not in ("yes", "no"):
        return as_boolean(value) or value
    if _DAY.fullmatch(value):
        return value.capitalize()
    spaced = (other for other in slot.synonyms.get(value, []) if " " in other)
    return next((other for other in spaced if OSA.distance(other.replace(" ", ""), value.replace(" ", "")) < 2), value)


def slot_name(name: str, slot: Slot) -> str:
    """What to call a slot when asking for it: `name` with spaces, or the first of `slot.names` where that is clearer.

    It is if it extends the name ("phone number" for `phone`), or rewords a slot that has cues and is no date
    ("departure time" for `leave at`).
    """
    first = slot.names[0] if slot.names else name
    is_clearer = first.startswith(f"{name} ") or (
        slot.cues and (slot.kind != "date" and name.split()[-1] not in first.split() and not name.startswith(first))
    )
    return first if is_clearer else name.replace("_", " ")


def has_phrase(slot: Slot, value: str, *, is_continued: bool = False) -> bool:
    """Whether the value can be worded as a phrase inside another sentence, by its slot's phrase or as a yes or no.

    A "no" may be an ordinary value, as it is for a country. With `is_continued`, a text slot's "for {}" does not count:
    one may look for a shop "for bicycle", but nobody goes on with "I want it for bicycle".
    """
    if is_continued and slot.phrase == "for {}" and slot.kind == "text":
        return False
    is_plain_flag = value.lower() != "no" and as_boolean(value) is not None
    return bool(slot.phrase) or (slot.kind == "boolean" and (is_plain_flag or "yes" in slot.values or not slot.values))


def slot_clause(name: str, slot: Slot, value: str, *, should: bool = False) -> str:
    """A slot and its value as a clause: "the sport is squash", "the number of bags is 2", "it is needed by May"."""
    name = name.replace("_", " ")
    is_plural = bool(re.search(r"[^sui]s$", name))
    subject = f"the number of {name}" if is_plural and slot.kind == "number" and " of " not in name else f"the {name}"
    verb = "should be" if should else "are" if is_plural and slot.kind != "number" else "is"
    if re.search(r"(?:^| )(?:by|at|on|from|to|in|for|until|after|before)$", name):
        return (
            f"it {'should be' if should else 'is'} {name} {value}"
            if re.match(r"\w+ed |\w+$|due ", name)
            else f"it should {name} {value}"
        )
    return (
        f"for {name}, the answer {verb} no"
        if value.lower() == "no"
        else f"{subject} {verb} {natural_spelling(slot, value)}"
    )
