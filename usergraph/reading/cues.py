"""English cues for what has no value to spot: slots' names, indifference, refusal and "the same as before"."""

import re
from collections.abc import Mapping, Sequence

from usergraph.schema.ontology import Slot

_INDIFFERENT = re.compile(
    r"\b(?:do ?n[o]?t (?:really )?(?:care|mind|have (?:a|any) (?:\w+ ){0,2}preference)|does ?n[o]?t (?:really )?matter"
    r"|no (?:\w+ ){0,2}preference|not (?:too |very |that )?(?:picky|fussy|particular|important|concerned)"
    r"|any(?:where|thing| \w+(?: \w+)?) (?:is|will be|would be|will) (?:fine|ok|okay|do))\b"
)
_NEGATION = re.compile(r"\b(?:no|not|without|never|dont|doesnt|wont|isnt|arent|cant)\b(?! .*\bpay\b)")
_CLAUSE_BREAK = re.compile(r" (?:,|but|as long as|though|however|(?:and )?(?=i |it should |it must )) ?")


def clauses(tokens: list[str]) -> list[str]:
    """The clauses of `tokens` as strings, split at commas, at words such as "but", and before "I"."""
    return _CLAUSE_BREAK.split(" ".join(tokens))


def slot_name_pattern(name: str, slot: Slot) -> str:
    """A regular expression for any of a slot's names."""
    spellings = sorted((re.sub(r"[_-]", " ", each) for each in (name, *slot.names)), key=len, reverse=True)
    return rf"\b(?:{'|'.join(map(re.escape, spellings))})s?\b"


def named_slots(clause: str, slots: Mapping[str, Slot]) -> list[str]:
    """The slots that `clause` names. "Departure time" does not name the departure as well.

    `clause` must be in lower case, as `clauses` gives it. A slot comes once for each time that it is named.
    """
    found = [
        (match.span(), name)
        for name, slot in slots.items()
        for match in re.finditer(slot_name_pattern(name, slot), clause)
    ]
    return outermost(found)


def outermost(found: Sequence[tuple[tuple[int, int], str]]) -> list[str]:
    """The names in `found`, a list of (span, name), whose spans lie within no longer one."""
    return [
        name
        for (start, end), name in found
        if not any(first <= start and end <= last and last - first > end - start for (first, last), _ in found)
    ]


def introduces(lead: str, name: str, slot: Slot) -> bool:
    """Whether `lead`, the tokens before a value, ends with the slot's name, as in "stars: 3" or "a rating of 3".

    The tokens are those of `words`, joined by spaces.
    """
    return bool(re.search(rf"{slot_name_pattern(name, slot)}(?: (?:of|is|should be))?$", lead[-40:]))


def is_indifferent(clause: str) -> bool:
    """Whether `clause` says that the speaker has no preference, as "I don't mind" does.

    `clause` must be as `clauses` gives it: in lower case, and without apostrophes.
    """
    return bool(_INDIFFERENT.search(clause))


def is_refused(tokens: list[str], name: str, slot: Slot) -> bool:
    """Whether the slot is named after a negation in the same clause, as in "I don't need parking".

    It is meant for yes-or-no slots, but the kind is not checked. "I don't want to pay for parking" is no refusal.
    """
    named = (re.match(rf".*{slot_name_pattern(name, slot)}", clause) for clause in clauses(tokens))
    return any(_NEGATION.search(match[0]) for match in named if match)


def is_as_before(tokens: list[str], name: str, slot: Slot) -> bool:
    """Whether the slot is given as in "the same area" or "the same number of people"."""
    between = r"(?:\w+ of |general |exact |(?:\w+ ){1,2}and )?"
    return "same" in tokens and bool(re.search(rf"\bsame {between}{slot_name_pattern(name, slot)}", " ".join(tokens)))
