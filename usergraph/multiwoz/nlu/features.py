"""The NLU's features. They come from sentences in which each possible value is masked by the slots that it fits."""

import zlib
from dataclasses import dataclass
from functools import cache

from usergraph.values.mentions import Mention, Spotter
from usergraph.values.text import ngrams, sentence_ranges, words

_WINDOW = 4
_STEM_LENGTH = 5


@dataclass(frozen=True)
class TokenisedUtterance:
    """One sentence: its `tokens`, and the same with each value `masked`. `wording` has each value's words."""

    tokens: list[str]
    masked: list[str]
    mentions: dict[int, Mention]
    """By their place in `masked`."""
    wording: dict[int, str]

    def features(self) -> set[str]:
        """The sentence's features: masked n-grams of up to three tokens, stems, and one-word values."""
        padded = ["<s>", *self.masked, "</s>"]
        stems = (f"~{token[:_STEM_LENGTH]}" for token in self.masked if token.isalpha())
        # A long value, such as a name, says no more by its words than by its mask, and would be memorised.
        short = (f"={said}" for said in self.wording.values() if said.isalpha())
        return {*self.masked, *ngrams(padded, 2), *ngrams(padded, 3), *stems, *short}

    def features_at(self, place: int) -> set[str]:
        """The features of the mention at `place` in `masked`: its mask, its words and the tokens around it."""
        mask = self.masked[place]
        left = [*reversed(self.masked[:place]), *["<s>"] * _WINDOW]
        right = [*self.masked[place + 1 :], *["</s>"] * _WINDOW]
        near = {f"L{n}:{' '.join(left[:n])}" for n in (1, 2, 3)} | {f"R{n}:{' '.join(right[:n])}" for n in (1, 2)}
        near |= {f"l:{token[:_STEM_LENGTH]}" for token in left[:_WINDOW]} | {
            f"r:{token[:_STEM_LENGTH]}" for token in right[:_WINDOW]
        }
        far = {f"before:{token[:_STEM_LENGTH]}" for token in left} | {
            f"after:{token[:_STEM_LENGTH]}" for token in right
        }
        said = self.wording[place]
        literal = {f"={said}", f"={said}|{left[0]}", f"={said}|>{right[0]}"} if not said[0].isdigit() else set()
        return {mask, *near, *literal, *(f"{mask}|{feature}" for feature in near | far)}


def masked_sentences(text: str, spotter: Spotter) -> list[TokenisedUtterance]:
    """The sentences of `text`, each tokenised, with the values that `spotter` finds masked."""
    tokens = words(text)
    return [_mask_values(tokens[span.start : span.stop], spotter) for span in sentence_ranges(tokens)]


def _mask_values(tokens: list[str], spotter: Spotter) -> TokenisedUtterance:
    """The sentence of these tokens, with each value that `spotter` finds replaced by one mask token."""
    sentence = TokenisedUtterance(tokens, [], {}, {})
    done = 0
    for mention in spotter.find(tokens):
        sentence.masked.extend(tokens[done : mention.start])
        sentence.mentions[len(sentence.masked)] = mention
        sentence.wording[len(sentence.masked)] = " ".join(tokens[mention.start : mention.end])
        sentence.masked.append(_mask_token(tuple(mention.readings)))
        done = mention.end
    sentence.masked.extend(tokens[done:])
    return sentence


@cache
def _mask_token(slots: tuple[tuple[str, str], ...]) -> str:
    """The mask token for a value that fits these `(domain, slot)` pairs: a hash, short enough to survive stemming."""
    return f"#{zlib.crc32(repr(sorted(slots)).encode()) % 65536:04x}"
