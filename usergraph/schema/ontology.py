"""What can be talked about: domains, their slots and the slots' values."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from usergraph.schema.lenient import LenientModel, Name, Names, Text, Texts, lower_if_text, require_distinct_keys
from usergraph.schema.value_list import ValueList

SlotKind = Literal["text", "number", "time", "date", "money", "boolean", "phone", "code"]
DateOrder = Literal["dmy", "mdy"]
MoveName = Literal[
    "open", "inform", "answer", "correct", "change", "fallback", "book", "request", "confirm", "give_up", "goodbye"
]
Examples = dict[MoveName, Texts]
"""Ways to make each move, with `{slot}` where a value goes."""


def _validate_pattern(pattern: str) -> str:
    """`pattern`, unchanged. Raises `ValueError` if it is not a regular expression."""
    try:
        re.compile(f"(?:{pattern})")
    except re.error as error:
        raise ValueError(f"not a regular expression: {error.msg}") from error
    return pattern


def _normalise_phrase(phrase: str) -> str:
    """`phrase` with its placeholder written as `{}`. Raises `ValueError` unless it has exactly one."""
    blanked, blanks = re.subn(r"\{[^{}]*\}", "{}", phrase)
    if blanks != 1:
        raise ValueError('it needs one {} for the value, as in "leaving after {}"')
    return blanked


def _expand_shorthand(named: Any) -> Any:
    """Slots or domains as a mapping of name to definition. A bare name gets `{}`, and a list becomes its `values`.

    Raises `ValueError` if a name is given twice in different spellings.
    """
    if isinstance(named, list) and all(isinstance(name, str) for name in named):
        named = dict.fromkeys(named)
    if not isinstance(require_distinct_keys(named), dict):
        return named
    return {name: {"values": said} if isinstance(said, list) else said or {} for name, said in named.items()}


class Slot(LenientModel):
    """The definition of a slot: its type, its values, and the words used for it.

    `names` are other words for the slot, `synonyms` other words for its values, and `pattern` the shape of values that
    are not listed. `cues` stand next to a value and tell its role, as "from" and "nights" do. `questions` ask for the
    slot without naming it. `phrase` is how a value goes into a sentence, as in `leaving after {}`. A slot that is not
    `informable` is only ever told by the bot. `date_order` is how a date such as 03/04/2027 is meant.
    """

    kind: Annotated[SlotKind, BeforeValidator(lower_if_text)] = "text"
    values: Annotated[Texts, AfterValidator(ValueList)] = []
    match: Annotated[Literal["equal", "at_least", "at_most"], BeforeValidator(lower_if_text)] = "equal"
    names: Names = []
    cues: Names = []
    questions: Names = []
    synonyms: dict[Text, Texts] = {}
    pattern: Annotated[str, AfterValidator(_validate_pattern)] | None = None
    phrase: Annotated[str, AfterValidator(_normalise_phrase)] | None = None
    informable: bool = True
    # Left out when unset, so that the hash of an ontology is what the runs of format 1 have stored.
    date_order: Annotated[DateOrder | None, BeforeValidator(lower_if_text)] = Field(
        None, exclude_if=lambda order: not order
    )


class Intent(LenientModel):
    """A call that a domain's service offers. A `transaction` changes something, and waits for a yes."""

    required: Names = []
    optional: Names = []
    transaction: bool = False


class Domain(LenientModel):
    """The definition of a domain, such as hotels: its slots, intents and example utterances.

    `names` are other words for the domain. `database` is a file of its entities. `booking` are the slots that a
    generated goal books with, rather than searches by.
    """

    slots: Annotated[dict[Name, Slot], BeforeValidator(_expand_shorthand)] = {}
    names: Names = []
    database: Text | None = None
    booking: Names = []
    intents: dict[Name, Intent] = {}
    examples: Examples = {}


class Ontology(LenientModel):
    """The domains that can be talked about, by name."""

    domains: Annotated[dict[Name, Domain], BeforeValidator(_expand_shorthand)] = {}

    def slot(self, domain: str, name: str) -> Slot:
        """The slot's definition, or a default text slot if the domain or the slot is unknown."""
        return self.domains.get(domain, _NO_DOMAIN).slots.get(name, _PLAIN_SLOT)

    def slots(self, domain: str) -> dict[str, Slot]:
        """The domain's slots by name. An unknown domain has none."""
        return self.domains.get(domain, _NO_DOMAIN).slots


_NO_DOMAIN, _PLAIN_SLOT = Domain(), Slot()


def is_identifying_slot(domain: str, slot: str) -> bool:
    """Whether the slot identifies an entity: it is `name` or `id`, alone or after the domain's name."""
    return slot.replace("_", " ").removeprefix(f"{domain} ") in ("name", "id")
