"""A move as its parts, each of which takes about one sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from usergraph.prompts.intents import is_action
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.move import Move
from usergraph.schema.ontology import Ontology

_WISHES = {"inform": "add", "answer": "answer", "correct": "correct", "change": "instead", "fallback": "instead"}
_BARE = {"affirm": "yes", "check": "done?", "bye": "bye", "quit": "quit"}
# Set phrases, which no model is asked to word.
_SET_BEFORE, _SET_AFTER = ("none_fits",), ("shrug", "unsure", "no_reason", "vague", "press", "side_question")
INTENTS = ("inform", "request", "book", "pick", "yes", "no", "deny", "unknown", *_BARE, *_SET_BEFORE, *_SET_AFTER)
"""Those of the acts that can be worded."""


class MovePart(NamedTuple):
    """A piece of a move that takes about one sentence. `head` is the intent of a part that opens a task."""

    kind: str
    acts: tuple[Act, ...] = ()
    head: str = ""


def move_parts(move: Move, ontology: Ontology) -> list[MovePart]:
    """The parts of `move`, in the order in which they are said.

    Values for slots that the domain lacks become a part `my` ("my name is ..."), and DONT_CARE ones a part `any`.
    """
    known, acts = ontology.slots(move.domain), move.acts
    informs = [act for act in acts if act.intent == "inform" and act.slot and act.slot != "intent"]
    valued = [act for act in informs if act.value != DONT_CARE]
    # The values that follow the act `book` are the booking's.
    split = next((place for place, act in enumerate(acts) if act.intent == "book"), len(acts))
    booked = tuple(act for act in acts[split:] if act in valued and act.slot in known)
    wishes = tuple(act for act in valued if act.slot in known and act not in booked)

    def part_if_any(kind: str, *intents: str) -> Iterator[MovePart]:
        """Yield one part of `kind` with the move's acts of `intents`, which default to `kind`, if it has any."""
        if own := tuple(act for act in acts if act.intent in (intents or (kind,))):
            yield MovePart(kind, own)

    opening = [_opening_part(move, wishes)] if move.name == "open" and Act("vague", move.domain) not in acts else []
    return [
        *(part for kind in _SET_BEFORE for part in part_if_any(kind)),
        *part_if_any("plain_yes", "yes"),
        *part_if_any("plain_no", "no"),
        *part_if_any("decline", "deny"),
        *opening,
        *(MovePart("pick", (act,)) for act in acts if act.intent == "pick"),
        *[MovePart("any", waived := tuple(act for act in informs if act.value == DONT_CARE))] * bool(waived),
        *[MovePart(_WISHES.get(move.name, "add"), wishes)] * bool(wishes and not opening),
        *[MovePart("my", facts := tuple(act for act in valued if act.slot not in known))] * bool(facts),
        *[MovePart("book", booked)] * (split < len(acts)),
        *(part for kind in ("unknown", *_SET_AFTER) for part in part_if_any(kind)),
        *part_if_any("ask", "request"),
        *(MovePart(_BARE[act.intent]) for act in acts if act.intent in _BARE),
    ]


def is_set_phrase(move: Move) -> bool:
    """Whether the move is always worded by template: it is a menu's number, or has a part that takes a set phrase.

    Such are a plain yes or no, a shrug, a vague opening, pressing, a side question and a resigned goodbye.
    """
    is_resigned = move.name == "goodbye" and move.lead == "regret"
    is_set = any(act.intent in (*_SET_BEFORE, *_SET_AFTER, "yes", "no") for act in move.acts)
    return is_set or is_resigned or move.number is not None


def _opening_part(move: Move, wishes: tuple[Act, ...]) -> MovePart:
    """The part that opens a task, with `wishes`: `do` for an action, `about` for another intent, and else `find`."""
    intent = next((act.value for act in move.acts if act.slot == "intent"), "").replace("_", " ")
    return MovePart("do" if is_action(intent) else "about", wishes, intent) if intent else MovePart("find", wishes)
