"""The utterances that ConvLab ships, with their values cut out, and training examples made from them."""

import json
import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from usergraph.multiwoz.install import convlab_root
from usergraph.multiwoz.names import DOMAINS, from_corpus
from usergraph.multiwoz.ontology import ontology
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Speaker
from usergraph.values.shapes import NUMBER_WORDS

PLACEHOLDER = re.compile(r"#(\w+)-(\w+)-(\w+)#")
# The edited templates are few, but they are clean, and they are all that ConvLab's bot and agenda user ever say.
_EDITED_REPEATS = 6
# The corpus files these under one domain, `booking`.
_BOOKED = ("hotel", "restaurant")
_COMMONEST = {("attraction", "entrance fee"): "free", ("hotel", "type"): "guesthouse"}
_JOINED_SHARE = 0.15
# Of n templates with the same acts, this many times sqrt(n) are kept. That is as accurate, and trains twice as fast.
_SAMPLE_FACTOR = 7
# The release has next to no utterance that asks for nothing, so the reader would find a wish in every one.
_UTTERANCES_WITHOUT_ACTS = (
    "I do not need to book .",
    "I am not looking to make a booking right now .",
    "No booking for the moment .",
    "Please pick one .",
    "Just select one of them for me .",
    "Any one would be ok .",
    "That sounds good .",
    "Yes , please .",
    "Can you help me ?",
)


class Template(NamedTuple):
    """One of ConvLab's NLG templates. It is `edited` if it is from the manual set, and not from the corpus."""

    text: str
    acts: list[Act]
    """Without the values, which `PLACEHOLDER` marks in the text."""
    edited: bool


def templates(speaker: Speaker) -> list[Template]:
    """The speaker's automatic and manual templates for our domains, read from ConvLab's files."""
    folder = convlab_root() / "convlab" / "nlg" / "template" / "multiwoz"
    found = []
    for kind in ("auto", "manual"):
        for name, by_slots in json.loads((folder / f"{kind}_{speaker}_template_nlg.json").read_bytes()).items():
            domain, intent = name.split("-")
            if domain.lower() in (*DOMAINS, "booking", "general") and intent != "reqinfo":
                for slots, texts in by_slots.items():
                    acts = [from_corpus(intent, domain, slot, "none") for slot in slots.rstrip(";").split(";")]
                    found += [Template(text, acts, kind == "manual") for text in texts]
    return found


def _alphanumeric(text: str) -> str:
    """Only the ASCII letters and digits of `text`, in lower case."""
    return re.sub(r"[^a-z0-9]", "", text.lower())


def without_overlap(source: list[Template], utterances: list[str]) -> list[Template]:
    """The templates that cannot produce any of `utterances`, ignoring case, spacing and punctuation."""
    turns = set(map(_alphanumeric, utterances))
    corpus = "\n".join(turns)

    def overlaps(template: Template) -> bool:
        """Whether the template, with some values filled in, equals one of the utterances."""
        pieces = [_alphanumeric(piece) for piece in PLACEHOLDER.sub("\0", template.text).split("\0")]
        longest = max(pieces, key=len)
        if len(pieces) == 1 or longest not in corpus:
            return longest in turns
        pattern = re.compile(re.sub(r"\0+", ".{1,60}", "\0".join(pieces)))
        return any(pattern.fullmatch(turn) for turn in turns if longest in turn)

    return [template for template in source if not overlaps(template)]


def nlu_examples(source: list[Template], speaker: Speaker) -> Iterator[tuple[str, list[Act]]]:
    """Yield training pairs of text and acts: a fixed sample of the templates, with random values filled in.

    Some are joined in pairs, since a template has only one intent. The user also gets utterances without acts.
    """
    rng = random.Random(0)
    alike: dict[tuple[object, ...], list[Template]] = defaultdict(list)
    for template in source:
        alike[template.edited, *template.acts].append(template)
    groups: dict[str, list[Template]] = defaultdict(list)
    for same in alike.values():
        groups[same[0].acts[0].domain] += rng.sample(same, min(len(same), round(_SAMPLE_FACTOR * len(same) ** 0.5)))
    for name, group in groups.items():
        for template in group:
            for _ in range(_EDITED_REPEATS if template.edited else 1):
                text, acts = _fill_template(template, rng)
                yield text, [a._replace(domain=d) for a in acts for d in _BOOKED] if name == "booking" else acts
            if name in DOMAINS and rng.random() < _JOINED_SHARE:
                (first, acts), (second, more) = _fill_template(template, rng), _fill_template(rng.choice(group), rng)
                yield f"{first.rstrip(' .?!')} {rng.choice((',', 'and', ', and'))} {second}", acts + more
    if speaker == "user":
        yield from ((text, []) for text in _UTTERANCES_WITHOUT_ACTS * _EDITED_REPEATS)


def _fill_template(template: Template, rng: random.Random) -> tuple[str, list[Act]]:
    """The template's text with a random value in each placeholder, and its acts with those values."""
    acts: list[Act] = []

    def fill(match: re.Match[str]) -> str:
        """The words of a random value for the placeholder, preferably an unused one. Its act is added to `acts`."""
        act = from_corpus(match[2], match[1], match[3], "")
        value, said = _draw_value(act, rng)
        for _ in range(5):
            if all(value != other.value for other in acts):
                break
            value, said = _draw_value(act, rng)
        acts.append(act._replace(value=value))
        return said

    text = re.sub(r"\b(1|one) people\b", r"\1 person", PLACEHOLDER.sub(fill, template.text))
    text = re.sub(r"\b(1|one) (night|ticket|star|day)s\b", r"\1 \2", text)
    spoken = {act.slot for act in acts}
    return text, acts + [
        a for a in template.acts if a.slot not in spoken and (a.value or not a.slot or a.intent == "request")
    ]


def _draw_value(act: Act, rng: random.Random) -> tuple[str, str]:
    """A random value for the act's slot, and a way to say it. Both are "that" for an unknown slot."""
    domains = ontology().domains
    owners = [act.domain] if act.domain in domains else _BOOKED
    slots = [domains[owner].slots[act.slot] for owner in owners if act.slot in domains[owner].slots]
    if not slots:
        return "that", "that"
    slot = rng.choice(slots)
    if slot.kind == "number":
        number = rng.randint(0, 5) if act.slot == "stars" else rng.randint(1, 9)
        if act.slot == "choice" and rng.random() < 0.2:
            return "several", "several"
        return str(number), NUMBER_WORDS[number] if rng.random() < 0.3 else str(number)
    if slot.values:
        value = rng.choice(slot.values)
        commonest = _COMMONEST.get((act.domain, act.slot))
        value = commonest if commonest and rng.random() < 0.5 else value
        return value, rng.choice(slot.synonyms[value]) if value in slot.synonyms and rng.random() < 0.3 else value
    shapes = {
        "duration": "## minutes",
        "phone": "0##########",
        "postcode": "cb##aq",
        "price": "##.#0 pounds",
        "ref": "0000####",
        "train id": "tr####",
    }
    value = re.sub("#", lambda _: rng.choice(string.digits), shapes.get(act.slot, "1#:15"))
    return value, value
