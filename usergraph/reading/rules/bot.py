"""The acts of one sentence of a bot's, and its answers that name no slot."""

import re
from collections import Counter
from collections.abc import Iterator

from usergraph.reading import cues
from usergraph.reading.rules import english
from usergraph.reading.rules.clauses import statements
from usergraph.reading.rules.heard import CLAUSE, ParsedSentence
from usergraph.reading.rules.sentences import MASK, Sentence
from usergraph.reading.rules.topics import slots_mentioned
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology, Slot, is_identifying_slot
from usergraph.values.fitting import has_shape, may_answer
from usergraph.values.mentions import is_spottable

_ABOUT_IT = re.compile(r"^(?:\w+ , )?(?:it|they|that|_|the \w+|i dont need)\b")
_YES_OR_NO = re.compile(
    r"\b(?:shall|should|can|may) (?:i|we)\b|\b(?:correct|right|confirm|go ahead|proceed|continue|ok|okay|good) \?"
    r"|\b(?:like|want) (?:me|us) to\b|\b(?:do you want|would you like|ready|ok|okay) to\b|\byes (?:or )?no\b"
    r"|\bare you sure\b|\bconfirm\b|\bfor (?:me|us) to\b|\b(?:sounds?|looks?|seems?) \w+ (?:to you )?\?"
    r"|\b(?:works?|suits?)(?: for)?(?: you)? \?|\b(?:happy|good|ok|okay|fine|alright) (?:with|to|for)\b"
    r"|\b(?:ready|all set|agreed?|deal|alright|in order|interested) \?"
)
_PROMPTING = re.compile(
    r"\b(?:please (?!note|be|keep|enjoy|remember)\w+"
    r"|need to know|(?:ill|i will|i|we) need (?:your|the)|tell me|let me know wh\w+)\b"
)
FOR_A_DETAIL = re.compile(
    r"\b(?:what|whats|which|where|when|who|whom|whose|how (?!about|does that|is that|s that))\b|^(?:and )?your\b"
    r"|\b(?:have|get|give me|tell me|provide|enter|share|need|know|specify|choose|select|type)"
    r"(?: me| us)?(?: with)? (?:your|the|an?)\b(?! (?:go ahead|ok|approval))"
    r"|\b(?:confirm|verify) your (?!order|booking|reservation|request|transfer|appointment)"
)
_FREE = "free"
_OF_RECORDS = re.compile(
    r"\b(?:i|im|we|if|whether|list\w*|info\w*|data\w*|record\w*|system|file|available|given|show\w*)\b"
)
_CONFIRM = re.compile(r"\b(?:confirm|correct)\b")
_AT_YOUR_SERVICE = re.compile(r"\b(?:else|(?:can|may|could) i (?:help|assist|do)|like to do|more help|further)\b")
_FOR_EXAMPLE = re.compile(r"\b(?:or|e . g|for example|such as|for instance)\b")


def bot_acts(heard: ParsedSentence) -> Iterator[Act]:
    """The acts of a bot's sentence: its values, and any question, refusal, booking, handover or goodbye."""
    sentence, domain = heard.sentence, heard.domain
    named = heard.named(sentence.text)
    booleans = [Act("inform", domain, slot, heard.truth(slot)) for slot in named if heard.is_boolean(slot)]
    wanted = [slot for slot in named if (domain, slot) in heard.situation.asked and not heard.is_boolean(slot)]
    is_asked = any(act[1:3] in heard.situation.asked for act in booleans)
    values = [act._replace(intent="inform") for act in heard.values]
    refusing = strip_disclaimers(sentence)
    is_lacking = any(_says_it_lacks(heard, slot) for slot in wanted)
    is_withheld = heard.situation.asked and sentence.has(english.WITHHOLDING) and not sentence.has(english.BOOKING)
    if sentence.has(english.NOT_UNDERSTOOD) or (
        sentence.has(english.OUT_OF_ORDER) and not sentence.has(english.NO_BOOKING)
    ):
        yield Act("pardon")
        yield from _question_acts(heard, named) if sentence.is_question and named else ()
    elif sentence.has(english.HANDOVER) and not sentence.is_question and not sentence.has(english.NEGATION):
        yield Act("handover")
    elif free := [Act("inform", domain, slot, _FREE) for slot in named if _costs_nothing(heard, slot)]:
        yield from (*values, *free)
    elif values and (unknown := [Act("unknown", domain, slot) for slot in wanted if _is_unknown(heard, slot)]):
        yield from (*values, *unknown)
    elif is_lacking or (
        not values and (sentence.has(english.NOT_KNOWN) or is_withheld or (wanted and refusing.has(english.NEGATION)))
    ):
        asked = [slot for topic, slot in sorted(heard.situation.asked) if topic == domain]
        yield from (Act("unknown", domain, slot) for slot in wanted or ([] if named else asked))
        yield from [Act("withhold", domain)] if is_withheld else ()
    elif is_asked and sentence.has(english.NEGATION) and not (sentence.is_question or sentence.has(english.BOOKING)):
        yield from (*heard.values, *booleans)
    elif refusing.has(english.NO_BOOKING) and not re.search(r"\byou(?:re| are) all booked", sentence.text):
        yield from (act._replace(intent="nobook") for act in [Act("", domain), *values])
    elif refusing.has(english.NO_MATCH) and not (booleans and sentence.has(_ABOUT_IT)):
        yield from (act._replace(intent="nooffer") for act in [Act("", domain), *values])
    elif sentence.has(english.AWAITING_YES) and not sentence.has(FOR_A_DETAIL):
        yield from (*values, Act("confirm", domain))
    elif sentence.is_question or sentence.has(_PROMPTING) or _is_menu(heard):
        asking = list(_question_acts(heard, named))
        choices = {act.slot for act in asking if act.intent == "request"}
        yield from (*(act for act in values if act.slot not in choices), *asking)
        lead = sentence.text.rpartition(",")[0] if sentence.is_question or asking else sentence.text
        if english.BOOKED.search(lead) and not sentence.has(_CONFIRM) and Act("confirm", domain) not in asking:
            yield Act("book", domain)
    elif not (sentence.has(english.THANKS) and not wanted and not sentence.has(english.BOOKED)) or len(values) > 1:
        yield from (*heard.values, *booleans)
        open_ended = [slot for slot in named if not heard.is_informable(slot) and not heard.can_be_spotted(slot)]
        stated = ((slot, _stated_value(heard, slot)) for slot in dict.fromkeys([*wanted, *open_ended]))
        yield from (Act("inform", domain, slot, said) for slot, said in stated if said)
        if sentence.has(english.BOOKED) and sentence.has(english.REGRET):
            yield Act("nobook", domain)
        elif sentence.has(english.BOOKED) or any(act.slot == "ref" for act in values):
            yield Act("book", next((act.domain for act in values if act.slot == "ref"), domain))
    if sentence.has(english.CLOSING) or re.search(r"\b(?:thank you for|welcome|glad|happy to have)\b", sentence.text):
        yield Act("bye")


def strip_disclaimers(sentence: Sentence) -> Sentence:
    """The masked sentence without phrases such as "no extra charge", whose "no" refuses nothing. It has no mentions."""
    return Sentence(english.SMALL_PRINT.sub("", sentence.text).split(), [])


def _says_it_lacks(heard: ParsedSentence, slot: str) -> bool:
    """Whether the sentence says "I don't have the ..." or "I don't know the ..." of this slot.

    "I don't have the price of a large one" is about the price, and leaves the large one on offer.
    """
    name = cues.slot_name_pattern(slot, heard.ontology.slot(heard.domain, slot))
    return bool(re.search(rf"\b(?:dont|do not) (?:have|know) (?:the|its|their) (?:\w+ )?{name}", heard.sentence.text))


def _is_unknown(heard: ParsedSentence, slot: str) -> bool:
    """Whether a clause with no value in it says that the slot is not known, whatever the other clauses give."""
    clauses = (clause for clause in CLAUSE.split(heard.sentence.text) if MASK not in clause.split())
    return any(english.NOT_KNOWN.search(clause) and slot in heard.named(clause) for clause in clauses)


def _costs_nothing(heard: ParsedSentence, slot: str) -> bool:
    """Whether a charge that may be `free` is said not to exist. "I have no fee listed" only does not know it."""
    definition, sentence = heard.ontology.slot(heard.domain, slot), heard.sentence
    if _FREE not in definition.values or definition.informable or sentence.is_question or sentence.has(_OF_RECORDS):
        return False
    return bool(
        re.search(
            rf"\b(?:no|(?:not|\w+nt)(?: have| charge)? an?y?) {cues.slot_name_pattern(slot, definition)}", sentence.text
        )
    )


def _is_menu(heard: ParsedSentence) -> bool:
    """Whether the sentence is nothing but several values of a slot to choose from, as buttons are."""
    rest = set(heard.sentence.masked) - {MASK, ",", ".", "or", "options", "choose", "from"}
    return not rest and bool(_slots_with_choices(heard))


def _slots_with_choices(heard: ParsedSentence) -> list[str]:
    """The slots that a customer can give, other than an entity's name or id, with several values in the sentence."""
    counts = Counter(slot for _, _, slot, _ in set(heard.values) if not is_identifying_slot(heard.domain, slot))
    return [slot for slot, count in counts.items() if count > 1 and heard.is_informable(slot)]


def _question_acts(heard: ParsedSentence, named: list[str]) -> Iterator[Act]:
    """The acts of a bot's question: `request` for slots, `offerbook`, `confirm`, or `ask` with its words.

    "Anything else?" has none.
    """
    sentence, domain = heard.sentence, heard.domain
    is_open, in_words = sentence.has(FOR_A_DETAIL), Act("ask", domain, "", " ".join(sentence.tokens))
    is_personal = is_open and "your" in sentence.tokens
    choices = _slots_with_choices(heard) if not sentence.is_question or is_open or "or" in sentence.tokens else []
    if is_open and sentence.has(_FOR_EXAMPLE):
        choices += [
            act.slot
            for act in heard.values
            if heard.is_informable(act.slot) and not is_identifying_slot(domain, act.slot)
        ]
    slots = [slot for slot in heard.questioned() or named if heard.is_informable(slot)]
    if heard.questioned() and re.search(r"\band\b", sentence.text):
        slots += [slot for slot in named if heard.is_informable(slot)]
    if choices:
        yield from (Act("request", domain, slot) for slot in [*choices, *(slots if is_open else [])])
    elif sentence.has(_AT_YOUR_SERVICE) and not slots:
        return
    elif sentence.has(english.BOOKING) and not is_open and not sentence.has(_CONFIRM):
        yield Act("offerbook", domain)
    elif slots and (is_open or not (heard.values or sentence.has(_CONFIRM))):
        yield from (Act("request", domain, slot) for slot in slots)
        yield from [in_words] if is_personal else ()
    elif not is_open and (sentence.has(_YES_OR_NO) or (heard.values and sentence.is_question)):
        yield Act("confirm", domain)
    elif (is_open or not sentence.has(english.COURTESY)) and (is_open or (sentence.is_question and not heard.values)):
        yield in_words


def _stated_value(heard: ParsedSentence, slot: str) -> str | None:
    """The rest of "The address is ...", as the slot's value where the ontology does not list it. None if absent."""
    name = cues.slot_name_pattern(slot, heard.ontology.slot(heard.domain, slot))
    stated = re.search(rf"{name}(?: \w+){{0,6}}? (?:is|are|will be|would be) (.*\w)", " ".join(heard.sentence.tokens))
    return stated[1] if stated and any(statements([Sentence(stated[1].split(), [])])) else None


def bare_answers(sentences: list[Sentence], acts: list[Act], ontology: Ontology, situation: Situation) -> Iterator[Act]:
    """An `inform` act for each question of the customer's that `acts` leave open and a spare statement answers.

    These are answers in words that cannot be spotted, such as "From nine to five." or a bare "Yes.". There are none if
    `acts` have a `pardon`, `handover`, `nooffer` or `unknown`.
    """
    if any(act.intent in ("pardon", "handover", "nooffer", "unknown") for act in acts):
        return
    unanswered = [(domain, name) for domain, name in sorted(situation.asked) if all(act.slot != name for act in acts)]
    answered = {act[1:3] for act in acts} & situation.asked
    spare = [
        clause
        for clause in statements(sentences)
        if not any(answered & mention.readings.keys() for mention in clause.mentions)
        if not any(name in slots_mentioned(clause.text, ontology, domain) for domain, name in answered)
    ]
    for domain, name in unanswered:
        slot = ontology.slot(domain, name)
        fitting = [clause for clause in spare if _may_answer(clause, slot, acts)]
        if slot.kind == "boolean" and (word := _yes_or_no(sentences, is_alone=len(situation.asked) == 1)):
            yield Act("inform", domain, name, word)
        elif fitting and slot.kind != "boolean":
            clause = max(fitting, key=lambda clause: name in slots_mentioned(clause.text, ontology, domain))
            spare.remove(clause)
            yield Act("inform", domain, name, " ".join(clause.tokens).rstrip(" .!"))


def _may_answer(clause: Sentence, slot: Slot, acts: list[Act]) -> bool:
    """Whether `clause` could be the answer for `slot`: free text, or of the slot's shape and not already in `acts`."""
    is_taken = any(act.value in mention.readings.values() for mention in clause.mentions for act in acts)
    is_open = not is_spottable(slot) or (has_shape(slot) and not is_taken)
    return is_open and may_answer(" ".join(clause.tokens), slot)


def _yes_or_no(sentences: list[Sentence], *, is_alone: bool) -> str | None:
    """The first "yes" or "no" that the sentences give, in that word or as "it does (not)". None if they give none.

    Unless the customer asked for just one slot (`is_alone`), an opening "yes" or "no" counts only in a short sentence.
    """
    for sentence in sentences:
        if sentence.tokens[0] in ("yes", "no") and (is_alone or len(sentence.tokens) < 6):
            return sentence.tokens[0]
        if said := re.search(r"\b(?:it|they) (?:does|do|is|are)( not|nt)?(?= [.!,]| and|$)", sentence.text):
            return "no" if said[1] else "yes"
    return None
