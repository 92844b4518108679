"""From the rules' acts to a reading, each item with its quote."""

import re
from collections.abc import Mapping

from usergraph.reading.rules.sentences import Sentence
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Speaker
from usergraph.schema.reading import Outcome, Question, Reading, Role, Signal, SignalKind, Status, Value
from usergraph.values.text import find_quote, words

_LONGEST_QUOTE = 300
_STATUSES: dict[str, Status] = {
    **{"book": "done", "confirm": "awaiting_yes", "nobook": "refused", "nooffer": "unavailable"},
    **{"handover": "handed_over", "pardon": "not_understood", "news": "unclear"},
}
_ROLES: dict[str, Role] = {"reject": "rejected", "nobook": "refused", "nooffer": "unavailable", "unknown": "lacking"}
_SIGNALS: dict[str, SignalKind] = {
    **{"affirm": "yes", "thank": "thanks", "bye": "leaving", "inform": "topic"},
    **{"book": "wants_booking", "offerbook": "offers_booking", "withhold": "withholds"},
}


class Quoter:
    """Finds the rules' words, which are in lower case and tidied, in the text that they came from."""

    def __init__(self, text: str) -> None:
        self._text, self.whole = text, text[:_LONGEST_QUOTE]

    def of(self, sentence: Sentence | None, value: str = "") -> str:
        """A quote: `value` as written in the text, else `sentence` or the one most like it, or the text's start."""
        found = find_quote(self._text, value) if value else None
        if found or not sentence:
            return found or self.whole
        if found := find_quote(self._text, " ".join(sentence.tokens)):
            return found
        parts = re.split(r"(?<=[.?!])\s+|\n", self._text[: 20 * _LONGEST_QUOTE])
        return max(parts, key=lambda part: len({*words(part)} & {*sentence.tokens}))


def as_reading(sources: Mapping[Act, Sentence | None], speaker: Speaker, quoter: Quoter) -> Reading:
    """The reading that has these acts, each of which comes with the sentence that it was read in."""
    domains = [act.domain for act in sources if act.domain != "general"]
    reading = Reading(topics=list(dict.fromkeys(domains[::-1]))[::-1])
    intents = {act.intent for act in sources}
    stated: Role = "wish" if speaker == "user" else "recap" if "confirm" in intents else "result"
    for act, sentence in sources.items():
        quote = quoter.of(sentence, act.value if act.slot else "")
        if act.intent in ("request", "ask", "enquire"):
            slots = [act.slot] if act.intent == "request" else []
            reading.questions.append(Question(domain=act.domain, slots=slots, quote=quote))
        elif act.slot:
            role = _ROLES.get(act.intent, stated)
            reading.values.append(Value(domain=act.domain, slot=act.slot, value=act.value, role=role, quote=quote))
        elif speaker == "system" and act.intent in _STATUSES:
            reading.outcomes.append(Outcome(domain=act.domain, status=_STATUSES[act.intent], quote=quote))
        else:
            reading.signals.append(Signal(domain=act.domain, kind=_SIGNALS[act.intent], quote=quote))
    return reading
