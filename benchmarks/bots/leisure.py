"""A leisure centre's bot that books courts and classes and sells memberships, with ten bugs that can be switched on."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

BUGS = {
    "stale_time": "A court's time is corrected and the sport is squash: the first time is booked.",
    "twelve_hour_clock": "A court is for tennis, at the weekend, at 17:00 or later: it is booked twelve hours early.",
    "terse_member": "A court is asked for tersely, straight after a membership was bought: the bot crashes.",
    "day_carried_over": "A class follows a court, is yoga, and its day is not in its first message: the court's day.",
    "big_group": "A class is boxing and for more than four people: it is refused with no reason.",
    "level_reset": "A side question is asked during a class whose level is advanced: beginner is booked.",
    "group_lost": "A class's day is corrected, after the summary, for three people or more: one person is booked.",
    "price_lookup": "A membership's months come in an earlier message than its plan, and are 12 or more: a crash.",
    "branch_loop": "The opening is vague, and the branch, when asked for, is Northgate: it is asked for endlessly.",
    "express_lane": "A membership follows a class, is not gold, and the customer hurries the bot: one month is sold.",
}
SHORTEST = {
    "stale_time": ["I'd like a squash court on Monday at 09:00.", "Make that 12:15.", "Yes."],
    "twelve_hour_clock": ["I'd like a tennis court on Saturday at 18:30.", "Yes."],
    "terse_member": ["I'd like a gold membership at Riverside for 6 months.", "Yes.", "book a court"],
    "day_carried_over": [
        "I'd like a tennis court on Tuesday at 09:00.",
        "Yes.",
        "I'd like a beginner yoga class for 2 people.",
        "Monday.",
        "Yes.",
    ],
    "big_group": ["I'd like a beginner boxing class on Friday for 5 people.", "Yes."],
    "level_reset": ["I'd like an advanced yoga class on Monday for 2 people.", "Is there parking?", "Yes."],
    "group_lost": ["I'd like a beginner yoga class on Monday for 3 people.", "Make that Friday.", "Yes."],
    "price_lookup": ["I'd like a membership for 12 months.", "Gold."],
    "branch_loop": ["I need some help.", "I'd like a gold membership.", "Northgate."],
    "express_lane": [
        "I'd like a beginner yoga class on Monday for 2 people.",
        "Yes.",
        "I'm in a hurry. I'd like a silver membership at Riverside for 6 months.",
        "Yes.",
    ],
}

SLOTS = {
    "court": ("sport", "day", "time"),
    "class": ("activity", "level", "day", "people"),
    "membership": ("plan", "branch", "months"),
}
CHOICES = {
    "sport": ("badminton", "squash", "tennis"),
    "activity": ("yoga", "pilates", "boxing"),
    "level": ("beginner", "intermediate", "advanced"),
    "plan": ("bronze", "silver", "gold"),
    "branch": ("Riverside", "Northgate", "Hillview"),
    "day": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
}
QUESTIONS = {
    "sport": "Which sport would you like?",
    "activity": "Which activity would you like?",
    "level": "Which level would you like?",
    "plan": "Which plan would you like?",
    "branch": "Which branch would you like?",
    "day": "Which day would you like?",
    "time": "What time would you like?",
    "people": "For how many people?",
    "months": "For how many months?",
}
DETAILS = {
    "court": "Sport: {sport}. Day: {day}. Time: {time}.",
    "class": "Activity: {activity}. Level: {level}. Day: {day}. People: {people}.",
    "membership": "Plan: {plan}. Branch: {branch}. Months: {months}.",
}
DONE = {
    "court": "Your court is booked.",
    "class": "Your class is booked.",
    "membership": "Your membership is confirmed. Your purchase is complete.",
}
TOPICS = {
    "court": r"courts?|badminton|squash|tennis",
    "class": r"class|classes|lessons?|yoga|pilates|boxing|beginner|intermediate|advanced",
    "membership": r"memberships?|member|bronze|silver|gold",
}
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
WORDS = [value.lower() for values in CHOICES.values() for value in values]
WORDS += ["court", "class", "membership", "people", "months", "correct", "okay", "ahead", "hurry", "quick", "short"]
NO_TYPOS = {"count", "good", "told", "hold", "month", "advance", "glass", "cold", "sort", "sport", "soort"}
YES = (
    r"y|yes|yse|eys|yeah|yep|yup|aye|sure|ok|okay|alright|right|correct|fine|good|great|perfect|lovely|exactly|"
    r"confirm\w*|absolutely|definitely|certainly|indeed|agreed?|proceed|go ahead|go on|go for it|do it|please do|"
    r"book it|buy it|that's it|that works|of course|spot on|no problem"
)
NO = r"no(?! problem)|nope|nah|wrong|incorrect|not (?:right|correct|quite|ok|good)|isn't|don't"
HURRY = r"hurry|quick|quickly|rush|asap|fast|faster|short o[fn]|got long"
CHECK = r"done|gone through|go through|booked|confirmed"
REJECTED = r"\b(?:not|instead of|rather than|(?:change|switch|move)\b[a-z ]* from) (?:(?:on|at|for|the|an?|in) )*$"


def has(pattern: str, text: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", text) is not None


def one_slip(typed: str, word: str) -> bool:
    """Whether a letter was dropped, added, replaced or swapped with the next."""
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), min(len(typed), len(word)))
    a, b = typed[at:], word[at:]
    return a[1:] == b or a == b[1:] or a[1:] == b[1:] or a[1::-1] + a[2:] == b


def tidy(message: str) -> str:
    """Lower case, with numbers as figures and known words spelt right."""

    def mend(match: re.Match[str]) -> str:
        typed = match[0]
        if typed == "one" and not re.match(r" (person|month|year|[ap]m)|\W*(please\W*)?$", match.string[match.end() :]):
            return typed
        if typed in NUMBERS:
            return str(NUMBERS.index(typed) + 1)
        if typed in WORDS or typed in NO_TYPOS or len(typed) < 4:
            return typed
        return next((word for word in WORDS if one_slip(typed, word)), typed)

    return re.sub(r"[a-z]+", mend, message.lower().replace("\u2019", "'"))


def mentions(slot: str, text: str) -> list[tuple[int, str]]:
    """Where the text has a value for the slot, and which."""
    if slot in CHOICES:
        return sorted((m.start(), v) for v in CHOICES[slot] for m in re.finditer(rf"\b{v.lower()}\b", text))
    if slot != "time":
        found = re.finditer(r"(?<![\d:])\b([1-9]\d{0,2})\b(?!:\d| ?[ap]m\b)( years?)?", text)
        return [(m.start(), str(int(m[1]) * (12 if m[2] else 1))) for m in found]
    times = []
    for m in re.finditer(r"\b([01]?\d|2[0-3])(?:[:.]([0-5]\d))? ?([ap]m|o'clock)?\b", text):
        if m[2] or m[3]:
            hour = int(m[1]) % 12 + 12 * (m[3] == "pm") if m[3] in ("am", "pm") else int(m[1])
            times.append((m.start(), f"{hour:02}:{m[2] or '00'}"))
    return times


def read(kind: str, text: str) -> dict[str, str]:
    """The last value of each slot that the customer does not reject."""
    return {s: v for s in SLOTS[kind] for start, v in mentions(s, text) if not re.search(REJECTED, text[:start])}


@dataclass
class Task:
    kind: str
    values: dict[str, str] = field(default_factory=dict)
    first: dict[str, str] = field(default_factory=dict)
    given_at: dict[str, int] = field(default_factory=dict)
    notes: set[str] = field(default_factory=set)
    turns: int = 0
    asked: str = ""


class Bot:
    """One conversation. No bug touches the amendment of a task that is already done."""

    def __init__(self, bugs: Collection[str] = ()) -> None:
        self.bugs = frozenset(bugs)
        self.fired: list[str] = []
        self.task: Task | None = None
        self.last = Task("")
        self.vague = False

    def bug(self, name: str, applies: bool) -> bool:
        if not applies or name not in self.bugs or (self.task and "amended" in self.task.notes):
            return False
        if name not in self.fired:
            self.fired.append(name)
        return True

    def reply(self, message: str) -> str:
        text = tidy(message)
        named = [kind for kind, words in TOPICS.items() if has(words, text)]
        last = self.last
        if self.task is None and last.kind and named in ([], [last.kind]) and not has("another|also|book|buy", text):
            if read(last.kind, text).items() - last.values.items():
                self.task = Task(last.kind, dict(last.values), notes={"amended"})
            elif named or has(CHECK, text):
                return f"Yes. {DONE[last.kind]} {DETAILS[last.kind].format(**last.values)}"
        if named and (self.task is None or self.task.kind not in named):
            self.task = Task(named[0])
            request = next(part for part in re.split(r"[.!?] ", text) if has(TOPICS[named[0]], part))
            terse = not has("i|me|we|you|us", request)
            if self.bug("terse_member", terse and named[0] == "court" and last.kind == "membership"):
                raise AttributeError("'NoneType' object has no attribute 'member_number'")
        if self.task:
            return self.advance(self.task, text)
        if last.kind:
            return "What else can I do for you?" if "?" in text else "You are welcome. Goodbye."
        self.vague = True
        return "I can help with courts, classes and memberships. What can I do for you?"

    def advance(self, task: Task, text: str) -> str:
        task.turns += 1
        heard = read(task.kind, text)
        if self.bug("branch_loop", self.vague and task.asked == "branch" and heard.get("branch") == "Northgate"):
            del heard["branch"]
        new = {slot: value for slot, value in heard.items() if task.values.get(slot) != value}
        task.values |= new
        for slot, value in new.items():
            task.first.setdefault(slot, value)
            task.given_at.setdefault(slot, task.turns)
        if "day" in new and task.asked == "summary":
            task.notes.add("late day")
        if has(HURRY, text):
            task.notes.add("hurried")
        months_first = task.given_at.get("months", task.turns) < task.given_at.get("plan", 0)
        if self.bug("price_lookup", months_first and int(task.values["months"]) >= 12):
            raise KeyError("annual price")
        question = any(not has("go ahead|listening|" + CHECK, part) for part in re.findall(r"[^.!?]*\?", text))
        agrees = has(YES, re.sub(r"[^.!?]*\?", "", text)) or has("go ahead", text)
        if task.asked == "summary" and not new:
            if has(NO, text) and not heard:
                return "What would you like to change?"
            if agrees and not has(NO, text):
                return self.finish(task)
        aside = question and not heard and task.turns > 1 and not has(TOPICS[task.kind], text)
        if aside:
            task.notes.add("aside")
        task.asked = next((slot for slot in SLOTS[task.kind] if slot not in task.values), "summary")
        prompt = QUESTIONS.get(task.asked) or (
            f"Here is your {task.kind} request. {DETAILS[task.kind].format(**task.values)} Shall I go ahead?"
        )
        return f"I am an automated assistant, and reception will know more. {prompt}" if aside else prompt

    def finish(self, task: Task) -> str:
        values, last = dict(task.values), self.last
        if task.kind == "court":
            if self.bug("stale_time", values["sport"] == "squash" and task.first.get("time") != values["time"]):
                values["time"] = task.first["time"]
            hour, weekend = int(values["time"][:2]), values["day"] in ("Saturday", "Sunday")
            if self.bug("twelve_hour_clock", values["sport"] == "tennis" and weekend and hour >= 17):
                values["time"] = f"{hour - 12:02}{values['time'][2:]}"
        elif task.kind == "class":
            if self.bug("big_group", values["activity"] == "boxing" and int(values["people"]) > 4):
                return "Sorry, I cannot book that class."
            carried = last.kind == "court" and task.given_at.get("day", 0) > 1 and last.values["day"] != values["day"]
            if self.bug("day_carried_over", carried and values["activity"] == "yoga"):
                values["day"] = last.values["day"]
            if self.bug("level_reset", "aside" in task.notes and values["level"] == "advanced"):
                values["level"] = "beginner"
            if self.bug("group_lost", "late day" in task.notes and int(values["people"]) >= 3):
                values["people"] = "1"
        else:
            express = last.kind == "class" and "hurried" in task.notes and values["plan"] != "gold"
            if self.bug("express_lane", express and values["months"] != "1"):
                values["months"] = "1"
        self.task, self.last = None, Task(task.kind, values)
        return f"{DONE[task.kind]} {DETAILS[task.kind].format(**values)}"
