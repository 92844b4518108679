"""A customer's message as updates to forms and questions about them, by rules.

Beyond a customer's usual acts, there are `deny`, `another` (offer), `drop` (a form) and `about` (a question's subject).
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from usergraph.reading.rules import english
from usergraph.reading.rules.acts import acts_of_utterance
from usergraph.reading.rules.customer import AS_BEFORE
from usergraph.reading.rules.free_text import free_text_values
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import is_spottable
from usergraph.values.text import mask_phrases, words

_LONGEST = 2000
_ANOTHER = re.compile(r"\b(?:(?:another|a different|(?:some|any) other)\b(?! way| question)|(?:something|what) else\b)")
_NO = re.compile(r"^(?:no|nope|nah|wait|wrong)\b|\b(?:not (?:right|correct|yet)|dont|do not|stop|hold on)\b")
_SKIP = re.compile(r"^(?:no(?:ne|thing)?(?: , thanks?(?: you)?)?|skip(?: it| that)?|n a)\W*$|\bdont (?:know|have)\b")
_DROP = re.compile(r"(?i)\b(?:cancel (?:that|it|this|everything)|never ?mind|forget (?:it|that|about|the))\b[^,.;!?]*")
_QUESTION = re.compile(
    r"(?i)(?:^|(?<=[.?!] ))(?:what|how|where|when|which|does|do|is|are)\b(?! about)"
    r"(?:(?!,? and (?:can|could|please|book|i|also|then|make)\b)[^.?!])*[.?!]?"
)
_PLAIN_YES = re.compile(
    r"\b(?:yes|yeah|yep|sure|correct|confirm\w*|go ahead|(?:thats|is) right|(?:sounds|looks) \w+)\b"
)
_MERE_OKAY = re.compile(r"(?:(?:ok|okay|right|exactly|perfect|great|good|fine|please|thanks?|you|that|works|[.,!]) ?)+")
_HEDGE = re.compile(
    r"\?|\b(?:but|however|except|instead|actually|change|before|first|if|after|once|when|unless|until|provided|later"
    r"|as long|think|moment|minute|second|check|wait|back|maybe|perhaps|let me)\b"
)


class FormOutline(NamedTuple):
    """What the reading needs of a form: the fields to fill, what it is for, and whether a customer can ask for it."""

    blanks: Sequence[str]
    description: str | None
    is_requestable: bool


def read_for_forms(text: str, forms: Mapping[str, FormOutline], ontology: Ontology, situation: Situation) -> list[Act]:
    """The acts of a customer who is filling in `forms`. A field may come with several values, the likeliest first."""
    said, text = " ".join(words(text[:_LONGEST])), text[:_LONGEST]
    acts, text = _take_drops_and_questions(text, ontology, situation)
    free = [
        Act("inform", domain, name, value)
        for domain in situation.topics[:1]
        for name in forms[domain].blanks
        if not is_spottable(slot := ontology.slot(domain, name))
        for value in free_text_values(text, name, slot, ontology, is_asked=(domain, name) in situation.asked)
    ]
    named = {(act.domain, name) for act in free for name in (act.slot, *ontology.slot(*act[1:3]).names)}
    for act in acts_of_utterance(
        _split_joined_requests(mask_phrases(text, [a.value for a in free]), forms), "user", ontology, situation
    ):
        is_void = act.value == AS_BEFORE or (act.intent == "request" and act[1:3] in named)
        acts += [] if is_void or (act.intent == "affirm" and not _is_yes(said)) else [act]
    if _SKIP.search(said) and not any(act.value for act in acts):
        return [*acts, Act("deny"), *(Act("inform", *asked, DONT_CARE) for asked in situation.asked)]
    return [*acts, *free, *(Act(name) for name, sign in (("deny", _NO), ("another", _ANOTHER)) if sign.search(said))]


def _take_drops_and_questions(text: str, ontology: Ontology, situation: Situation) -> tuple[list[Act], str]:
    """The acts that drop a form or ask a question, and `text` without their words.

    A value in a question is its subject, an `about` act, and not a wish. Only a question that asks for a slot is taken.
    Any other stays in the text.
    """
    found = []
    for clause in _DROP.findall(text):
        named = (
            act.domain for act in acts_of_utterance(clause, "user", ontology, situation) if act.domain != "general"
        )
        found.append(Act("drop", next(named, situation.topics[0])))
    for question in _QUESTION.findall(text := _DROP.sub("", text)):
        acts = acts_of_utterance(question, "user", ontology, situation)
        if asked := [act for act in acts if act.intent == "request"]:
            found += [*asked, *(act._replace(intent="about") for act in acts if act.intent == "inform" and act.value)]
            text = text.replace(question, "")
    return found, text


def _split_joined_requests(text: str, forms: Mapping[str, FormOutline]) -> str:
    """`text` with a full stop for each "and" that starts a new request, if several forms can be requested.

    A sentence has one topic, so "rent a bike on Friday and book a repair on Monday" is made two.
    """
    verbs = [re.escape(form.description.split()[0]) for form in forms.values() if form.description]
    is_single = sum(form.is_requestable for form in forms.values()) < 2
    return text if is_single else re.sub(rf"(?i),? and (?=(?:{'|'.join(['also', 'then', 'i', *verbs])})\b)", ". ", text)


def _is_yes(said: str) -> bool:
    """Whether `said` is a plain yes or okay, with no hedge, question or negation."""
    is_hedged = _HEDGE.search(said) or english.NEGATION.search(said.replace("no problem", ""))
    return not is_hedged and bool(_PLAIN_YES.search(said) or _MERE_OKAY.fullmatch(said))
