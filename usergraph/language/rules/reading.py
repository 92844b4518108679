"""From an utterance to acts.

Both sides `inform` and `request`. A user may also `reject` a value, `book`, `affirm`, `thank` and say `bye`. A bot may
also say `nooffer`, `nobook`, `offerbook`, `book` (it is done), `unknown` (of a slot), `ask` (something outside the
ontology), `confirm` (a yes-or-no question), `pardon` and `bye`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from usergraph.language import cues
from usergraph.language.rules import english
from usergraph.language.rules.roles import asked_by_cue
from usergraph.language.rules.sentences import Sentence, split
from usergraph.language.rules.topics import Situation, named_slots, placed, topic_of
from usergraph.schema.dialogue import DONT_CARE, Act, Speaker
from usergraph.schema.ontology import Ontology

AS_BEFORE = "the same"
_HAS_IT = re.compile(r"\b(?:do|does|is|if|whether)(?: not)? (?:it|they|that|this|there|the|either|any|_)\b|^is ")
_AND_THE = re.compile(r"^(?:(?:yes|ok|okay|oh|\w+ly|,) )*(?:and )?(?:the|their|its) (?!.*\b(?:is|are|should)\b)")
_CLAUSE = re.compile(r" (?:,|but|as long as|though|however|(?:and )?(?=i |it should |it must )|and (?=do|can )) ?")
_NOT_NEEDED = re.compile(r" (?:is not|isnt) (?:needed|necessary|required|available|included)")
_ABOUT_IT = re.compile(r"^(?:\w+ , )?(?:it|they|that|_|the \w+|i dont need)\b")
_YES_OR_NO = re.compile(r"\b(?:shall|should|can|may) i\b|\b(?:correct|right|confirm|go ahead|proceed|ok|okay) \?")


def read(text: str, speaker: Speaker, ontology: Ontology, situation: Situation) -> list[Act]:
    acts: list[Act] = []
    sentences = split(text, ontology)
    for sentence in sentences:
        domain = topic_of(sentence, speaker, ontology, situation)
        situation = situation.about(domain)
        values = list(placed(sentence, speaker, ontology, situation))
        acts += (_customer if speaker == "user" else _bot)(_Heard(sentence, domain, values, ontology, situation))
    valued = {(act.domain, act.slot) for act in acts if act.value not in ("", DONT_CARE) and act.intent == "inform"}
    acts = [act for act in acts if act.value != DONT_CARE or act[1:3] not in valued]
    acts = [act for act in acts if speaker == "system" or act.intent != "request" or act[1:3] not in valued]
    if speaker == "system" and (answer := _bare_answer(sentences, acts, ontology, situation)):
        acts.append(answer)
    return list(dict.fromkeys(acts))


@dataclass(frozen=True)
class _Heard:
    sentence: Sentence
    domain: str
    values: list[Act]
    ontology: Ontology
    situation: Situation

    def named(self, text: str) -> list[str]:
        """The slots that `text` names, or asks about, and that the sentence gives no value."""
        given = {act.slot for act in self.values}
        return [slot for slot in named_slots(text, self.ontology, self.domain) if slot not in given]

    def questioned(self) -> list[str]:
        slots = self.ontology.slots(self.domain)
        given = {act.slot for act in self.values}
        return [slot for slot in asked_by_cue(self.sentence, slots) if slot not in given]

    def is_boolean(self, slot: str) -> bool:
        return self.ontology.slot(self.domain, slot).kind == "boolean"

    def is_informable(self, slot: str) -> bool:
        return self.ontology.slot(self.domain, slot).informable

    def truth(self, slot: str) -> str:
        name = cues.naming(slot, self.ontology.slot(self.domain, slot))
        # A leading "No" answers the other speaker, and refuses nothing.
        text = re.sub(r"^no (?:, |(?=i |it |but |that |the |thank))", "", self.sentence.text)
        for clause in _CLAUSE.split(text):
            if named := re.search(rf"(.*?){name}(.*)", clause):
                before = re.split(r"\b(?:and|or) (?:with|has|have|needs?|includes?)\b", named[1])[-1]
                before = before.rpartition(" with ")[2] if "without" in before else before
                if (english.NEGATION.search(before) and " pay " not in before) or _NOT_NEEDED.match(named[2]):
                    return "no"
        return "yes"


def _customer(heard: _Heard) -> Iterator[Act]:
    sentence, domain = heard.sentence, heard.domain
    yield from heard.values
    is_asking = sentence.is_question or sentence.has(english.ASKING) or sentence.has(_AND_THE)
    is_asking = is_asking and (sentence.is_question or not sentence.has(english.CLOSING))
    for clause in _CLAUSE.split(sentence.text):
        named = heard.named(clause)
        if indifference := english.INDIFFERENCE.search(clause):
            if indifference[0].startswith("any "):
                named = heard.named(clause[indifference.start() : indifference.end() + 12])
            # "Give me the address of whatever you pick" waives nothing.
            yield from (Act("request", domain, slot) for slot in named if not heard.is_informable(slot) and is_asking)
            named = [slot for slot in named if heard.is_informable(slot)]
            asked = sorted(slot for topic, slot in heard.situation.asked if topic == domain and not heard.values)
            yield from (Act("inform", domain, slot, DONT_CARE) for slot in named or heard.questioned() or asked)
            continue
        for slot in named:
            if heard.is_boolean(slot):
                is_asked = (sentence.is_question or " if " in clause or "whether" in clause) and sentence.has(_HAS_IT)
                yield Act("request", domain, slot) if is_asked else Act("inform", domain, slot, heard.truth(slot))
            elif cues.is_as_before(sentence.tokens, slot, heard.ontology.slot(domain, slot)):
                yield Act("inform", domain, slot, AS_BEFORE)
            elif is_asking and not re.search(r"\b(?:dont|not) (?:need|want|have)|thanks?(?: you)? for", clause):
                yield Act("request", domain, slot)
    if is_asking and not sentence.has(english.INDIFFERENCE):
        yield from (Act("request", domain, slot) for slot in heard.questioned())
    if heard.situation.names(sentence, heard.ontology, domain):
        yield Act("inform", domain)
    if sentence.has(english.BOOKING) and not sentence.has(english.NEGATION):
        yield Act("book", domain)
    for intent, pattern in (("affirm", english.YES), ("thank", english.THANKS)):
        if sentence.has(pattern):
            yield Act(intent)
    if sentence.has(english.CLOSING) and not heard.values:
        yield Act("bye")


def _bot(heard: _Heard) -> Iterator[Act]:
    sentence, domain = heard.sentence, heard.domain
    named = heard.named(sentence.text)
    booleans = [Act("inform", domain, slot, heard.truth(slot)) for slot in named if heard.is_boolean(slot)]
    wanted = [slot for slot in named if (domain, slot) in heard.situation.asked and not heard.is_boolean(slot)]
    values = [act._replace(intent="inform") for act in heard.values]
    if sentence.has(english.NOT_UNDERSTOOD):
        yield Act("pardon")
    elif not values and (sentence.has(english.NOT_KNOWN) or (wanted and sentence.has(english.NEGATION))):
        asked = [slot for topic, slot in sorted(heard.situation.asked) if topic == domain]
        yield from (Act("unknown", domain, slot) for slot in wanted or ([] if named else asked))
    elif sentence.has(english.NO_BOOKING) and not re.search(r"\byou(?:re| are) all booked", sentence.text):
        yield from (act._replace(intent="nobook") for act in [Act("", domain), *values])
    elif sentence.has(english.NO_MATCH) and not (booleans and sentence.has(_ABOUT_IT)):
        yield from (act._replace(intent="nooffer") for act in [Act("", domain), *values])
    elif sentence.is_question or re.search(r"\b(?:please \w+|need to know|i need your|tell me)\b", sentence.text):
        yield from values
        yield from _question(heard, named)
    elif not (sentence.has(english.THANKS) and not wanted and not sentence.has(english.BOOKED)) or len(values) > 1:
        yield from (*heard.values, *booleans)
        yield from (Act("inform", domain, slot, said) for slot in wanted if (said := _stated(heard, slot)))
        if sentence.has(english.BOOKED) or any(act.slot == "ref" for act in values):
            yield Act("book", next((act.domain for act in values if act.slot == "ref"), domain))
    if sentence.has(english.CLOSING) or re.search(r"\b(?:thank you for|welcome|glad|happy to have)\b", sentence.text):
        yield Act("bye")


def _question(heard: _Heard, named: list[str]) -> Iterator[Act]:
    sentence, domain = heard.sentence, heard.domain
    is_open = bool(re.search(r"\b(?:what|which|where|when|who|how (?!about))\b", sentence.text))
    if sentence.has(english.BOOKING) and not is_open:
        yield Act("offerbook", domain)
    elif (slots := heard.questioned() or named) and (is_open or not heard.values):
        yield from (Act("request", domain, slot) for slot in slots)
    elif sentence.has(english.COURTESY):
        return
    elif sentence.has(_YES_OR_NO) and not is_open:
        yield Act("confirm", domain)
    elif not heard.values:
        yield Act("ask", domain, "", " ".join(sentence.tokens))


def _stated(heard: _Heard, slot: str) -> str | None:
    """The rest of "The address is ...", for a value that the ontology does not list."""
    name = cues.naming(slot, heard.ontology.slot(heard.domain, slot))
    stated = re.search(rf"{name}(?: \w+){{0,4}}? (?:is|are|will be|would be) (.*\w)", " ".join(heard.sentence.tokens))
    return stated[1] if stated else None


def _bare_answer(sentences: list[Sentence], acts: list[Act], ontology: Ontology, situation: Situation) -> Act | None:
    """A statement that answers a lone question in words that cannot be spotted, such as "From nine to five."."""
    if len(situation.asked) != 1 or any(act.intent not in ("inform", "bye", "ask") for act in acts):
        return None
    ((domain, name),) = situation.asked
    slot = ontology.slot(domain, name)
    can_be_spotted = slot.kind != "text" or slot.values or slot.pattern
    if any(act.slot == name or (can_be_spotted and act.value) for act in acts):
        return None
    for sentence in sentences:
        said = " ".join(sentence.tokens).rstrip(" .!")
        if slot.kind == "boolean" and sentence.tokens[0] in ("yes", "no"):
            return Act("inform", domain, name, sentence.tokens[0])
        is_idle = sentence.is_question or any(map(sentence.has, (english.COURTESY, english.CLOSING, english.THANKS)))
        if not is_idle and (not can_be_spotted or re.search(r"\d", said)):
            return Act("inform", domain, name, said)
    return None
