"""The stretches of an utterance that could be the value of a field whose values nobody has listed."""

import re

from usergraph.reading import cues
from usergraph.reading.rules import english
from usergraph.reading.rules.sentences import parse_sentences
from usergraph.schema.ontology import Ontology, Slot
from usergraph.values.shapes import as_date, as_time
from usergraph.values.text import capitalised_names, words

_QUOTED = re.compile(r"[\"\u201c]([^\"\u201d]+)[\"\u201d]")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_UNTIL = r"(?=[.?!](?:\s|$)|[,;]|\s(?:and|please|instead|after all|then|on|at|for|with|without|if)\b|$)"
_CAPITALISED = r"[A-Z\d][\w'-]*(?:,? (?!I\b)[A-Z\d][\w'-]*)*"
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:yes|sure|ok|okay|well|of course|please)\W+)?"
    r"(?:it(?:'s| is)|that(?:'s| is)|make it|let's say|i(?:'m| am)|(?:send|deliver|post|ship|bring) (?:it|them) to)?\s*"
)
_CHANGING = re.compile(
    r"\b(?:actually|instead|change|make (?:it|that)|sorry|rather|meant)\b|^(?:i |id |we )(?:want|need|like)"
)
_STALLING = re.compile(r"(?:hang on|hold on|wait|one (?:moment|second)|just a|let me)\b")
_SMALL_WORDS = frozenset("a an the and on at for in to with of us please people".split())  # noqa: SIM905
_LONGEST_NAME = 4


def free_text_values(text: str, name: str, slot: Slot, ontology: Ontology, *, is_asked: bool) -> list[str]:
    """The stretches of `text` that could be the value of the field `name`: those that a cue marks, or emails.

    If the field `is_asked` for, a quotation, a proper name or the whole answer will do without a cue. A field with
    the word "email" or "mail" in its name takes email addresses, and nothing else.
    """
    if re.search(r"email|(?<![a-z])mail(?![a-z])", name):
        return _EMAIL.findall(text)
    lead = (slot.phrase or "").partition("{}")[0].strip()
    marks = [rf"{cues.slot_name_pattern(name, slot)}(?: is|:| will be| should be| to|(?= (?-i:[A-Z])))"]
    marks += [
        rf"\bwith {cues.slot_name_pattern(name, slot)}",
        *([rf"\b{re.escape(lead)}(?: of)?"] if " " in lead else []),
    ]
    marked = re.findall(rf"(?i)(?:{'|'.join(marks)}) (.+?){_UNTIL}", text)
    marked = marked or (_after_preposition(text, lead, ontology, is_asked=is_asked) if lead.isalpha() else [])
    if marked or not is_asked:
        return list(dict.fromkeys(value.strip("\"'") for value in marked))
    sentences = parse_sentences(text, ontology)
    said = " ".join(words(text))
    # "12 Mill Road" is a street, though "road" is a kind of bike. "Make it Friday" is none.
    own = [word for s in sentences for word in s.masked if word.isalpha() and word not in _SMALL_WORDS]
    is_other = any(s.mentions for s in sentences) and (not own or _CHANGING.search(said))
    is_other = is_other or _STALLING.match(said) or english.INDIFFERENCE.search(said) or english.CLOSING.search(said)
    is_other = is_other or any(sentence.is_question for sentence in sentences)
    whole = re.sub(r"(?i)[\s,]*(?:please|thanks|thank you)?[.!\s]*$", "", _LEAD_IN.sub("", text.strip()))
    names = [
        each
        for each in capitalised_names(whole)
        if not any(sentence.mentions for sentence in parse_sentences(each, ontology))
    ]
    if _QUOTED.search(text) or (names and "name" in name):
        return _QUOTED.findall(text) or names
    is_bare_answer = " ".join(words(whole)) in ("yes", "no", "")
    return [] if is_other or is_bare_answer or ("name" in name and len(whole.split()) > _LONGEST_NAME) else [whole]


def _after_preposition(text: str, lead: str, ontology: Ontology, *, is_asked: bool) -> list[str]:
    """The capitalised phrases after the preposition `lead` that start with a digit, or any if `is_asked`.

    Dates, times and known values are left out. "To" is a weak cue, but "to 12 Mill Lane" is an address, and so is
    "to Rose Cottage" if one was asked for.
    """
    return [
        value
        for value in re.findall(rf"\b(?i:{lead}) ({_CAPITALISED})", text)
        if (is_asked or value[0].isdigit()) and not (as_date(value) or as_time(value))
        if any(word.isalpha() for sentence in parse_sentences(value, ontology) for word in sentence.masked)
    ]
