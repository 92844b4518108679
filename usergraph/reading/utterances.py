"""Single utterances, read at once by the rules: for the reference agents, and for checking a draft or an example."""

from collections.abc import Sequence
from typing import NamedTuple

from usergraph.reading.reader import ReadingRequest
from usergraph.reading.rules import english
from usergraph.reading.rules.acts import read_sentences
from usergraph.reading.rules.items import Quoter, as_reading
from usergraph.reading.rules.reader import read_by_rules
from usergraph.reading.rules.sentences import parse_sentences
from usergraph.reading.rules.topics import names_domain, slots_mentioned
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Dialogue, Speaker, Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Reading
from usergraph.values.text import words


class Stance(NamedTuple):
    """What an utterance's wording expresses, whatever its subject: acceptance, dislike, a wish and so on."""

    accepts: bool
    negates: bool
    dislikes: bool
    wishes: bool
    is_indifferent: bool
    is_closing: bool
    is_serving: bool
    """Whether only an assistant would say it, and never a customer."""
    comes_up_empty: bool
    """Whether a bot says that it has not understood, has broken down, has found nothing or does not know."""


def read_utterance(text: str, speaker: Speaker, ontology: Ontology, situation: Situation) -> Reading:
    """The reading of `text`, with no goal to go by."""
    return as_reading(read_sentences(text, speaker, ontology, situation), speaker, Quoter(text))


def read_message(message: str, history: Sequence[Turn], goal: Goal, ontology: Ontology) -> Reading:
    """The rules' reading of a message that the customer might send after `history`, whose stored readings are used."""
    turns = [*history, Turn(speaker="user", text=message)]
    return read_by_rules(ReadingRequest(turns, len(history), goal, ontology))[0]


def acts_by_rules(dialogue: Dialogue, ontology: Ontology) -> list[list[Act]]:
    """Each turn's acts as the rules read them, ignoring stored readings, so that two corpora are counted alike."""
    readings = read_by_rules(ReadingRequest(dialogue.turns, 0, dialogue.goal, ontology))
    return [reading.acts() for reading in readings]


def stance_of(text: str) -> Stance:
    """The `Stance` of `text`, by English patterns alone."""
    said = " ".join(words(text))
    negates = bool(english.NEGATION.search(said))
    failures = (english.NOT_UNDERSTOOD, english.OUT_OF_ORDER, english.NO_MATCH, english.NOT_KNOWN)
    return Stance(
        accepts=bool(english.YES.search(said) or english.BOOKING.search(said)) and not negates,
        negates=negates,
        dislikes=bool(english.DISLIKE.search(said)),
        wishes=bool(english.WISH.search(said)),
        is_indifferent=bool(english.INDIFFERENCE.search(said)),
        is_closing=bool(english.CLOSING.search(said)),
        is_serving=bool(english.SERVING.search(said)),
        comes_up_empty=any(failure.search(said) for failure in failures),
    )


def slots_named(text: str, ontology: Ontology, domain: str) -> list[str]:
    """The slots of `domain` that `text` names or asks for."""
    return slots_mentioned(" ".join(words(text)), ontology, domain)


def domains_named(text: str, ontology: Ontology) -> list[str]:
    """The domains that `text` names, and not just in passing."""
    sentences = parse_sentences(text, ontology)
    return [domain for domain in ontology.domains if any(names_domain(s, ontology, domain) for s in sentences)]
