"""Text and values as DAMD saw them in training, and its state in our spelling."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache

from usergraph.multiwoz.database import database
from usergraph.multiwoz.install import convlab_root
from usergraph.multiwoz.tracker import State
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.support.detokenise import detokenise

_TOKEN = re.compile(
    r"""[ap]\.m\b\.?                  # 9 a.m.
    | \w+(?=n't\b) | n't\b | '(?:m|s|d|re|ve|ll)\b | \bcan(?=not\b)
    | \d+(?:[:.,]\d+)*(?:[ap]\.m\b\.?|-[a-z]+|\w*)   # 11:45, 4.40, 5pm, 4-star
    | \w+(?:'(?!(?:m|s|d|re|ve|ll)\b)\w+)?           # o'clock
    | \.+ | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_TO_DAMD = {"price range": "pricerange", "leave at": "leave", "arrive by": "arrive"}
_FROM_DAMD = {theirs: ours for ours, theirs in _TO_DAMD.items()}
_PLACEHOLDERS = _TO_DAMD | {
    "car type": "car",
    "duration": "time",
    "entrance fee": "price",
    "price range": "price",
    "ref": "reference",
    "train id": "id",
}


def tokenise(text: str) -> str:
    """`text` with a space around each mark and contraction, as MultiWOZ has it: `it 's at 11:45 .`

    DAMD splits its input at spaces only, so it would take "11:45." for an unknown word.
    """
    return " ".join(_TOKEN.findall(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")))


def delexicalise(text: str, acts: Iterable[Act]) -> str:
    """A reply with the values of its `acts` replaced as in DAMD's own: `[value_name] is in the [value_area] .`"""
    text = tokenise(text).lower()
    told = (act for act in acts if act.value not in ("", "yes", "no"))
    for act in sorted(told, key=lambda act: -len(act.value)):
        spellings = {tokenise(act.value).lower(), _damd_spellings().get(act.value, act.value)}
        anywhere = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        text = re.sub(rf"(?<!\S)(?:{anywhere})(?!\S)", f"[value_{_PLACEHOLDERS.get(act.slot, act.slot)}]", text)
    return text


def belief_span(state: State) -> list[str]:
    """`state` as the words that DAMD decodes: `[hotel] pricerange cheap area do n't care`."""
    words = []
    for domain, slots in state.items():
        words.append(f"[{domain}]")
        for slot, value in slots.items():
            words += [_TO_DAMD.get(slot, slot), *(_damd_spellings().get(value) or tokenise(value).lower()).split()]
    return words


def from_constraints(constraints: Mapping[str, Mapping[str, str]]) -> State:
    """DAMD's constraint dict as our state, with the slot names that goals use and the database's values."""
    ours = {theirs: ours for ours, theirs in _damd_spellings().items()}
    return {
        domain: {_FROM_DAMD.get(slot, slot): ours.get(value) or detokenise(value) for slot, value in slots.items()}
        for domain, slots in constraints.items()
    }


@cache
def _damd_spellings() -> dict[str, str]:
    """A map from our spelling of a value to DAMD's, where they differ.

    DAMD's own database has ConvLab's rows in the same order, so the two are compared row by row.
    """
    found = {DONT_CARE: "do n't care"}
    for domain in ("attraction", "hotel", "restaurant"):
        file = convlab_root() / "convlab" / "e2e" / "damd" / "multiwoz" / "db" / f"{domain}_db_processed.json"
        for ours, theirs in zip(database()[domain], json.loads(file.read_bytes()), strict=True):
            slots = [slot for slot in ("name", "type", "food") if slot in ours]
            found |= {ours[slot].lower(): theirs[slot] for slot in slots if ours[slot].lower() != theirs[slot]}
    return found
