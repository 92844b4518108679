"""Splitting sentences into clauses, and finding those that say or ask something the ontology has no name for."""

import re
from collections.abc import Iterator
from itertools import pairwise

from usergraph.reading.rules import english
from usergraph.reading.rules.sentences import MASK, Sentence, parse_sentences
from usergraph.reading.rules.topics import slots_mentioned
from usergraph.schema.ontology import Ontology

_FILLER = re.compile(
    r"a|an|the|it|its|is|are|was|that|thats|this|i|im|ive|we|you|your|youre|of|to|for|at|in|on|with|and|so|also|be|have"
    r"|ok|okay|sure|certainly|course|alright|all|right|great|good|fine|perfect|excellent|lovely|choice|got|noted|no|yes"
    r"|problem|absolutely|well|very|here|there|go|let|me|check|moment|one|see|can|will|do|understood|found|sorry|\W|_"
)
_NOT_NEWS = (
    english.BOOKED,
    english.CLOSING,
    english.COURTESY,
    english.NO_BOOKING,
    english.NOT_KNOWN,
    english.NOT_UNDERSTOOD,
    english.THANKS,
    re.compile(r"\bplease\b(?! note)|\bi (?:can|only|know about)\b|\b(?:try again|error)\b"),
    re.compile(r"\b(?:on|in|see|visit|check|use) (?:our|the) (?:website|site|app)\b"),
)
_NOT_NAMING = (english.NEGATION, english.INDIFFERENCE, english.CLOSING, english.QUITTING)
_SUBJECTS = {"they", "their", "it", "its", "the", "your"}
_MENU = re.compile(r"^(?:\w+ , )?i can (?!confirm|see|tell)")
_ENQUIRING = re.compile(r"\b(?:tell me|give me|let me know|(?:like|need|want) to know|wonder\w*|find out)\b")
_NO_ENQUIRY = re.compile(
    r"\b(?:else|other|another|different|(?<!one )more|instead|how about|what about|help|find|search)\b"
)


def statements(sentences: list[Sentence]) -> Iterator[Sentence]:
    """A bot's clauses that carry news: more than courtesies, an echo of values, or word of a booking.

    Questions give none. Nor does any of the reply, if one sentence says that the bot is out of order or did not
    understand.
    """
    if any(sentence.has(english.OUT_OF_ORDER) or sentence.has(english.NOT_UNDERSTOOD) for sentence in sentences):
        return
    telling = (sentence for sentence in sentences if not sentence.is_question and not sentence.has(_MENU))
    for clause in (clause for sentence in telling for clause in _clauses(sentence)):
        if not any(map(clause.has, _NOT_NEWS)) and not all(map(_FILLER.fullmatch, clause.masked)):
            yield clause


def enquiries(sentences: list[Sentence], ontology: Ontology, domain: str) -> Iterator[Sentence]:
    """The clauses of a customer's questions that name no slot, such as "Do they serve wine?" for `alcohol`.

    A clause that has a known value, or that asks to book, to search or for something else, is left out.
    """
    for sentence in (sentence for sentence in sentences if sentence.is_question or sentence.has(_ENQUIRING)):
        for clause in _clauses(sentence):
            is_other = MASK in clause.masked or clause.has(english.BOOKING) or clause.has(_NO_ENQUIRY)
            is_idle = all(map(_FILLER.fullmatch, clause.masked)) or clause.has(english.THANKS)
            is_idle |= len(clause.tokens) < 3 < len(sentence.tokens) - len(clause.tokens) and not clause.is_question
            if not (is_other or is_idle or slots_mentioned(clause.text, ontology, domain)):
                yield clause


def names_something(text: str, ontology: Ontology, domain: str) -> bool:
    """Whether a customer's answer has a word that is no known value, no way of wishing and no refusal to say.

    False if any of it has a negation, indifference or a goodbye, whatever else it says.
    """
    sentences = parse_sentences(text, ontology)
    if any(sentence.has(pattern) for sentence in sentences for pattern in _NOT_NAMING):
        return False
    rest = english.WISH.sub("", " ".join(sentence.text for sentence in sentences)).split()
    return any(not _FILLER.fullmatch(word) and word.removesuffix("s") != domain for word in rest)


def split_clauses(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence split before each new subject if it is a statement with a negation, and otherwise whole.

    In "It is booked, but they have no parking", the "no" has nothing to do with the booking.
    """
    words = sentence.masked
    joints = [at for at, word in enumerate(words[:-1]) if word in (",", "and", "but") and words[at + 1] in _SUBJECTS]
    is_mixed = sentence.has(english.NEGATION) and not sentence.is_question
    return _split_at(sentence, joints if is_mixed else [])


def _clauses(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence's clauses, split at "and", "but" and "which", between "from" and "to", and after a courtesy."""
    joints = [-1]
    for at, token in enumerate(sentence.masked):
        lead = " ".join(sentence.masked[joints[-1] + 1 : at])
        is_preamble = token == "," and any(p.search(lead) for p in (english.COURTESY, english.BOOKED, english.THANKS))
        is_far_end = token == "to" and " from " in f" {lead}" and not sentence.is_question
        joints += [at] if token in ("and", "but") or is_preamble or is_far_end or (token == "which" and lead) else []
    return _split_at(sentence, joints[1:])


def _split_at(sentence: Sentence, joints: list[int]) -> Iterator[Sentence]:
    """The parts of the sentence between the token indices `joints`, each with its mentions. The joints are dropped."""
    if not joints:
        yield sentence
        return
    for before, end in pairwise([-1, *joints, len(sentence.tokens)]):
        if (start := before + 1) < end:
            own = [m._replace(start=m.start - start, end=m.end - start) for m in sentence.mentions]
            yield Sentence(sentence.tokens[start:end], [m for m in own if 0 <= m.start < end - start])
