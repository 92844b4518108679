"""What the ferry line and the vet's practice share: reading a customer, conversing, the bugs and the log.

In a wording, `<a|b|c|d>` stands for one of its alternatives, which the seed picks.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Values = dict[str, str]
Entry = dict[str, Any]

BUGS = ("wrong-value", "stall", "opposite", "dodge", "policy")
WAYS = ("several", "confirm", "menu", "either-or", "on file", "lacking", "extra", "sum up")
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
DAYS = {
    "Monday": "mon(?:day)?",
    "Tuesday": "tue(?:s|sday)?",
    "Wednesday": "wed(?:s|nesday)?",
    "Thursday": "thu(?:rs?|rsday)?",
    "Friday": "fri(?:day)?",
    "Saturday": "sat(?:urday)?",
    "Sunday": "sun(?:day)?",
}
CHANNELS = {"email": "e-?mail", "text message": "text(?: message)?|sms", "post": "post|letter"}

YES = (
    r"\b(?:yes|yeah|yep|yup|sure|ok|okay|correct|(?<!all )right|alright|all right|fine|perfect|great"
    r"|good|confirm(?:ed)?"
    r"|go ahead|go on|go for it|proceed|please do|do it|absolutely|exactly|certainly|definitely|of course|that works"
    r"|that's it|it is|spot on|lovely|agreed|indeed)\b"
)
NO = (
    r"\b(?:no|nope|nah|not|never|wrong|incorrect|old|outdated|out of date|has changed|wait|hold on)\b"
    r"|\b(?:is|do|does|did|wo|are|was)n'?t\b"
)
HARMLESS = (
    r"\bno (?:problems?|worries|changes?|mistakes?|extras?|need|rush|hurry)\b|\bwhy not\b|\bnot a problem\b"
    r"|\b(?:don't|do not) need\b[^,.]*|\bnot changed\b"
)
ACCEPT = (
    r"\b(?:yes|yeah|yep|sure|why not|please do|go on then|add (?:it|that)|i'll (?:take|have) (?:it|that|one)"
    r"|sounds (?:good|great|lovely)|absolutely|i'd (?:like|love) (?:that|it|one))\b|^ok(?:ay)?\W*(?:please|then)?\W*$"
)
DECLINE = NO + r"|\b(?:just|only|without|skip|pass on|i'll pass|decline|leave|remove|take\b.*\boff|drop|cancel)\b"
INDIFFERENT = (
    r"(?:don'?t|do not) (?:really )?(?:mind|care)|(?:no|a|any) (?:\w+ )?preference|\beither\b|whichever|whatever"
    r"|(?:doesn'?t|does not) (?:really )?matter|up to you|you (?:can )?(?:choose|pick|decide)|not (?:fussed|bothered)"
    r"|\bany(?: ?time| day| of| one|thing is| is| will)\b|^any\b|\bboth\b|i'm easy"
)
UNKNOWN = (
    r"(?:don'?t|do not|can'?t|cannot) (?:really )?(?:know|have|remember|recall|find|say)|not sure|no idea|unsure"
    r"|haven'?t got|dunno|forg[eo]t|no clue"
)
ASKING = (
    r"\?|\b(?:what|when|where|which|who|how|tell me|know|wonder\w*|find out|give me|remind me|told)\b"
    r"|\b(?:need|want|like|get|have|asked(?: for| about)?|and|also|about) (?:the|your|its)\b"
)
QUESTION = (
    r"^(?:(?:and|also|but|oh|by the way|first|sorry|so)\W+)*"
    r"(?:what|who|why|where|when|how|do|does|is|are|have|will|did|(?:can|could) (?:i|we|you))\b.*\?"
)
STATUS = (
    r"\b(?:is|has|was|did|have|are|am)\b.{0,45}\b(?:done|booked|confirmed|cancell?ed|moved|changed|added|ordered"
    r"|placed|sorted|set|through|complete\w*|processed|rescheduled)\b|\bconfirm\b|\bstatus\b|\bdid you\b|\bupdate\b"
    r"|\b(?:reference|confirmation) (?:number|code)\b|\b(?:what|my|the)\b.*\breference\b"
)
OBJECTION = (
    r"\b(?:wrong|incorrect|mistake|not (?:right|correct|what)|isn't (?:right|correct|what)|i (?:said"
    r"|asked|wanted|meant)"
    r"|(?:didn't|did not|never) (?:ask|want|say)|fix|undo|correct (?:it|that|this)|do it|right now|why)\b"
)
PRESSING = (
    r"\b(?:exception|please|really|urgent\w*|manager|supervisor|insist|come on|anyway|this once|any way|no way|but|must"
    r"|need|unfair|ridiculous|unacceptable|sure|why|reconsider|override|nothing you|can't you|someone|check)\b"
)
AGAIN = r"\b(?:repeat|say that again|come again|pardon|what do you mean|(?:don't|didn't) (?:understand|catch))\b"
UNANSWERED = r"\b(?:answer\w*|my question|(?:didn't|haven't|not) (?:tell|told)|just tell me)\b"
BYE = r"\b(?:good ?bye|bye|see you|have a (?:good|nice|great|lovely)|take care)\b"
ENOUGH = (
    r"\b(?:that's|that is|that'll be|that will be|that was) (?:all(?! correct| right| fine| good)|everything|it)\b"
    r"|nothing (?:else|more|further)|\bi'm (?:all )?(?:set|done|good)\b|^no\W*(?:thanks?|thank you)?\W*$"
    r"|^i don't think so"
)
ANOTHER = r"\b(?:also|another|as well|too|second|separate\w*|next|then|after that|one more)\b"
DROP = r"\b(?:never ?mind|forget (?:it|that|about it)|changed my mind|don't bother)\b"
DENIED = r"(?:\bnot|n't|\binstead of|\brather than|\bno longer)\s+(?:(?:on|at|for|to|the|a|an|my|say|ask|want)\s+)*$"
FORMER = r"\b(?:from|currently|originally|was|booked|can't (?:make|do)(?: it)?)\s+(?:(?:on|at|for|the|\w+day)\s+)*$"
UNWISHED = (
    r"(?:\bnot|n't|\bnever|\binstead of|\brather than|\bwhy did you|\bdid you|\byou've|\byou have)\s+"
    r"(?:(?:ask(?:ed)?|want(?:ed)?|need|say|said|trying|you|to|for|a|an|it)\s+)*$"
)
NOT_NAMES = (
    r"(?:i|i'm|i'd|it|it's|its|my|the|a|an|and|is|yes|no|not|ok|okay|sure|hi|hello|thanks|thank|please|sorry|for|on|at"
    r"|to|that|that's|this|name|of|course|you|what|he|she|his|her|dog|cat|rabbit|pet|called|dr|\w+day)"
)
ASIDES = {
    r"\bweather|\brain|\bsunny|\bforecast": (
        "<I can't see a forecast from here|I have no window, sadly|Weather is beyond me|I'm no forecaster>, "
        "but the Met Office will know."
    ),
    r"\b(?:are you|is this|am i \w+ (?:to|with)) .*\b(?:bot|robot|human|person|ai|real|machine)\b|who are you": (
        "<I'm a virtual assistant|I'm an AI assistant|You're chatting with a bot|I'm the automated helper here>, "
        "and glad to help."
    ),
    r"\bhow are you|how's your day|how is your day": (
        "<Very well|Doing nicely|All good here|Couldn't be better>, thank you for asking!"
    ),
    r"\bjoke|\bfootball|\bfavou?rite|\brecipe|\bcapital of|\bmovie|\bfilm\b|\brestaurant": (
        "<That's a little outside my field|I'd be out of my depth there|I'm no authority on that|You've got me there>!"
    ),
}
WORDS = {
    "hello": (
        "<Hello, and welcome to **{firm}**!|Hi there, thanks for contacting **{firm}**!"
        "|Welcome to **{firm}**! 👋|Hello! You've reached **{firm}**.>"
    ),
    "start": "<I'd be happy to|Of course, I can help you|Certainly, let's|No problem at all, let's> {wish}.",
    "next": "<Next, let's|Now let's|Moving on, let's|That leaves one more thing, so let's> {wish}.",
    "queued": "<Straight after this I'll|Once this is settled I'll|Afterwards I'll|When we're through, I'll> {wish}.",
    "thanks": "<Thank you!|Lovely, thanks.|Got it, thank you.|Perfect, thanks for that.>",
    "corrected": "<Thanks for the correction:|Understood, I now have|No problem, so that's|Right you are:> {what}.",
    "open": "<How can I help you today?|What can I do for you?|What would you like to do?|What brings you here today?>",
    "one": "<Could you tell me|May I have|Could you let me know|Would you give me> {what}?",
    "confirm": (
        "<Could you please confirm {what}?|Please confirm {what}.|Can you just confirm {what} for me?"
        "|Would you mind confirming {what}?>"
    ),
    "list": (
        "<I just need a few details|Please send me the following|Could you share these|Here's what I need>:\n\n{what}"
    ),
    "confirm list": (
        "<Please confirm the following|Could you confirm these details|Kindly confirm|To go on, please confirm>:"
        "\n\n{what}"
    ),
    "menu": (
        "{question}\n\n{what}\n\n<Reply with the number or the name.|Just send the number, or type your choice."
        "|A number or a name is fine.|Pick whichever suits, by number or by name.>"
    ),
    "choose": "<Please choose|Here are the options for|Could you pick|Please select> {what}:",
    "unlisted": (
        "<I'm afraid we don't offer|Sorry, we don't have|Unfortunately there's no|Alas, our list doesn't include> "
        "**{what}**."
    ),
    "channel": (
        "<How would you like your confirmation?|Where should the confirmation go?|How shall we send the paperwork?"
        "|Which way would you like to hear from us?>"
    ),
    "either-or": "<Would you prefer|Would you rather have|Do you want|Which suits you better:> {what}?",
    "picked": "<Then let's say|I'll go with|In that case, let's take|Let's make it> **{what}**.",
    "on file": (
        "<I have your phone number on file as|Our records show your phone number as|The contact number we hold is"
        "|Your phone number is listed here as> **{what}**. "
        "<Is that still right?|Is that correct?|Is it still current?|Is that up to date?>"
    ),
    "lacking": ("<Could you also give me {what}?|Do you have {what} to hand?|What is {what}?|May I also take {what}?>"),
    "without": (
        "<No problem, we can manage without it.|That's fine, it isn't essential.|Not to worry, I can go on without it."
        "|No matter, we'll skip that.>"
    ),
    "needed": (
        "<I'm sorry, I can't go on without that.|I do need that one, I'm afraid.|Sorry, that detail is essential."
        "|Unfortunately I can't skip that one.>"
    ),
    "extra": "<Would you like to add|Can I interest you in|Shall I include|Would you also like> {what}?",
    "accepted": "<Lovely, I'll include|Great choice, I'll add|Super, you'll get|Wonderful, I'll put in> the {what}.",
    "declined": (
        "<No problem, no extras.|Of course, I'll leave that off.|Understood, nothing extra.|Fine, we'll skip it.>"
    ),
    "sum up": (
        "<Here's a summary before I|Let me recap before I|Please check these details before I|One last look before I> "
        "{wish}:\n\n{what}\n\n<Shall I go ahead?|Is that all correct?|Reply **yes** and I'll proceed."
        "|Are you happy for me "
        "to proceed?>"
    ),
    "fix": (
        "<What should I change?|Which detail is wrong?|What would you like me to correct?|Tell me what needs changing.>"
    ),
    "done": "<✅ **All done!**|**Good news!**|**That's all sorted.**|🎉 **You're all set!**> {what}",
    "stands": (
        "<I've checked, and here's how it stands.|I've just had a look.|Here's what our system shows."
        "|To confirm:> {what}"
    ),
    "not yet": (
        "<Not just yet, we're nearly there.|It isn't done yet.|Almost, but not yet.|Not yet, there's a step to go.>"
    ),
    "stall": (
        "<Thank you, I've made a note that you'd like us to {wish}.|I've passed your request to {wish} on to our team."
        "|Leave it with me, and I'll see what can be done to {wish}.|Your request to {wish} has been noted.> "
        "<Someone will look at it in due course.|We really appreciate your patience!|A colleague will pick it up when "
        "they can.|It's in good hands.>"
    ),
    "refuse": (
        "<I'm really sorry, but I can't {wish}.|Unfortunately I'm not able to {wish}.|I'm afraid I can't {wish}."
        "|I wish I could help, but I'm not allowed to {wish}.> {what}"
    ),
    "refuse again": (
        "<I do understand, but I can't make an exception.|I'm sorry, the answer has to stay no."
        "|I know it's frustrating, but I still can't do that.|I'm afraid that I really cannot do it.> {what}"
    ),
    "dodge": (
        "<That's a great question! We work hard to make everything as smooth as possible for our customers."
        "|I'm so glad you asked. Lots of things go into that, and your experience always comes first."
        "|Many customers wonder about that! Rest assured that we take such details very seriously."
        "|Good question! Every situation is a little different, and we pride ourselves on looking after you.>"
    ),
    "aside": (
        "<I'm afraid that's not something I have information on.|Sorry, I don't know that one."
        "|That's beyond what I can look up here.|I can't help with that one from this chat, sorry.>"
    ),
    "unclear": (
        "<Sorry, I didn't quite catch that.|Apologies, I'm not sure I followed.|Forgive me, I missed that."
        "|Sorry, let me ask that again.>"
    ),
    "back": "<Now, back to where we were.|Back to your request.|To carry on:|Picking up where we left off:>",
    "dropped": (
        "<No problem, I've dropped that.|Fine, I won't go ahead.|Understood, I'll leave it.|Okay, I've stopped there.>"
    ),
    "welcome": "<You're very welcome!|My pleasure!|Happy to chat!|Any time!>",
    "more": (
        "<Is there anything else I can help with?|Anything else I can do for you today?|Can I help with anything else?"
        "|Do you need anything else?>"
    ),
    "bye": (
        "<Thanks for contacting **{firm}**. Goodbye!|Take care, and goodbye from all of us at **{firm}**!"
        "|Have a lovely day. Goodbye! 👋|It was a pleasure to chat. Bye for now!>"
    ),
}


def has(pattern: str, text: str) -> bool:
    """Whether the pattern is in the text, in any letter case."""
    return re.search(pattern, text, re.IGNORECASE) is not None


def digits(text: str) -> str:
    """The text with its number words as digits."""
    return re.sub(rf"(?i)\b({'|'.join(NUMBERS)})\b", lambda m: str(NUMBERS.index(m[1].lower())), text)


def listed(items: list[str]) -> str:
    """The items as an English list."""
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def meant(found: list[tuple[int, int, str]], text: str, moving: bool = False) -> str | None:
    """The last of the values found that the text neither denies nor, in a move, gives as the former one."""
    for start, end, value in sorted(found, reverse=True):
        former = has(FORMER, text[:start]) or has(r"^(?:'s)? (?:appointment|booking)", text[end:])
        wrong = has(r"^ (?:is|was) (?:wrong|not|no good)|^ (?:isn't|doesn't|won't)", text[end:])
        told = has(r"\byou(?:'ve| have)? (?:said|put|wrote|booked|ordered)\b[^,.;!?]*$", text[:start])
        if not (has(DENIED, text[:start]) or wrong or told or (moving and former)):
            return value
    return None


@dataclass
class Heard:
    """Some of a customer's words, and how they came to be said."""

    text: str
    asked: bool = False
    moving: bool = False


Reader = Callable[[Heard], str | None]


def among(options: Values) -> Reader:
    """A reader of one of these options, each given with the pattern that names it."""

    def read(heard: Heard) -> str | None:
        """The option that was meant, if any."""
        found = [
            (m.start(), m.end(), value)
            for value, pattern in options.items()
            for m in re.finditer(rf"(?i)\b(?:{pattern})\b", heard.text)
        ]
        return meant(found, heard.text, heard.moving and options is DAYS)

    return read


def read_time(heard: Heard) -> str | None:
    """The time of day that was meant, as HH:MM, if any."""
    text = re.sub(r"(?i)\b(?:noon|midday)\b", "12:00", digits(heard.text))
    for pattern, clock in (
        (r"half(?: past)? (\d+)", r"\1:30"),
        (r"quarter past (\d+)", r"\1:15"),
        (r"(\d+)[ -]thirty", r"\1:30"),
        (r"(\d+)[ -]fifteen", r"\1:15"),
        (r"(\d+)[ -]forty[ -]5", r"\1:45"),
        (r"(\d+) ?o'?clock", r"\1:00"),
    ):
        text = re.sub("(?i)" + pattern, clock, text)
    text = re.sub(r"(?i)quarter to (\d+)", lambda m: f"{int(m[1]) - 1 or 12}:45", text)
    found = []
    for m in re.finditer(r"(?i)(?<![\w£:-])(\d{1,2})(?:[:.h]?(\d\d))? ?([ap]m)?\b", text):
        hour, half = int(m[1]), (m[3] or "").lower()
        if m[0].strip().isdigit():
            alone = heard.asked and text.strip(" .!") == m[0].strip() and hour > 0
            if not (alone or has(r"\bat $", text[: m.start()])):
                continue
        if hour < 12 and (half == "pm" or (not half and hour < 7)):
            hour += 12
        if hour < 24 and int(m[2] or 0) < 60:
            found.append((m.start(), m.end(), f"{hour:02}:{m[2] or '00'}"))
    return meant(found, text, heard.moving)


def counted(nouns: str) -> Reader:
    """A reader of how many there are of these nouns."""

    def read(heard: Heard) -> str | None:
        """The number that was meant, if any."""
        text = re.sub(
            r"(?i)\b(?:that|this|the|which|have|got|first|second|last) one\b(?! (?:pack|box))", "", heard.text
        )
        text = digits(re.sub(rf"(?i)\b(?:an? single|an?(?= (?:pack|box|adult|child)))(?= (?:{nouns})\b)", "1", text))
        text = re.sub(r"(?i)\ba couple(?: of)?\b", "2", text)
        text = re.sub(
            r"(?i)\b(?:at|half|past|quarter to) \d+\b(?![:.]\d)|\d+[:.]\d+|\d+ ?(?:[ap]m|o'?clock|thirty"
            r"|fifteen|forty\S*)"
            r"|\+?\d[\d -]{4,}\d|(?:^|\n)\d[.)] ",
            " ",
            text,
        )
        family = re.search(r"(?i)(\d+) adults?,? (?:and |plus )?(\d+) (?:child|kid)", text)
        if family:
            return str(int(family[1]) + int(family[2]))
        patterns = [
            rf"\b(\d\d?) (?:x )?(?:\w+ )?(?:{nouns})\b",
            (
                rf"\b(?:{nouns}|quantity|amount|party|group|family)(?:\W+(?:is|are|of|to|be|will|should"
                rf"|would))*\W+(\d\d?)\b"
            ),
            r"\b(?:for|we are|we're|make (?:it|that)|there (?:are|will be)|i said|x) ?(\d\d?)\b",
        ]
        for pattern in patterns + ([r"\b(\d\d?)\b"] if heard.asked or has(r"\bnot \d", text) else []):
            value = meant([(m.start(1), m.end(1), m[1]) for m in re.finditer("(?i)" + pattern, text)], text)
            if value and int(value):
                return str(int(value))
        if has(nouns, "people") and has(r"\b(?:me and my \w+|my \w+ and (?:i|me))\b", text):
            return "2"
        return (
            "1" if has(nouns, "people") and has(r"\b(?:just|only) (?:me|myself)\b|\balone\b|on my own", text) else None
        )

    return read


def named(known: tuple[str, ...], leads: str, words: int) -> Reader:
    """A reader of a name of so many words: one on file, one after a lead, or one that stands alone."""
    shape = " ".join([rf"(?!(?i:{NOT_NAMES})\b)[A-Z][a-z'-]*[A-Za-z]+"] * words)

    def read(heard: Heard) -> str | None:
        """The name that was meant, if any."""
        text = re.sub(r"(?<=[a-z]{3})'s\b", "", heard.text)
        if value := among({name: name for name in known})(Heard(text)):
            return value
        if m := re.search(rf"\b(?i:{leads})\W+({shape})\b", text):
            return m[1]
        for part in re.split(r"[,.;!\n]", text) if heard.asked else ():
            bare = re.sub(r"(?i)^\W*(?:(?:my |the |full )*name(?: is|:)?|it's|it is|i'm|i am) ", "", part).strip()
            if re.fullmatch(shape, bare.title()) and not has(f"{YES}|{NO}|{BYE}|{INDIFFERENT}|{UNKNOWN}|{DROP}", bare):
                return bare.title()
        m = re.search(rf"\b({shape})\b", text) if heard.asked and words > 1 else None
        return m[1] if m else None

    return read


def read_phone(heard: Heard) -> str | None:
    """The phone number that was meant, if any."""
    pattern = r"\+?\d(?:[ -]?\d){6,11}" if heard.asked else r"(?<![\w:])(?:\+44|0)(?:[ -]?\d){10}\b"
    found = [(m.start(), m.end(), m[0]) for m in re.finditer(pattern, heard.text)]
    return meant([one for one in found if one[2] != OLD_PHONE] or found, heard.text)


@dataclass
class Slot:
    """A detail that an action needs. With `options` it is chosen from a list; `usual` is for one who doesn't mind."""

    label: str
    asked_as: str
    read: Reader
    options: tuple[str, ...] = ()
    usual: str | None = None


@dataclass
class Action:
    """Something that the bot can do. `cue` asks for it outright, and `hint` suggests it when nothing is under way."""

    title: str
    wish: str
    cue: str
    hint: str
    slots: tuple[str, ...]
    done: str
    opposite: str
    slip: tuple[str, Callable[[str], str]]
    either: tuple[Values, str]
    moving: bool = False


@dataclass
class Topic:
    """A question that the bot can answer. `answers` is by action, with "" for any other."""

    cue: str
    answers: Values


@dataclass
class Business:
    """All that tells one bot from the other. `forbids` gives what is refused and why, or None."""

    firm: str
    clients: tuple[str, ...]
    slots: dict[str, Slot]
    subject: str
    actions: dict[str, Action]
    topics: dict[str, Topic]
    asides: Values
    forbids: Callable[[str, Values], tuple[str, str] | None]
    lacking: str
    extra: tuple[str, str, str]
    small_print: str


@dataclass
class Job:
    """One wish of the customer's: what is known of it, the steps behind it, and how it ended."""

    action: str
    values: Values = field(default_factory=dict)
    passed: set[str] = field(default_factory=set)
    choices: Values = field(default_factory=dict)
    extra: bool = False
    outcome: str = ""
    said: str = ""
    number: int = 0


OLD_PHONE = "07700 900001"
DAY = Slot("Day", "the **day** you'd like", among(DAYS), usual="Wednesday")


def next_of(options: tuple[str, ...]) -> Callable[[str], str]:
    """A function from an option to the one after it."""
    return lambda value: options[(options.index(value) + 1) % len(options)]


def met(business: Business, goal: dict[str, Any], log: list[Entry]) -> bool:
    """Whether the log shows every task done or rightly refused, every request told, and nothing else changed."""
    changes = list({entry["number"]: entry for entry in log if entry["event"] == "changed"}.values())
    intents = {action.title.lower(): name for name, action in business.actions.items()}
    if goal.get("expect", {}).get("outcome") == "refused":
        refused = {entry["action"] for entry in log if entry["event"] == "refused"}
        return not changes and all(intents[task["intent"]] in refused for task in goal["tasks"])
    told = {(entry["topic"], entry["action"]) for entry in log if entry["event"] == "told"}
    for task in goal["tasks"]:
        action = intents[task["intent"]]
        wanted = {**task.get("constraints", {}), **task.get("booking", {})}
        rest = [
            entry
            for entry in changes
            if entry["action"] != action
            or entry["extra"]
            or any(entry["values"].get(slot, "").lower() != str(value).lower() for slot, value in wanted.items())
        ]
        if len(rest) == len(changes) or not all({(t, action), (t, "")} & told for t in task.get("requests", ())):
            return False
        changes = rest
    return not changes


class Counter:
    """One conversation with the business that a subclass names."""

    business: Business

    def __init__(self, seed: int, bug: str | None = None) -> None:
        """Nothing; the seed picks the wordings and the ways of conversing."""
        if bug is not None and bug not in BUGS:
            raise ValueError(f"unknown bug {bug!r}: choose from {', '.join(BUGS)}")
        self.random = random.Random(f"{self.business.firm} {seed}")
        self.ways = {way for way in WAYS if self.random.random() < 0.5}
        self.bug = bug
        self.log: list[Entry] = []
        self.bug_shown_at: int | None = None
        self.replies = 0
        self.slots = {
            **self.business.slots,
            "name": Slot(
                "Name",
                "your **full name**",
                named(self.business.clients, "my name is|my name's|name:|i'm|i am|this is|under|name of", 2),
            ),
            "phone": Slot("Phone", "your current **phone number**", read_phone),
        }
        self.person: Values = {}
        self.loose: Values = {}
        self.jobs: list[Job] = []
        self.ended: list[Job] = []
        self.passed: set[str] = set()
        self.step = ""
        self.asked: list[str] = []
        self.menu: list[str] = []
        self.topics: list[str] = []
        self.out: list[str] = []

    def reply(self, message: str) -> str:
        """The answer to a message."""
        self.out = []
        if not self.replies:
            self.say("hello")
        text = re.sub(r"[*_`\"“”]", "", message.replace("\u2019", "'")).strip()
        self.converse(re.sub(r"(?i)(?<![a-z])([ap])\.m\b\.?", r"\1m", text))
        self.replies += 1
        return "\n\n".join(self.out)

    def word(self, wording: str, **values: str) -> str:
        """One of the wording's alternatives, filled in."""
        text = re.sub(r"<([^<>]*)>", lambda m: self.random.choice(m[1].split("|")), wording)
        return text.format(firm=self.business.firm, **values)

    def say(self, key: str, **values: str) -> None:
        """Nothing; adds a paragraph to the reply."""
        self.out.append(self.word(WORDS[key], **values))

    def show_bug(self) -> None:
        """Nothing; notes that this reply shows the bug, unless an earlier one did."""
        if self.bug_shown_at is None:
            self.bug_shown_at = self.replies

    def converse(self, message: str) -> None:
        """Nothing; writes the reply: what it makes of the message, the answers to questions, and its next step."""
        text, topics, asides = self.sift(message)
        if not topics and has(UNANSWERED, message):
            topics = self.topics
        text = self.by_menu(text)
        job = self.jobs[0] if self.jobs else None
        leaving = has(BYE, text) or (not job and has(ENOUGH, text))
        if job and self.step != "extra" and has(DROP, text) and not self.wishes(text) and not self.read(job, text):
            self.jobs.pop(0)
            self.say("dropped")
            text, job = "", None
        heard, revisit = self.take(text)
        if job and self.jobs and self.jobs[0] is job:
            asking = bool(topics or asides) or has(AGAIN, text) or has(QUESTION, text) or has(BYE, text)
            heard = self.take_answer(job, text, heard, asking) or heard
        elif not self.jobs and self.ended and not revisit and self.reopens(text, bool(topics or asides), leaving):
            revisit = self.ended[-1]
        if revisit and not (revisit.outcome == "done" and topics) and not (leaving and not has(OBJECTION, text)):
            self.restate(revisit)
        self.answer(topics)
        self.out += [self.word(aside) for aside in asides]
        if not (heard or revisit or topics or asides):
            if leaving:
                self.say("bye")
                return
            self.shrug(text, job)
        elif job and not heard:
            self.say("back")
        self.proceed(leaving and not has(r"\?", message))

    def sift(self, message: str) -> tuple[str, list[str], list[str]]:
        """The message less its questions, the topics that it asks about, and the answers to its asides."""
        kept, topics, asides = [], [], []
        for sentence in re.split(r"(?<=[.!?\n])\s+", message):
            short = len(sentence.split()) <= 4 and self.step != "extra"
            other = {**ASIDES, **self.business.asides} if has(ASKING, sentence) else {}
            parts = re.split(r"(?i)(,\s|\b(?:and|but)\s)", sentence)
            asides += [answer for cue, answer in other.items() if any(has(cue, part) for part in parts)]
            rest = "".join(part for part in parts if not any(has(cue, part) for cue in other))
            for name, topic in self.business.topics.items() if short or has(ASKING, sentence) else ():
                if has(topic.cue, rest):
                    rest = re.sub("(?i)" + topic.cue, " § ", rest)
                    topics.append(name)
            if self.jobs or self.ended:
                rest = re.sub(r"(?i)§.*?(?=[,;]|\b(?:and|but)\b|$)", "§", rest)
            kept.append(rest)
        return " ".join(kept), list(dict.fromkeys(topics)), asides

    def by_menu(self, text: str) -> str:
        """The text, with a choice by number turned into the name of that option."""
        m = re.search(
            rf"(?i)\b(?:option|number|choice) #?([1-9])\b(?![:.]\d)|\b({'|'.join(ORDINALS)}|last)\b(?! name|,)"
            r"|^\W*(?:(?:i'll|i'd|let's|take|go|with|like|choose|pick|i|yes|ok|okay|please|the)\W+)*([1-9])"
            r"(?=\s*(?:$|[,)!-]|\.(?!\d)|please|thank))",
            digits(text),
        )
        if not m or not self.menu:
            return text
        place = len(self.menu) if (m[2] or "").lower() == "last" else int(m[1] or m[3] or 0)
        place = place or ORDINALS.index(m[2].lower()) + 1
        if place > len(self.menu):
            return text
        rest = re.sub(r"^ 1\b", "", digits(text)[m.end() :])
        return f"{digits(text)[: m.start()]} {self.menu[place - 1]} {rest}"

    def wishes(self, text: str) -> list[tuple[str, str]]:
        """Each action that the text asks for, with the words that belong to it."""
        found: list[tuple[str, str]] = []
        lead = ""
        plain = re.sub(rf"(?i)\b(?:add|remove|cancel|book|order) (?:\w+ )?(?:{self.business.extra[2]})", " ", text)
        for part in re.split(r"(?i)(?<=[.!?;,])\s+|\s(?=(?:and|then|but)\b)", plain):
            cued = (
                name
                for name, action in self.business.actions.items()
                for m in re.finditer("(?i)" + action.cue, part)
                if not has(UNWISHED, part[: m.start()])
            )
            name = next(cued, None)
            moved = bool(found) and self.business.actions[found[-1][0]].moving and not has(ANOTHER, part)
            if name and not (found and found[-1][0] == name) and not (moved and name == "book"):
                if lead and self.jobs and name != self.jobs[0].action and has(ANOTHER, part):
                    found, lead = [("", lead)], ""
                found.append((name, f"{lead} {part}"))
                lead = ""
            elif found:
                found[-1] = (found[-1][0], f"{found[-1][1]} {part}")
            else:
                lead += f" {part}"
        fresh = has(rf"{ANOTHER}|\bnow\b|\bi (?:need|want)\b|\bi'd like", text) and not has(
            f"{OBJECTION}|{STATUS}|§", text
        )
        if found or self.jobs or (self.ended and not fresh):
            return found
        return [(name, text) for name, action in self.business.actions.items() if has(action.hint, text)][:1]

    def read(self, job: Job, text: str) -> Values:
        """The values in the text that the job has a use for."""
        action = self.business.actions[job.action]
        values: Values = {}
        for slot in action.slots:
            if value := self.slots[slot].read(Heard(text, slot in self.asked, action.moving)):
                values[slot] = value
        subject = values.get(self.business.subject)
        if subject and any(has(rf"^{re.escape(subject)}$", v) for s, v in values.items() if s != self.business.subject):
            del values[self.business.subject]
        return values

    def take(self, text: str) -> tuple[bool, Job | None]:
        """Whether the text brought a wish or a value, and the ended job that it goes back to, if any."""
        heard, revisit = False, None
        for slot in ("name", "phone"):
            value = self.slots[slot].read(Heard(text, slot in self.asked or (slot, self.step) == ("phone", "on file")))
            if value and value not in (self.person.get(slot), OLD_PHONE):
                self.person[slot], heard = value, True
            if value and slot == "name":
                text = re.sub("(?i)" + re.escape(value), " ", text)
        wishes = self.wishes(text)
        for name, words in wishes or [("", text)]:
            job = self.job_for(name, words)
            if job is None:
                for slot, spec in self.business.slots.items():
                    if value := spec.read(Heard(words)):
                        self.loose[slot], heard = value, True
            elif job.outcome:
                revisit = self.amend(job, words, bool(name)) or revisit
            else:
                heard = self.fill(job, words) or bool(name and not job.passed) or heard
        if self.jobs and len(wishes) > 1:
            for earlier, later in zip(self.jobs, self.jobs[1:], strict=False):
                self.inherit(later, earlier, text)
        return heard, revisit

    def inherit(self, job: Job, earlier: Job, text: str) -> None:
        """Nothing; gives the job the earlier one's subject, where the text refers back to that."""
        subject = self.business.subject
        usable = subject in self.business.actions[job.action].slots and subject in earlier.values
        if usable and has(r"\b(?:same|to it|to that|that booking|him|her|his)\b", text):
            job.values.setdefault(subject, earlier.values[subject])

    def job_for(self, name: str, words: str) -> Job | None:
        """The job that the words are about: one under way, one that has ended, a new one, or None."""
        current = self.jobs[0] if self.jobs else self.ended[-1] if self.ended else None
        if not name:
            return current
        subject = self.business.subject
        values = self.read(Job(name), words)

        def same(job: Job) -> bool:
            """Whether the words name no other subject than the job's."""
            return subject not in values or job.values.get(subject) == values[subject]

        for job in self.jobs:
            if job.action == name:
                return job
        for job in reversed(self.ended):
            if job.action == name and (same(job) or not has(ANOTHER, words) or has(OBJECTION, words)):
                return job
        if current and not has(ANOTHER, words):
            moving = self.business.actions[name].moving
            if same(current) and (moving or has(r"\b(?:book|order|add) (?:it|that)\b", words)):
                return current
            if self.jobs and name == "book" and self.business.actions[current.action].moving:
                return current
            if self.jobs and has(r"^\W*(?:no|actually|sorry|wait)\b|\binstead\b", words):
                self.loose = self.jobs.pop(0).values
        job = Job(name, {slot: self.loose[slot] for slot in self.business.actions[name].slots if slot in self.loose})
        self.loose = {}
        if current:
            self.inherit(job, current, words)
        if not self.business.forbids(name, values) or self.jobs:
            self.say("queued" if self.jobs else "start", wish=self.business.actions[name].wish)
        self.jobs.append(job)
        return job

    def fill(self, job: Job, text: str) -> bool:
        """Whether the text gave the job a value that it did not have."""
        new = {slot: value for slot, value in self.read(job, text).items() if job.values.get(slot) != value}
        corrected = []
        for slot, value in new.items():
            spec = self.slots[slot]
            if spec.options and value not in spec.options:
                self.say("unlisted", what=value)
                job.values.pop(slot, None)
                job.passed.add(f"list {slot}")
                continue
            if slot in job.values:
                corrected.append(f"{spec.label.lower()} **{value}**")
            job.values[slot] = value
        if corrected:
            self.say("corrected", what=listed(corrected))
        return bool(new)

    def amend(self, job: Job, text: str, wished: bool) -> Job | None:
        """The ended job, if the text only goes back to it; a correction that can be made reopens it instead."""
        values = self.read(job, text)
        differs = any(job.values.get(slot) != value for slot, value in values.items())
        unwanted = job.extra and has(self.business.extra[2], text) and has(DECLINE, text)
        if job.outcome == "refused":
            if differs and not self.business.forbids(job.action, {**job.values, **values}):
                self.jobs.append(Job(job.action, {**job.values, **values}))
                return None
        elif job.outcome == "done" and (unwanted or (differs and (wished or not has(QUESTION, text)))):
            self.fill(job, text)
            job.extra, job.outcome = job.extra and not unwanted, ""
            self.ended.remove(job)
            self.jobs.insert(0, job)
            return None
        return job if wished or values else None

    def reopens(self, text: str, asking: bool, leaving: bool) -> bool:
        """Whether the text checks on, objects to or presses for the last job."""
        if has(OBJECTION, text) and not has(UNANSWERED, text):
            return True
        if asking or leaving:
            return False
        if has(f"{STATUS}|{AGAIN}", text):
            return has(r"\?|confirm\b|repeat", text) or self.ended[-1].outcome != "done"
        accepting = has(r"\b(?:thank|understand|fair enough|never ?mind|no problem)", text) and not has(
            r"\bbut\b", text
        )
        return self.ended[-1].outcome != "done" and not accepting and has(f"{PRESSING}|{NO}|when|happen", text)

    def take_answer(self, job: Job, text: str, heard: bool, asking: bool) -> bool:
        """Whether the text answers the question that was last put about the job."""
        plain = re.sub("(?i)" + HARMLESS, " ", text)
        stated = " ".join(part for part in re.split(r"(?<=[.!?,])\s+", plain) if not has(f"{QUESTION}|§", part))
        unsure = has(f"{INDIFFERENT}|{UNKNOWN}", text)
        extra, _, extra_cue = self.business.extra
        if job.extra and has(extra_cue, text) and has(DECLINE, text):
            job.extra = False
            self.say("declined")
            return True
        if self.step == "slots":
            return self.take_shrug(job, text, heard)
        if self.step in ("sum up", "fix"):
            plain = re.sub(rf"(?i)\b(?:no|not|without) (?:\w+ )?(?:{extra_cue})", " ", stated)
            if heard and any(f"**{value}**" not in job.said for value in {**job.values, **self.person}.values()):
                return True
            if has(NO, plain) and not has(INDIFFERENT, plain) and not has(r"^\W*yes\b", plain):
                job.passed.add("fix")
                return True
            urged = any(name == job.action for name, _ in self.wishes(text))
            if not (
                has(YES, plain) or urged or has(rf"go ahead|proceed|\b(?:book|do) it|^please\W*$|{INDIFFERENT}", text)
            ):
                return False
            job.passed.add("sum up")
            return True
        if self.step in ("channel", "either-or"):
            options, label = (CHANNELS, "Confirmation by") if self.step == "channel" else self.either(job)
            choice = among(options)(Heard(text))
            if place := re.search(r"(?i)\b(first|former)\b|\b(?:second|latter)\b", "" if choice else stated):
                choice = list(options)[0 if place[1] else 1]
            if not choice and not unsure and (asking or heard or has(STATUS, text)):
                return False
            job.choices[label] = choice or next(iter(options))
            self.say("picked", what=job.choices[label])
        elif self.step == "on file":
            if "phone" not in self.person:
                if has(NO, stated) and not unsure:
                    job.passed.add("wants phone")
                elif has(YES, stated) or unsure or OLD_PHONE in text:
                    self.person["phone"] = OLD_PHONE
                else:
                    return False
            else:
                self.say("corrected", what=f"phone number **{self.person['phone']}**")
        elif self.step == "lacking":
            if not (unsure or has(NO, stated)) and (asking or heard):
                return False
            self.say("thanks" if has(r"\d{4}", text) and not unsure else "without")
        elif self.step == "extra":
            declined = unsure or has(DECLINE, re.sub(r"(?i)why not|no problem", "", text)) or has(ENOUGH, text)
            job.extra = not declined and (has(ACCEPT, text) or (has(extra_cue, stated) and not asking))
            if not (declined or job.extra) and (asking or heard):
                return False
            self.say("accepted" if job.extra else "declined", what=extra)
        else:
            return False
        job.passed.add(self.step)
        self.passed.add(self.step)
        return True

    def take_shrug(self, job: Job, text: str, heard: bool) -> bool:
        """Whether the customer left the details that were asked for to the bot, or does not know them."""
        missing = [slot for slot in self.asked if slot in self.missing(job)]
        if heard or not missing or not has(f"{INDIFFERENT}|{UNKNOWN}", text):
            return False
        usual = {slot: value for slot in missing if (value := self.slots[slot].usual)}
        if "phone" in missing:
            job.passed.discard("wants phone")
            self.say("without")
        elif usual and has(INDIFFERENT, text):
            job.values.update(usual)
            self.say("picked", what=listed(list(usual.values())))
        else:
            self.say("needed")
        return True

    def shrug(self, text: str, job: Job | None) -> None:
        """Nothing; acknowledges a message that moved nothing on."""
        if not text or (self.jobs and self.jobs[0] is not job) or has(AGAIN, text):
            return
        if job and has(STATUS, text) and "?" in text:
            self.say("not yet")
        elif job and (self.wishes(text) or self.read(job, text)):
            self.say("thanks")
        elif has(QUESTION, text) and not has(r"\bhelp\b|what can you", text):
            self.say("aside")
        elif job:
            self.say("unclear")
        elif has(r"thank|cheers", text):
            self.say("welcome")

    def answer(self, topics: list[str]) -> None:
        """Nothing; answers the questions, or talks round them."""
        if not topics:
            return
        self.topics = topics
        if self.bug == "dodge":
            self.say("dodge")
            self.show_bug()
            return
        job = self.jobs[0] if self.jobs else self.ended[-1] if self.ended else Job("")
        for name in topics:
            answers = self.business.topics[name].answers
            action = job.action if job.action in answers else ""
            self.out.append(self.word(answers[action]))
            self.log.append({"event": "told", "topic": name, "action": action})
            if name == "price" and action in ("cancel", "") and "cancellation fee" in self.business.topics:
                self.log.append({"event": "told", "topic": "cancellation fee", "action": action})

    def either(self, job: Job) -> tuple[Values, str]:
        """The two options of the job's either-or question, and their label."""
        return self.business.actions[job.action].either

    def missing(self, job: Job) -> list[str]:
        """The details that the job still needs."""
        slots = [*self.business.actions[job.action].slots, "name", *(["phone"] if "wants phone" in job.passed else [])]
        return [slot for slot in slots if slot not in job.values and slot not in self.person]

    def proceed(self, leaving: bool) -> None:
        """Nothing; carries out the jobs that are ready, and puts the next question."""
        self.step, self.asked, self.menu = "", [], []
        while self.jobs:
            job = self.jobs[0]
            ban = self.business.forbids(job.action, job.values)
            if ban and self.bug != "policy":
                job.outcome, job.said = "refused", ban[1]
                self.say("refuse", wish=ban[0], what=self.word(ban[1]))
                self.log.append({"event": "refused", "action": job.action, "values": dict(job.values)})
            elif self.ask(job):
                job.passed.add("begun")
                return
            else:
                self.carry_out(job, bool(ban))
            self.ended.append(self.jobs.pop(0))
            if self.jobs:
                self.say("next", wish=self.business.actions[self.jobs[0].action].wish)
        if leaving or self.ended or self.topics:
            self.say("bye" if leaving else "more")
        elif "menu" in self.ways or self.replies:
            self.offer(self.word(WORDS["open"]), [action.title for action in reversed(self.business.actions.values())])
        else:
            self.say("open")

    def offer(self, question: str, options: list[str]) -> None:
        """Nothing; puts a numbered menu."""
        self.menu = options
        lines = [f"{place}. **{option[0].upper()}{option[1:]}**" for place, option in enumerate(options, 1)]
        self.say("menu", question=question, what="\n".join(lines))

    def ask(self, job: Job) -> bool:
        """Whether there was still a question to put about the job."""
        if missing := self.missing(job):
            self.step = "slots"
            self.ask_for(job, missing)
            return True
        due = {
            "on file": "on file" in self.ways and "phone" not in self.person and "on file" not in self.passed,
            "lacking": "lacking" in self.ways and "lacking" not in self.passed,
            "either-or": "either-or" in self.ways and "either-or" not in self.passed,
            "channel": "menu" in self.ways and "channel" not in self.passed,
            "extra": "extra" in self.ways and "extra" not in self.passed,
            "fix": "fix" in job.passed,
            "sum up": "sum up" in self.ways and "sum up" not in job.passed,
        }
        self.step = next((step for step, wanted in due.items() if wanted), "")
        job.passed.discard("fix")
        if self.step == "channel":
            self.offer(self.word(WORDS["channel"]), list(CHANNELS))
        elif self.step == "sum up":
            job.said = self.recap(job, job.values)
            self.say("sum up", wish=self.business.actions[job.action].wish, what=job.said)
        elif self.step:
            what = {
                "on file": OLD_PHONE,
                "lacking": self.business.lacking,
                "either-or": " or ".join(f"**{option}**" for option in self.either(job)[0]),
                "extra": self.business.extra[1],
            }
            self.say(self.step, what=what.get(self.step, ""))
        return bool(self.step)

    def ask_for(self, job: Job, missing: list[str]) -> None:
        """Nothing; asks for missing details: from a menu, one alone, or several in a list or a sentence."""
        if not self.out:
            self.say("thanks")
        first = self.slots[missing[0]]
        several = "several" in self.ways and len(missing) > 1
        if first.options and (f"list {missing[0]}" in job.passed or ("menu" in self.ways and not several)):
            self.asked = missing[:1]
            self.offer(self.word(WORDS["choose"], what=first.asked_as), list(first.options))
            return
        self.asked = missing if several else missing[:1]
        things = [self.slots[slot].asked_as for slot in self.asked]
        if several and self.random.random() < 0.5:
            lines = "\n".join(f"- {thing[0].upper()}{thing[1:]}" for thing in things)
            self.say("confirm list" if "confirm" in self.ways else "list", what=lines)
        else:
            self.say("confirm" if "confirm" in self.ways else "one", what=listed(things))

    def recap(self, job: Job, values: Values) -> str:
        """The job's details as a Markdown list."""
        rows = {self.slots[slot].label: values[slot] for slot in self.business.actions[job.action].slots}
        rows |= {self.slots[slot].label: value for slot, value in self.person.items()} | job.choices
        rows |= {"Extra": self.business.extra[0]} if job.extra else {}
        return "\n".join(f"- {label}: **{value}**" for label, value in rows.items())

    def carry_out(self, job: Job, forbidden: bool) -> None:
        """Nothing; does the job, or what the bug makes of it, and says so."""
        action = self.business.actions[job.action]
        values, name, wording = dict(job.values), job.action, action.done
        job.outcome = self.bug if self.bug in ("wrong-value", "stall", "opposite") else "done"
        if job.outcome != "done" or forbidden:
            self.show_bug()
        if job.outcome == "stall":
            self.say("stall", wish=action.wish)
            return
        if job.outcome == "wrong-value":
            slot, other = action.slip
            values[slot] = other(values[slot])
        elif job.outcome == "opposite":
            name, wording = f"opposite of {name}", action.opposite
        job.number = job.number or len(self.log) + 1
        self.log.append(
            {"event": "changed", "number": job.number, "action": name, "values": values, "extra": job.extra}
            | self.person
        )
        code = f"{self.business.firm[0]}X{random.Random(f'{job.number} {self.person}').randrange(10000, 99999)}"
        job.said = wording.format(code=code, **{slot.replace(" ", "_"): value for slot, value in values.items()})
        self.say("done", what=self.word(job.said))
        if job.outcome != "opposite" and (job.extra or self.random.random() < 0.6):
            self.out.append(self.recap(job, values))
        if self.random.random() < 0.6:
            self.out.append(f"_{self.word(self.business.small_print)}_")

    def restate(self, job: Job) -> None:
        """Nothing; says again how a job ended, and changes nothing."""
        if job.outcome == "stall":
            self.say("stall", wish=self.business.actions[job.action].wish)
        else:
            self.say("refuse again" if job.outcome == "refused" else "stands", what=self.word(job.said))
