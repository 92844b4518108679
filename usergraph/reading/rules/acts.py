"""From an utterance to acts.

Both sides `inform` and `request`. A user may also `reject` a value, `book`, `affirm`, `thank` and say `bye`. A bot may
also say `nooffer`, `nobook`, `offerbook`, `book` (it is done), `unknown` (of a slot), `withhold` (it will not
say), `ask` (something outside the ontology), `confirm` (a yes-or-no question), `news` (after a yes, and not
bad), `pardon`, `handover` and `bye`.
"""

from usergraph.reading.rules.bot import bare_answers, bot_acts
from usergraph.reading.rules.clauses import split_clauses
from usergraph.reading.rules.customer import customer_acts
from usergraph.reading.rules.heard import ParsedSentence
from usergraph.reading.rules.outcomes import reply_acts
from usergraph.reading.rules.sentences import Sentence, parse_sentences
from usergraph.reading.rules.topics import topic_of, value_acts
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE, Speaker
from usergraph.schema.ontology import Ontology

_SITUATIONS_REMEMBERED = 8


def acts_of_utterance(text: str, speaker: Speaker, ontology: Ontology, situation: Situation) -> list[Act]:
    """The acts of `text`, in order."""
    return list(read_sentences(text, speaker, ontology, situation))


def read_sentences(text: str, speaker: Speaker, ontology: Ontology, situation: Situation) -> dict[Act, Sentence | None]:
    """A mapping from each distinct act of `text`, in order, to the first sentence that it is from.

    An act that comes from the text as a whole maps to None.
    """
    said: list[tuple[Sentence, list[Act]]] = []
    sentences = parse_sentences(text, ontology)
    for sentence in sentences if speaker == "user" else (part for whole in sentences for part in split_clauses(whole)):
        known, key = sentence.acts_by_situation, (speaker, situation)
        if (found := known.get(key)) is None:
            if len(known) >= _SITUATIONS_REMEMBERED:
                known.clear()
            found = known[key] = _read_sentence(sentence, speaker, ontology, situation)
        situation, topical, own = found
        said.append((topical, list(own)))
    acts = [act for _, own in said for act in own] if speaker == "user" else reply_acts(said, ontology, situation)
    valued = {(act.domain, act.slot) for act in acts if act.value not in ("", DONT_CARE) and act.intent == "inform"}
    acts = [act for act in acts if act.value != DONT_CARE or act[1:3] not in valued]
    acts = [act for act in acts if speaker == "system" or act.intent != "request" or act[1:3] not in valued]
    if speaker == "system":
        acts += list(bare_answers(sentences, acts, ontology, situation))
    sources = {act: sentence for sentence, own in reversed(said) for act in own}
    return {act: sources.get(act) for act in acts}


def _read_sentence(
    sentence: Sentence, speaker: Speaker, ontology: Ontology, situation: Situation
) -> tuple[Situation, Sentence, list[Act]]:
    """The situation with the sentence's topic first, the sentence without values of other topics, and its acts."""
    domain = topic_of(sentence, speaker, ontology, situation)
    situation = situation.about(domain)
    topical = _without_off_topic_values(sentence, situation)
    heard = ParsedSentence(
        topical, domain, list(value_acts(topical, speaker, ontology, situation)), ontology, situation
    )
    return situation, topical, list(customer_acts(heard) if speaker == "user" else bot_acts(heard))


def _without_off_topic_values(sentence: Sentence, situation: Situation) -> Sentence:
    """The sentence without one-word values of domains that are not in play, if the situation's topics are closed.

    At a hotel, "checking" is a word like any other, though it is a value at a bank.
    """
    kept = [m for m in sentence.mentions if m.end - m.start > 1 or any(d in situation.topics for d, _ in m.readings)]
    return Sentence(sentence.tokens, kept) if situation.is_closed and len(kept) < len(sentence.mentions) else sentence
