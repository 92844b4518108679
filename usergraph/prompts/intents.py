"""How a task's intent and domain go into a sentence."""

import re
from collections.abc import Sequence

from usergraph.language.actions import is_look_up
from usergraph.prompts.wordings import wordings
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology
from usergraph.values.text import words

_PARTICLES = ("up", "in", "out", "off", "for", "to", "back", "down", "on", "about")
_DETERMINERS = ("a", "an", "the", "my", "our", "some", "this", "me", "it")
_MONEY = ("money", "funds", "cash")
_FACT = r"hours|times?|balance|prices?|fees?|rates?|availability|help|support|problem|issue|complaint|request"
_NOUN = re.compile(r"\w*(?:ion|ment|[ae]nce|ity|ry|ing|al|(?<!s)s|info|price|weather|complaint|support|problem|issue)")


def is_action(intent: str) -> bool:
    """Whether the intent begins with a verb, as "block card" does and "order status" does not.

    It is a guess from a list of verbs and from endings: an unknown first word mostly counts, unless it ends like a
    noun.
    """
    first, *rest = words(intent) or [""]
    is_verb = first in wordings()["verbs"].split() or not (_NOUN.fullmatch(first) or (rest and is_look_up(intent)))
    is_verb |= bool(rest) and rest[-1] in _PARTICLES
    is_verb &= first in wordings()["verbs"].split() or not (rest and re.fullmatch(_FACT, rest[-1]))
    return is_verb and rest[-1:] not in (["status"], ["history"], ["details"], ["policy"])


def lacks_object(intent: str) -> bool:
    """Whether the intent is a verb with no object, which the task's domain supplies: "cancel", "ask about"."""
    _, *rest = words(intent) or [""]
    return is_action(intent) and rest in ([], ["about"], ["for"])


def is_business(domain: str) -> bool:
    """Whether the domain is in the built-in list of those who are asked, as "pharmacy" is, and not things to want."""
    return domain in wordings()["businesses"].split()


def intent_phrase(intent: str, thing: str, acts: Sequence[Act], ontology: Ontology) -> tuple[str, list[Act]]:
    """`(phrase, acts not used in it)`: the intent with its object, such as "freeze my debit card" or "transfer $250".

    `thing` is put after the intent as its object, so it should be "" for an intent that has one.
    """
    verb, *rest = [*intent.split(), *thing.replace("_", " ").split()]
    particle = [rest.pop(0)] if rest and rest[0] in _PARTICLES else []
    if not rest or any(word.lower() in _DETERMINERS for word in rest):
        return " ".join([verb, *particle, *rest]), list(acts)
    noun, preposition = " ".join(rest), wordings()["prepositions"].get(verb.lower())
    particle = particle or [preposition] * bool(preposition and thing)
    sums = [act for act in acts if ontology.slot(act.domain, act.slot).kind == "money" and noun in _MONEY]
    kinds = [act for act in acts if act.slot in (noun, "type", f"{noun} type") and act.value.replace(" ", "").isalpha()]
    determiner = "the" if kinds and not kinds[0].value.islower() else _determiner(verb, noun)
    kind = [act.value for act in kinds[:1]]
    described = " ".join([determiner, *kind, *[noun] * (noun not in words(" ".join(kind)))])
    taken = sums[:1] or kinds[:1]
    return " ".join([verb, *particle, sums[0].value if sums else described]), [act for act in acts if act not in taken]


def _determiner(verb: str, noun: str) -> str:
    """The word before `noun`: "my", unless the verb acquires it or it is "money", "funds" or "cash".

    Then it is "some" for a plural or an uncounted noun, and else "a", never "an".
    """
    if verb.lower() not in wordings()["acquiring"].split() and noun not in _MONEY:
        return "my"
    return "some" if noun.split()[-1] in wordings()["uncounted"].split() or re.search(r"[^sui]s$", noun) else "a"
