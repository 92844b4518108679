"""What kind of question an English sentence is, and what it is about, by its construction."""

import re
from typing import Literal

from usergraph.values.text import words

Form = Literal["courtesy", "request", "yes_no", "statement"]

_GIVE = (
    r"(?:confirm|give|tell|provide|share|send|enter|type|supply|specify|state|verify|let (?:me|us) (?:know|have)"
    r"|remind|pick|choose|select|say|describe|name|read|pass|pop|drop|quote|include)"
)
_COURTESY = re.compile(
    r"\b(?:any(?:thing)?|some(?:thing)?|what|nothing) (?:else|more|further)\b(?! to change)"
    r"|\bany (?:other|more|further)\b"
    r"|\b(?:how|what) (?:else )?(?:can|may|could) (?:i|we) (?:help|assist|do for|be of)|\b(?:that|this) (?:be )?"
    r"(?:all|everything)(?: for \w+| you need\w*| today)* \?|\bwhat brings you\b|\bfurther (?:help|assistance)\b"
)
_WH = re.compile(r"(?:^|, |\b(?:and|so|now|but|also|me|know|ask|for|on|at|to|from|in|by|with) )(?:wh(?!ile)\w+|how)\b")
_SUGGESTION = re.compile(r"\b(?:how|what) about\b|\bhow does\b.* sound|\bwhy not\b")
_POLITE_REQUEST = re.compile(
    rf"\b(?:may|can|could|might) (?:i|we) (?:\w+ )?(?:have|get|take|ask|grab|check|confirm|trouble)\b"
    rf"|\b(?:can|could|would|will) you (?:\w+ ){{0,2}}{_GIVE}|\bmind \w+ing\b"
    r"|\bdo you (?:\w+ ){0,2}(?:have|know|remember|recall)"
    r" (?:your|the|an?|its|their)\b|\bhave you got (?:your|the|an?)\b"
)
_DEMAND = re.compile(
    rf"(?:^|, |\b(?:please|just|kindly|and) ){_GIVE}\b|\b(?:i|we)(?:ll|d)? (?:\w+ ){{0,2}}(?:need|require)\b"
    r"|\b(?:reply|answer|respond) with\b|\b(?:still )?missing\b"
)
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|do|does|did|have|has|will|would|shall|should|can|could|may|want|fancy|interested|ready|happy"
    r"|ok|okay|right|correct|good|sounds?|looks?|go|proceed|confirm|still)\b|^any\w*|\wed \?"
)
_GO_AHEAD = re.compile(r"\b(?:go ahead|proceed|continue|carry on|finali[sz]e|submit|go through|put (?:\w+ )through)\b")
_CORRECTNESS = re.compile(
    r"\b(?:correct(?:ly)?|right|accurate|current|up to date|still|in order|looks? (?:good|ok|okay|fine)|yours)\b"
    r"|\b(?:these|those|the above) details\b"
)
_OFFERING = re.compile(
    r"\b(?:would you|youd) (?:\w+ )?(?:like|want|care|be interested)|\b(?:do|did) you (?:\w+ )?(?:want|need|wish|fancy)"
    r"|\b(?:shall|should|can|may|could) (?:i|we)\b|^(?:\w+ , )?(?:want|fancy|care|need)\b|\binterested\b|\btempt\w*"
)
_EXTRA = re.compile(
    r"\b(?:also|add|added|adding|include|extra|upgrade|interest\w*|too|as well|sign \w* ?up|join|tempt\w*)\b"
)
_PREFERRING = re.compile(r"\b(?:prefer\w*|like|want|suits?|works?|best|rather|wish|in mind|shall|should|choose|pick)\b")
_BY_NUMBER = re.compile(r"\b(?:a|the|its|by|option|which) number\b(?! of)|\b(?:with|type|enter|send|press) 1\b")
_SMALL_WORDS = (
    r"(?:is|are|was|be|to|for|on|in|at|with|that|so|please|and|or|you|youd|youre|we|i|if|handy|as|do|does|would|will|"
    r"should|shall|can|from|by|first|too|there|it|which|when|suits?|works?|before|did|have|has|\W)"
)
_NOUN_PHRASE = rf"((?:(?!{_SMALL_WORDS}(?: |$))\S+ ?){{1,5}})"
_DETERMINER = re.compile(r"\b(?:(?:which|what|how many) (?!the |your |\w+ of the )|(?:your|its|their|the|an?) )")
_NEXT_IN_LIST = re.compile(r" (?:, |and |plus |as well as )+(?=(?:your|the|an?|which|what|how many) )")
_NO_SUBJECT = re.compile(
    r"(?:you|we|i|it|they)'|following|few|couple|little|bit|(?:\w+ )?(?:details?|information|things?|moment)\b"
)
_EITHER = re.compile(r"(?i),? or |, ")
_BEFORE_OPTIONS = re.compile(
    r"(?i)^.*(?:[:\u2013\u2014]|\b(?:prefer|like|want|rather|be|is (?:it|this|that)|pay(?:ing)?|choose"
    r"|between|either)\b)(?: (?:to \w+|(?<=rather )(?!an? |the )\w+(?= \S+ )))?(?: (?:it|that|them|this)\b)? *"
)


def _normalised(sentence: str) -> str:
    """The sentence's tokens in lower case, joined by spaces, as the patterns expect."""
    return " ".join(words(sentence))


def form_of(sentence: str) -> Form:
    """The sentence's form: `courtesy` ("Anything else?"), `request`, `yes_no` or `statement`.

    A `request` wants more than a yes: "Could you give me the date?" is one, and so is "And the date?".
    """
    said, is_question = _normalised(sentence), sentence.rstrip(")\"' ").endswith("?") or "? " in sentence
    if _COURTESY.search(said) and not _GO_AHEAD.search(said):
        return "courtesy" if is_question else "statement"
    is_open = is_question and _WH.search(said) and not _SUGGESTION.search(said)
    # "Before I continue, please give your name" asks for no go-ahead: its last clause is what it wants.
    last = said.rpartition(" , ")[2]
    main = last if not is_question and _DEMAND.search(last) else said
    if not is_open and (_CORRECTNESS.search(main) or _GO_AHEAD.search(main)):
        return "yes_no" if is_question else "statement"
    if is_open or _POLITE_REQUEST.search(said):
        return "request"
    if not is_question:
        return (
            "request"
            if _DEMAND.search(said) and not re.search(r"\b(?:if|when|yes|not|no|dont)\b", said)
            else "statement"
        )
    return "yes_no" if _AUXILIARY.search(said) or _SUGGESTION.search(said) or mentions_extra(sentence) else "request"


def is_go_ahead(sentence: str) -> bool:
    """Whether the sentence speaks of going ahead, in words that suit any task, such as "proceed"."""
    return bool(_GO_AHEAD.search(_normalised(sentence)))


def asks_if_right(sentence: str) -> bool:
    """Whether the sentence has words that check correctness, such as "correct" or "up to date"."""
    return bool(_CORRECTNESS.search(_normalised(sentence)))


def is_offering(sentence: str) -> bool:
    """Whether the sentence offers or suggests something, be that the task itself or an extra."""
    return bool(_OFFERING.search(said := _normalised(sentence)) or _SUGGESTION.search(said))


def mentions_extra(sentence: str, intent: str = "") -> bool:
    """Whether the sentence has a word for an add-on, such as "also" or "upgrade", that is not in `intent`."""
    return any(word not in words(intent) for word in _EXTRA.findall(_normalised(sentence)))


def invites_a_number(sentence: str) -> bool:
    """Whether the sentence says that a menu may be answered by number."""
    return bool(_BY_NUMBER.search(_normalised(sentence)))


def expects_a_no(sentence: str) -> bool:
    """Whether a customer with nothing to declare would say no, as to "Do you have any allergies?".

    It goes only by whether the sentence has "ever" or a word that starts with "any".
    """
    return bool(re.search(r"\b(?:any\w*|ever)\b", _normalised(sentence)))


def purpose_of(request: str) -> Literal["detail", "preference", "reason"]:
    """What a request is for: a `detail` that the customer knows, a `preference` or a `reason`."""
    said = _normalised(request)
    if re.search(r"\b(?:why|reason|what happened|describe|more about)\b", said):
        return "reason"
    is_lookup = re.search(r"\b(?:number|code|id|reference|address|postcode|name)\b(?! of)", said)
    return "preference" if _PREFERRING.search(said) and not is_lookup else "detail"


def subjects_of(request: str) -> list[str]:
    """What a request asks for: "name" and "date of birth" in "May I have your name and date of birth?"."""
    said = re.sub(r"\(.*?\)", "", request.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    said = re.sub(r"\b(you)'(?=d|re)", r"\1", " ".join(re.findall(r"[\w'-]+|[,?.:]", said)))
    openings = (found.start() for each in (_POLITE_REQUEST, _DEMAND, _WH) if (found := each.search(said)))
    said = said[min(openings, default=0) :]
    subjects = [subject for part in _NEXT_IN_LIST.split(said) for subject in _subjects_in(part)]
    return [subject for subject in subjects if not _NO_SUBJECT.match(subject)]


def _subjects_in(part: str) -> list[str]:
    """The first noun phrase that is asked for, and those that share its determiner."""
    starts = (match.end() for match in _DETERMINER.finditer(part))
    phrases = (part[at:] for at in starts if re.match(_NOUN_PHRASE, part[at:]) and not _NO_SUBJECT.match(part[at:]))
    rest, found = next(phrases, ""), []
    while match := re.match(rf"{_NOUN_PHRASE}((?:, |and )+)?", rest):
        found.append(match[1].strip())
        rest = rest[match.end() :] if match[2] else ""
    return found


def options_of(question: str) -> list[str]:
    """The options of an either-or question, or an empty list: "card" and "voucher" in "By card or by voucher?"."""
    first, *others = _EITHER.split(_BEFORE_OPTIONS.sub("", re.split(r"\?", question)[0], count=1))
    if " or " not in question or not others:
        return []
    longest = max(len(other.split()) for other in others)
    if len(first.split()) > longest + 2:
        first = " ".join(first.split()[-longest:])
    options = [
        re.sub(r"(?i)^(?:by|in|via|on|for|with) | (?:today|instead|please)$", "", each.strip(" ()"))
        for each in (first, *others)
    ]
    # "A call before we arrive" is a thing to pick, and "do you need help" is not.
    heads = (re.split(r"(?i) (?:before|after|when|once|while|that|so) ", option)[0] for option in options)
    is_clause = any(re.search(r"(?i)\b(?:you|i|we|not|there|anything|something)\b", head) for head in heads)
    return [] if is_clause or not all(options) else options
