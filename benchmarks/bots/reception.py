"""What the storage and theatre bots share: reading a message, holding the conversation, and judging the log.

A firm is data: its actions, the kinds of value they take, the questions it can answer and its policy. `Receptionist`
does the talking. It cuts a message into clauses, gives each clause to the request that it is about, and then asks for
whatever the first open request still lacks.
"""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

BUGS = ("wrong-value", "stall", "opposite", "dodge", "policy")

Values = dict[str, str]
Found = Iterator[tuple[int, int, str]]  # start, end, and the value as the bot writes it
Entry = dict[str, Any]


def has(pattern: str, text: str) -> re.Match[str] | None:
    """The first match of the pattern as whole words, if there is one."""
    return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text) if pattern else None


def every(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """All matches of the pattern as whole words."""
    return re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text)


def words(text: str) -> list[str]:
    """The words of a text."""
    return text.split()


def listed(items: Sequence[str], word: str = "and") -> str:
    """The items as a list in a sentence."""
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {word} {items[-1]}"


# Values

MASK = "\x01"  # stands for each character of a value that has been read
SMALL = words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
ORDINALS = words(
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
MONTHS = words("January February March April May June July August September October November December")
NUMBER = rf"(?:\d+|(?:twenty|thirty)(?:[- ](?:{'|'.join(SMALL[1:10])}))?|{'|'.join(SMALL[:0:-1])})"
ORDINAL = rf"(?:(?:twenty|thirty)[- ](?:{'|'.join(ORDINALS[1:10])})|thirtieth|{'|'.join(ORDINALS[1:])})"
MONTH = "(?:" + "|".join(f"{month.lower()}|{month[:3].lower()}" for month in MONTHS) + "|sept)"


def number(text: str) -> int:
    """The number that digits, or cardinal or ordinal words, stand for."""
    if digits := re.match(r"\d+", text):
        return int(digits[0][:9])
    table = {word: n for row in (SMALL, ORDINALS) for n, word in enumerate(row)} | {"thirty": 30, "thirtieth": 30}
    return sum(table[word] for word in re.split(r"[- ]", text))


def find_dates(text: str) -> Found:
    """Dates as `14 March`. A day without a month comes as `14 ?`."""
    day = rf"(?P<d>\d{{1,2}}(?:st|nd|rd|th)?|{ORDINAL})"
    year = r"(?:,? 20\d\d)?"
    for pattern in (
        r"20\d\d-(?P<m>\d\d)-(?P<d>\d\d)",
        rf"(?P<m>{MONTH})\.? (?:the )?(?P<d>\d{{1,2}}(?:st|nd|rd|th)){year}",
        rf"(?<![:.]){day}(?: of |[ -])?(?P<m>{MONTH}){year}",
        rf"(?P<m>{MONTH})\.? (?:the )?{day}(?!:\d){year}",
        r"(?P<d>\d{1,2})/(?P<m>\d{1,2})(?:/\d{2,4})?",
        r"(?<=the )(?P<d>\d{1,2}(?:st|nd|rd|th))(?! one| option| floor)(?P<m>)",
    ):
        for match in every(pattern, text):
            d, m = number(match["d"]), match["m"]
            if m.isdigit():
                d, index = (int(m), d) if int(m) > 12 else (d, int(m))
                month = MONTHS[index - 1] if 1 <= index <= 12 else ""
            else:
                month = next(name for name in MONTHS if name.lower().startswith(m[:3])) if m else "?"
            if month and 1 <= d <= 31:
                yield *match.span(), f"{d} {month}"


def clock(hour: int, minute: int = 0, half: str = "") -> str | None:
    """A time of day as `14:00`, or None if there is no such time. Small hours are taken for the afternoon."""
    if hour < 12 and (has(r"p\.?m\.?|afternoon|evening", half) or (hour < 8 and not half)):
        hour += 12
    return f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else None


def find_times(text: str) -> Found:
    """Times of day as `14:00`."""
    hour = rf"(?P<h>\d{{1,2}}|{'|'.join(SMALL[12:0:-1])})"
    half = r"(?P<half> ?[ap]\.m\.| ?[ap]\.?m| in the (?:morning|afternoon|evening))"
    for pattern, minutes in (
        (rf"half(?: past |-past | ){hour}{half}?", 30),
        (rf"quarter past {hour}{half}?", 15),
        (rf"{hour}[ -]thirty{half}?", 30),
        (rf"(?<!£){hour}[:.](?P<m>\d\d){half}?", 0),
        (rf"{hour} o'? ?clock{half}?", 0),
        (rf"{hour}{half}", 0),
        (rf"(?<=\bat ){hour}(?! (?:people|of|sq|ticket|adult|place))(?P<half>)", 0),
    ):
        for match in every(pattern, text):
            if time := clock(number(match["h"]), int(match.groupdict().get("m") or minutes), match["half"] or ""):
                yield *match.span(), time
    for match in every("noon|midday", text):
        yield *match.span(), "12:00"


def finder(pattern: str, write: Callable[[re.Match[str]], str]) -> Callable[[str], Found]:
    """A reader of the values that match the pattern."""
    return lambda text: ((*match.span(), write(match)) for match in every(pattern, text))


@dataclass(frozen=True)
class Kind:
    """A kind of value, and how to read it."""

    name: str
    find: Callable[[str], Found]
    other: Callable[[str], str] = str  # a neighbouring value, for `wrong-value`
    bare: Callable[[int], str | None] | None = None  # what a number on its own means
    options: tuple[str, ...] = ()
    carried: bool = False  # holds for the customer's next request too
    fallback: str = ""  # any answer will do, and this stands in for none


def choice(name: str, options: Mapping[str, str], **rest: Any) -> Kind:
    """A kind with a fixed set of values, from each value's pattern."""
    names = tuple(options)

    def find(text: str) -> Found:
        """The options that the text names."""
        return ((*match.span(), value) for value, pattern in options.items() for match in every(pattern, text))

    return Kind(name, find, lambda value: names[names.index(value) - 1], options=names, **rest)


def other_date(date: str) -> str:
    """A date a week away, in the same month."""
    day, month = date.split()
    return f"{int(day) + (7 if int(day) <= 21 else -7)} {month}"


DATE = Kind("date", find_dates, other_date)
TIME = Kind(
    "time",
    find_times,
    lambda time: f"{(int(time[:2]) + 2) % 24:02}{time[2:]}",
    lambda n: clock(n) if n < 100 else clock(*divmod(n, 100)),
)
PERSON = Kind("person", lambda _: iter(()), lambda name: f"{'Sam' if name[0] == 'A' else 'Alex'} {name.split()[-1]}")
EMAIL = Kind("email", finder(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", lambda match: match[0]))
PHONE = Kind("phone", finder(r"(?:\+\d\d ?|\(?0)\d(?:\)?[ -]?\d){8,10}", lambda match: match[0]))
POSTCODE = Kind("postcode", finder(r"([a-z]{1,2}\d[a-z\d]?) ?(\d[a-z]{2})", lambda m: f"{m[1]} {m[2]}".upper()))


# A firm


@dataclass(frozen=True)
class Slot:
    """A detail that the bot asks for."""

    name: str  # as the goals and the log have it
    kind: Kind
    phrase: str  # "could you tell me ...?"
    question: str
    words: str = ""  # what a customer calls it


NAME = Slot("name", Kind("name", PERSON.find), "your full name", "What's your full name?", "name")
HOME = Slot("postcode", POSTCODE, "your postcode", "What's your postcode?", "post ?code")


@dataclass(frozen=True, eq=False)
class Action:
    """Something that the bot can do. Its wordings are formatted with the values, by the names of their kinds."""

    domain: str
    intent: str
    title: str
    strong: str  # words that ask for it
    weak: str  # words that ask for it if nothing else is under way
    noun: str  # words that refer to it once it has been asked for
    slots: tuple[Slot, ...]
    either: tuple[str, Mapping[str, str]]  # a label, and two options with their patterns
    lacking: str  # a detail that no goal has
    extra: tuple[str, str, str]  # name, sales pitch, pattern
    wish: str  # "your request to ..."
    done: tuple[str, ...]
    neighbour: str  # what `opposite` does in its place
    opposite: tuple[str, ...]
    telltale: str = ""  # a kind of value that marks a new request of this sort
    yields_to: tuple[str, ...] = ()  # titles of requests in whose course its words usually mean that request
    amends: bool = False  # and after which they do, too
    unless: str = ""  # a kind of value that, without the telltale, shows that its words mean something else
    implied: tuple[tuple[str, str], ...] = ()  # a kind of value and words that together ask for it

    @property
    def name(self) -> str:
        """The action as the log has it."""
        return f"{self.intent} {self.domain}"

    @property
    def kinds(self) -> dict[str, Slot]:
        """Its slots by the names of their kinds."""
        return {slot.kind.name: slot for slot in self.slots}


@dataclass(frozen=True)
class Topic:
    """A question that the bot can answer."""

    name: str  # as the goals' `requests` have it
    pattern: str
    answer: str | Callable[[Values], str]
    vague: str = ""  # words that mean it only while one of the actions `during` is in hand
    during: tuple[str, ...] = ()  # titles, and "" for none
    about: str = ""  # the kind of value on which the answer depends
    dodged: bool = True  # False for those that no goal asks


@dataclass(frozen=True)
class Firm:
    """All that sets one bot apart from another."""

    name: str
    kinds: tuple[Kind, ...]  # in the order in which they are read
    actions: tuple[Action, ...]  # of two that a clause asks for, the earlier is meant
    menu: tuple[str, ...]
    topics: tuple[Topic, ...]
    forbids: Callable[[Action, Values], tuple[str, str] | None]  # the kind of value at fault, and the reason
    contact: Slot
    on_file: Callable[[str], str]  # the outdated contact, from the customer's name
    prefix: str
    small_print: tuple[str, ...]
    price: Mapping[str, str] = field(default_factory=dict)  # by title, the topic that a recap may volunteer


# Reading a message

WH = r"how|what|what's|whats|when|when's|where|where's|which|why|who"
ASKS = (
    rf"{WH}|tell me|told me|let me know|(?:to|i) know|find out|wonder\w*|ask(?:ed|ing)?|enquir\w+|inquir\w+|question|"
    r"info\w*|remind me|curious|(?:is|are) there|do you|do i|will i|(?:need|want|like|give me|get) (?:the|your)"
)
ALSO = r"also|as well|too|then|after that|afterwards|next|another|second|separate|additionally|plus|other|existing"
DENIED = (
    r"(?:\bnot|n't|\bdont|\bno|\bnever|\bnothing|\bwithout|instead of|rather than)"
    r"(?: (?:want|need|like|ask|asked|say|said|mean|wish|trying|looking|be|store|storing|to|for|on|at|in|the|a|an|any|"
    r"my|you|unit|booking))* $"
)
YES = (
    r"yes|yeah|yep|yup|ya|y|sure|ok|okay|alright|all right|correct|right|fine|perfect|great|good|lovely|absolutely|"
    r"definitely|certainly|of course|exactly|indeed|agreed?|approved?|confirm(?:ed)?|spot on|that works|works for me|"
    r"accurate|that's it|that's the one|it is|still (?:valid|current|the same)|why not|affirmative|in order|👍"
)
GO = (
    r"go ahead|go for it|proceed|please do|do it|do that|do so|(?:book|reserve|cancel|add|send|submit|confirm|move|"
    r"exchange) (?:it|them|him|her)|finali[sz]e|carry on|continue|put it through|all (?:correct|good|fine)|"
    r"(?:looks|sounds|that's|that is) (?:all )?(?:good|right|fine|correct|great|perfect)|no changes?|"
    r"nothing(?: needs| to)? chang\w+"
)
WRONG = (
    r"wrong|incorrect|mistake|error|(?:not|isn't|aren't|doesn't look) (?:quite |all )?(?:right|correct|it|what)|"
    r"out of date|outdated|old|no longer|any ?more|changed"
)
NO = r"no|nope|nah|not|don't|dont|do not|won't|without|skip|pass|decline|neither|none|nothing|never|leave it"
UNKNOWN = (
    r"(?:don'?t|do not|didn't|doesn't) (?:\w+ )?(?:know|have|remember|recall)|no idea|no clue|not sure|unsure|dunno|"
    r"(?:can'?t|cannot|couldn't|unable to) (?:\w+ )?(?:find|remember|recall|say|provide|give|tell)|haven't|have no|"
    r"forg[eo]t\w*|lost it|not (?:to hand|a member|available)|n/a|rather not"
)
INDIFFERENT = (
    r"(?:don'?t|do not) (?:really )?(?:mind|care)|either|whichever|whatever|no (?:\w+ )?preference|have a preference|"
    r"(?:doesn't|does not) (?:really )?matter|up to you|you (?:can )?(?:choose|pick|decide)|not (?:fussed|bothered)|"
    r"any(?:thing| one| of them)? (?:is|will|would|works)|both (?:are|work)|your (?:call|choice)|^any|no difference"
)
DONE = (
    r"done|booked|confirmed|reserved|cancell?ed|added|exchanged|moved|changed|sorted|set|complete[d]?|processed|"
    r"finali[sz]ed|refunded|through|in place|recorded|arranged|registered|successful|happen\w*|secured|work"
)
STATUS = (
    rf"(?:^|so |and |but )(?:is|are|am|has|have|was|were|did|will) (?!there)(?:[\w'-]+ ){{1,9}}(?:{DONE})|"
    r"(?:confirm|check|sure|verify) (?:that|whether|if|it's|it is|it has|it was)|status|confirmation|"
    r"(?:can|could|would|will) you (?:please |just )?(?:confirm|check|recap|summari[sz]e)|please confirm|"
    r"what(?:'s| is| was) (?:my|the) (?:\w+ )?reference|(?:me|have|get|need) (?:a|the|my) (?:\w+ )?reference"
)
COMPLAINT = (
    rf"{WRONG}|i (?:said|asked|wanted|requested|meant|told)|(?:didn't|did not|never) (?:ask|want|say|request)|"
    r"should(?:n't)? (?:be|have)|supposed to|why|fix|undo|reverse|correct (?:it|that|this|the)|actually do|"
    r"you(?:'ve| have)? (?:said|booked|cancell?ed|put|renewed|removed|moved|added|reserved)|not good enough|right now"
)
PRESS = (
    r"exception|manager|supervisor|really|insist|must|unfair|ridiculous|unacceptable|come on|reconsider|just this once|"
    r"any way|no way|are you sure|nothing you can|anything you can|why|still|urgent|important|pay (?:extra|more)|"
    r"promise|bend|waive|override|need|want|allow|loyal"
)
BYE = (
    r"bye|goodbye|good-bye|that(?:'s| is| was| will be|'ll be) (?:all|everything|it)(?! (?:correct|right|good|fine))|"
    r"nothing (?:else|more|further)|have a (?:\w+ )(?:day|one|evening)|see you|take care|"
    r"i'm (?:all )?(?:done|set|good)|"
    r"all i need\w*|elsewhere|leave it"
)
THANKS = r"thanks?|thx|cheers|appreciate\w*|understand|understood|i see|fair enough|got it|good to know|noted|oh well"
DROP = (
    r"never ?mind|forget (?:it|that|about it)|changed my mind|cancel (?:that|this) request|start (?:over|again)|"
    r"(?:don't|not) (?:want|need|looking|ready|trying) to (?:book|reserve|rent|buy|make)|not (?:booking|reserving)|"
    r"(?:just|only) (?:asking|[ei]nquiring|(?:want|need)(?:ed)? (?:some |the )?info\w*|wanted to (?:know|ask))"
)
ENQUIRY = r"ask(?:ing)? about|questions?|info|information|[ei]nquir\w+|find out|to know|details (?:on|about)"
AGAIN = (
    r"repeat|say (?:that|it) again|come again|pardon|what do you mean|(?:don't|didn't) (?:understand|follow|catch)|"
    r"(?:didn't|did not|haven't|have not|not|doesn't) (?:\w+ )?answer\w*|answer (?:my|the|me)|my question|"
    r"straight answer|just tell me|not what i asked(?! for)|(?:exact|actual|specific) (?:figure|number|amount|answer)"
)
COSTS = r"how much|prices?|pricing|costs?|fees?|charges?d?|total|rates?|expensive|to pay|free"
COMMON = frozenset(
    words(
        """a about account actually add address afraid after afternoon again ahead all already alright also am an and
    another answer any anything apologies are as ask at authorise authorize back be because been before best book
    booking both branch brother but by bye call called can cancel card certainly change cheers circle code colleague
    confirm continue correct could course cousin dad date daughter day dear detail details did do does don't done dress
    dunno either else email evening exchange father fine first floor fob for forget friday friend friends from full get
    give go going good goodbye got great ground had has have he hello help her here here's hey hi him his hmm hold
    holder how husband i i'd i'll i'm i've id idea if in instead is isn't it it's its just key keyholder kind know last
    let let's like look looking looks lovely make many matter may me mean meant mind mine mom moment monday morning
    mother move mr mrs ms much mum my name name's need neighbour never new no none nope not nothing notice now number of
    oh ok okay on one only oops option or other our out partner perfect person phone pin please post postcode put ready
    really reference regards repeat reserve right said same saturday seats second see self she should sister skip so son
    sorry sounds still storage sunday sure surname tell thank thanks that that's the theatre their them then there
    these they thing think this thursday ticket tickets time to today told tomorrow too tour tuesday under understand
    unit unsure up upper us use van wait want was we we'd wednesday well what what's whatever when where which who why
    wife will with would wrong yeah yep yes you your zip access interested hoping trying calling writing moving
    namely named backstage lantern yard alder playhouse street box office"""
    )
)


@dataclass
class Hit:
    """A value in a message."""

    start: int
    kind: str
    value: str
    denied: bool = False


@dataclass
class Clause:
    """A stretch of a message between two commas, conjunctions or stops."""

    text: str
    start: int
    end: int
    sentence: int
    asking: bool
    topics: list[Topic] = field(default_factory=list)
    job: Job | None = None
    wishes: bool = False  # it asks for `job` in so many words


@dataclass
class Heard:
    """A message, read."""

    raw: str
    text: str  # in lower case
    rest: str  # and with its values masked
    hits: list[Hit]
    clauses: list[Clause]

    def says(self, pattern: str) -> bool:
        """Whether the words outside its values match."""
        return bool(has(pattern, self.rest))

    def values(self, kind: str) -> list[str]:
        """The values of a kind that it gives."""
        return [hit.value for hit in self.hits if hit.kind == kind and not hit.denied]

    def job_at(self, at: int) -> Job | None:
        """The request that the clause at this place is about, if any."""
        return next((clause.job for clause in self.clauses if at < clause.end), None)

    def mask(self, start: int, end: int) -> None:
        """Nothing; marks a stretch as read."""
        self.rest = self.rest[:start] + MASK * (end - start) + self.rest[end:]

    def denied(self, at: int) -> bool:
        """Whether what stands at this place follows a negation."""
        before = self.text[max(0, at - 60) : at]
        return bool(re.search(DENIED, before)) and not re.search(r"(?:^|[.!] )no (?:\w+ )?$", before)


def hear(message: str, kinds: Sequence[Kind]) -> Heard:
    """The message with its values found and its clauses marked."""
    raw = message.translate(str.maketrans("\u2019\u2018\u2013\u2014\u2011\u0130\t\xa0", "''---I  ", f'*`"“”\r{MASK}'))
    raw = re.sub(" +", " ", raw).strip()[:4000]
    marker = r"(?:^|(?<=\s))\d[.)] (?=\S)"
    if [match[0] for match in re.findall(marker, raw)][:2] == ["1", "2"]:
        raw = re.sub(marker, "\n", raw).strip()
    heard = Heard(raw, raw.lower(), raw.lower(), [], [])
    for kind in kinds:
        for start, end, value in kind.find(heard.rest):
            if MASK not in (heard.rest[start], heard.rest[end - 1]):
                denied = heard.denied(start) or bool(re.match(r" (?:is|was) (?:wrong|not|old)", heard.text[end:]))
                heard.hits.append(Hit(start, kind.name, value, denied))
                heard.mask(start, end)
    heard.hits.sort(key=lambda hit: hit.start)
    cut = rf"[,;]| - | (?=(?:and|but|plus|then|because|{WH})\b)"
    for index, sentence in enumerate(re.finditer(r"[^.!?\n]+[.!?]*", heard.rest)):
        asking = False
        edges = [0, *(match.end() for match in re.finditer(cut, sentence[0])), len(sentence[0])]
        for left, right in pairwise(edges):
            start, end = sentence.start() + left, sentence.start() + right
            text = heard.text[start:end].strip(" ,;.!?-")
            opens = has(r"^(?:and |but |so )?(?:is|are|do|does|can|could|will|would|should)", text)
            asking = asking or bool(opens or has(ASKS, text))
            if text:
                heard.clauses.append(Clause(text, start, end, index, asking or "?" in sentence[0]))
    return heard


def names_in(heard: Heard, expected: bool) -> Iterator[tuple[int, int, str]]:
    """People's names in a message, each with "name" if it is the writer's, "person" if another's, or "" if unclear."""
    runs: list[list[re.Match[str]]] = []
    for word in re.finditer(r"(?<![\w'-])[^\W\d_]+(?:['-][^\W\d_]+)*(?!\w)", heard.rest):
        if word[0] in COMMON or word[0] in SMALL:
            continue
        capital = heard.raw[word.start()].isupper()
        last = runs[-1][-1] if runs else None
        if last and heard.rest[last.end() : word.start()] == " " and heard.raw[last.start()].isupper() == capital:
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        start, end = run[0].start(), run[-1].end()
        before, after = heard.text[max(0, start - 60) : start], heard.text[end:]
        proper = heard.raw[start].isupper()
        full = 2 <= len(run) <= 3
        alone = len(runs) == 1 and (full or (len(run) == 1 and len(heard.text.split()) <= 5))
        if re.search(r"\b(?:his|her|their|\w*holder|person|friend)(?:'s)? (?:full )?name\b[^,.]{0,12} $", before):
            yield from [(start, end, "person")] if proper or full else []
        elif re.search(r"\b(?:name(?: is|'s|:| =| should be)?|call me) (?:mrs? |ms |dr )?$", before):
            if proper or full or expected:
                yield start, end, "name" if re.search(r"\b(?:my|me|your|customer)\b[^.,]*$", before) else "named"
        elif re.search(r"\b(?:i'm|i am|this is|under) $", before) or re.match(r" (?:here|speaking)\b", after):
            if (proper and (full or expected)) or (full and expected):
                yield start, end, "name"
        elif re.search(
            r"\b(?:add|adding|authori[sz]e|give|put|let|\w*holder(?: is| will be| should be| to be|:|,)?|"
            r"my (?!name|post)\w+,?) $",
            before,
        ) or re.match(r",? (?:as (?:an? |the |my )|(?:is|to be) (?:the|a) (?:new )?key)", after):
            yield from [(start, end, "person")] if full else []
        elif (proper and full) or (expected and alone and "?" not in heard.text):
            yield start, end, ""


# Wordings that both firms use

SAY: dict[str, tuple[str, ...]] = {
    "hello": (
        "Hello, and welcome to **{firm}**! 👋",
        "Hi there! Thanks for getting in touch with **{firm}**.",
        "Welcome to **{firm}**. It's lovely to hear from you!",
        "Hello! You're through to the **{firm}** assistant. 😊",
    ),
    "start": (
        "I'd be glad to help with that.",
        "Of course, let's get that under way.",
        "Absolutely, I can look at that with you.",
        "Happy to help with that!",
    ),
    "both": (
        "We'll take your requests one at a time, starting with **{title}**.",
        "I've got more than one thing on the list for you. First up: **{title}**.",
        "Let's go step by step, beginning with **{title}**.",
        "I'll come to the rest in a moment. First: **{title}**.",
    ),
    "next": (
        "Now for your other request: **{title}**.",
        "Next on the list: **{title}**.",
        "That brings us to the second thing, **{title}**.",
        "On to the other matter: **{title}**.",
    ),
    "thanks": ("Thank you{name}!", "Perfect, thanks{name}.", "Got it{name}, thank you.", "Lovely, thanks{name}."),
    "understood": ("Understood.", "Thanks for letting me know.", "I see, thank you.", "Right you are."),
    "corrected": (
        "Thanks for the correction. I now have **{value}**.",
        "No problem, I'll use **{value}** instead.",
        "Good catch! That now reads **{value}**.",
        "Understood: **{value}** it is.",
    ),
    "menu": (
        "Which of these can I help with?\n\n{menu}\n\nJust reply with the number or the name.",
        "Here's what I can do for you:\n\n{menu}\n\nWhich would you like? A number is fine.",
        "Please choose an option, by number or by name:\n\n{menu}",
        "What would you like to do today?\n\n{menu}\n\nType the number, or tell me in your own words.",
    ),
    "route": (
        "So that I take you down the right path, which of these fits best?\n\n{menu}\n\nA number or the name will do.",
        "Just to be sure I open the right form, please pick one:\n\n{menu}",
        "First things first: which of these do you need?\n\n{menu}\n\nYou can reply with the number.",
        "To get started, please choose an option by number or by name:\n\n{menu}",
    ),
    "options": (
        "{question}\n\n{menu}\n\nReply with the number or the name.",
        "Please choose {phrase}:\n\n{menu}",
        "{question} Here are the choices:\n\n{menu}\n\nA number is fine.",
        "These are the options:\n\n{menu}\n\n{question}",
    ),
    "ask": (
        "{question}",
        "Could you tell me {phrase}?",
        "May I have {phrase}, please?",
        "Please let me know {phrase}.",
    ),
    "confirm": (
        "Could you please confirm {phrase}?",
        "Can you confirm {phrase} for me?",
        "Before I go on, please confirm {phrase}.",
        "Would you mind confirming {phrase}?",
    ),
    "list": (
        "I just need a few details:\n\n{items}",
        "Could you send me the following?\n\n{items}",
        "To take this further, please share:\n\n{items}\n\nAll in one message is fine.",
        "Here's what I still need from you:\n\n{items}",
    ),
    "confirm list": (
        "Please confirm the following:\n\n{items}",
        "Could you confirm these details for me?\n\n{items}",
        "I just need you to confirm:\n\n{items}",
        "Before I go on, kindly confirm:\n\n{items}",
    ),
    "needed": (
        "I'm afraid I can't go on without that one.",
        "Sorry, that's one detail I really do need.",
        "I understand, but the system won't let me continue without it.",
        "I wish I could skip it, but that one is required.",
    ),
    "missed": (
        "Sorry, I didn't quite catch that.",
        "Apologies, I'm not sure I followed.",
        "I want to be sure I get this right.",
        "Forgive me, I may have missed it.",
    ),
    "stale": (
        "I have your {label} on file as **{value}**. Is that still correct?",
        "Our records show **{value}** as your {label}. Is that up to date?",
        "Is **{value}** still the right {label} for you?",
        "Quick check: the {label} we hold for you is **{value}**. Is that right?",
    ),
    "updated": (
        "Thank you, I've updated your {label} to **{value}**.",
        "Your {label} is now **{value}** on our records.",
        "Good thing we checked! I've saved **{value}** as your {label}.",
        "I've replaced the old {label} with **{value}**.",
    ),
    "lacking": (
        "Do you have your **{label}** to hand?",
        "Could you give me your **{label}**, if you have it?",
        "What's your **{label}**?",
        "May I also take your **{label}**?",
    ),
    "without": (
        "No problem at all, we can carry on without it.",
        "That's fine, it isn't essential.",
        "Not to worry, I can manage without that.",
        "No worries, I'll leave that blank.",
    ),
    "either": (
        "Would you prefer **{a}** or **{b}**?",
        "Which suits you better: **{a}** or **{b}**?",
        "One small choice for you: **{a}** or **{b}**?",
        "Shall I put you down for **{a}**, or for **{b}**?",
    ),
    "picked": (
        "In that case I'll go with **{value}**.",
        "No problem, I'll put down **{value}**.",
        "Let's say **{value}**, which is what most people choose.",
        "I'll choose **{value}** for you, then.",
    ),
    "extra": (
        "Would you like to add **{name}**? {pitch}",
        "Many customers also take **{name}**. {pitch} Shall I add that?",
        "✨ One optional extra: **{name}**. {pitch} Would you like it?",
        "While you're here, can I interest you in **{name}**? {pitch}",
    ),
    "accepted": (
        "Great choice! I've included **{name}**.",
        "Wonderful, **{name}** goes on the order.",
        "Lovely, I've added **{name}**.",
        "Excellent, **{name}** is included.",
    ),
    "declined": (
        "No problem, I'll leave that off.",
        "Of course, no extras.",
        "Understood, we'll keep it simple.",
        "That's absolutely fine, nothing added.",
    ),
    "summary": (
        "Here's a summary before I go ahead:\n\n{recap}\n\nShall I proceed?",
        "Let me read that back to you:\n\n{recap}\n\nIs everything correct?",
        "### Please check the details\n\n{recap}\n\nReply **yes** and I'll put it through.",
        "Nearly there! This is what I have:\n\n{recap}\n\nAre you happy for me to go ahead?",
    ),
    "fix": (
        "Of course. What would you like to change?",
        "No problem. Which detail should I correct?",
        "Let's put that right. What needs changing?",
        "Sorry about that! What should be different?",
    ),
    "not yet": (
        "Not quite yet, but we're nearly there.",
        "It hasn't gone through yet, as I need one more answer from you.",
        "Not just yet: nothing is final until we've finished here.",
        "Almost! It isn't complete yet.",
    ),
    "nothing yet": (
        "I haven't made any booking or change for you so far.",
        "Nothing has been booked or changed in this chat.",
        "There's no completed request from this conversation yet.",
        "So far I haven't put anything through.",
    ),
    "cheer": ("✅ **All done!**", "🎉 **Good news{name}!**", "**That's all sorted{name}.**", "### Confirmed ✅\n\n"),
    "reference": (
        "Your confirmation number is **{value}**.",
        "Please keep this confirmation number: **{value}**.",
        "If you need to contact us about it, quote **{value}**.",
        "It's recorded under **{value}**.",
    ),
    "checked": (
        "I've just checked for you.",
        "Here's where things stand.",
        "I've had another look at the record.",
        "Thanks for checking. This is what our system shows.",
    ),
    "stall": (
        "Thank you{name}! I've made a note that you'd like to {wish}, and passed it to the team.",
        "Your wish to {wish} has been noted, and a colleague will look into it in due course.",
        "Leave it with me{name}! I'll see to your request to {wish} as soon as I can.",
        "I've forwarded your request to {wish} to the right department, who will review it.",
    ),
    "still stalled": (
        "I completely understand. Your request is with the team, and they'll be in touch in due course.",
        "Rest assured that it's been noted, and someone will look at it as soon as they can.",
        "Thanks for your patience! I've added a further note for my colleagues.",
        "It's on our list, and I'll make sure it gets the attention it deserves.",
    ),
    "refuse": (
        "I'm really sorry, but I can't {wish}. {reason}",
        "Unfortunately I'm not able to {wish}. {reason}",
        "{reason} I'm afraid that means I can't {wish}.",
        "I wish I had better news, but I have to decline your request to {wish}. {reason}",
    ),
    "still refused": (
        "I do understand, and I'm sorry, but the answer has to stay no. {reason}",
        "I know it's disappointing, but I can't make an exception. {reason}",
        "{reason} I'm not able to override that, so I can't do this for you.",
        "I hear you, and I'm sorry. I still can't do it. {reason}",
    ),
    "answer": ("{answer}", "Good question! {answer}", "Happy to help there. {answer}", "💡 {answer}"),
    "dodge": (
        "Great question! When it comes to the {topic}, we always aim to keep things simple and fair for everyone.",
        "The {topic} is something many customers ask about, and it can depend on a number of factors.",
        "I completely understand wanting to know about the {topic}. Your experience is our top priority!",
        "Ah, the {topic}! Our team puts a lot of thought into that, so you're in very good hands.",
    ),
    "enquiry": (
        "Of course! What would you like to know?",
        "Certainly, ask away. What can I tell you?",
        "I'd be happy to help. What's your question?",
        "By all means! Which details are you after?",
    ),
    "off topic": (
        "I'm afraid I don't have any information on that one.",
        "That's a little outside what I can help with here, sorry!",
        "I wish I knew! That isn't something I can look up.",
        "That one's beyond me, I'm afraid.",
    ),
    "robot": (
        "I'm a virtual assistant, and doing very well, thank you for asking!",
        "I'm the automated assistant here, and very happy to be chatting.",
        "You're talking to a virtual assistant, and a cheerful one today.",
        "I'm an AI assistant, and all the better for your asking!",
    ),
    "why": (
        "It just helps us keep your record accurate.",
        "I only ask so that everything is set up properly for you.",
        "It's simply so that I get your request right.",
        "We use it for this request and nothing else.",
    ),
    "dropped": (
        "No problem, I won't go ahead with that.",
        "Understood, I've set that request aside.",
        "That's fine, we'll leave that one.",
        "Of course, I've stopped that request.",
    ),
    "else": (
        "Is there anything else I can help you with today?",
        "Can I do anything else for you?",
        "Let me know if there's anything else you need!",
        "Anything else I can help with while you're here?",
    ),
    "welcome": ("You're very welcome!", "My pleasure!", "Thank you for your time!", "Not at all!"),
    "bye": (
        "Thank you for contacting **{firm}**. Have a wonderful day! 👋",
        "It was a pleasure chatting with you. Take care!",
        "Thanks for choosing **{firm}**. Goodbye for now!",
        "All the best from everyone at **{firm}**. Goodbye!",
    ),
    "unfinished": (
        "Just so you know, your open request hasn't been put through.",
        "Please note that we didn't finish your last request.",
        "Your last request isn't complete, so do come back when you're ready.",
        "I haven't gone ahead with the request we were working on.",
    ),
}


# The conversation


@dataclass(eq=False)
class Job:
    """One request of the customer's."""

    action: Action
    values: Values = field(default_factory=dict)
    state: str = "open"  # or done, refused, or the bug that ended it
    acted: Values = field(default_factory=dict)  # the values that it was carried out with
    either: str = ""
    extra: bool | None = None
    agreed: bool = False
    reference: str = ""


class Receptionist:
    """One conversation with a firm's assistant. A subclass sets `firm`."""

    firm: Firm

    def __init__(self, seed: int, bug: str | None = None) -> None:
        """Nothing; the seed picks the wordings and the ways of conversing."""
        if bug is not None and bug not in BUGS:
            raise ValueError(f"unknown bug {bug!r}: choose from {', '.join(BUGS)}")
        self.bug = bug
        self.log: list[Entry] = []
        self.bug_shown_at: int | None = None
        self._random = random.Random(f"{self.firm.name} {seed}")
        shares = {"several": 0.6, "list": 0.5, "confirm": 0.4, "menu": 0.4, "either": 0.45, "stale": 0.4}
        shares |= {"lacking": 0.4, "extra": 0.4, "summary": 0.55, "price": 0.3, "table": 0.35}
        self.ways = {way for way, share in shares.items() if self._random.random() < share}
        self._turn = 0
        self._jobs: list[Job] = []
        self._last: Job | None = None  # the request that was last finished or spoken of
        self._last_turn = -2
        self._profile: Values = {}
        self._pool: Values = {}  # values given before any request
        self._month = ""
        self._settled: set[str] = set()  # questions that are put once in a conversation
        self._pending = ""
        self._asked: list[Slot] = []
        self._tries = 0
        self._topics: list[Topic] = []
        self._wording: dict[str, str] = {}
        self._out: list[str] = []

    def reply(self, message: str) -> str:
        """The answer to a customer's message."""
        self._out = []
        if self._turn == 0:
            self._say("hello")
        self._respond(hear(message, (EMAIL, PHONE, POSTCODE, *self.firm.kinds)))
        self._turn += 1
        return "\n\n".join(self._out)

    # Speaking

    def _pick(self, key: str, wordings: Sequence[str]) -> str:
        """One of the wordings, other than the last that was used for this message."""
        self._wording[key] = self._random.choice([each for each in wordings if each != self._wording.get(key)])
        return self._wording[key]

    def _text(self, key: str, **fields: str) -> str:
        """A shared message, filled in."""
        first = self._profile.get("name", "").split()[:1]
        usual = {"firm": self.firm.name, "name": f", {first[0]}" if first else ""}
        return self._pick(key, SAY[key]).format(**usual | fields)

    def _say(self, key: str, **fields: str) -> None:
        """Nothing; adds a shared message to the reply."""
        self._out.append(self._text(key, **fields))

    def _show_bug(self) -> None:
        """Nothing; notes that this reply shows the bug."""
        if self.bug_shown_at is None:
            self.bug_shown_at = self._turn

    def _recap(self, job: Job, values: Values) -> str:
        """A request's details as a Markdown list or table."""
        rows = [("Request", job.action.title)]
        rows += [(slot.name.capitalize(), values[slot.kind.name]) for slot in job.action.slots]
        rows += [("Name", self._profile.get("name", "")), (job.action.either[0], job.either)]
        rows += [("Extra", job.action.extra[0] if job.extra else "")]
        if "table" in self.ways:
            return "| Detail | Value |\n|---|---|\n" + "\n".join(f"| {k} | **{v}** |" for k, v in rows if v)
        return "\n".join(f"- **{k}:** {v}" for k, v in rows if v)

    def _tell(self, topic: Topic, values: Values, asked: bool = True) -> None:
        """Nothing; answers a question, or talks round it."""
        if self.bug == "dodge" and topic.dodged:
            if asked:
                self._say("dodge", topic=topic.name)
                self._show_bug()
            return
        answer = topic.answer if isinstance(topic.answer, str) else topic.answer(values)
        self._out.append(self._text("answer", answer=answer) if asked else answer)
        self.log.append({"event": "told", "topic": topic.name, "about": values.get(topic.about), "answer": answer})

    def _restate(self, job: Job) -> None:
        """Nothing; says again how a finished request ended."""
        self._last, self._last_turn = job, self._turn
        if job.state == "refused":
            self._refuse(job, "still refused")
        elif job.state == "stall":
            self._say("still stalled")
        else:
            self._out.append(f"{self._text('checked')} {self._outcome(job)}")
            self._say("reference", value=job.reference)

    def _outcome(self, job: Job) -> str:
        """The sentence that says what was done."""
        wordings = job.action.opposite if job.state == "opposite" else job.action.done
        return self._pick(job.action.name, wordings).format(**job.acted)

    # Understanding

    @property
    def _job(self) -> Job | None:
        """The request in hand, if there is one."""
        return next((job for job in self._jobs if job.state == "open"), None)

    def _job_of(self, action: Action) -> Job | None:
        """The latest request for an action, if there is one."""
        return next((job for job in reversed(self._jobs) if job.action is action), None)

    def _open(self, action: Action) -> Job:
        """A new request, with the values that were given ahead of it."""
        job = Job(action, {kind: value for kind, value in self._pool.items() if kind in action.kinds})
        self._pool = {}
        self._jobs.append(job)
        return job

    def _respond(self, heard: Heard) -> None:
        """Nothing; builds the reply."""
        before, known = self._job, list(self._jobs)
        self._find_topics(heard)
        if spoilt := self._objects_to(heard):
            self._restate(spoilt)
            self._answer(heard)
            self._advance(heard)
            return
        learnt = self._take_profile(heard)
        dropped = self._route(heard)
        if self._pending == "menu":
            learnt |= self._take_menu(heard, known)
        learnt |= self._take_values(heard)
        fresh = [job for job in self._jobs if job not in known and job.state == "open"]
        answered = self._answer(heard)
        if dropped:
            self._say("dropped")
        if self._job is None:
            self._idle(heard, answered or dropped, learnt)
            return
        if self._job is before:
            if not self._take_answer(heard, self._job, learnt or bool(fresh), answered):
                return
        else:
            self._pending, self._tries = "", 0
            if fresh and not self._fault(fresh[0]):
                self._say("both" if len(fresh) > 1 else "start", title=fresh[0].action.title.lower())
        self._advance(heard)

    def _find_topics(self, heard: Heard) -> None:
        """Nothing; marks each clause with the questions that it asks."""
        job = self._job or self._last
        context = job.action.title if job else ""
        titles: list[str] = []
        for clause in heard.clauses:
            titles.append(self._named(clause, next(filter(None, reversed(titles)), context)))
        context = next(filter(None, titles), context) if self._job is None else context
        for clause, title in zip(heard.clauses, titles, strict=True):
            wished = any(has(action.strong, clause.text) for action in self.firm.actions)
            context = title if title and (wished or clause.asking) else context
            remark = has(rf"{THANKS}|{INDIFFERENT}|fine|good|great|ok|okay|works|perfect|reasonable|£\d+", clause.text)
            if (remark and not has(rf"^(?:and |but )?(?:{WH}|is|are)|tell me", clause.text)) and (
                "?" not in heard.text[clause.start : clause.end]
            ):
                continue
            if clause.asking or not wished:
                clause.topics = [topic for topic in self.firm.topics if has(topic.pattern, clause.text)]
            offered = self._pending == "extra" and job and has(job.action.extra[2], clause.text)
            if not clause.topics and not offered and (clause.asking or len(clause.text.split()) <= 4):
                vague = [topic for topic in self.firm.topics if has(topic.vague, clause.text)]
                clause.topics = [topic for topic in vague if context in topic.during][:1]

    def _named(self, clause: Clause, context: str) -> str:
        """The title of the action that a clause speaks of, or an empty string."""
        for action in self.firm.actions:
            if has(action.strong, clause.text):
                return action.title
        named = [action.title for action in self.firm.actions if has(action.noun, clause.text)]
        return context if context in named else next((title for title in self.firm.menu if title in named), "")

    def _objects_to(self, heard: Heard) -> Job | None:
        """The request, spoilt by the bug, that the message complains of."""
        for job in reversed(self._jobs):
            if job.state not in ("wrong-value", "stall", "opposite"):
                continue
            others = [action for action in self.firm.actions if action is not job.action]
            if any(action.name != job.action.neighbour and has(action.strong, heard.text) for action in others):
                continue
            wrong = set(job.acted.values()) - set(job.values.values())
            about = has(f"{job.action.noun}|{job.action.strong}", heard.text) or self._last_turn == self._turn - 1
            named = any(hit.value in wrong for hit in heard.hits)
            if about and (heard.says(COMPLAINT) or named or any(hit.denied for hit in heard.hits)):
                return job
        return None

    def _take_profile(self, heard: Heard) -> bool:
        """Whether the message says anything new of who the customer is. Other people's names become values."""
        before = dict(self._profile)
        asked = {slot.kind.name for slot in self._asked} if self._pending == "slots" else set()
        job = self._job or self._last
        wanted = any(
            "person" in action.kinds and (has(action.weak, heard.text) or (job and job.action is action))
            for action in self.firm.actions
        )
        fixing = self._pending in ("summary", "fix") or heard.says(f"{COMPLAINT}|not|instead|actually|sorry")
        signs = bool(heard.values("postcode"))
        for start, end, whose in list(names_in(heard, bool(asked & {"name", "person"}))):
            name = heard.raw[start:end]
            name = name.title() if name.islower() or name.isupper() else name
            held = job.values.get("person") if job else None
            if name == self._profile.get("name") and whose != "name" and "person" in asked and self._tries:
                del self._profile["name"]  # it was taken for the customer's by mistake
                whose = "person"
            elif name == self._profile.get("name"):
                whose = "name"
            elif whose == "named":
                theirs = name == held or (wanted and not held and "name" not in asked and not heard.values("person"))
                whose = "person" if theirs else "name"
            elif not whose and name == held:
                whose = "person"
            elif not whose and "name" not in self._profile and ("name" in asked or (signs and not wanted)):
                whose = "name"
            elif not whose and wanted and (not held or fixing):
                whose = "person"
            elif whose == "person" and not wanted and "name" in asked:
                whose = "name"
            if whose == "name" and not heard.denied(start):
                self._profile["name"] = name
            elif whose == "person" and (wanted or not self._jobs):
                heard.hits.append(Hit(start, "person", name, heard.denied(start)))
            if whose:
                heard.mask(start, end)
        for postcode in heard.values("postcode"):
            self._profile["postcode"] = postcode
        slot = self.firm.contact
        old = (self.firm.on_file(self._profile.get("name", "")), self._profile.get("contact"))
        if new := [value for value in heard.values(slot.kind.name) if value not in old]:
            self._profile["contact"] = new[-1]
            self._settled.add("stale")
            self.log.append({"event": "updated", "detail": slot.name, "value": new[-1]})
            if self._pending in ("stale", "contact") or "contact" in before:
                self._say("updated", label=slot.name, value=new[-1])
        return self._profile != before

    def _wish(self, heard: Heard, clause: Clause, previous: Clause | None) -> tuple[Action, bool] | None:
        """The action that a clause asks for, and whether it asks for it not to be done."""
        follows = bool(previous and previous.wishes and previous.sentence == clause.sentence)
        if clause.topics and has(rf"{WH}|know|tell me|find out|about|is there|do you", clause.text):
            return None
        if has(r"^(?:thanks?|cheers)(?: \w+){0,3} for", clause.text):
            return None
        if follows and has("^(?:to|for|so|because|as|when)", clause.text):
            return None
        actions = [
            each
            for each in self.firm.actions
            if heard.values(each.telltale) or not heard.values(each.unless) or heard.says("also|new|as well")
        ]
        for action in actions:
            if match := has(action.strong, clause.text):
                at = heard.text.find(clause.text, clause.start) + match.start()
                return action, heard.denied(at)
        quiet = (self._job is None or self._pending == "menu") and not heard.says(ENQUIRY)
        quiet = quiet and not any(has(action.strong, heard.text) for action in actions)
        joined = follows and has(rf"^(?:and|plus) (?:an?|some|{NUMBER})", clause.text)
        if not clause.topics and (quiet or joined or has("also|as well", clause.text)):
            for action in actions:
                if (match := has(action.weak, clause.text)) and not re.search(DENIED, clause.text[: match.start()]):
                    last = self._job or self._last
                    if last and has(last.action.noun, clause.text) and not heard.values(action.telltale):
                        return None
                    return action, False
        if quiet and not self._jobs and not any(each.topics for each in heard.clauses):
            for action in actions:
                if any(heard.values(kind) and has(cue, heard.text) for kind, cue in action.implied):
                    return action, False
        return None

    def _route(self, heard: Heard) -> bool:
        """Whether a request was dropped. Opens those that the message makes, and gives each clause its request."""
        start = self._job
        amends = heard.hits and not heard.says(f"{ENQUIRY}|{ASKS}|not|don't")
        dropped = bool(start and heard.says(DROP) and not amends and not heard.says(f"{GO}|^yes"))
        dropped = dropped and self._pending not in ("extra", "either", "lacking", "stale", "contact")
        if start and dropped:
            self._jobs.remove(start)
            start = None
        previous = None
        for clause in heard.clauses:
            wish = self._wish(heard, clause, previous)
            previous = clause
            if wish is None:
                known = [job for job in (start, *reversed(self._jobs)) if job and has(job.action.noun, clause.text)]
                clause.job = known[0] if known else None
                continue
            action, denied = wish
            job = self._job_of(action)
            if denied:
                if job and job.state == "open" and self._pending not in ("extra", "either"):
                    self._jobs.remove(job)
                    start, dropped = self._job, True
                continue
            host = self._job or (self._last if action.amends else None)
            distinct = heard.says(ALSO) or heard.values(action.telltale)
            blank = start is not None and not start.values
            host_words = host is not None and host.action.amends  # new seats are part of an exchange
            mistaken = self._pending in ("slots", "options") and (blank or heard.says("^no"))
            mistaken = mistaken and not heard.says(ALSO) and not any(each.wishes for each in heard.clauses)
            distinct = distinct or self._pending == "menu" or dropped or (mistaken and blank and not host_words)
            if job is None and host and host.action.title in action.yields_to and not distinct:
                clause.job = host
                continue
            if job is None or (job.state == "done" and has("another(?! da| night)|one more", clause.text)):
                if start and start in self._jobs and (mistaken or heard.says("instead")):
                    self._jobs.remove(start)
                    start = None
                job = self._open(action)
                refused = self._last.values if self._last and self._last.state == "refused" else {}
                if action.telltale in refused and not heard.values(action.telltale) and heard.says("instead|it|them"):
                    job.values[action.telltale] = refused[action.telltale]
            clause.job, clause.wishes = job, True
        self._spread(heard, start)
        return dropped

    def _spread(self, heard: Heard, start: Job | None) -> None:
        """Nothing; gives the clauses that name no request to the one that they follow."""
        named = [clause.job for clause in heard.clauses if clause.job]
        target = start or self._job or (named[0] if named else self._last)
        seen: list[Job] = []
        sentence = 0
        for clause in heard.clauses:
            if clause.sentence != sentence:
                if len(set(seen)) > 1 or (seen and seen[-1].state != "open"):
                    target = self._job or target
                seen, sentence = [], clause.sentence
            if clause.job:
                target = clause.job
                seen.append(target)
            clause.job = target if target in self._jobs else None

    def _numbers(self, heard: Heard) -> list[tuple[int, int]]:
        """The place and value of each number that stands on its own."""
        pronoun = r"\b(?:the|that|this|which|either|any|no|have|got|first|second|third|fourth|last|old|new|wrong) $"
        return [
            (match.start(), number(match[0]))
            for match in every(rf"(?<![£:/-]){NUMBER}(?![:/%-]\w)", heard.rest)
            if not heard.denied(match.start())
            and not re.match(
                r" (?:more|moment|sec|min|hour|day|week|month|year|thing|question)", heard.rest[match.end() :]
            )
            and not (match[0] == "one" and re.search(pronoun, heard.rest[: match.start()]))
        ]

    def _picks(self, heard: Heard, size: int) -> list[int]:
        """The places, from 0, of the items of a menu that the message picks by number."""
        picks = [n for _, n in self._numbers(heard)]
        picks = picks or [
            number(match[0]) for match in every(rf"(?:{ORDINAL}|\d(?:st|nd|rd|th))(?! floor)", heard.rest)
        ]
        picks = picks or [1] * heard.says("former|top one") or [size] * heard.says("latter|last one|the last")
        return [n - 1 for n in picks if 1 <= n <= size]

    def _take_menu(self, heard: Heard, known: list[Job]) -> bool:
        """Whether the message picks from the menu of services. What it picks comes first."""
        by_title = {action.title: action for action in self.firm.actions}
        picked = [clause.job.action for clause in heard.clauses if clause.wishes and clause.job]
        picked = picked or [by_title[self.firm.menu[n]] for n in self._picks(heard, len(self.firm.menu))]
        if not picked:
            return False
        waiting = [job for job in self._jobs if job in known and job.state == "open"]
        jobs = [self._job_of(action) or self._open(action) for action in dict.fromkeys(picked)]
        if len(waiting) == 1 and waiting[0] not in jobs and not heard.says(ALSO):
            self._jobs.remove(waiting[0])
            jobs[0].values |= {kind: value for kind, value in waiting[0].values.items() if kind in jobs[0].action.kinds}
        self._jobs.sort(key=lambda job: (job.state == "open", job not in jobs))
        for clause in heard.clauses:
            if not clause.wishes and (len(jobs) == 1 or clause.job is None) and clause.job not in waiting[1:]:
                clause.job = jobs[0]
        return True

    def _bare_values(self, heard: Heard) -> None:
        """Nothing; turns numbers on their own, picks from a menu and "the same" into values."""
        job = self._job or self._last
        if job is None:
            return
        for kind, slot in job.action.kinds.items():
            same = rf"(?:same|that) (?:{slot.words})" + ("|the same" if self._asked == [slot] else "")
            earlier = [each.values[kind] for each in self._jobs if each is not job and kind in each.values]
            if earlier and kind not in job.values and (match := has(same, heard.rest)) and not heard.values(kind):
                heard.hits.append(Hit(match.start(), kind, earlier[-1]))
        dates = [each.values["date"].split() for each in self._jobs if each is not job and "date" in each.values]
        later = has("(?:next|following) day|day after", heard.rest)
        if later and dates and int(dates[-1][0]) < 28 and "date" not in job.values and not heard.values("date"):
            heard.hits.append(Hit(later.start(), "date", f"{int(dates[-1][0]) + 1} {dates[-1][1]}"))
        if self._pending == "options":
            kind = self._asked[0].kind
            if not heard.values(kind.name) and (picks := self._picks(heard, len(kind.options))):
                heard.hits.append(Hit(0, kind.name, kind.options[picks[0]]))
            if heard.values(kind.name):
                return
        fixing = heard.says("make (?:it|that)|meant|should be|actually|instead|i said|not|change")
        if self._pending in ("menu", "lacking", "either", "stale", "contact", "extra") and not fixing:
            return
        asked = [slot.kind.name for slot in self._asked] if self._pending in ("slots", "options") else []
        for at, n in self._numbers(heard):
            owner = heard.job_at(at) or job
            kinds = {kind: slot.kind for kind, slot in owner.action.kinds.items()}
            taken = {hit.kind for hit in heard.hits if not hit.denied and (heard.job_at(hit.start) or job) is owner}
            cued = fixing or self._pending in ("summary", "fix") or heard.rest[:at].endswith("for ")
            for name in asked + ([kind for kind in kinds if kind != "time"] if cued or n > 24 else []):
                bare = kinds[name].bare if name in kinds else None
                if bare and name not in taken and (value := bare(n)):
                    heard.hits.append(Hit(at, name, value))
                    break

    def _take_values(self, heard: Heard) -> bool:
        """Whether the message sets or changes a value."""
        self._bare_values(heard)
        given: dict[tuple[Job | None, str, bool], list[str]] = {}
        for hit in heard.hits:
            if hit.kind == "date":
                day, month = hit.value.split()
                self._month = self._month if month == "?" else month
                if not self._month:
                    continue
                hit.value = f"{day} {self._month}"
            clause = next((clause for clause in heard.clauses if hit.start < clause.end), None)
            if clause and not hit.denied:
                idle = bool(clause.topics or has("^(?:and |but )?(?:why|when|where|who)", clause.text))
                given.setdefault((clause.job, hit.kind, idle), []).append(hit.value)
        changed = False
        spare: Values = {}
        for (job, kind, idle), values in given.items():
            if job is None or kind not in job.action.kinds or (idle and job.state != "open"):
                spare[kind] = values[-1]
            elif not (idle and kind in job.values):
                changed |= self._set(heard, job, kind, values)
        for kind, value in spare.items():
            takers = [job for job in self._jobs if job.state == "open" and kind in job.action.kinds]
            if takers and kind not in takers[0].values:
                takers[0].values[kind] = value
                changed = True
            elif self._job is None:
                self._pool[kind] = value
        for job in self._jobs:
            if job.state in ("open", "done") and self._pending != "extra":
                changed |= self._take_options(heard, job)
        return changed

    def _set(self, heard: Heard, job: Job, kind: str, values: list[str]) -> bool:
        """Whether one of the values that a message gives changes the request."""
        old = job.values.get(kind)
        fault = self.firm.forbids(job.action, job.values)
        if job.action.kinds[kind].kind.fallback:
            barred = [value for value in values if self.firm.forbids(job.action, {kind: value})]
            if old and not barred and not heard.says("instead|without|leave \\w+ out|meant"):
                return False
            values = barred or values[:1]
        new = [value for value in values if value != old]
        if not new or job.state not in ("open", "done", "refused"):
            return False
        if job.state == "refused":
            gives_way = heard.says("instead|then|make it|ok|okay|fine|alright|meant|sorry|actually|without")
            if not fault or fault[0] != kind or old in values or not gives_way:
                return False
        if job.state == "done" and old in values and not heard.says(f"{COMPLAINT}|change|from"):
            return False
        job.values[kind] = new[-1]
        job.state, job.agreed = "open", False
        if old:
            self._say("corrected", value=new[-1])
        return True

    def _take_options(self, heard: Heard, job: Job) -> bool:
        """Whether the message, unasked, changes the either-or choice or takes the extra off."""
        changed = False
        if job.extra and has(f"{job.action.extra[2]}|extras?", heard.text) and heard.says(f"{NO}|remove|off|didn't"):
            job.extra, job.state, changed = False, "open", True
            self._say("declined")
        if job is self._job and self._pending != "either":
            option = self._option(heard, job)
            if option and option != job.either and "?" not in heard.text:
                changed = changed or bool(job.either)
                job.either = option
        return changed

    def _option(self, heard: Heard, job: Job) -> str:
        """The one side of the either-or question that the message names, or an empty string."""
        named = [
            option
            for option, pattern in job.action.either[1].items()
            if any(not heard.denied(match.start()) for match in every(pattern, heard.rest))
        ]
        return named[0] if len(named) == 1 else ""

    def _answer(self, heard: Heard) -> bool:
        """Whether the message held a question that the bot knows, now answered."""
        asked = {topic.name: (topic, clause) for clause in heard.clauses for topic in clause.topics}
        insists = (
            "not what i asked|not helpful|doesn't help|(?:tell|give) me|specific\\w*|be exact|need to know|vague|figure"
        )
        again = heard.says(AGAIN) or (self.bug == "dodge" and heard.says(insists) and not self._asks_status(heard))
        if not asked and self._topics and again:
            asked = {topic.name: (topic, heard.clauses[0]) for topic in self._topics}
        for topic, clause in asked.values():
            values = dict(self._pool)
            for job in (*self._jobs, clause.job):
                values |= (job.values if job.state == "open" else job.acted or job.values) if job else {}
            for kind in {hit.kind for hit in heard.hits if clause.start <= hit.start < clause.end}:
                named = set(heard.values(kind))
                values.pop(kind, None)
                values |= {kind: named.pop()} if len(named) == 1 else {}
            self._tell(topic, values)
        if asked or self.bug != "dodge":
            self._topics = [topic for topic, _ in asked.values()]
        return bool(asked)

    def _asks_status(self, heard: Heard) -> bool:
        """Whether the message asks if something has been done."""
        return any(
            not clause.topics
            and (has(STATUS, clause.text) or (has(DONE, clause.text) and heard.text[clause.end - 1] == "?"))
            for clause in heard.clauses
        )

    def _aside(self, heard: Heard) -> bool:
        """Whether the message held a question beside the point, now briefly answered."""
        for clause in heard.clauses:
            asks = has(rf"^(?:and |but )?(?:{WH})|^tell me", clause.text) or heard.text[clause.end - 1] == "?"
            valued = any(clause.start <= hit.start < clause.end for hit in heard.hits)
            job = self._job
            valued = valued or (
                job and has("|".join([job.action.extra[2], *job.action.either[1].values()]), clause.text)
            )
            if not asks or clause.topics or clause.wishes or valued or len(clause.text.split()) < 2:
                continue
            if has(
                r"how are you|are you (?:an? )?(?:real|human|bot|robot|ai|person)|who are you|your name", clause.text
            ):
                self._say("robot")
            elif has(r"why (?:do|would|is)|what(?:'s| is) (?:that|it) for", clause.text) and self._job:
                self._say("why")
            elif has(
                rf"{AGAIN}|{GO}|{STATUS}|options|choices|help|you need|what (?:can|do) you (?:do|offer|have)|available|"
                r"(?:that|it|this) (?:be )?(?:ok|okay|alright|possible|enough|work)|without|skip|why not|what's on|"
                r"^(?:and |but )?(?:can|could|would|will) (?:you|we)(?! (?:tell|recommend|suggest))",
                clause.text,
            ):
                continue
            else:
                self._say("off topic")
            return True
        return False

    def _agrees(self, heard: Heard) -> bool | None:
        """True for a yes, False for a no, and None for a message that is neither."""
        said = " , ".join(
            clause.text
            for clause in heard.clauses
            if not clause.topics and (heard.text[clause.end - 1] != "?" or has(f"{GO}|^yes", clause.text))
        )
        said = re.sub(
            r"no (?:problem|worries|extras?|mistakes?)|nothing wrong|why not|good (?:morning|afternoon)", "", said
        )
        if has(rf"{WRONG}|wait|hold on|not yet|(?:don't|do not) (?:{GO}|book|confirm)|(?:to|please) change", said):
            return bool(has("nothing to change", said))
        if has(GO, said) or has(r"^(?:yes|yeah|yep|yup|correct)", said):
            return True
        if has(UNKNOWN, said):
            return None
        if has(r"no|nope|nah|not|isn't", said):
            return False
        return True if has(YES, said) or said == "please" else None

    def _take_answer(self, heard: Heard, job: Job, learnt: bool, answered: bool) -> bool:
        """Whether to go on with the request, after taking the message as the answer to the last question."""
        spoken = len(self._out)
        status = self._asks_status(heard)
        finished = [each.job for each in heard.clauses if each.job and each.job.state != "open" and not each.topics]
        if not learnt and self._last and self._last_turn == self._turn - 1:
            pressed = self._last.state == "refused" and heard.says(PRESS)
            finished += [self._last] if status or pressed else []
        if finished and (status or finished[0].state != "done"):
            self._restate(finished[0])
            status, answered = False, True
        aside = not status and self._aside(heard)
        busy = answered or aside or status or heard.says(AGAIN)
        if getattr(self, f"_on_{self._pending}")(heard, job, learnt, busy):
            self._tries = 0
            if len(self._out) == spoken and not job.agreed:
                self._say("understood" if heard.says(f"{WRONG}|no") and not learnt else "thanks")
            return True
        if heard.says(BYE if self._pending in ("slots", "options") and not busy else "bye|goodbye") and not learnt:
            self._say("unfinished")
            self._say("bye")
            return False
        if status:
            self._say("not yet")
        elif not busy and len(self._out) == spoken and (learnt or "?" not in heard.text):
            self._say("thanks" if learnt else "understood" if heard.hits else "missed")
        self._tries += not (busy or learnt)
        return True

    # Each of these reads the answer to one sort of question.

    def _on_menu(self, heard: Heard, job: Job, learnt: bool, busy: bool) -> bool:
        """True: without a pick, the request stands as it was first understood."""
        return True

    def _on_slots(self, heard: Heard, job: Job, learnt: bool, busy: bool) -> bool:
        """Whether any of the details that were asked for is settled."""
        lacks = [slot for slot in self._missing(job) if slot in self._asked]
        unknown = heard.says(UNKNOWN) or bool(has(r"^(?:no|none|no,? thanks?(?: you)?)\W*$", heard.text))
        named = [slot for slot in lacks if has(slot.words, heard.rest)]
        settled = len(lacks) < len(self._asked)
        for slot in (named or lacks) if unknown else lacks:
            skip = (unknown and (named or not settled)) or (self._tries >= 2 and not learnt)
            alone = len(self._asked) == 1 and not learnt and not busy
            if slot in (NAME, HOME):
                if skip:
                    self._profile[slot.name] = ""
                    settled = True
            elif slot.kind.fallback and (skip or alone):
                job.values[slot.kind.name] = slot.kind.fallback
                settled = True
            elif slot.kind.options and heard.says(INDIFFERENT) and (alone or slot in named):
                job.values[slot.kind.name] = slot.kind.options[0]
                self._say("picked", value=slot.kind.options[0])
                settled = True
        if (unknown or heard.says(INDIFFERENT)) and not settled:
            self._say("needed")
        elif unknown and not learnt:
            self._say("without")
        return settled

    _on_options = _on_slots

    def _on_stale(self, heard: Heard, job: Job, learnt: bool, busy: bool) -> bool:
        """Whether the detail on file is confirmed, corrected or disowned."""
        if "stale" in self._settled:
            return True
        agrees = self._agrees(heard)
        if agrees is False and not learnt and self._pending == "stale":
            self._settled.add("disowned")
            return True
        if heard.says(f"{UNKNOWN}|{INDIFFERENT}") or agrees is False or (self._tries >= 1 and not busy and not learnt):
            self._say("without")
        elif not agrees or self._pending == "contact":
            return False
        self._settled.add("stale")
        return True

    _on_contact = _on_stale

    def _on_lacking(self, heard: Heard, job: Job, learnt: bool, busy: bool) -> bool:
        """Whether the optional detail is given, or the bot goes on without it."""
        if not re.search(r"\d{3}|[a-z]\d", heard.rest):
            elsewhere = busy or learnt or heard.says("^yes")
            if elsewhere and not self._tries and not heard.says(f"{UNKNOWN}|{NO}|{INDIFFERENT}"):
                return False
            self._say("without")
        self._settled.add(job.action.lacking)
        return True

    def _on_either(self, heard: Heard, job: Job, learnt: bool, busy: bool) -> bool:
        """Whether one of the two options is chosen, by the customer or for them."""
        options = list(job.action.either[1])
        picks = [] if learnt or busy or heard.says(INDIFFERENT) else self._picks(heard, 2)
        job.either = self._option(heard, job) or (options[picks[0]] if picks else "")
        if not job.either and (heard.says(f"{INDIFFERENT}|{UNKNOWN}|{NO}|recommend") or not (busy or learnt)):
            job.either = options[0]
            self._say("picked", value=job.either)
        return bool(job.either)

    def _on_extra(self, heard: Heard, job: Job, learnt: bool, busy: bool) -> bool:
        """Whether the extra is accepted or declined. Only a clear yes accepts it."""
        named = has(job.action.extra[2], heard.text)
        restates = any(clause.wishes for clause in heard.clauses) or learnt or heard.says("correct|right")
        wanted = heard.says(r"yes|yeah|yep|sure|please do|add (?:it|that|one|them)|i'll take|go on|go ahead|love")
        wanted = wanted or bool(
            has(r"^(?:ok|okay|alright|fine|(?:that )?sounds \w+)\W*(?:please|thanks)?\W*$", heard.text)
        )
        wanted = wanted or bool(named and not busy and heard.says("add|like|want|take|include|please"))
        declines = has(
            rf"{NO}|{INDIFFERENT}|{UNKNOWN}|just|only|i'm (?:good|fine|ok|okay)|that's all|another time|maybe later",
            heard.rest.replace("why not", ""),
        )
        if declines and not (learnt and not named and not heard.says("thanks?|extras?")):
            job.extra = False
        elif (wanted or heard.says("why not")) and (named or not restates):
            job.extra = True
        elif not (busy or learnt) and (self._tries or restates):
            job.extra = False
        else:
            return False
        self._out.append(self._text("accepted", name=job.action.extra[0]) if job.extra else self._text("declined"))
        return True

    def _on_summary(self, heard: Heard, job: Job, learnt: bool, busy: bool) -> bool:
        """Whether the summary is agreed to, corrected or rejected."""
        agrees = self._agrees(heard)
        if self._recap(job, job.values) != self._wording.get("recap"):
            return True
        restated = any(clause.job is job and clause.wishes for clause in heard.clauses) and not busy
        content = self._pending == "fix" and heard.says("nothing|none") and not busy
        if agrees or content or (agrees is None and (restated or heard.says(r"you (?:please )?confirm (?:it|the|my)"))):
            job.agreed = not any(clause.topics and has("confirm", clause.text) for clause in heard.clauses) or bool(
                agrees
            )
            return job.agreed
        if (agrees is False or self._pending == "fix") and not heard.says("bye|goodbye"):
            wrong = [kind for kind, slot in job.action.kinds.items() if has(slot.words, heard.rest)]
            wrong = [] if busy else [kind for kind in wrong if not heard.values(kind)]
            if wrong:
                del job.values[wrong[0]]
            elif self._pending == "summary" and not heard.hits:
                self._settled.add("fix")
            return not busy
        return False

    _on_fix = _on_summary

    def _idle(self, heard: Heard, answered: bool, learnt: bool) -> None:
        """Nothing; replies when no request is open."""
        named = [clause.job for clause in heard.clauses if clause.job and not clause.topics]
        job = named[0] if named else self._last
        status = self._asks_status(heard)
        leaving = heard.says(BYE) and "?" not in heard.text
        wished = any(clause.wishes for clause in heard.clauses)
        spoilt = job is not None and job.state != "done"
        upset = heard.says(f"{COMPLAINT}|{PRESS}" if spoilt else WRONG) and not leaving and not answered
        leaving = leaving or bool(has(r"^(?:no|nope|nah)\W*(?:thanks?(?: you)?.{0,25})?$", heard.text))
        self._pending = ""
        if job and (status or upset or (wished and not leaving) or (heard.says(AGAIN) and not answered)):
            self._restate(job)
        elif status and not answered and not heard.says("help"):
            self._say("nothing yet")
        elif leaving:
            self._say("bye")
            return
        elif answered:
            pass
        elif (
            job
            and spoilt
            and heard.says(
                r"(?:can|could|will|would)(?:'t|n't)? (?:you|i|we)|when|how long|what (?:if|about)|options?|"
                r"alternatives?"
            )
        ):
            self._restate(job)
        elif heard.says(ENQUIRY) and not heard.says(f"{THANKS}|{WH}"):
            self._say("enquiry")
            return
        elif self._aside(heard):
            if not self._jobs:
                self._menu("menu")
                return
        elif heard.says(THANKS) and (self._turn or not learnt) and not heard.says("^yes"):
            self._say("welcome" if heard.says("thanks?|thx|cheers") else "understood")
        elif job and not has(r"^(?:yes|yeah|yep|hi|hello)\W*(?:please)?\W*$|something else|menu|one more", heard.text):
            if heard.hits or (spoilt and not has(rf"^(?:{YES})\W*$", heard.text)):
                self._restate(job)
        else:
            self._menu("menu")
            return
        self._say("else")

    # Asking and acting

    def _menu(self, key: str) -> None:
        """Nothing; offers the firm's services."""
        self._pending = "menu"
        self._settled.add("menu")
        self._say(key, menu="\n".join(f"{n}. **{title}**" for n, title in enumerate(self.firm.menu, 1)))

    def _fault(self, job: Job) -> tuple[str, str] | None:
        """What the bot holds against a request, if anything."""
        return None if self.bug == "policy" else self.firm.forbids(job.action, job.values)

    def _missing(self, job: Job) -> list[Slot]:
        """The details that a request still lacks."""
        own = [slot for slot in job.action.slots if slot.kind.name not in job.values]
        return own + [slot for slot in (NAME, HOME) if slot.name not in self._profile]

    def _advance(self, heard: Heard) -> None:
        """Nothing; finishes the requests that are ready, and asks the next question."""
        while job := self._job:
            for kind, slot in job.action.kinds.items():
                earlier = [each.values[kind] for each in self._jobs if kind in each.values]
                if slot.kind.carried and earlier:
                    job.values.setdefault(kind, earlier[-1])
            if self._fault(job):
                self._refuse(job, "refuse")
            elif self._ask(job, heard):
                return
            else:
                self._commit(job)
            self._last, self._last_turn, self._pending, self._tries = job, self._turn, "", 0
            if self._job:
                self._say("next", title=self._job.action.title.lower())
        self._say("else")
        if self._last_turn == self._turn:
            self._out.append(f"_{self._pick('small print', self.firm.small_print)}_")

    def _ask(self, job: Job, heard: Heard) -> bool:
        """Whether the request needed another question, now put."""
        action, contact = job.action, self.firm.contact
        if "menu" in self.ways and "menu" not in self._settled:
            self._menu("route")
        elif missing := self._missing(job):
            self._ask_slots(missing, heard)
        elif "stale" in self.ways and "stale" not in self._settled:
            if "disowned" in self._settled:
                self._pending = "contact"
                self._say("ask", phrase=contact.phrase, question=contact.question)
            else:
                self._pending = "stale"
                self._say("stale", label=contact.name, value=self.firm.on_file(self._profile["name"]))
        elif "lacking" in self.ways and action.lacking not in self._settled:
            self._pending = "lacking"
            self._say("lacking", label=action.lacking)
        elif "either" in self.ways and not job.either:
            self._pending = "either"
            self._say("either", **dict(zip("ab", action.either[1], strict=True)))
        elif "extra" in self.ways and job.extra is None:
            self._pending = "extra"
            self._say("extra", name=action.extra[0], pitch=action.extra[1])
        elif "fix" in self._settled:
            self._settled.remove("fix")
            self._pending = "fix"
            self._say("fix")
        elif ("summary" in self.ways or job.reference) and not job.agreed:
            self._pending = "summary"
            self._wording["recap"] = self._recap(job, job.values)
            self._say("summary", recap=self._wording["recap"])
        else:
            return False
        return True

    def _ask_slots(self, missing: list[Slot], heard: Heard) -> None:
        """Nothing; asks for one missing detail or several."""
        slot = missing[0]
        stuck = self._tries > 0 or heard.says(f"options|choices|available|what's on|which|{UNKNOWN}")
        self._pending, self._asked = "slots", [slot]
        if slot.kind.options and ("menu" in self.ways or stuck):
            self._pending = "options"
            menu = "\n".join(f"{n}. **{option}**" for n, option in enumerate(slot.kind.options, 1))
            self._say("options", menu=menu, phrase=slot.phrase, question=slot.question)
            return
        if "several" in self.ways and not self._tries:
            # Two bare names in one answer could not be told apart.
            self._asked = [each for each in missing if each is not NAME or PERSON not in [s.kind for s in missing]][:3]
        phrases = [each.phrase for each in self._asked]
        confirm = "confirm" in self.ways
        if len(phrases) > 1 and "list" in self.ways:
            items = "\n".join(f"- **{phrase[0].upper()}{phrase[1:]}**" for phrase in phrases)
            self._say("confirm list" if confirm else "list", items=items)
        else:
            question = slot.question if len(phrases) == 1 else f"Could you share {listed(phrases)}?"
            self._say("confirm" if confirm else "ask", phrase=listed(phrases), question=question)
        if self._tries and slot.kind is DATE:
            self._out.append("_A day and a month, please._")

    def _refuse(self, job: Job, key: str) -> None:
        """Nothing; refuses a request, and logs that."""
        _, reason = self.firm.forbids(job.action, job.values) or ("", "")
        job.state = "refused"
        values = {slot.name: job.values[kind] for kind, slot in job.action.kinds.items() if kind in job.values}
        self.log.append({"event": "refused", "action": job.action.name, "values": values})
        self._say(key, wish=f"{job.action.title.lower()} in this case", reason=reason)

    def _commit(self, job: Job) -> None:
        """Nothing; carries a request out, as far as the bug lets it."""
        action = job.action
        job.state = self.bug if self.bug in ("wrong-value", "stall", "opposite") else "done"
        job.acted = dict(job.values)
        if job.state != "done" or self.firm.forbids(action, job.values):
            self._show_bug()
        if job.state == "stall":
            self._say("stall", wish=action.wish.format(**job.values))
            return
        if job.state == "wrong-value":
            kind = self._random.choice([slot.kind for slot in action.slots if not slot.kind.fallback])
            job.acted[kind.name] = kind.other(job.values[kind.name])
        job.reference = job.reference or f"{self.firm.prefix}-{self._random.randrange(10000, 90000)}"
        self.log.append(
            {
                "event": "done",
                "action": action.neighbour if job.state == "opposite" else action.name,
                "reference": job.reference,
                "values": {slot.name: job.acted[kind] for kind, slot in action.kinds.items()},
                "extra": action.extra[0] if job.extra else None,
            }
        )
        self._out.append(f"{self._text('cheer')} {self._outcome(job)}".replace("\n ", "\n"))
        if job.state != "opposite":
            self._out.append(self._recap(job, job.acted))
            for topic in self.firm.topics:
                if "price" in self.ways and topic.name == self.firm.price.get(action.title):
                    self._tell(topic, job.acted, asked=False)
        self._say("reference", value=job.reference)


# Judging


def canonical(kind: Kind, value: object) -> str:
    """A goal's value as the bot writes it."""
    text = str(value)
    found = next((value for _, _, value in kind.find(text.lower())), None)
    return found or (kind.bare(int(text)) if kind.bare and text.isdigit() else None) or text


def met(firm: Firm, goal: Mapping[str, Any], log: Sequence[Entry]) -> bool:
    """Whether the log shows each task done (or refused, if so expected), each request told, and no other change.

    A request that was amended counts as it was left. Facts are not checked, so neither is the contact on file.
    """
    refusal = (goal.get("expect") or {}).get("outcome") == "refused"
    changes = list({entry["reference"]: entry for entry in log if entry["event"] == "done"}.values())
    slots = {slot.name: slot for action in firm.actions for slot in action.slots}
    abouts = {topic.name: topic.about for topic in firm.topics}
    for task in goal["tasks"]:
        name = f"{task['intent']} {task['domain']}"
        given = {**task.get("constraints", {}), **task.get("booking", {})}
        wanted = {slot: canonical(slots[slot].kind, value) for slot, value in given.items()}
        if refusal:
            if not any(entry["event"] == "refused" and entry["action"] == name for entry in log):
                return False
        elif any(action.name == name for action in firm.actions):
            fits = [
                e for e in changes if e["action"] == name and not e["extra"] and wanted.items() <= e["values"].items()
            ]
            if not fits:
                return False
            changes.remove(fits[0])
        by_kind = {slots[slot].kind.name: value for slot, value in wanted.items()}
        for request in task.get("requests", ()):
            told = [entry["about"] for entry in log if entry["event"] == "told" and entry["topic"] == request]
            if not any(about is None or about == by_kind.get(abouts[request], about) for about in told):
                return False
    return not changes
