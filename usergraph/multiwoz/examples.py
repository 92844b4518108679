"""What MultiWOZ's users wrote, as examples of each move. Only the part of a turn that makes the move is kept."""

import re
from collections import Counter, defaultdict
from functools import cache

from usergraph.multiwoz.names import BOOKING_SLOTS, from_corpus
from usergraph.multiwoz.templates import PLACEHOLDER, Template, templates
from usergraph.schema.ontology import Examples, MoveName
from usergraph.support.detokenise import detokenise
from usergraph.values.text import ngrams, words

_SENTENCE = re.compile(r"[^.?!]+[.?!]*")
_OPENER = re.compile(
    r"(?i)^(?:(?:yes|yeah|no|ok|okay|great|thanks|thank you|hi there|hi|hello|sure|please(?=,)|perfect|well|oh|and|but"
    r"|so|also|alright|sorry|actually|hmm|now|then|excellent|awesome)\b[ ,]*)+"
)
# Words that depend on the original conversation, which the example will be shown without.
_NEEDS_CONTEXT = re.compile(
    r"(?i)\b(?:also|too|as well|either|them|those|these|both|each|same|other|another|else|first|again|still|sounds?|"
    r"matter|care|preference|favou?rite|recommend|suggest|choose|pick one|that one|any of|one of|not|no|just fine|"
    r"\w+n't|if|reference|cambridge|museums?|colleges?|parks?|churche?s?|pools?|theatres?|clubs?|guest ?houses?|"
    r"center|my (?!destination)|our|the (?:hotel|restaurant|attraction) (?:to|by|at|after|and)|between|"
    r"thanks?|sorry|options?|list|all|yet|now|tonight|today|earlier|later)\b"
)
_INSTEAD = re.compile(r"(?i)\b(?:instead|how about|what about|try|then)\b")
_SEEKING = re.compile(r"(?i)\b(?:looking for|find|need an?|want an?|like an?|information|tell me about|book an?)\b")
_SHORTEST, _LONGEST = 4, 22
# A pair of words that fewer turns have is most likely a typo.
_MIN_BIGRAM_COUNT = 3


@cache
def examples() -> dict[str, Examples]:
    """Example utterances by domain and move, taken from ConvLab's user templates, with `{slot}` for each value.

    Those that are very short or long, have a rare pair of words or depend on their dialogue are left out.
    """
    kept = [(template, _example_text(template)) for template in templates("user") if not template.edited]
    pairs = Counter(pair for _, text in kept for pair in set(ngrams(words(text), 2)))
    found: dict[str, Examples] = defaultdict(lambda: defaultdict(list))
    for template, text in kept:
        tokens, domain = words(text), template.acts[0].domain
        is_usable = _SHORTEST < len(tokens) < _LONGEST and all(
            pairs[pair] >= _MIN_BIGRAM_COUNT for pair in ngrams(tokens, 2)
        )
        if is_usable and (domain == "general" or not _NEEDS_CONTEXT.search(text)):
            for move in _moves_shown_by(template, text):
                found[domain][move].append(text)
    return {domain: {move: list(dict.fromkeys(texts)) for move, texts in by.items()} for domain, by in found.items()}


def _example_text(template: Template) -> str:
    """The template cut down to the sentences that make its move, with `{slot}` placeholders.

    It is empty if no sentence does, or if one lacks its final punctuation.
    """
    text = PLACEHOLDER.sub(lambda blank: f"{{{from_corpus(blank[2], blank[1], blank[3], '').slot}}}", template.text)
    sentences = [sentence.strip() for sentence in _SENTENCE.findall(" ".join(detokenise(text).split()))]
    if template.acts[0].domain != "general":
        named = r"\{|wi-?fi|internet|parking" if template.acts[0].intent == "inform" else r"\b(?:the|their|its|how)\b"
        sentences = [_OPENER.sub("", sentence) for sentence in sentences if re.search(named, sentence, re.IGNORECASE)]
        sentences = sentences[-1:] if template.acts[0].intent == "request" else sentences
    sentences = [re.sub(r"\bi\b", "I", sentence[0].upper() + sentence[1:]) for sentence in sentences if sentence]
    return " ".join(sentences) if all(sentence[-1] in ".?!" for sentence in sentences) else ""


def _moves_shown_by(template: Template, text: str) -> list[MoveName]:
    """The moves that `text` is an example of, judged by its words and the template's acts. There may be none."""
    first = template.acts[0]
    if first.domain == "general":
        is_plain = not re.search(
            r"(?i)^(?:no|yes|nope|not|actually)\b|\?|book|taxi|train|hotel|restaurant|you too", text
        )
        return ["goodbye"] if first.intent in ("bye", "thank") and is_plain else []
    if first.intent == "request":
        return ["request"]
    if _INSTEAD.search(text):
        return ["fallback"]
    if any(act.slot in BOOKING_SLOTS.get(act.domain, ()) for act in template.acts):
        return ["book"]
    if re.search(r"(?i)\bbook|reserv", text) and first.domain not in ("taxi", "train"):
        return []
    is_introduced = _SEEKING.search(text) and re.search(rf"\b(?:{first.domain}|place)", text)
    return ["open"] if is_introduced else ["inform", "answer"]
