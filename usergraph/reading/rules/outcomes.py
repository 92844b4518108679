"""What a bot's reply does as a whole: by the order of its sentences, and by what the customer has just said."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from usergraph.reading.rules import english
from usergraph.reading.rules.bot import FOR_A_DETAIL, strip_disclaimers
from usergraph.reading.rules.clauses import statements
from usergraph.reading.rules.sentences import Sentence
from usergraph.reading.rules.topics import slots_mentioned
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology
from usergraph.values.comparing import same_value
from usergraph.values.text import words

_REFUSALS = ("nobook", "nooffer")
_SORRY = re.compile(rf"\bsorry\b|{english.REGRET.pattern}")
_TAKES_IT_BACK = re.compile(
    rf"{_SORRY.pattern}|\b(?:but|however|actually|book|reserv|fail|declin|match|result|find|found|go through)"
)
_OF_THE_ABOVE = re.compile(r"\b(?:that|this|it|those|these|them|everything|all)\b(?! (?:is )?(?:your|an?|the first))")
_UNTIL_THEN = re.compile(r"\bsee(?:ing)? you (?:there|then|on|at|_)")
_ANOTHER = re.compile(r"\b(?:another|different|other|alternative) (\w+(?: \w+)?)")


def reply_acts(said: Sequence[tuple[Sentence, list[Act]]], ontology: Ontology, situation: Situation) -> list[Act]:
    """A whole reply's acts: those of its sentences, with the refusal, success or go-ahead that they imply together.

    `said` pairs each sentence with its own acts. No refusal or success is added if the customer had asked for a slot.
    """
    sentences = [sentence for sentence, _ in said]
    acts = list(_with_go_ahead(list(_without_asides(said, situation))))
    intents = {act.intent for act in acts}
    if intents & {"nobook", "unknown", "pardon", "handover"} or situation.asked or not (situation.topics and said):
        return acts
    domain = situation.topics[0]
    trouble = english.MISCARRIED if "book" in intents else english.SETBACK if situation.is_agreed else None
    if trouble and _is_setback(trouble, _main_sentence(sentences), ontology, domain):
        return [*(act for act in acts if act.intent != "book"), Act("nobook", domain)]
    is_plain_after_yes = situation.is_agreed and intents <= {"inform", "bye"}
    if is_plain_after_yes and any(each.has(_UNTIL_THEN) for each in sentences):
        return [*acts, Act("book", domain)]
    if "book" not in intents and (_says_not_served(sentences) or _rejects_given_value(said, ontology, situation)):
        return [*acts, Act("nooffer", domain)]
    if is_plain_after_yes and (any(statements(sentences)) or any(act.value for act in acts)):
        lead = strip_disclaimers(_main_sentence(sentences))
        return [*acts, Act("nobook" if lead.has(english.NEGATION) or lead.has(english.REGRET) else "news", domain)]
    return acts


def is_breakdown(reply: str) -> bool:
    """Whether the reply reports a technical fault of the bot's own, which is not a refusal."""
    return bool(english.BROKEN.search(" ".join(words(reply))))


def _without_asides(said: Sequence[tuple[Sentence, list[Act]]], situation: Situation) -> Iterator[Act]:
    """The sentences' acts, without side remarks that read as refusals and values of slots said to be unknown.

    Once it is done, "Lockers are unavailable" refuses nothing. After "I don't have the price", a sum is not it.
    """
    done: set[str] = set()
    lacking = {act[1:3] for _, acts in said for act in acts if act.intent == "unknown"}
    for sentence, acts in said:
        for act in acts:
            is_aside = act.intent in _REFUSALS and act.domain in done and not sentence.has(_TAKES_IT_BACK)
            if not is_aside and (act.intent != "inform" or act[1:3] not in lacking):
                yield act
        done |= {act.domain for act in acts if act.intent == "book"}
        is_plain_after_yes = situation.is_agreed and all(act.intent == "inform" for act in acts)
        if is_plain_after_yes and any(statements([sentence])) and not sentence.has(english.NEGATION):
            done.update(situation.topics[:1])


def _with_go_ahead(acts: list[Act]) -> Iterator[Act]:
    """`acts`, with `confirm` for a closed question about "that" in a reply that recaps values and books nothing."""
    is_recap = len({act.slot for act in acts if act.intent == "inform" and act.value}) > 1
    is_done = any(act.intent == "book" for act in acts)
    for act in acts:
        is_closed = act.intent == "ask" and not FOR_A_DETAIL.search(act.value) and "any" not in act.value
        is_go_ahead = is_recap and not is_done and is_closed and _OF_THE_ABOVE.search(act.value)
        yield Act("confirm", act.domain) if is_go_ahead else act


def _says_not_served(sentences: list[Sentence]) -> bool:
    """Whether the first sentence, or any with an apology, says that something is not offered.

    "We are closed on Sunday" does.
    """
    leading = [*sentences[:1], *(sentence for sentence in sentences if sentence.has(_SORRY))]
    return any(sentence.has(english.NOT_SERVED) for sentence in leading)


def _rejects_given_value(said: Sequence[tuple[Sentence, list[Act]]], ontology: Ontology, situation: Situation) -> bool:
    """Whether a value that was just given comes back with regret or a "not", or another is asked for in its place."""
    for sentence, acts in said:
        is_echo = any(
            act[1:3] == given[1:3] and same_value(ontology.slot(act.domain, act.slot), act.value, given.value)
            for act, given in product(acts, situation.given)
        )
        is_negative = sentence.has(english.REGRET) or (
            sentence is said[0][0] and strip_disclaimers(sentence).has(english.DENIAL)
        )
        others = [
            (domain, slot)
            for domain in situation.topics[:1]
            for wanted in _ANOTHER.findall(sentence.text)
            for slot in slots_mentioned(wanted, ontology, domain)
        ]
        is_search = any(
            act.intent == "nooffer" or ontology.slot(act.domain, act.slot).kind == "boolean" for act in acts
        )
        if (is_echo and is_negative and not is_search) or any(act[1:3] in others for act in situation.given):
            return True
    return False


def _main_sentence(sentences: list[Sentence]) -> Sentence:
    """The first sentence that carries news or reports a booking, or else the very first."""
    telling = (each for each in sentences if any(statements([each])) or each.has(english.BOOKED))
    return next(telling, sentences[0])


def _is_setback(trouble: re.Pattern[str], point: Sentence, ontology: Ontology, domain: str) -> bool:
    """Whether the sentence `point` matches `trouble`. A word that names the domain itself does not count.

    So "waiting list" is no setback for a customer who came about the waiting list.
    """
    found = trouble.search(point.text)
    names = ontology.domains[domain].names if domain in ontology.domains else []
    return found is not None and found[0][:4] not in " ".join([domain, *names])
