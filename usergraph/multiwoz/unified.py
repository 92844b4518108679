"""Acts and states in ConvLab 3's unified format, which its modules pass to each other."""

from collections.abc import Iterable, Sequence
from typing import Any

from usergraph.multiwoz.modules import Utterance
from usergraph.multiwoz.names import BOOKING_SLOTS, from_unified, to_corpus, to_unified
from usergraph.schema.act import Act

# The corpus files the bookings of hotels and restaurants under one domain, and has another word for a train's.
_TEMPLATE_NAMES = {("book", "train"): ["OfferBooked", "Train"], ("nobook", "train"): ["NoBook", "Booking"]} | {
    (intent, domain): [theirs, "Booking"]
    for intent, theirs in (("book", "Book"), ("offerbook", "Inform"), ("nobook", "NoBook"))
    for domain in ("hotel", "restaurant")
}


def unified_acts(acts: Iterable[Act], earlier: Sequence[Utterance]) -> list[list[str]]:
    """`acts` in the unified format, each once, such as `["inform", "hotel", "book day", "monday"]`.

    A booking is `book`, and its reference an `inform`. The domain `booking` becomes the last bookable one in `earlier`.
    """
    topics = [act.domain for utterance in earlier for act in utterance.acts if act.domain in BOOKING_SLOTS]
    found = []
    for intent, named, slot, value in acts:
        domain = topics[-1] if named == "booking" and topics else named
        if intent == "book" and slot:
            found += [("book", domain, "", ""), ("inform", domain, to_unified(domain, slot), value)]
        else:
            found.append((intent, domain, "type" if slot == "car type" else to_unified(domain, slot), value))
    return list(map(list, dict.fromkeys(found)))


def from_unified_acts(acts: Iterable[Sequence[str]]) -> list[Act]:
    """Our acts for the unified format's `[intent, domain, slot, value]`. `none` and `?` become empty."""
    found = []
    for *names, value in acts:
        intent, domain, slot = (name.lower() for name in names)
        slot = "" if slot == "none" else from_unified(domain, slot)
        found.append(Act(intent, domain, slot, "" if value in ("?", "none") else value))
    return found


def for_templates(acts: Iterable[Act]) -> list[list[str]]:
    """The acts in the corpus's spelling, with bookings under the names that ConvLab's templates use."""
    return [[*_TEMPLATE_NAMES.get(act[:2], to_corpus(act)[:2]), *to_corpus(act)[2:]] for act in acts]


def history_state(history: Sequence[Utterance]) -> dict[str, Any]:
    """The state's `history`, `user_action`, `system_action` and `booked`, for a history that ends with the user.

    In ConvLab these are filled in by `PipelineAgent`, and not by the tracker. `user_action` and `system_action` are
    each speaker's last acts. `booked` is `{domain: [{"": ""}]}`, with no details.
    """
    acts = [unified_acts(utterance.acts, history[:place]) for place, utterance in enumerate(history)]
    replies = [said for utterance, said in zip(history, acts, strict=True) if utterance.speaker == "system"]
    return {
        "history": [["sys", "null"], *(["user" if u.speaker == "user" else "sys", u.text] for u in history)],
        "user_action": acts[-1],
        "system_action": replies[-1] if replies else [],
        "booked": {domain: [{s: v}] for said in replies for intent, domain, s, v in said if intent == "book"},
    }


def request_state(history: Sequence[Utterance]) -> dict[str, dict[str, int]]:
    """Every slot that the user has requested, as `RuleDST` keeps them: `{domain: {slot: 0}}`."""
    asked: dict[str, dict[str, int]] = {}
    for intent, domain, slot, _ in unified_acts((a for u in history if u.speaker == "user" for a in u.acts), ()):
        if intent == "request":
            asked.setdefault(domain, {})[slot] = 0
    return asked
