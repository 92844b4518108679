"""MultiWOZ's customers as training lines, from ConvLab's templates. A turn that leans on its dialogue is left out."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from usergraph.multiwoz.names import BOOKING_SLOTS, DOMAINS, from_corpus
from usergraph.multiwoz.ontology import ontology
from usergraph.multiwoz.templates import PLACEHOLDER, Template
from usergraph.prompts.moves import fill_in
from usergraph.prompts.parts import move_line
from usergraph.prompts.values import spoken
from usergraph.reading.situation import Situation
from usergraph.reading.utterances import read_utterance
from usergraph.reading.verifier import Brief, problems
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.move import Lead, Move
from usergraph.support.detokenise import detokenise
from usergraph.training.voice.lines import Line
from usergraph.values.text import words

_SENTENCE = re.compile(r"[^.?!]+[.?!]+")
_GOOD = r"(?:just )?(?:good|great|fine|perfect|nice|lovely|wonderful|excellent|awesome|fantastic|interesting|okay|ok)"
_OPENERS: dict[Lead, str] = {
    "greet": r"h(?:i|ello|ey)(?: there)?|good (?:morning|afternoon|evening|day)|greetings",
    "decline": r"no,? thank(?:s| you)|no,? not \w+(?: now)?|not (?:just |quite )?(?:yet|right now|now|at this time)|no",
    "agree": r"(?:yes|yeah|sure)(?:,? please(?=[,.!]))?",
    "thanks": r"thank(?:s| you)(?: (?:so|very) much)?(?: for (?:that|the info\w*|(?:your|the) help))?",
    "accept": rf"(?:that(?: one)?|it|this)?(?: ?sounds|'s| is|(?: will| would| should|'ll) be) {_GOOD}|{_GOOD}|alright"
    r"|that (?:will |should |would )?works?(?: for me)?|that will do",
    "regret": r"(?:that's|that is) too bad|hm+|darn|well|in that case|oh",
    "again": r"(?:i'm |i am )?sorry|actually|wait",
}
_OPENER = {lead: re.compile(rf"(?i)(?:{pattern})\b[ ,.!]*") for lead, pattern in _OPENERS.items()}
_BEHOLDEN = re.compile(
    r"(?i)\b(?:either|them|those|these|both|each|same|other|another|else|first|last|second|again|still|sounds?|"
    r"favou?rite|recommend\w*|suggest\w*|choose|pick (?:one|for)|any of|one of|just fine|if there|if not|cambridge|"
    r"my (?!destination|trip|stay)|our|the (?:hotel|restaurant|attraction) (?:to|by|at|after|and)|between|near\w*|"
    r"options?|list|all|tonight|today|earl\w+|lat(?:er|est)|friends?|family|you want|mentioned|said|meant|close|"
    r"before (?:i|we|you)|that (?:area|day|part|time|price)|yes|sorry|thank\w*|actually|but|no need|name|"
    r"the (?:park|museum|college|church|pool|theatre|club|time)|[2-9] (?:ticket|seat|night))\b"
)
_ALSO = re.compile(r"(?i)\b(?:also|too|as well|now)\b")
_NEGATION = re.compile(r"(?i)\b(?:no|not|\w+n't)\b")
_PLEA = re.compile(r"(?i)(?:can|could) you (?:please )?(?:help|assist|find|do that|check)[a-z ]{0,22}\?")
_INSTEAD = re.compile(r"(?i)\b(?:instead|how about|what about|try(?!ing)|then)\b")
_SEEKING = re.compile(r"(?i)\b(?:looking|find\w*|need|want|like|information|tell me|search\w*|interested|there)\b")
_FAREWELL_ASIDE = re.compile(r"(?i)[?\d]|book|taxi|train|hotel|restaurant|reserv|you,? (?:too|as)|cambridge|ticket")
_PARTING = re.compile(r"(?i)\b(?:all|everything|bye|goodbye|be it|is it|'s it|day|set)\b")
_UNCOUNTED = "(?:architecture|entertainment|boat|multiple sports)"
_LONGEST, _COMMON_WORD = 30, 6


def lines_of(templates: Sequence[Template], rng: random.Random) -> Iterator[Line]:
    """A line for each of people's templates that makes one move, and is well spelt."""
    written = [each for each in templates if not each.edited and each.acts[0].domain in (*DOMAINS, "general")]
    tokens = [words(PLACEHOLDER.sub("0", each.text)) for each in written]
    counts = Counter(word for said in tokens for word in {*said})
    for template, said in zip(written, tokens, strict=True):
        if len(said) <= _LONGEST and all(counts[word] >= _COMMON_WORD for word in said):
            text, values = _filled(template, rng)
            domain = template.acts[0].domain
            if move := _farewell(text, rng) if domain == "general" else _move(text, domain, values, rng):
                yield Line(move_line(move, ontology()), text)


def _filled(template: Template, rng: random.Random) -> tuple[str, list[Act]]:
    """The template as a sentence with values drawn for it, and those values."""
    acts, shown = [], {}
    for place, (domain, intent, name) in enumerate(PLACEHOLDER.findall(template.text)):
        act = from_corpus(intent, domain, name, "")
        slot, clock = ontology().slot(act.domain, act.slot), f"{rng.randint(6, 22):02}:{rng.choice((0, 15, 30, 45)):02}"
        value = str(rng.randint(2, 5)) if slot.kind == "number" else rng.choice(slot.values or [clock])
        value = "1" if act.slot in ("people", "stay") and rng.random() < 0.15 else value
        acts.append(act._replace(value=value))
        is_name = act.slot in ("name", "departure", "destination", "food")
        shown[str(place)] = value.title().replace("'S", "'s") if is_name else spoken(slot, value)
    blanks = iter(shown)
    text = fill_in(detokenise(PLACEHOLDER.sub(lambda _: f"{{{next(blanks)}}}", template.text)), shown)
    text = re.sub(
        r"\bi\b", "I", re.sub(r"moderate (?=priced|restaurant|hotel|place|guest)", "moderately priced ", text)
    )
    text = re.sub(rf"\b(an? {_UNCOUNTED})\b(?! attraction| type| place| venue)", r"\1 attraction", text)
    text = text.replace("priced priced", "priced")
    text = re.sub(r"(?:^|(?<=[.?!] ))[a-z]", lambda first: first[0].upper(), text)
    return text if text.endswith((".", "?", "!")) else f"{text}.", acts


def _openers(text: str) -> tuple[list[Lead], str]:
    """The leads that `text` starts with, and the rest of it."""
    leads: list[Lead] = []
    while found := next(((lead, m) for lead, pattern in _OPENER.items() if (m := pattern.match(text))), None):
        leads, text = [*leads, found[0]], text[found[1].end() :]
    return leads, text


def _farewell(text: str, rng: random.Random) -> Move | None:
    leads = _openers(text)[0]
    if _FAREWELL_ASIDE.search(text) or not _PARTING.search(text) or {"agree", "again", "greet"} & {*leads}:
        return None
    lead: Lead = "decline" if "decline" in leads else "none"
    return Move(name="goodbye", domain=rng.choice(DOMAINS), acts=[Act("bye")], lead=lead)


def _move(text: str, domain: str, values: list[Act], rng: random.Random) -> Move | None:
    """The move that `text` makes, if its labels and the rules agree on it, and each sentence is part of it."""
    (leads, body), situation = _openers(text), Situation((domain,))
    sentences = _SENTENCE.findall(body)
    by_sentence = [read_utterance(each, "user", ontology(), situation).acts() for each in sentences]
    said = list(dict.fromkeys(act for acts in by_sentence for act in acts if act.domain == domain))
    waived = [act for act in said if act.value == DONT_CARE]
    flags = [act for act in said if act.value == "yes"]
    requests = [act for act in said if act.intent == "request" and act.slot != "ref"]
    is_idle = any(
        not any(act.domain == domain and act.intent != "ask" for act in acts) and not _PLEA.fullmatch(sentence.strip())
        for sentence, acts in zip(sentences, by_sentence, strict=True)
    )
    is_doubled = re.search(r"(?i)\b(\w+) \1s?\b|\b(?:house|hotel) (?:hotel|guest)", body)
    if is_idle or is_doubled or _BEHOLDEN.search(body) or (_NEGATION.search(body) and not waived):
        return None
    booking = [act for act in values if act.slot in BOOKING_SLOTS.get(domain, ())]
    wishes = [act for act in (*values, *flags) if act not in booking]
    is_booking = Act("book", domain) in said and (bool(booking) or domain in ("hotel", "restaurant"))
    is_opening = Act("inform", domain) in said and bool(_SEEKING.search(body)) and not (booking or requests or waived)
    is_opening &= not re.search(rf"(?i)\b(?:the|that|this) {domain}\b", sentences[0] if sentences else "")
    is_contrary = {act.slot for act in requests} & {act.slot for act in (*waived, *wishes)}
    if is_contrary or (is_booking and not booking) or not (wishes or booking or requests or waived or is_opening):
        return None
    name = "fallback" if _INSTEAD.search(body) and values else "open" if is_opening else "book" if is_booking else None
    is_added = _ALSO.search(body) or "?" in body or rng.random() < 0.3
    name = name or ("request" if not (wishes or booking or waived) else "inform" if is_added else "answer")
    acts = [*waived, *wishes, *[Act("book", domain)] * (name == "book"), *booking, *requests]
    if (lead := _lead(leads, name, body)) is None or problems(body, Brief(acts, situation), ontology()):
        return None
    return Move.model_validate({"name": name, "domain": domain, "acts": acts, "lead": lead})


def _lead(leads: list[Lead], name: str, body: str) -> Lead | None:
    """The one lead that the openers come to. None if they do not suit the move."""
    if name == "open" and (_ALSO.search(body) or {"thanks", "accept"} & {*leads}):
        return "agree" if "agree" in leads else None if {"decline", "regret", "again"} & {*leads} else "next"
    if name == "fallback":
        return "regret" if {*leads} <= {"regret", "accept"} and not re.match(r"(?i)that|sounds", body) else None
    ranked: list[Lead] = ["decline", "agree", "again", *leads]
    lead: Lead = next((lead for lead in ranked if lead in leads), "none")
    suits = {"greet": ("open",), "decline": ("request",), "regret": (), "agree": ("book", "request", "inform")}
    is_stray = _ALSO.search(body) and (lead, name) not in (("none", "inform"), ("thanks", "request"))
    is_stray = is_stray or (name == "inform" and lead in ("accept", "thanks"))
    return lead if name in suits.get(lead, (name,)) and not is_stray else None
