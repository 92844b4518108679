"""An utterance as sentences, each with the values that it mentions."""

import re
from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from usergraph.reading.rules import english
from usergraph.schema.ontology import Ontology
from usergraph.values.mentions import Mention, find_mentions, spotter_for
from usergraph.values.text import SENTENCE_ENDS, words

MASK = "_"
_REMEMBERED = 2000
_LONGEST_SENTENCE = 120


@dataclass(frozen=True)
class Sentence:
    """A sentence's tokens, and the ontology's values that they mention."""

    tokens: list[str]
    mentions: list[Mention]
    _found: dict[str, bool] = field(default_factory=dict, compare=False, repr=False)
    acts_by_situation: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)
    """A cache of the acts recently read in it, by speaker and situation."""

    @cached_property
    def masked(self) -> list[str]:
        """The tokens with `MASK` for each token of a value, so that "City Stop Restaurant" is not taken for its words.

        A value that is its domain's name, such as the type "hotel", stays.
        """
        values = [m for m in self.mentions if all(value != domain for (domain, _), value in m.readings.items())]
        hidden = {place for mention in values for place in range(mention.start, mention.end)}
        return [MASK if place in hidden else token for place, token in enumerate(self.tokens)]

    @cached_property
    def text(self) -> str:
        """The tokens joined by spaces, with values masked."""
        return " ".join(self.masked)

    @cached_property
    def is_question(self) -> bool:
        """Whether it ends in a question mark or is worded as a question. "The fee is ?" is not one."""
        return self.text.endswith("?") > self.text.endswith("is ?") or self.has(english.QUESTION)

    def has(self, pattern: re.Pattern[str]) -> bool:
        """Whether `pattern` is found in the masked text. The answer is cached."""
        if (found := self._found.get(pattern.pattern)) is None:
            found = self._found[pattern.pattern] = bool(pattern.search(self.text))
        return found

    def wording(self, mention: Mention) -> str:
        """The mention's own tokens, joined by spaces."""
        return " ".join(self.tokens[mention.start : mention.end])


def parse_sentences(text: str, ontology: Ontology) -> list[Sentence]:
    """The sentences of `text`, each with its mentions. Recent ones are cached, with all that was found in them."""
    recent = spotter_for(ontology).sentences
    if (sentences := recent.get(text)) is None:
        if len(recent) >= _REMEMBERED:
            recent.clear()
        sentences = recent[text] = _parse_uncached(text, ontology)
        for place, sentence in enumerate(sentences):
            known = recent.setdefault(tuple(sentence.tokens), [sentence])[0]
            sentences[place] = known if known == sentence else sentence
    return list(sentences)


def _parse_uncached(text: str, ontology: Ontology) -> list[Sentence]:
    """The sentences of `text`, with their mentions. None ends within a value, and a very long one is cut."""
    tokens = words(text)
    mentions = deque(find_mentions(tokens, ontology))
    inside = {place for mention in mentions for place in range(mention.start, mention.end)}
    sentences, start = [], 0
    for end, token in enumerate(tokens, start=1):
        if end == len(tokens) or (
            end - 1 not in inside and (token in SENTENCE_ENDS or end - start > _LONGEST_SENTENCE)
        ):
            own = []
            while mentions and mentions[0].start < end:
                found = mentions.popleft()
                own.append(Mention(found.start - start, found.end - start, found.readings))
            if any(word[0].isalnum() for word in tokens[start:end]):
                sentences.append(Sentence(tokens[start:end], own))
            start = end
    return sentences
