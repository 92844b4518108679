"""Which slot a value fills: from or to, leaving or arriving, people or nights, wanted or refused."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from usergraph.reading.rules import english
from usergraph.reading.rules.sentences import MASK, Sentence
from usergraph.schema.ontology import Slot
from usergraph.values.mentions import Mention
from usergraph.values.shapes import as_number
from usergraph.values.text import words

_PREPOSITIONS = {
    "after",
    "around",
    "at",
    "before",
    "by",
    "for",
    "from",
    "into",
    "to",
    "until",
    "till",
    "through",
    "later than",
    "earlier than",
    "go",
    "just",
}
_FILLER = r"(?:the|a|an|is|be|will|would|should|of|in|at|on|me|us|you|up|off|there|point|station|city|town|only|by|_)"
_REFUSAL = re.compile(
    r"(?:\b(?:not(?: just)?|never|dont|doesnt|cant|wont|isnt|nothing|without|except)"
    r"|\b(?:anything but|instead of|rather than)|(?<=\w )no)"
    r"(?: (?!care|mind|matter|know|sure|but|just|i\b|we\b|you\b|it\b|and\b)[a-z]+){0,4}$"
)
_STANDS_ALONE = re.compile(
    r"(?![a-z])|(?:and|on|at|please|for|starting|from|if|in|to|i|im|there|as|with|this|next|thank\w*|will|would)\b"
)
_LACK = re.compile(r"\b(?:theres|there (?:is|are)) (?:no|nothing)\b[^,]*$")
_COSTING = re.compile(r"\b(?:costs?|price\w*|fees?|total|charge\w*|fare|comes to|per|each)\b")
_HOLDING = re.compile(r"\b(?:balance|left|remaining|limit|available|you have|has)\b")
_OF_A_THING = re.compile(
    rf"(?:x |\w+ of (?:the )?)?{MASK}|(?:boxe?|pack|piece|unit|item|bottle|tablet|cop(?:y|ie))s?\b"
)
_LEAD = 14
_SAMPLE = 20


def choose_slot(
    sentence: Sentence,
    mention: Mention,
    slots: Mapping[str, Slot],
    asked: Collection[str],
    *,
    is_answering: bool = False,
) -> str | None:
    """The one of `slots` that the words around the value mark, or else that was `asked` for. None if none is clear.

    The value fits all of `slots`. A lone slot that has no cues takes it unmarked, unless it is a bare number. A bot
    that `is_answering` about something else may name a time or a sum that is not the customer's.
    """
    if not slots:
        return None
    lead = " ".join(sentence.masked[max(mention.start - _LEAD, 0) : mention.start])
    # "Between A and B" is from A to B.
    lead = re.sub(r"\bbetween(?= the$|$)", "from", re.sub(r"\bbetween (.*_) and(?= the$|$)", r"from \1 to", lead))
    rest = " ".join(sentence.masked[mention.end : mention.end + 4])
    wording = sentence.wording(mention)
    marks = {name: _cue_strength(name, slot, lead, rest, wording) for name, slot in slots.items()}
    best = max(marks, key=lambda name: (marks[name], name in asked))
    answers = [name for name in slots if name in asked]
    is_number = slots[best].kind == "number" or (slots[best].kind == "money" and as_number(wording) is not None)
    if slots[best].kind == "money" and not is_number and not marks[best]:
        return _slot_of_unmarked_sum(slots, answers, f"{lead} {rest}", is_answering=is_answering)
    if marks[best] > (1 if len(answers) == 1 else 0):
        return best
    if len(answers) == 1 and not (is_number and (_is_pronoun(wording, lead, rest) or not _STANDS_ALONE.match(rest))):
        return answers[0]
    if len(alike := [name for name, slot in slots.items() if _is_own_code(wording, slot)]) == 1:
        return alike[0]
    is_aside = is_answering and slots[best].kind in ("time", "date") and not sentence.has(english.BOOKING)
    return best if len(slots) == 1 and not is_number and not slots[best].cues and not is_aside else None


def _is_own_code(wording: str, slot: Slot) -> bool:
    """Whether `wording` has the shape of the codes of a slot that the customer gives.

    PX11111 needs no cue where the customer's own codes are like PX48213.
    """
    if slot.kind != "code" or not slot.informable or wording.isdigit():
        return False
    shapes = {re.sub(r"\d", "0", "".join(words(value))) for value in slot.values[:_SAMPLE]}
    return re.sub(r"\d", "0", wording.replace(" ", "")) in shapes


def _slot_of_unmarked_sum(
    slots: Mapping[str, Slot], asked: list[str], around: str, *, is_answering: bool
) -> str | None:
    """The slot of a sum of money that no cue marks, or None if that is unclear.

    It is the one asked for, or else the customer's own amount, unless the words `around` it speak of a cost, which
    goes to the cost's slot, or of a balance.
    """
    own = [name for name, slot in slots.items() if slot.informable and slot.kind == "money"]
    if asked or is_answering:
        return asked[0] if len(asked) == 1 else None
    if _COSTING.search(around) or not own:
        told = [
            name
            for name, slot in slots.items()
            if not slot.informable and "cost" in (name, *slot.names, *slot.questions, "")
        ]
        return told[0] if len(told) == 1 and not _HOLDING.search(around) else None
    return own[0] if len(own) == 1 and not _HOLDING.search(around) else None


def is_mention_rejected(sentence: Sentence, mention: Mention) -> bool:
    """Whether the words before the mention reject it, as in "not in the north" and "instead of Monday".

    "There is nothing in the north?" still wants the north.
    """
    lead = " ".join(sentence.masked[max(mention.start - 7, 0) : mention.start])
    return bool(_REFUSAL.search(lead)) and not _LACK.search(lead)


def asked_by_cue(sentence: Sentence, slots: Mapping[str, Slot]) -> list[str]:
    """The slots that a "when" or "where" asks for, as in "When does it leave?" and "Where are you going?"."""
    found = []
    if re.search(r"\bwhen\b", sentence.text):
        found += [name for name, slot in slots.items() if slot.kind == "date" and slot.informable and not slot.cues]
    for word, kind in (("when|what time|a time|certain time|which time", "time"), ("where|what station", "text")):
        if asking := re.search(rf"\b(?:{word})\b(.*)", sentence.text):
            fitting = {
                name: slot for name, slot in slots.items() if slot.kind == kind and (slot.cues or kind == "time")
            }
            marked = [n for n, slot in fitting.items() if re.search(_cue_pattern(_content_cues(n, slot)), asking[1])]
            last = [n for n, slot in fitting.items() if re.search(rf"{_cue_pattern(tuple(slot.cues))}\W*$", asking[1])]
            only = list(fitting) if len(fitting) == 1 and kind == "time" else []
            found += (marked or last or only) if kind == "time" else (last or marked)
    return found


def _cue_strength(name: str, slot: Slot, lead: str, rest: str, wording: str) -> float:
    """How strongly the words before (`lead`) and after (`rest`) a value mark it as this slot's, from 0 to 4.

    0 is no cue, up to 1 is a cue that a question for another slot overrules, and more is a nearer or surer one.
    """
    verbs, any_cue = _cue_pattern(_content_cues(name, slot)), _cue_pattern((name, *slot.names, *slot.cues))
    if slot.kind == "money":
        names = _cue_pattern((name, *slot.names))
        if re.search(rf"{names}(?: (?:of|is|be|will|would|was|now))*$", lead):
            return 3
        is_sent = slot.informable and re.search(r"\b(?:transfer|send|pay|move|withdraw|deposit)\w*$", lead)
        return 2 if is_sent or (as_number(wording) is None and re.search(names, lead)) else 0
    if slot.kind == "number":
        if "quantity" in (name, *slot.names) and _OF_A_THING.match(rest) and wording != "one":
            return 3
        is_spelt_out = any(wording in others for others in slot.synonyms.values())
        if is_spelt_out or re.match(rf"(?:(?:more|total|full|train|extra|round trip|{MASK}) )?{verbs}", rest):
            return 4
        if wording == "one" and re.search(r"\b(?:check|look\w*|search\w*|ask\w*|recommendation|go) for$", lead):
            return 0
        if re.search(rf"{verbs}(?: (?:of|is|be|to|will|would|should|at|least|a))*$", lead) and wording != "one":
            return 3
        return int(bool(_STANDS_ALONE.match(rest) and re.search(rf"{any_cue}(?: just| only)?$", lead)))
    if slot.kind == "date" and slot.cues and re.search(rf"{any_cue}(?: the)?$", lead):
        return 4
    if slot.kind == "time" or (slot.kind == "date" and slot.cues):
        # "Leave the hotel by" is about leaving, but "leaving from Ely to Norwich by" is about arriving.
        clause = re.split(rf"\bfrom\b.*\bto (?={MASK})", lead)[-1]
        if signs := list(re.finditer(verbs, clause)):
            return 3 - (len(clause) - signs[-1].end()) / 200
        return 2 if re.match(verbs, rest) else int(bool(re.search(rf"{any_cue}(?: \w+)?$", lead)))
    if sign := re.search(rf"{any_cue}((?: {_FILLER})*)$", lead):
        return 3 - len(sign[1]) / 200
    return 2 if re.match(rf"(?:as|is) (?:my|the|our|an?) {_cue_pattern((name, *slot.names))}", rest) else 0


def _is_pronoun(wording: str, lead: str, rest: str) -> bool:
    """Whether `wording` is "one" as in "that one", and not a count.

    `lead` and `rest` are the words before and after it.
    """
    is_count = re.fullmatch(r"(?:.*(?:just|only|for|,))?", lead) and re.match(r"$|[.,!]|please|thank", rest)
    return wording == "one" and not is_count


def _content_cues(name: str, slot: Slot) -> tuple[str, ...]:
    """The slot's names, and those of its cues that are not prepositions."""
    return (name, *slot.names, *(cue for cue in slot.cues if cue not in _PREPOSITIONS))


@lru_cache(maxsize=4096)
def _cue_pattern(cues: tuple[str, ...]) -> str:
    """A pattern for any of `cues`, however its first word is inflected."""
    forms = []
    for first, *others in filter(None, map(words, cues)):
        stem = first if first in _PREPOSITIONS - {"go"} else f"{re.escape(first.removesuffix('e'))}(?:e|e?s|ed|ing)?"
        forms.append(" ".join([stem, *map(re.escape, others)]))
    return rf"\b(?:{'|'.join(forms) or '(?!)'})\b"
