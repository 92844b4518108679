"""What the reader's classifiers see: an utterance with each possible value replaced by the slots that it fits."""

import zlib
from dataclasses import dataclass
from functools import cache

from usergraph.values.mentions import Mention, Spotter
from usergraph.values.text import ngrams, sentences, words

_NEAR = 4
_STEM = 5


@dataclass(frozen=True)
class TokenisedUtterance:
    tokens: list[str]
    masked: list[str]
    mentions: dict[int, Mention]
    """By their place in `masked`."""
    wording: dict[int, str]

    def features(self) -> set[str]:
        padded = ["<s>", *self.masked, "</s>"]
        stems = (f"~{token[:_STEM]}" for token in self.masked if token.isalpha())
        # A long value, such as a name, says no more by its words than by its mask, and would be learnt by heart.
        short = (f"={said}" for said in self.wording.values() if said.isalpha())
        return {*self.masked, *ngrams(padded, 2), *ngrams(padded, 3), *stems, *short}

    def features_at(self, place: int) -> set[str]:
        """The surroundings of the mention at `place`."""
        mask = self.masked[place]
        left = [*reversed(self.masked[:place]), *["<s>"] * _NEAR]
        right = [*self.masked[place + 1 :], *["</s>"] * _NEAR]
        near = {f"L{n}:{' '.join(left[:n])}" for n in (1, 2, 3)} | {f"R{n}:{' '.join(right[:n])}" for n in (1, 2)}
        near |= {f"l:{token[:_STEM]}" for token in left[:_NEAR]} | {f"r:{token[:_STEM]}" for token in right[:_NEAR]}
        far = {f"before:{token[:_STEM]}" for token in left} | {f"after:{token[:_STEM]}" for token in right}
        said = self.wording[place]
        literal = {f"={said}", f"={said}|{left[0]}", f"={said}|>{right[0]}"} if not said[0].isdigit() else set()
        return {mask, *near, *literal, *(f"{mask}|{feature}" for feature in near | far)}


def parse(text: str, spotter: Spotter) -> list[TokenisedUtterance]:
    tokens = words(text)
    return [_sentence(tokens[span.start : span.stop], spotter) for span in sentences(tokens)]


def _sentence(tokens: list[str], spotter: Spotter) -> TokenisedUtterance:
    sentence = TokenisedUtterance(tokens, [], {}, {})
    done = 0
    for mention in spotter.find(tokens):
        sentence.masked.extend(tokens[done : mention.start])
        sentence.mentions[len(sentence.masked)] = mention
        sentence.wording[len(sentence.masked)] = " ".join(tokens[mention.start : mention.end])
        sentence.masked.append(_mask(tuple(mention.readings)))
        done = mention.end
    sentence.masked.extend(tokens[done:])
    return sentence


@cache
def _mask(slots: tuple[tuple[str, str], ...]) -> str:
    """Short enough to survive stemming."""
    return f"#{zlib.crc32(repr(sorted(slots)).encode()) % 65536:04x}"
