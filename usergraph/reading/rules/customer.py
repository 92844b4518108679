"""The acts of one sentence of a customer's."""

import re
from collections.abc import Iterator

from usergraph.reading import cues
from usergraph.reading.rules import english
from usergraph.reading.rules.heard import CLAUSE, ParsedSentence
from usergraph.reading.rules.topics import names_domain
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE

AS_BEFORE = "the same"

_HAS_IT = re.compile(r"\b(?:do|does|is|if|whether)(?: not)? (?:it|they|that|this|there|the|either|any|_)\b|^is ")
_AND_THE = re.compile(r"^(?:(?:yes|ok|okay|oh|\w+ly|,) )*(?:and )?(?:the|their|its) (?!.*\b(?:is|are|should)\b)")


def customer_acts(heard: ParsedSentence) -> Iterator[Act]:
    """The acts of a customer's sentence: its values, then its requests, indifference, yes, thanks and the like."""
    sentence, domain = heard.sentence, heard.domain
    yield from heard.values
    is_asking = sentence.is_question or sentence.has(english.ASKING) or sentence.has(_AND_THE)
    is_asking = is_asking and (sentence.is_question or not sentence.has(english.CLOSING))
    # "Address?" and "okay phone number" need no verb.
    is_terse = len(sentence.tokens) < 7 and not sentence.has(english.THANKS) and not heard.values
    is_asking |= is_terse and any(not heard.is_informable(slot) for slot in heard.named(sentence.text))
    for clause in CLAUSE.split(sentence.text):
        named = heard.named(clause)
        if indifference := english.INDIFFERENCE.search(clause):
            if indifference[0].startswith("any "):
                named = heard.named(clause[indifference.start() : indifference.end() + 12])
            # "Give me the address of whatever you pick" waives nothing.
            yield from (Act("request", domain, slot) for slot in named if not heard.is_informable(slot) and is_asking)
            named = [slot for slot in named if heard.is_informable(slot)]
            asked = sorted(slot for topic, slot in heard.situation.asked if topic == domain and not heard.values)
            yield from (Act("inform", domain, slot, DONT_CARE) for slot in named or heard.questioned() or asked)
            continue
        for slot in named:
            if heard.is_boolean(slot):
                is_asked = (sentence.is_question or " if " in clause or "whether" in clause) and sentence.has(_HAS_IT)
                yield Act("request", domain, slot) if is_asked else Act("inform", domain, slot, heard.truth(slot))
            elif cues.is_as_before(sentence.tokens, slot, heard.ontology.slot(domain, slot)):
                yield Act("inform", domain, slot, AS_BEFORE)
            elif is_asking and not re.search(r"\b(?:dont|not) (?:need|want|have)|thanks?(?: you)? for", clause):
                yield Act("request", domain, slot)
    put = [slot for topic, slot in heard.situation.asked if topic == domain and heard.is_boolean(slot)]
    if len(put) == 1 and put[0] not in heard.named(sentence.text) and not sentence.has(english.INDIFFERENCE):
        answer = "yes" if sentence.has(english.YES) else "no" if sentence.tokens[0] in ("no", "nope") else None
        yield from [Act("inform", domain, put[0], answer)] if answer and not sentence.has(english.CLOSING) else ()
    if is_asking and not sentence.has(english.INDIFFERENCE):
        yield from (Act("request", domain, slot) for slot in heard.questioned())
    if names_domain(sentence, heard.ontology, domain):
        yield Act("inform", domain)
    if sentence.has(english.BOOKING) and not sentence.has(english.NEGATION):
        yield Act("book", domain)
    for intent, pattern in (("affirm", english.YES), ("thank", english.THANKS)):
        if sentence.has(pattern):
            yield Act(intent)
    if sentence.has(english.CLOSING) and not heard.values:
        yield Act("bye")
