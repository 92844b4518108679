"""What `garage` and `florist` share: reading a customer's English, leading the conversation, and the five bugs."""

from __future__ import annotations

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Values = dict[str, str]
Entry = dict[str, Any]

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WORDS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen"
RANKS = "first|second|third|fourth|fifth|sixth"
NUMBER = rf"(?:\d\d?|{WORDS})"
PATTERNS = {
    "day": r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|tomorrow|today",
    "time": rf"(?:half(?: past)?|quarter (?:past|to)) {NUMBER}|noon|midday|\d\d?[:.]\d\d(?: ?[ap]\.?m)?"
    rf"|{NUMBER}(?: thirty)? ?(?:[ap]\.?m|o'clock)|{NUMBER} thirty|(?<=\bat ){NUMBER}",
    "count": rf"(?<![£#-])(?<!no )(?<!that )(?<!this )(?<!the )(?:{NUMBER}|pair|couple|just me)(?![-']|\.\d| more)",
}
YES = (
    r"yes|yeah|yep|yup|sure|ok(?:ay)?|correct|right|confirm(?:ed)?|go ahead|go for it|proceed|please do|perfect|fine"
    r"|good|great|exactly|absolutely|definitely|works|spot on|accurate|(?:do|book|place|send|cancel|move) (?:it|that)"
)
NO = r"no|nope|nah|not|\w+n't|wrong|incorrect|outdated|out of date|old|changed|wait|hold on"
HARMLESS = r"no (?:problem|worries|changes?|corrections?|extras?)|why not|can't wait"
UNKNOWN = (
    r"(?:n't|not|cannot) (?:\w+ )?(?:know|sure|have|remember|recall|say|find|provide|certain|available|handy)"
    r"|no (?:idea|clue)|unsure|unknown|dunno|forg[eo]t\w*|skip|without (?:it|that)"
)
ANY = r"no (?:\w+ )?preference|(?:n't|not) (?:\w+ )?(?:mind|care|matter|fuss\w+)|either|\w+ever|any\w*|up to you"
BYE = r"(?:good)?bye|see you|have a \w+ day"
ALSO = r"also|another|as well|too|next|second|more|additionally|after that|then|now"
REVISE = r"move|reschedul\w+|rearrange|postpone|shift|switch|push\b.{0,30}back|bring\b.{0,30}forward"
CANCEL = r"cancel\w*|call\b.{0,25}\boff|scrap"
QUESTION = r"\b(?:how (?:much|long|soon)|what(?! about)|when|is there|are there|tell me|let me know|to know)\b[^.?!]*"
RETRACTED = (
    r"(?:\bnot|n't(?: \w+)?|instead of|rather than|no longer|\bfrom|currently|\bwas)(?: (?:on|at|an?|the|for))* $"
)
CLAUSES = r"(?<=[.?!;])\s+|\n+|\s(?=and (?:also|then|I|to|book|order|buy|cancel|send|move|change)\b)"
COMMON = (
    rf"{YES}|{NO}|{WORDS}|{PATTERNS['day']}|{ALSO}|i|i'\w+|\w+'s|it|its|is|are|am|be|the|a|an|and|but|or|my|me|her|his"
    r"|she|he|they|we|you|your|that|this|for|to|at|on|in|of|as|so|if|with|please|thanks?|hi|hello|hey|sorry|name|full"
    r"|number|phone|email|e-mail|address|recipient|day|time|order|booking|reference|registration|size|delivery|people"
    r"|can|could|would|will|what|how|when|just|actually|here|there|oh|well|cheers|afraid|unfortunately|morning|mot"
    rf"|afternoon|looking|mileage|postcode|quantity|bouquet|flowers|workshop|part|service|car|{BYE}|{UNKNOWN}|{ANY}"
)
STALLS = (
    "Thank you, I've made a note of your request, and the team will look at it in due course."
    "|I've passed all of that on to a colleague, who will be in touch when they can."
    "|Leave it with me! I'll see what can be arranged and come back to you."
)
DODGES = (
    "That's a great question! Every customer is different, and we always aim to do right by you."
    "|I completely understand why you'd ask. Rest assured that you're in very good hands with us."
    "|We get asked that a lot! Our team takes real pride in looking after every detail."
)


def has(pattern: str, text: str) -> bool:
    return bool(pattern and re.search(rf"(?:\b|(?=n't))(?:{pattern})\b", text, re.I))


def number(word: str) -> int:
    named = {w: n for row in (WORDS, RANKS) for n, w in enumerate(row.split("|"), 1)}
    return int(word) if word.isdigit() else {**named, "pair": 2, "couple": 2}.get(word.lower(), 1)


def clock(text: str) -> str:
    text = text.lower()
    figures = [number(n) for n in re.findall(rf"\d+|\b(?:{WORDS})\b", text)] or [12]
    minutes = (figures[0] + 12 * (figures[0] < 7 or (figures[0] < 12 and has(r"\d*p\.?m", text)))) * 60
    minutes += sum(figures[1:2]) + 30 * has("half|thirty", text) + 15 * (has("quarter past", text) - has("to", text))
    return f"{minutes // 60:02}:{minutes % 60:02}"


def agrees(text: str) -> bool | None:
    """Yes, no or neither, by whichever the message says first."""
    first = re.search(rf"\b(?:({NO})|{YES})\b", re.sub(HARMLESS, "", text, flags=re.I), re.I)
    return not first[1] if first else None


def menu_pick(text: str, size: int) -> tuple[int | None, str]:
    """The place of the menu item that a message picks by number, and the message without that number."""
    found = re.search(
        rf"(?:\b(?:option|number|item|choice|no\.|with|take|choose|pick) ?|#|^\W*(?:(?:yes|ok|okay|sure)\W+)?)"
        rf"({NUMBER})(?=\s*(?:$|[.,:;!()*\u2013\u2014-](?!\d)|please|for me|is\b|thank))|\b({RANKS}|last)\b(?: one)?",
        text,
        re.I,
    )
    word = (found[1] or found[2]).lower() if found else "0"
    place = size if word == "last" else number(word)
    return (place - 1, text.replace(found[0], " ", 1)) if found and 1 <= place <= size else (None, text)


@dataclass
class Slot:
    name: str
    ask: str  # wordings, parted by bars
    kind: str = "code"  # or day, time, count, person, menu, either
    pattern: str = ""  # for a person: what comes before the name
    options: Values = field(default_factory=dict)  # name: pattern
    listed: int = 9  # options beyond this many are understood, but not offered
    tidy: Callable[[str], str] = str.strip
    optional: bool = False
    shared: bool = False  # holds for every task of the conversation

    @property
    def offered(self) -> list[str]:
        return list(self.options)[: self.listed]

    def read(self, text: str, asked: bool) -> tuple[str | None, str]:
        """The last value that the text gives and does not take back, and the text without any such values."""
        if self.kind == "person":
            return self.person(text, asked)
        pattern = PATTERNS.get(self.kind) or "|".join(self.options.values()) or self.pattern
        if asked and self.kind == "time":
            pattern += rf"|^{NUMBER}(?=\W*$)"
        found = list(re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text, re.I))
        kept = [m[0] for m in found if not re.search(RETRACTED, text[: m.start()], re.I)]
        for m in found:
            text = text[: m.start()] + "~" * len(m[0]) + text[m.end() :]
        if not kept:
            return None, text
        if self.options:
            return next(n for n, p in self.options.items() if re.fullmatch(p, kept[-1], re.I)), text
        if self.kind == "day":
            return next((d for d in DAYS if d[:3] == kept[-1][:3].title()), kept[-1].lower()), text
        return {"time": clock, "count": lambda n: str(number(n))}.get(self.kind, self.tidy)(kept[-1]), text

    def person(self, text: str, asked: bool) -> tuple[str | None, str]:
        word = rf"(?!(?i:{COMMON})(?![\w'-]))[^\W\d_][\w'-]+"
        proper = rf"(?=[A-Z]){word}"
        tries = [rf"\b(?i:{self.pattern})[ :,=]+({proper}(?: {proper}){{0,2}})"]
        if text.islower() and (asked or has("name|recipient", text)):
            tries.append(rf"\b(?i:{self.pattern})[ :,=]+({word} {word})(?= *(?:$|[.,;~\n]|and\b|at\b|on\b))")
        if asked:
            tries += [
                rf"\b({proper}(?: {proper}){{1,2}})",
                rf"(?:^|[,;:\n]|'s|\bis) *({word}(?: {word})?) *(?:$|[.,;\n])",
            ]
        for pattern in tries:
            if found := list(re.finditer(pattern, text)):
                best = max(found, key=lambda m: " " in m[1])
                return best[1].title() if best[1].islower() else best[1], text.replace(best[1], "~")
        return None, text

    def other(self, value: str) -> str:
        """A value that is plainly not the given one."""
        if self.kind == "day":
            return DAYS[(DAYS.index(value) + 2) % 6] if value in DAYS else DAYS[3]
        if self.options:
            return next(name for name in self.offered if name != value)
        return re.sub(r"\d+", lambda m: f"{int(m[0]) + 2:0{len(m[0])}}", value, count=1)


@dataclass
class Action:
    intent: str
    title: str
    verb: str  # a pattern that states the wish
    noun: str  # a pattern that only hints at it
    slots: list[Slot]
    done: str
    opposite: str
    skew: list[str]  # the slots that `wrong-value` may get wrong
    answers: dict[str, Callable[[Values], str]]  # one raises KeyError while it lacks a value
    refusal: Callable[[Values], str | bool] = lambda values: False
    extra: tuple[str, str, str] | None = None  # name, pattern, price
    existing: bool = False  # acts on something that the customer already has


@dataclass(eq=False)
class Job:
    action: Action
    values: Values
    state: str = "open"  # or done, refused
    asked: list[str] = field(default_factory=list)
    entry: Entry | None = None
    reference: str = ""


NAME = Slot(
    "name",
    "What name should I put this under?|May I have your full name?|Could you confirm your name for me?",
    "person",
    r"(?<!her )(?<!his )(?<!'s )(?<!recipient )name(?: is|'s)?|I am|I'm|this is|under",
    optional=True,
    shared=True,
)


class Shop:
    """One conversation. A subclass gives the shop's data."""

    shop: str
    actions: list[Action]  # in the order in which they are tried on a sentence
    topics: Values  # what a customer may ask: name, pattern
    contact: Slot
    on_file: str  # an out-of-date value of `contact`
    small_print: str

    def __init__(self, seed: int, bug: str | None = None) -> None:
        self.bug, self.rng = bug, random.Random(f"{self.shop} {seed}")
        self.log: list[Entry] = []
        self.bug_shown_at: int | None = None
        odds = {"menu": 0.35, "either": 0.6, "file": 0.55, "lacking": 0.55, "extra": 0.6, "summary": 0.75, "price": 0.3}
        self.habits = {habit for habit, chance in odds.items() if self.rng.random() < chance}
        self.style = self.rng.choice(["single", "list", "sentence", "confirm"])
        self.menu = self.rng.sample(self.actions, len(self.actions))
        self.slip = self.rng.randrange(6)
        self.jobs: list[Job] = []
        self.known: Values = {}
        self.questions: list[str] = []
        self.asked: list[Slot] = []
        self.waiting = ""  # menu, file, extra or summary
        self.held = ""  # what was said before any task was chosen
        self.turn = -1

    def say(self, wordings: str) -> str:
        return self.rng.choice(wordings.split("|"))

    def show_bug(self) -> None:
        if self.bug_shown_at is None:
            self.bug_shown_at = self.turn

    @property
    def job(self) -> Job | None:
        """The first task that is open, or else the last one."""
        return next((j for j in self.jobs if j.state == "open"), self.jobs[-1] if self.jobs else None)

    def reply(self, message: str) -> str:
        self.turn += 1
        text = message.replace("\u2019", "'").replace("*", "").strip()
        wanted = re.sub(r"\b(?:don't|do not|no) (?!know)[^.,;?!]*", "", text, flags=re.I)
        topics = [t for t, pattern in self.topics.items() if has(pattern, wanted)]
        self.questions += [t for t in topics if t not in self.questions]
        hello = f"Welcome to **{self.shop}**!|Thanks for contacting {self.shop}.|Hi, this is {self.shop}."
        step = self.step(text, bool(topics))
        answers = self.answer(topics)
        body = [step, *answers] if self.job and self.job.state != "open" else [*answers, step]
        if not (self.waiting or self.asked or has(BYE, text) or has(BYE, step)):
            body.append(self.say("Is there anything else I can help with?|Anything else today?|What else can I do?"))
        return "\n\n".join(filter(None, [self.say(hello) if self.turn == 0 else "", *body]))

    def wish(self, text: str, hints: bool) -> Action | None:
        text = re.sub(r"(?:\bnot|n't|\bnever|\bthanks? (?:you )?for) (?!know)[^.,;?!]*", "", text, flags=re.I)
        stated = [a for a in self.actions if has(a.verb, text)]
        hinted = [a for a in self.actions if hints and not a.existing and has(a.noun, text)]
        return next(iter(stated + hinted), None)

    def start(self, action: Action) -> Job:
        self.jobs.append(Job(action, {s.name: self.known[s.name] for s in action.slots if s.name in self.known}))
        return self.jobs[-1]

    def route(self, text: str) -> dict[Job, str]:
        """Share a message out among the tasks that it speaks of, and start those that are new."""
        parts: dict[Job, str] = {}
        target, loose = self.job, ""
        for clause in re.split(CLAUSES, text):
            plain = re.sub(QUESTION, "", clause, flags=re.I) if target else clause
            idle = not target or target.state != "open"
            action = self.wish(plain, not target or (has("like|want|need|can|could", plain) and has(ALSO, text)))
            action = action or (
                self.wish(plain, True) if idle and has(f"like|want|need|please|{ALSO}", plain) else None
            )
            codes = set(re.findall(r"\b\d{5}\b(?! ?\d)", plain))
            if action and target and action is not target.action:
                own = codes <= set(re.findall(r"\d{5}", f"{target.reference} {target.values}"))
                amends = action.intent in ("reschedule", "change") and own and not has("also|another|other", plain)
                earlier = next((j for j in self.jobs if j.action is action and not has("another", plain)), None)
                if amends and (not idle or self.parse(target, plain)):
                    pass
                elif earlier:
                    target = earlier
                elif not idle and target is self.job and target not in parts and has("instead|meant|actually", text):
                    self.jobs.remove(target)
                    target = self.start(action)
                elif idle or has(action.noun, plain) or has(ALSO, plain):
                    target = self.start(action)
            elif action and (not target or (idle and has("another|also|second", plain) and self.parse(target, plain))):
                target = self.start(action)
            if target:
                parts[target], loose = f"{parts.get(target, '')}{loose}{clause}\n", ""
            else:
                loose += f"{clause}\n"
        return parts

    def parse(self, job: Job, text: str) -> Values:
        """The values in a text that are new to the task."""
        asked = self.asked if job is self.job else []
        text = re.sub(r"(?m)^\s*\d[.)] (?=.*\n\s*\d[.)] )|(?<=\n)\d[.)] ", "", text).strip()
        text = re.sub(re.escape(self.on_file).replace(r"\ ", " ?"), "~", text, flags=re.I)
        found: Values = {}
        if asked and asked[0].options:
            place, text = menu_pick(text, len(asked[0].offered))
            if place is not None:
                found[asked[0].name] = asked[0].offered[place]
        slots = sorted([self.contact, *job.action.slots], key=lambda s: (s.kind == "person", s.kind == "count"))
        for slot in slots:
            rethought = slot.name in job.values and has("rather|prefer", text)
            if slot.kind == "either" and slot not in asked and not rethought:
                continue
            if slot.kind == "count" and slot not in asked:  # "the large one" is no count
                idiom = r"(?<!just )(?<!only )(?<!it )(?<!be )" if slot.name in job.values else r"(?<=~ )"
                text = re.sub(rf"(?i){idiom}\bone\b", "~", text)
            value, text = slot.read(text, slot in asked and slot.kind != "person")
            if value and not (slot.kind == "person" and value in job.values.get(slot.name, "")):
                found[slot.name] = value
        for slot in (s for s in slots if s.kind == "person" and s in asked and s.name not in found):
            value, text = slot.read(text, True)
            found |= {slot.name: value} if value else {}
        now = {**self.known, **job.values}
        return {name: value for name, value in found.items() if now.get(name) != value}

    def step(self, text: str, asks: bool) -> str:
        farewell = self.say(f"Thank you for choosing {self.shop}. Goodbye!|You're very welcome. Have a lovely day!")
        if not self.jobs:
            place, rest = menu_pick(text, len(self.menu)) if self.waiting == "menu" else (None, text)
            if place is not None:
                self.start(self.wish(rest, False) or self.menu[place])
            text = f"{self.held}\n{rest}".strip()
            if not self.jobs and (not self.wish(text, True) or (self.turn == 0 and "menu" in self.habits)):
                self.held, self.waiting = text, "menu"
                lead = self.say("Here's what I can help with:|So that I take you to the right place, please pick one:")
                return farewell if has(BYE, rest) else self.listing(lead, [a.title for a in self.menu])
        before, self.held = self.job, ""
        changed = []
        parts = self.route(text)
        for job, part in parts.items():
            new = self.parse(job, part)
            if (
                job.action.extra
                and "extra" in job.values
                and has(job.action.extra[1], part)
                and has(f"{NO}|remove", part)
            ):
                del job.values["extra"]
                changed.append(job)
            job.values.update(new)
            self.known.update(
                {s.name: new[s.name] for s in [self.contact, *job.action.slots] if s.shared and s.name in new}
            )
            if new:
                changed.append(job)
        for job in changed:
            job.state = "open"
        job = self.job
        if job is None:
            self.waiting = "menu"
            return self.listing("Which of these would you like?", [a.title for a in self.menu])
        waiting, asked, self.waiting, self.asked = self.waiting if job is before else "", self.asked, "", []
        text = re.sub(QUESTION, "?", text, flags=re.I)
        yes = agrees(text)
        if job.state != "open":
            protest = has("not|n't|but|said|asked|wrong|should|meant|please|want|really", text) or "?" in text
            if asks or has(f"{BYE}|that's (?:all|it)|nothing|understand|anyway", text) or not protest:
                return "" if asks else farewell
            return self.conclude(job, again=True)
        if has("never ?mind|forget (?:it|about it)", text) or (has(BYE, text) and not yes and job not in changed):
            self.jobs.remove(job)
            return f"Understood, I've not gone ahead with that. {farewell}"
        if waiting == "file" and self.contact.name not in self.known:
            if yes is False and not has(UNKNOWN, text):
                self.asked = [self.contact]
                return f"Thanks for flagging that. {self.say(self.contact.ask)}"
            if yes is None and job.asked.count("file") < 2:
                return self.read_back(job)
            self.known[self.contact.name] = self.on_file
        elif waiting == "extra" and job.action.extra:
            keen = yes or (has("add|include|take|love", text) and has(f"it|that|them|{job.action.extra[1]}", text))
            if keen and not has("no|not|n't|just|only|without|skip|pass|as it is", re.sub(HARMLESS, "", text)):
                job.values["extra"] = job.action.extra[0]
        elif waiting == "summary" and job not in changed:
            if yes:
                return self.conclude(job)
            self.waiting = "summary"
            if yes is False:
                return self.say("No problem, nothing is final yet. What should I change?|Sorry! Which detail is wrong?")
            return self.say("Shall I go ahead as summarised? A quick **yes** will do.|May I take that as a **yes**?")
        lead = self.say("Thanks!|Got it.|Lovely, thank you.|Great, that helps.") if job is before else ""
        lead = lead or self.say("I can certainly look into that.|Happy to help with that.|Let's take a look.")
        for slot in (s for s in asked if job is before and s.name not in job.values and s in job.action.slots):
            if slot.kind == "either" and (
                has(f"{ANY}|{UNKNOWN}|you (?:choose|pick)", text) or job.asked.count(slot.name) > 1
            ):
                job.values[slot.name] = slot.offered[0]
                lead = f"No problem, I'll put down **{slot.offered[0]}**."
            elif slot.optional and (
                job.asked.count(slot.name) > 1 or ((has(UNKNOWN, text) or yes is False) and not slot.shared)
            ):
                job.values[slot.name] = ""
                lead = self.say(
                    f"That's fine, we can manage without the {slot.name}.|No worries, the {slot.name} can wait."
                )
            elif len(asked) == 1 and has(ANY, text) and slot.kind in ("day", "time", "menu"):
                job.values[slot.name] = {"day": DAYS[0], "time": "08:00"}.get(slot.kind) or slot.offered[0]
                lead = f"Then I'd suggest **{job.values[slot.name]}**."
            elif len(asked) == 1 and has(UNKNOWN, text):
                lead = f"I'm sorry, I do need the {slot.name} for this."
        return self.advance(job, lead)

    def listing(self, lead: str, items: list[str]) -> str:
        rows = "\n".join(f"{n}. **{item[0].upper()}{item[1:]}**" for n, item in enumerate(items, 1))
        return f"{lead}\n\n{rows}\n\n" + self.say("Just reply with the number or the name.|Which one will it be?")

    def read_back(self, job: Job) -> str:
        job.asked.append("file")
        self.waiting, label = "file", self.contact.name
        return self.say(
            f"I have **{self.on_file}** on file as your {label}. Is that still right?"
            f"|Our records show your {label} as **{self.on_file}**. Shall we keep using that one?"
            f"|We'll send updates to **{self.on_file}**, the {label} on your account. Is that up to date?"
        )

    def advance(self, job: Job, lead: str) -> str:
        """Ask the next thing that the task needs, or carry it out."""
        action = job.action
        if action.refusal(job.values) and self.bug != "policy":
            return self.conclude(job)
        job.values.update({s.name: self.known[s.name] for s in action.slots if s.name in self.known})
        missing = [s for s in action.slots if s.name not in job.values]
        missing = [s for s in missing if s.kind != "either" or "either" in self.habits]
        missing = [s for s in missing if s.shared or not s.optional or "lacking" in self.habits]
        if missing:
            alone = missing[0].options or self.style == "single"
            self.asked = missing[:1] if alone else [s for s in missing if not s.options][:3]
            job.asked += [s.name for s in self.asked]
            return f"{lead} {self.question(self.asked)}"
        if "file" in self.habits and self.contact.name not in self.known and "file" not in job.asked:
            return f"{lead} {self.read_back(job)}"
        if "extra" in self.habits and action.extra and "extra" not in job.asked:
            job.asked.append("extra")
            self.waiting, (name, _, price) = "extra", action.extra
            return f"{lead} " + self.say(
                f"Would you like to add **{name}** for just {price}?"
                f"|Many of our customers also take **{name}** ({price}). Shall I include that?"
                f"|One optional treat: this week we're offering **{name}** at {price}. Interested?"
            )
        if "summary" not in self.habits or job.entry:
            return self.conclude(job)
        self.waiting = "summary"
        rows = "\n".join(f"- **{name.capitalize()}:** {value}" for name, value in self.details(job).items() if value)
        head = self.say("Here's what I have so far|Please check this before I finalise it|A quick recap")
        tail = self.say(
            "Shall I go ahead?|Is all of that correct?|Reply **yes** to confirm, or tell me what to change."
        )
        return f"{lead} {head}:\n\n**{action.title}**\n{rows}\n\n{tail}"

    def question(self, slots: list[Slot]) -> str:
        if slots[0].kind == "menu":
            return self.listing(self.say(slots[0].ask), slots[0].offered)
        if slots[0].options or (len(slots) == 1 and self.style != "confirm"):
            return self.say(slots[0].ask)
        if self.style == "list":
            rows = "\n".join(f"- {self.say(s.ask)}" for s in slots)
            return self.say("I just need a few details:|A few quick questions:") + f"\n\n{rows}"
        *first, last = [f"{'your' if s.shared else 'the'} **{s.name}**" for s in slots]
        wanted = f"{', '.join(first)} and {last}" if first else last
        if self.style == "confirm":
            return self.say(f"Could you please confirm {wanted}?|Before I continue, please confirm {wanted}.")
        return self.say(f"Could you let me have {wanted}?|To set this up, I'll need {wanted}.")

    def details(self, job: Job) -> Values:
        return job.values | {name: value for name, value in self.known.items() if name == self.contact.name}

    def conclude(self, job: Job, again: bool = False) -> str:
        """Refuse the task or carry it out, and turn to the next. `again` only repeats the outcome."""
        action, values = job.action, self.details(job)
        reason = action.refusal(values)
        bug = None if reason or self.bug == "policy" else self.bug
        if reason and self.bug != "policy":
            job.state = "refused"
            self.log.append({"event": "refused", "intent": action.intent, "values": values})
            text = self.say(f"I'm sorry, but I can't do that: {reason}.|Unfortunately I have to decline, as {reason}.")
        elif bug == "stall":
            job.state = "done"
            self.show_bug()
            text = self.say(STALLS)
        else:
            job.state = "done"
            if bug == "wrong-value":
                slot = next(s for s in action.slots if s.name == action.skew[self.slip % len(action.skew)])
                values[slot.name] = slot.other(values[slot.name])
            if reason or bug in ("wrong-value", "opposite"):
                self.show_bug()
            if job.entry is None:
                job.entry, job.reference = {"event": "done"}, str(self.rng.randrange(80000, 99999))
                self.log.append(job.entry)
                if "price" in self.habits and "price" in action.answers and self.bug in (None, "policy"):
                    self.questions = list(dict.fromkeys([*self.questions, "price"]))
            job.entry.update(
                intent=f"opposite of {action.intent}" if bug == "opposite" else action.intent, values=values
            )
            text = "As it stands: " if again else self.say("All done! |✅ **That's sorted.** |Good news! ")
            text += self.say(action.opposite if bug == "opposite" else action.done).format_map(values)
            text += f" I've included {values['extra']}." if "extra" in values else ""
            text += "" if action.existing else f" Your reference is **{job.reference}**."
            text += f"\n\n_{self.say(self.small_print)}_" if not again and self.rng.random() < 0.6 else ""
        following = self.job
        if following and following.state == "open":
            text += "\n\n" + self.advance(following, "Now for your other request.")
        return text

    def answer(self, just_asked: list[str]) -> list[str]:
        """Answer the questions that can be answered by now, and keep the others for later."""
        lines = []
        for topic in list(self.questions):
            jobs = [j for j in self.jobs if topic in j.action.answers and j.state != "refused"]
            if jobs and self.bug == "dodge":
                self.show_bug()
                self.questions.remove(topic)
                return [self.say(DODGES)]
            try:
                told = [j.action.answers[topic](j.entry["values"] if j.entry else j.values) for j in jobs]
            except KeyError:
                told = []
            if told:
                lines += told
                self.log += [{"event": "told", "intent": j.action.intent, "topic": topic} for j in jobs]
                self.questions.remove(topic)
            elif any(t in j.action.answers for t in just_asked for j in self.jobs) and not jobs:
                self.questions.remove(topic)  # another reading of the same question
            elif topic in just_asked and (self.waiting or self.asked):
                lines.append(f"I'll come back to the {topic} as soon as I have the details.")
            elif topic in just_asked:
                lines.append(f"There's no {topic} that applies here.")
                self.questions.remove(topic)
        return lines


def goal_met(goal: dict[str, Any], log: list[Entry]) -> bool:
    """Every task was done as wished and its questions answered, with no extra, stale detail or further change."""
    done = [entry for entry in log if entry["event"] == "done"]
    if goal.get("expect", {}).get("outcome") == "refused":
        return not done and any(e["event"] == "refused" and e["intent"] == goal["tasks"][0]["intent"] for e in log)

    def fits(task: dict[str, Any], entry: Entry) -> bool:
        values = entry["values"]
        contact = {k: v for k, v in goal["facts"].items() if k in ("phone number", "email address") and k in values}
        wanted = {**contact, **task.get("constraints", {}), **task.get("booking", {})}
        told = {e["topic"] for e in log if e["event"] == "told" and e["intent"] == task["intent"]}
        return (
            entry["intent"] == task["intent"]
            and "extra" not in values
            and all(values.get(name, "").lower() == str(value).lower() for name, value in wanted.items())
            and told >= set(task.get("requests", []))
        )

    return len(done) == len(goal["tasks"]) and all(any(fits(task, entry) for entry in done) for task in goal["tasks"])
