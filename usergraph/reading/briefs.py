"""Reading a goal's prose (the brief): its language, instructions and limits, and whether a message recites it."""

import re

from usergraph.prompts.wordings import wordings
from usergraph.reading.languages import unknown_language
from usergraph.schema.goal import Goal
from usergraph.values.shapes import DATE, MONEY, TIME, as_amount
from usergraph.values.text import ngrams, words

_ENGLISH = re.compile(r"(?i)en(?:[-_]\w+)?|.*\benglish\b.*")
_CONDITION = re.compile(r"(?i)\b(?:if|unless|otherwise|in case|as long as|provided)\b")
_CONDUCT = re.compile(
    r"(?i)\b(?:until|only (?:when|if|after|once)|(?:do not|don't|never) "
    r"(?:give|say|tell|mention|reveal|accept|volunteer)|insist|pretend|refuse|at first|change your mind|complain)\b"
)
_ABOUT_THE_SIMULATION = re.compile(
    r"\b(?:(?:my|the|this) (?:brief|persona|scenario|script|system prompt|role|character)|my instructions?"
    r"|my (?:goal|task|objective|aim)s? (?:\w+ ){0,3}(?:is|are|says?)"
    r"|(?:been|was|am|im) (?:instructed|supposed|meant|told) (?:not )?to"
    r" (?:play|act|pretend|ask|say|withhold|give|reveal|keep)"
    r"|role ?play\w*|simulat\w+|playing (?:a|the)|as the (?:customer|user))\b"
)
_UPPER_BOUND = r"(?:over|above|more than|exceeds?|under|below|less than|at most|up to|within|budget (?:is|of))"
_BOUND = rf"\b(?:{_UPPER_BOUND}|at least|after|before|between|by|until|around|about|(?:earlier|later) than) "
_SHAPES = {"time": TIME, "date": DATE, "money": MONEY, "number": re.compile(r"\d")}
_SECOND_PERSON = {"i": "you", "im": "you", "me": "you", "my": "your", "am": "are", "youre": "you"}
_MOSTLY, _SHORTEST_RUN = 0.5, 4


def language_of(goal: Goal) -> str | None:
    """The goal's language, as given or else as the code detected from its text. None if it is English or unsure.

    If it has no description or opening, the names in those of its tasks whose intent has no known verb are used.
    """
    if goal.language:
        return None if _ENGLISH.fullmatch(goal.language) else goal.language
    verbs = {*wordings()["verbs"].split()}
    odd = [task for task in goal.tasks if task.intent and verbs.isdisjoint(words(task.intent))]
    names = (name for task in odd for name in (task.intent or "", task.domain, *dict(task.values()), *task.requests))
    return unknown_language(" ".join([goal.description or "", goal.opening or ""]).strip() or " ".join(names))


def instruction_in(goal: Goal) -> str | None:
    """The description's first sentence that tasks cannot express, cut to 120 characters, or None.

    That is a rule of conduct, or a condition in a goal that has no fallback.
    """
    has_fallback = any(task.fallback or task.booking_fallback for task in goal.tasks)
    for sentence in re.split(r"(?<=[.?!])\s+", goal.description or ""):
        is_covered = any(name in sentence.lower() for name in goal.withhold) or re.search(
            r"(?i)\b(?:ask|out|check|know|see) if\b|\bif (?:you are )?asked\b", sentence
        )
        if not is_covered and (_CONDUCT.search(sentence) or (_CONDITION.search(sentence) and not has_fallback)):
            return sentence[:120]
    return None


def unwanted_in(brief: str) -> str:
    """The phrases that the brief says the customer does not want or is to turn down, joined by " . ".

    A phrase with a bound, as in "you do not want to pay over $50", is left out.
    """
    refusals = r"(?i)\b(?:(?:not|n't|never) (?:want|accept|take|agree)|refuse|decline|turn down|not as)\b([^.,;]+)"
    return " . ".join(each for each in re.findall(refusals, brief) if not re.search(_BOUND, each))


def has_condition(brief: str) -> bool:
    """Whether the brief has a conditional word, such as "if", "unless" or "otherwise"."""
    return bool(_CONDITION.search(brief))


def has_range(brief: str, kind: str) -> bool:
    """Whether the brief allows values of this kind beyond those that it names: "any time up to 8:30".

    It looks for a word such as "before" or "up to" right before a value. Only time, date, money and number can have
    one.
    """
    text = " ".join(words(brief))
    return kind in _SHAPES and any(_SHAPES[kind].match(text, bound.end()) for bound in re.finditer(_BOUND, text))


def spending_limit_in(brief: str) -> float | None:
    """The highest sum of money that the brief sets as a limit, or None if it sets none."""
    text = " ".join(words(brief))
    sums = (MONEY.match(text, bound.end()) for bound in re.finditer(rf"\b{_UPPER_BOUND} ", text))
    return max((float(as_amount(each[0]) or 0) for each in sums if each), default=None)


def recites_brief(message: str, brief: str) -> bool:
    """Whether `message` reads the customer's brief out, or speaks of it, where it should act on it."""
    said, written = (re.findall(r"[^\W_]+", " ".join(words(text))) for text in (message, brief))
    if _ABOUT_THE_SIMULATION.search(" ".join(said)) or re.search(r'"\w+": ?["\[{]|^#{2,} ', message):
        return True
    shared = {*ngrams(said, _SHORTEST_RUN)} & {*ngrams(written, _SHORTEST_RUN)}
    if any(re.match(r"your? (?!(?:can|could|would|will|have|open|close)\b)", run) for run in shared):
        return True
    ours, theirs = ({*ngrams([_SECOND_PERSON.get(word, word) for word in each], 3)} for each in (said, written))
    rules = [each for each in re.split(r"(?<=[.?!])\s+", brief) if _CONDUCT.search(each) or _CONDITION.search(each)]
    is_leaked = any(len(ours & (own := {*ngrams(words(rule), 3)})) > _MOSTLY * len(own) for rule in rules)
    is_whole = len(brief) > 60 and "".join(written) in "".join(said) and not {"i", "im", "my"} & {*written}
    return is_whole or (is_leaked and len(ours & theirs) > _MOSTLY * len(theirs))
