"""The parts of an utterance that say or ask something which the ontology has no name for."""

import re
from collections.abc import Iterator

from usergraph.language.rules import english
from usergraph.language.rules.sentences import MASK, Sentence
from usergraph.language.rules.topics import named_slots
from usergraph.schema.ontology import Ontology

_FILLER = re.compile(
    r"a|an|the|it|its|is|are|was|that|thats|this|i|im|ive|we|you|your|youre|of|to|for|at|in|on|with|and|so|also|be|have"
    r"|ok|okay|sure|certainly|course|alright|all|right|great|good|fine|perfect|excellent|lovely|choice|got|noted|no|yes"
    r"|problem|absolutely|well|very|here|there|go|let|me|check|moment|one|see|can|will|do|understood|sorry|\W|_"
)
_NOT_TELLING = (
    english.BOOKED,
    english.CLOSING,
    english.COURTESY,
    english.NO_BOOKING,
    english.NOT_KNOWN,
    english.NOT_UNDERSTOOD,
    english.THANKS,
    re.compile(r"\bplease\b|\bi (?:can|only|know about)\b|\b(?:went wrong|try again|error)\b"),
)
_ENQUIRING = re.compile(r"\b(?:tell me|give me|let me know|(?:like|need|want) to know|wonder\w*|find out)\b")
_NO_ENQUIRY = re.compile(r"\b(?:else|other|another|different|more|instead|how about|what about|help|find|search)\b")


def statements(sentences: list[Sentence]) -> Iterator[Sentence]:
    """A bot's clauses that carry news: more than courtesies, an echo of values, or word of a booking."""
    for clause in (clause for sentence in sentences if not sentence.is_question for clause in _clauses(sentence)):
        if not any(map(clause.has, _NOT_TELLING)) and not all(map(_FILLER.fullmatch, clause.masked)):
            yield clause


def enquiries(sentences: list[Sentence], ontology: Ontology, domain: str) -> Iterator[Sentence]:
    """A customer's questions that name no slot, such as "Do they serve wine?" for `alcohol`."""
    for sentence in (sentence for sentence in sentences if sentence.is_question or sentence.has(_ENQUIRING)):
        for clause in _clauses(sentence):
            is_other = MASK in clause.masked or clause.has(english.BOOKING) or clause.has(_NO_ENQUIRY)
            is_idle = all(map(_FILLER.fullmatch, clause.masked)) or clause.has(english.THANKS)
            if not (is_other or is_idle or named_slots(clause.text, ontology, domain)):
                yield clause


def _clauses(sentence: Sentence) -> Iterator[Sentence]:
    """Parted at "and" and "but", and after a courtesy and its comma."""
    start = 0
    for end, token in enumerate([*sentence.masked, "and"]):
        lead = " ".join(sentence.masked[start:end])
        is_preamble = token == "," and any(p.search(lead) for p in (english.COURTESY, english.BOOKED, english.THANKS))
        if token in ("and", "but") or is_preamble:
            own = [
                m._replace(start=m.start - start, end=m.end - start)
                for m in sentence.mentions
                if start <= m.start < end
            ]
            yield from [Sentence(sentence.tokens[start:end], own)] if end > start else ()
            start = end + 1
