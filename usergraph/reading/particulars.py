"""Finding a prose goal's facts, wishes and values without a model: by shape, capital letter or preposition."""

import re
from collections.abc import Iterator

from usergraph.language.actions import is_look_up, is_reservation
from usergraph.prompts.wordings import wordings
from usergraph.reading.briefs import instruction_in
from usergraph.schema.goal import Goal
from usergraph.values.phrases import stems
from usergraph.values.shapes import DATE, MONEY, TIME, as_amount, as_date, as_time
from usergraph.values.text import contains_phrase, words

_NAME = r"[A-Z][\w'-]*(?: [A-Z][\w'-]*)*"
_YOUR_FACT = re.compile(r"\b[Yy]our ((?:\w+ ){1,3})is (.+?)(?=,(?! \d{4})|;| and |\.(?: |$)|$)")
_BY_PREPOSITION = {"from": "origin", "to": "destination", "in": "city", "at": "location"}
_NO_NOUN = r"(?!(?:at|on|in|for|to|from|and|or|but|with|because|is|if|that|which|by|please)\b)"


def facts_in_prose(prose: str) -> dict[str, str]:
    """The customer's facts by name, from phrases such as "You are Jo Park" and "your PIN is 0423".

    Those two give {"name": "Jo Park", "pin": "0423"}.
    """
    named = {"name": found[1]} if (found := re.search(rf"\b[Yy]ou are ({_NAME})", prose)) else {}
    return named | {what.strip().lower(): value for what, value in _YOUR_FACT.findall(prose)}


def without_facts(prose: str) -> str:
    """The prose without what `facts_in_prose` finds, so that a date of birth is not taken for a task's date."""
    return _YOUR_FACT.sub("", re.sub(rf"\b[Yy]ou are {_NAME}", "", prose))


def wishes_in(prose: str) -> list[tuple[str, str]]:
    """Each action that the customer wants, other than a look-up, as verb and object: ("freeze", "lost debit card")."""
    found = re.findall(
        rf"(?:^|(?<=[.?!] )|(?i:\b(?:wants?|needs?|like|wish|trying|have) to |\bplease |\bthen |\band ))"
        rf"(?=(\w+) ?(?:(?:my|your|an?|the) )?((?:{_NO_NOUN}[a-z]+ ?)*))",
        prose,
    )
    verbs = wordings()["verbs"].split()

    def is_verb(word: str) -> bool:
        """Whether `word` is a known verb, or stands in the prose as a command does before "my", "the" or the like."""
        return word.lower() in verbs or bool(
            re.search(rf"(?:^|[.?!] |\bto |[Pp]lease ){word} (?:my|your|an?|the)\b", prose)
        )

    skipped = (
        "ask",
        "give",
        "say",
        "tell",
        "use",
        "do",
        "be",
        "have",
        "if",
        "when",
        "once",
        "after",
        "for",
        "in",
        "on",
        "as",
        "at",
    )
    return [
        (verb.lower(), noun.strip())
        for verb, noun in found
        if is_verb(verb) and verb.lower() not in skipped and not is_look_up(verb)
    ]


def inference_gap(goal: Goal) -> str | None:
    """The first way in which inferred tasks fall short of the goal's description, or None if they do not.

    It is worded as the end of a sentence about the tasks, such as 'lack "Monday"'.
    """
    prose, values = goal.description or "", [v for task in goal.tasks for _, v in task.values() if isinstance(v, str)]
    wish, facts = without_facts(prose), [*goal.facts.values(), *facts_in_prose(prose).values()]
    if mixed := [
        value
        for value in values
        if not contains_phrase(wish, value) and any(contains_phrase(fact, value) for fact in facts)
    ]:
        return f'take "{mixed[0]}", which is about the customer, for a wish'
    intents = stems(" ".join(task.intent or "" for task in goal.tasks))
    is_booked = any(task.booking for task in goal.tasks)
    for verb, _ in wishes_in(wish):
        if not (stems(verb) & intents or (is_booked and is_reservation(verb)) or verb in ("make", "visit")):
            return f'have nothing for "{verb}"'
    kept = " . ".join([*facts, *values, *(f"{task.domain} {task.intent or ''}" for task in goal.tasks)])
    typed = {read(value) for value in values for read in (as_time, as_amount, as_date)} - {None}
    for _, value in (*shaped_values(wish), *names_with_slots(wish)):
        if not contains_phrase(kept, value) and not typed & {as_time(value), as_amount(value), as_date(value)}:
            return f'lack "{value}"'
    if re.search(r"(?i)\b(?:ask|find out|know)\b(?! (?:for|to) (?:an?|\w+ (?:my|your)) )", wish) and not any(
        task.requests for task in goal.tasks
    ):
        return "lack what is to be asked"
    return f'cannot hold "{instruction}"' if (instruction := instruction_in(goal)) else None


def shaped_values(prose: str) -> Iterator[tuple[str, str]]:
    """A (slot name, value) pair for each day, time, sum, code and count in `prose`.

    The names are guessed, and not an ontology's: `day`, `time`, `amount`, "order number" for "order 12345", and
    `nights` for "3 nights".
    """
    text = " ".join(words(prose))
    for name, pattern in (("day", DATE), ("time", TIME), ("amount", MONEY)):
        yield from ((name, re.sub(r"(?<=[$£€]) ", "", match[0])) for match in pattern.finditer(text))
        text = pattern.sub("_", text)
    for noun, code in re.findall(rf"\b{_NO_NOUN}(\w+) #?((?=[A-Z-]*\d{{3}})[A-Z][A-Z\d-]+|\d{{4,}})\b", prose):
        yield from (
            [(noun if noun in ("number", "id") else f"{noun} number", code)] if contains_phrase(text, code) else ()
        )
    yield from ((noun, count) for count, noun in re.findall(rf"\b(\d{{1,3}}) {_NO_NOUN}([a-z]+s|people)\b", text))
    yield from (("people", count) for count in re.findall(r"\bfor (\d{1,2})(?! [a-z]+s\b| people)\b", text))


def names_with_slots(prose: str) -> Iterator[tuple[str, str]]:
    """A (slot name, value) pair for each capitalised name in `prose`, with the slot guessed from the words around it.

    "The Harbour branch" gives a branch, and "from Oslo" an origin.
    """
    for lead, name, noun in re.findall(rf"\b([a-z]+) ({_NAME})(?: {_NO_NOUN}([a-z]+))?", prose):
        if not name.isupper() and not any(contains_phrase(value, name) for _, value in shaped_values(prose)):
            yield (noun if lead in ("the", "a", "an") and noun else _BY_PREPOSITION.get(lead, "name")), name
