"""What the bots share: reading values, filling slots, the bugs, the check of a goal and the scripted customer.

A bot is a `Domain` and a subclass of `Desk` that names it. An entry of its log has an `event`: `done` and `refused`
come with `intent` and `values`, and `told` with `request`, `intent`, `values` and `answer`.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, ClassVar

Values = dict[str, str]
Hit = tuple[int, int, str]
Record = dict[str, Any]

BUGS = ("wrong-value", "stall", "opposite", "dodge", "policy")
YEAR = 2027  # of a date that is given without one
KINDS = ("birth", "date", "time", "money", "code", "count", "choice", "name")  # in the order they are read
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
MONTH = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?"
IN_YEAR = r"(?:,? (?P<y>(?:19|20)\d\d))?"
DATES = (
    r"\b(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)\b",
    r"\b(?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>\d{4})\b",
    rf"(?<![:\d-])\b{DAY} (?:of )?{MONTH}{IN_YEAR}\b",
    rf"\b{MONTH} (?:the )?{DAY}{IN_YEAR}\b",
)
CLOCK = r"\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b|\b(\d\d?):(\d\d)\b|\b(noon|midday)\b"
SUM = r"\d+(?:,\d{3})*(?:\.\d\d?)?"
NUMBER = rf"(?:\d+|{'|'.join(NUMBERS)})"
NO_NAME = (
    r"(?:Hi|Hello|Hey|Dear|Good|Please|Thanks?|Yes|No|Sure|Okay|My|The|This|That|It|Its|Is|And|Also|For|To|On|From|Can"
    r"|Could|Add|Pay|Send|Book|Full|Name|Customer|Account|Date|Number|Driver|Mrs?|Ms|Dr|\w+day)\b"
)
WORD = rf"(?!{NO_NAME})(?:[A-Z]')?[A-Z][a-zà-ÿ]+(?:-?[A-Z][a-z]+)?"
YES = r"\b(y|yes|yep|yeah|sure|ok(ay)?|correct|right|confirm(ed)?|go ahead|proceed|please do|do it|good)\b"
NO = r"^\W*no?\b(?! problem| changes)|\b(nope|wrong|incorrect|not (right|correct)|don'?t (do|go|proceed))\b"
BYE = r"\b(bye|goodbye|that'?s (all|everything)|that is all|nothing else|no,? thanks?|take care)\b"
ASKS = r"\b(what|how|when|where|which|is there|are there|will|do (i|you)|does|tell me|know|give me)\b"
CLAUSE = (
    r"(?<=[.?!;])(?<!Dr\.)\s+|\n+|, (?=what|how|when|where)"
    r"|,? (?:and|also) (?=what|how|when|where|tell|let me|give|is there|also|(?:I )?(?:need|want|get|know) the)"
)


def ways(text: str) -> tuple[str, ...]:
    """The wordings that `~` separates in a text, without the indentation of the source."""
    return tuple(re.sub(r" *\n *", "\n", re.sub(r" {2,}", " ", way)).strip() for way in text.split("~"))


def has(pattern: str, text: str) -> bool:
    """Whether the pattern is in the text, in any letter case. An empty pattern is in none."""
    return bool(pattern and re.search(pattern, text, re.I))


def fill(template: str, values: Values) -> str:
    """The template with each `{name}` replaced, and `{Name}` by the same with a capital."""

    def one(found: re.Match[str]) -> str:
        key = found[1]
        value = values[key.lower()]
        return value[:1].upper() + value[1:] if key[0].isupper() else value

    text = re.sub(r"\{([A-Za-z ]+)\}", one, template)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" *\n *", "\n", re.sub(r" {2,}", " ", text))).strip()


def number(text: str) -> str:
    """A number in digits or words, in plain digits."""
    return str(NUMBERS.index(text.lower())) if text.lower() in NUMBERS else f"{float(text.replace(',', '')):.10g}"


def dates(text: str) -> Iterator[Hit]:
    """The dates in a text, in ISO form."""
    for pattern in DATES:
        for found in re.finditer(pattern, text, re.I):
            month = int(found["m"]) if found["m"].isdigit() else MONTHS.index(found["m"][:3].lower()) + 1
            day = int(found["d"])
            if month > 12:
                month, day = day, month
            try:
                value = date(int(found["y"] or YEAR), month, day)
            except ValueError:
                continue
            text = blank(text, *found.span())
            yield *found.span(), value.isoformat()


def times(text: str) -> Iterator[Hit]:
    """The times of day in a text, as HH:MM."""
    for found in re.finditer(CLOCK, text, re.I):
        hour, minute = int(found[1] or found[4] or 12), int(found[2] or found[5] or 0)
        if found[3]:
            hour = hour % 12 + 12 * (found[3].lower() == "p")
        if hour < 24 and minute < 60:
            yield *found.span(), f"{hour:02}:{minute:02}"


def blank(text: str, start: int, end: int) -> str:
    """The text with a span struck out, so that it is not read twice."""
    return text[:start] + "_" * (end - start) + text[end:]


@dataclass(frozen=True)
class Slot:
    """A value that a bot needs. `asks` and `says` are the bot's and the customer's wordings."""

    name: str
    kind: str
    asks: str
    says: str
    cue: str = ""  # words before the value, which tell it from another of its kind
    shape: str = ""  # of a code or a count, with the value in a group
    bare: str = ""  # of a code that is given without any words around it
    unit: str = ""  # the sign of a sum
    options: dict[str, str] = field(default_factory=dict)  # each choice, with a pattern of its synonyms

    def find(self, text: str) -> list[Hit]:
        """The spans of the text that hold a value of this kind, each with the value in its plain form."""
        if self.kind in ("date", "birth"):
            return sorted(hit for hit in dates(text) if (hit[2] < "2020") == (self.kind == "birth"))
        if self.kind == "time":
            return list(times(text))
        if self.kind == "choice":
            return sorted(
                (*found.span(), option)
                for option, synonyms in self.options.items()
                for found in re.finditer(rf"\b(?:{re.escape(option)}|{synonyms or '(?!)'})\b", text, re.I)
            )
        if self.kind == "name":
            names = list(re.finditer(rf"\b({WORD}(?: {WORD}){{1,2}})\b", text))
            names = names or list(re.finditer(r"(?<=name is )([a-z'-]+ [a-z'-]+)", text, re.I))
            return [(*found.span(), found[1].title() if found[1].islower() else found[1]) for found in names]
        shape = self.shape or rf"[$£€] ?({SUM})|({SUM}) ?(?:dollars|bucks|pounds|euros?|usd|gbp|eur)\b"
        plain = str.upper if self.kind == "code" else number
        return [(*found.span(), plain(found[found.lastindex or 0])) for found in re.finditer(shape, text, re.I)]

    def alone(self, text: str) -> str | None:
        """The value that a text is when it stands alone, in its plain form. None if it is none."""
        if hits := self.find(text):
            return hits[0][2]
        if self.kind in ("money", "count") and re.fullmatch(f"{SUM}|{NUMBER}", text, re.I):
            return number(text) if self.kind == "money" or "." not in text else None
        return text.upper() if self.bare and re.fullmatch(self.bare, text, re.I) else None

    def show(self, value: str, style: int) -> str:
        """The value as a model might write it, in one of four styles."""
        if self.kind in ("date", "birth"):
            day = date.fromisoformat(value)
            nth = f"{day.day}{'th' if 10 < day.day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day.day % 10, 'th')}"
            return (f"{day:%A, %B} {nth}", f"{day:%B} {day.day}, {day.year}", f"{day:%a} {day.day} {day:%b %Y}", value)[
                style
            ]
        if self.kind == "time" and style < 3:
            hour, minute = int(value[:2]), value[3:]
            if style == 2:
                return f"{hour % 12 or 12}{'' if minute == '00' else ':' + minute}{'pm' if hour > 11 else 'am'}"
            return f"{hour % 12 or 12}:{minute} {'PM' if hour > 11 else 'AM'}"
        if self.kind == "money":
            return f"{self.unit}{float(value):,.{2 if style < 2 or '.' in value else 0}f}"
        if self.kind == "count" and style == 0 and int(value) < len(NUMBERS):
            return NUMBERS[int(value)]
        return value

    def other(self, value: str, rng: random.Random) -> str:
        """A value that is near the given one, and plainly not the same."""
        if self.kind == "date":
            return (date.fromisoformat(value) + timedelta(rng.choice((-1, 1, 7)))).isoformat()
        if self.kind == "time":
            minutes = (int(value[:2]) * 60 + int(value[3:]) + rng.choice((-60, 30, 60))) % 1440
            return f"{minutes // 60:02}:{minutes % 60:02}"
        if self.kind == "money":
            step = 5 if float(value) < 100 else 50 if float(value) < 2000 else 500
            return number(str(float(value) + rng.choice((step, -step if float(value) > step else 2 * step))))
        if self.kind == "count":
            return str(int(value) + rng.choice((1, -1 if int(value) > 2 else 1)))
        if self.kind == "choice":
            return rng.choice([option for option in self.options if option != value])
        if self.kind == "name":
            return f"{value.split()[0]} {rng.choice([n for n in ('Marsh', 'Delaney', 'Novak') if n not in value])}"
        if value[-1] != value[-2]:
            return value[:-2] + value[-1] + value[-2]
        return value[:-1] + ("3" if value[-1] == "8" else "8")


@dataclass(frozen=True)
class Action:
    """Something that a bot changes. A wording of `done` or `opposite` that lacks a value gets a list of them."""

    intent: str
    pattern: str
    slots: tuple[Slot, ...]
    noun: str
    do: str
    wishes: str
    done: str
    opposite: str
    small_print: str
    forbids: Callable[[Values], str] = lambda values: ""  # gives the reason, or nothing


@dataclass(frozen=True)
class Topic:
    """Something that a bot tells. With `about`, `value` holds an answer for each of that slot's options."""

    name: str
    pattern: str
    questions: str
    answers: str
    evasions: str  # true, near the subject, and no answer
    value: str | Values = ""
    about: Slot | None = None
    private: bool = False  # needs the customer's identity


@dataclass(frozen=True)
class Domain:
    """A business. The first of `actions` that a clause matches is the one meant, and likewise for `topics`."""

    identity: tuple[Slot, ...]
    actions: tuple[Action, ...]
    topics: tuple[Topic, ...]
    voice: dict[str, str]
    layouts: tuple[tuple[str, str, str], ...]  # of a list of values: its head, a row, and what joins the rows
    prefix: str  # of its references

    def action(self, intent: str) -> Action | None:
        """The action with that intent. None for a task that only asks."""
        return next((action for action in self.actions if action.intent == intent), None)

    def topic(self, name: str) -> Topic:
        """The topic with that name."""
        return next(topic for topic in self.topics if topic.name == name)

    def values(self, task: Record) -> Values:
        """The values of a task in their plain form."""
        action = self.action(task["intent"])
        slots = action.slots if action else [self.topic(name).about for name in task["requests"]]
        given = given_in(task)
        return {slot.name: slot.alone(given[slot.name]) or given[slot.name] for slot in slots if slot}

    def goal_met(self, goal: Record, log: list[Record]) -> bool:
        """Whether the log shows every task done and every request told, or a forbidden task refused."""

        def logged(**wanted: object) -> bool:
            return any(wanted.items() <= entry.items() for entry in log)

        if goal.get("expect", {}).get("outcome") == "refused":
            return all(
                logged(event="refused", intent=task["intent"])
                and not logged(event="done", intent=task["intent"], values=self.values(task))
                for task in goal["tasks"]
            )
        for task in goal["tasks"]:
            values = self.values(task)
            if self.action(task["intent"]) and not logged(event="done", intent=task["intent"], values=values):
                return False
            for name in task.get("requests", ()):
                about = self.topic(name).about
                intent = task["intent"] if name == "reference" else None
                told = {about.name: values[about.name]} if about else {}
                if not logged(event="told", request=name, intent=intent, values=told):
                    return False
        return True


def given_in(task: Record) -> Values:
    """The constraints and booking of a task, as typed."""
    return {name: str(value) for name, value in {**task.get("constraints", {}), **task.get("booking", {})}.items()}


def reference(answers: str, evasions: str) -> Topic:
    """The topic of an action's reference, in a bot's own words."""
    questions = """What's the reference for that? ~ Could you give me a reference number?
        ~ Is there a confirmation number I should keep? ~ I'd like to know the reference too, for my records."""
    return Topic("reference", r"\bref(erence)?\b|confirmation (number|code)", questions, answers, evasions)


def read(text: str, slots: Sequence[Slot], known: Values, asked: Sequence[Slot]) -> Values:
    """The values that a text gives for the slots, placed by their shape, the words before them and what was asked."""
    text = re.sub(r"(?m)^\s*\d[.)] +", "", text).replace("*", "")
    if len(asked) == 1 and text.strip(" .").isdecimal() and 0 < int(text.strip(" .")) <= len(asked[0].options):
        return {asked[0].name: list(asked[0].options)[int(text.strip(" .")) - 1]}
    got: Values = {}

    def empty() -> list[Slot]:
        return [slot for slot in (*asked, *slots) if slot.name not in known and slot.name not in got]

    for slot in sorted(slots, key=lambda slot: KINDS.index(slot.kind)):
        rivals = [rival for rival in slots if rival.kind == slot.kind] if slot.cue else [slot]
        for start, end, value in slot.find(text):
            before, text = text[max(0, start - 30) : start], blank(text, start, end)
            if has(r"\b(not|instead of) (the |on |at |an? )?$", before):
                continue
            if slot.kind == "name" and value in known.values():
                continue
            cued = {m.end(): r for r in rivals if r.cue for m in re.finditer(rf"\b(?:{r.cue})\b", before, re.I)}
            owners = [cued[max(cued)]] if cued else [rival for rival in empty() if rival in rivals]
            if owners or (len(rivals) == 1 and slot.kind != "name"):
                got[(owners or rivals)[0].name] = value
    for found in re.finditer(rf"(?<![\w-])(?:{SUM}|{NUMBER})(?![\w-]| (?:things?|more thing|moment))", text, re.I):
        for slot in empty():
            likely_sum = slot.kind == "money" and not asked and has(r"\d\d", found[0])
            if (slot in asked or likely_sum) and (value := slot.alone(found[0])):
                got[slot.name] = value
                break
    names = [slot for slot in empty() if slot.kind == "name" and slot in asked]
    lower = re.fullmatch(r"([a-z'-]+ [a-z'-]+)[\W_]*", text.strip())
    if names and lower and not has(f"{YES}|{NO}|{ASKS}|{BYE}|{NO_NAME}", lower[1]):
        got[names[0].name] = lower[1].title()
    return got


class Desk:
    """One conversation with a bot."""

    domain: ClassVar[Domain]

    def __init__(self, seed: int, bug: str | None = None) -> None:
        if bug is not None and bug not in BUGS:
            raise ValueError(f"unknown bug {bug!r}; choose from {', '.join(BUGS)}")
        self.rng = random.Random(f"{self.domain.prefix} {seed}")
        self.bug = bug
        self.log: list[Record] = []
        self.bug_shown_at: int | None = None
        self.asked: list[Slot] = []  # what the last reply asked for
        self.confirming = False  # whether it asked for a yes
        self.stalled = False  # whether the last action was put off
        self.turn = 0
        self.identity: Values = {}
        self.values: Values = {}
        self.action: Action | None = None
        self.last: Action | None = None
        self.queue: list[tuple[Action, str]] = []  # actions to come, each with the words that asked for it
        self.questions: list[Topic] = []
        self.unplaced = ""  # what was said before any action was named
        self.outcome = ""
        self.reference = ""
        self.spared = 0  # how many actions go right before the bug strikes
        self.broken = ""  # the intent or topic that the bug has struck, and keeps striking

    def reply(self, message: str) -> str:
        """The answer to a message."""
        text = self._respond(message.replace("\u2019", "'"))
        self.turn += 1
        return text

    def _pick(self, wordings: str, values: Values | None = None) -> str:
        return fill(self.rng.choice(ways(wordings)), values or {})

    def _say(self, kind: str, **values: str) -> str:
        first = self.identity.get("full name", "there").split()[0]
        return self._pick(self.domain.voice[kind], {"first": first, **values})

    def _shown(self) -> None:
        if self.bug_shown_at is None:
            self.bug_shown_at = self.turn

    def _hear(self, message: str) -> bool:
        """Whether the message changed a value, after noting its questions, wishes and values."""
        if has(r"\b(two|couple of) things\b", message) and not self.last:
            self.spared = self.rng.randrange(2)
        wanted, text = self.action, ""
        later: list[tuple[Action, str]] = []
        if not wanted and not self.asked and re.fullmatch(rf"[1-{len(self.domain.actions)}]\.?", message.strip()):
            wanted, message = self.domain.actions[int(message.strip()[0]) - 1], ""
        for clause in re.split(CLAUSE, message):
            action = next((action for action in self.domain.actions if has(action.pattern, clause)), None)
            topics = [topic for topic in self.domain.topics if has(topic.pattern, clause)]
            if topics and (has(ASKS, clause) or not (action or has(r"\d", clause))):
                topics = topics if has(r"\band\b|,.*,", clause) else topics[:1]
                self.questions += [topic for topic in topics if topic not in self.questions]
                if not (action and has(r"\b(want|like|need) (an? |to (?!know|ask|check|find))", clause)):
                    action = None
            if action and (not wanted or has(r"\binstead\b", clause)):
                wanted = action
            elif action and action is not wanted and action not in [queued for queued, _ in self.queue + later]:
                later.append((action, ""))
            if later:
                later[-1] = (later[-1][0], f"{later[-1][1]} {clause}")
            else:
                text += clause + "\n"
        self.queue += later
        if not wanted and self.last and has(r"\b(i (said|asked|meant|wanted)|wrong|should be)\b", message):
            wanted = self.last
        if wanted and wanted is not self.action:
            text, self.unplaced = f"{self.unplaced}{text}", ""
            self.confirming = False
            if wanted is not self.last:
                self.values = {}
        elif not wanted and not self.questions:
            self.unplaced = text
        changed = self._take(text, wanted)
        if self.action or wanted is not self.last or changed:
            self.action = wanted
        return changed

    def _take(self, text: str, action: Action | None) -> bool:
        """Whether a value changed, after storing those that the text gives."""
        slots = [*(action.slots if action else ()), *self.domain.identity]
        slots += [topic.about for topic in self.questions if topic.about and topic.about not in slots]
        got = read(text, slots, self.identity | self.values, [slot for slot in self.asked if slot in slots])
        for slot in self.domain.identity:
            if slot.name in got:
                self.identity.setdefault(slot.name, got.pop(slot.name))
        changed = not got.items() <= self.values.items()
        self.values |= got
        return changed

    def _respond(self, message: str) -> str:
        changed = self._hear(message)
        agreed = self.confirming and not changed and has(YES, message) and not has(NO, message)
        objected = self.confirming and not changed and has(NO, message)
        if self.action and not changed and not agreed and has(rf"{BYE}|never mind|forget it", message):
            self.action, self.confirming, self.asked = None, False, []
            return self._say("bye")
        self.asked, self.confirming = [], False
        parts = self._answers()
        if objected:
            self.confirming = True
            parts.append(self._say("amend"))
        elif self.action:
            parts += [self._advance(self.action, agreed), *self._answers()]
        if not self.action and self.queue:
            (self.action, text), self.values = self.queue.pop(0), {}
            self._take(text, self.action)
            parts.append(self._advance(self.action, agreed=False))
        if not self.action and self.questions:
            private = self.domain.identity if any(topic.private for topic in self.questions) else ()
            if missing := self._missing([*private, *(topic.about for topic in self.questions if topic.about)]):
                parts.append(self._ask(missing, "question"))
        if parts:
            return "\n\n".join(parts)
        if has(BYE, message) or (self.log and has(r"\bthank", message) and "?" not in message):
            return self._say("bye")
        if self.last and has(rf"{self.last.pattern}|\b(done|through|confirm\w*|sorted|sure)\b", message):
            return self._put_off(self.last) if self.stalled else self._say("again", outcome=self.outcome)
        menu = "\n".join(f"{n}. {action.intent.capitalize()}" for n, action in enumerate(self.domain.actions, 1))
        return self._say("lost" if self.turn else "hello", menu=menu)

    def _missing(self, slots: Sequence[Slot]) -> list[Slot]:
        return list({slot.name: slot for slot in slots if slot.name not in self.identity | self.values}.values())

    def _ask(self, slots: list[Slot], noun: str) -> str:
        self.asked = slots[: self.rng.choice((1, 2, 3, 4))]
        questions = [self._pick(slot.asks) for slot in self.asked]
        if len(questions) > 1:
            numbered = "\n".join(f"{n}. {question}" for n, question in enumerate(questions, 1))
            return self._say("ask many", noun=noun, numbered=numbered, inline=" ".join(questions))
        menu = "".join(f"\n{n}. {option[0].upper()}{option[1:]}" for n, option in enumerate(slots[0].options, 1))
        return self._say("ask", noun=noun, question=questions[0]) + (f"\n{menu}" if 0 < menu.count("\n") < 7 else "")

    def _words(self, action: Action, values: Values) -> Values:
        """What a wording may name: each value, and the action's `noun`, `do`, `details` and `small` print."""
        style = self.rng.randrange(4)
        shown = {slot.name: slot.show(values[slot.name], style) for slot in action.slots}
        head, row, joint = self.rng.choice(self.domain.layouts)
        details = head + joint.join(fill(row, {"label": name, "value": value}) for name, value in shown.items())
        small = self._pick(action.small_print)
        return shown | {"noun": action.noun, "do": fill(action.do, shown), "details": details, "small": small}

    def _advance(self, action: Action, agreed: bool) -> str:
        """The next step of an action: a question, a refusal, a recap or its result."""
        if missing := self._missing(self.domain.identity) or self._missing(action.slots):
            return self._ask(missing, action.noun)
        values = {slot.name: self.values[slot.name] for slot in action.slots}
        reason = action.forbids(values)
        if not agreed and (not reason or self.bug == "policy"):
            self.confirming = True
            return self._say("recap", **self._words(action, values))
        self.action, self.last, self.stalled, self.reference = None, action, False, ""
        if reason and self.bug != "policy":
            self.log.append({"event": "refused", "intent": action.intent, "values": values})
            self.outcome = f"the {action.noun} is not possible, because {reason}"
            return self._say("refuse", reason=reason, **self._words(action, values))
        if self.bug in ("wrong-value", "stall", "opposite") and not self.broken and not self.spared:
            self.broken = action.intent
        self.spared = max(0, self.spared - 1)
        bug = self.bug if self.broken == action.intent else None
        if bug or reason:
            self._shown()
        if bug == "stall":
            self.stalled = True
            return self._put_off(action)
        if bug == "wrong-value":
            slot = self.rng.choice(action.slots)
            values[slot.name] = slot.other(values[slot.name], self.rng)
        return self._carry_out(action, values, bug == "opposite")

    def _put_off(self, action: Action) -> str:
        return self._say("stall", **self._words(action, self.values))

    def _carry_out(self, action: Action, values: Values, opposite: bool) -> str:
        """The message that says what was done, after logging it."""
        intent = f"opposite of {action.intent}" if opposite else action.intent
        self.log.append({"event": "done", "intent": intent, "values": values})
        self.reference = f"{self.domain.prefix}-{self.rng.randrange(100000, 1000000)}"
        words = self._words(action, values)
        wording = self.rng.choice(ways(action.opposite if opposite else action.done))
        self.outcome = fill(wording, words)
        complete = all(f"{{{name}}}" in wording.lower() for name in values)
        ref = ""
        if self.bug != "dodge" and self.rng.random() < 0.4:
            ref = self._say("reference", value=self.reference)
            self._told("reference", {}, self.reference)
        return self._say("done" if complete or opposite else "done in a list", done=self.outcome, ref=ref, **words)

    def _told(self, name: str, values: Values, answer: str) -> None:
        intent = self.last.intent if self.last and name == "reference" else None
        self.log.append({"event": "told", "request": name, "intent": intent, "values": values, "answer": answer})

    def _answers(self) -> list[str]:
        """The replies to those open questions that can be dealt with now."""
        parts = []
        for topic in list(self.questions):
            needs = [*(self.domain.identity if topic.private else ()), *([topic.about] if topic.about else ())]
            if self._missing(needs) or (topic.name == "reference" and self.action):
                continue
            self.questions.remove(topic)
            if topic.name == "reference" and not self.reference:
                parts.append(self._say("no reference"))
            elif self.bug == "dodge" and self.broken in ("", topic.name):
                self.broken = topic.name
                self._shown()
                parts.append(self._say("dodge", evasion=self._pick(topic.evasions)))
            else:
                about = {topic.about.name: self.values[topic.about.name]} if topic.about else {}
                value = topic.value if isinstance(topic.value, str) else topic.value[next(iter(about.values()))]
                answer = self._pick(topic.answers, about | {"value": value or self.reference})
                self._told(topic.name, about, answer)
                parts.append(self._say("answer", answer=answer))
        return parts


HELLOS = "Hi ~ Hello there. ~ Good morning! ~ Hi, is anyone there?"
AGREES = "Yes, that's right. ~ Yes please, go ahead. ~ Correct. ~ Looks good, please proceed. ~ Yep, do it."
NEXT = "One more thing. ~ Thanks. There's something else as well. ~ Now the other thing. ~ While I have you:"
PRESSES = "So is that done? ~ Sorry, has that actually gone through? ~ Can you confirm it's sorted?"
ACCEPTS = "I understand. Goodbye. ~ That's a pity, but fair enough. Bye. ~ Oh well, I'll leave it then. Goodbye."
GOODBYES = "Thanks, that's all. Bye! ~ Nothing else, thank you. Goodbye. ~ Okay, thanks. Bye. ~ That's everything, bye."


def customer(goal: Record, bot: Desk, seed: int) -> Iterator[str]:
    """The messages of a customer who states the goal faithfully and notices no bug. The last is a goodbye."""
    rng = random.Random(f"customer {seed}")
    domain = bot.domain
    facts = {name: str(value) for name, value in goal.get("facts", {}).items()}

    def pick(wordings: str, values: Values | None = None) -> str:
        return fill(rng.choice(ways(wordings)), values or {})

    def state(slots: Sequence[Slot], values: Values) -> str:
        return " ".join(pick(slot.says, {"value": values[slot.name]}) for slot in slots)

    greeted = rng.random() < 0.2
    if greeted:
        yield pick(HELLOS)
    for index, task in enumerate(goal["tasks"]):
        action = domain.action(task["intent"])
        values = facts | given_in(task)
        topics = [domain.topic(name) for name in task.get("requests", ())]
        opening = [pick(NEXT)] if index else [] if greeted else [pick("Hi. ~ Hello! ~ Hi there. ~ ")]
        if not index and len(goal["tasks"]) > 1:
            opening.append(pick("I have two things today. ~ There are a couple of things I need."))
        if not index and (not action or rng.random() < 0.25):
            opening.append(state(domain.identity, values))
        if action:
            for slot in action.slots:
                if slot.kind in ("date", "time") and rng.random() < 0.3:
                    values[slot.name] = slot.show(domain.values(task)[slot.name], 1)
            opening.append(pick(action.wishes, values))
        if not action or (topics and topics[0].name != "reference" and not topics[0].about and rng.random() < 0.3):
            opening.append(pick(topics.pop(0).questions, values))
        yield " ".join(opening).strip()
        for _ in range(12):
            if bot.confirming:
                yield pick(AGREES)
            elif len(bot.asked) == 1 and rng.random() < 0.3:
                yield values[bot.asked[0].name]
            elif bot.asked:
                yield state(bot.asked, values)
            else:
                break
        if action and bot.stalled and rng.random() < 0.3:
            yield pick(PRESSES)
        for topic in topics:
            yield pick(topic.questions, values)
            if bot.broken == topic.name and rng.random() < 0.3:
                yield f"Sorry, I may have missed it. {pick(topic.questions, values)}"
    yield pick(ACCEPTS if bot.log and bot.log[-1]["event"] == "refused" else GOODBYES)
