"""Cutting a user's draft down to the sentences that convey its planned acts."""

import re

from usergraph.reading.rules.acts import acts_of_utterance
from usergraph.reading.verifier import UtteranceSpec
from usergraph.schema.act import Act
from usergraph.schema.ontology import Ontology

_SENTENCE_END = re.compile(
    r"(?<=[a-z\d]{3}[.?!]) +|(?<=[?!]) +|(?<=\d\.) +|(?<=\b(?:me|it|us|no|ok|go|so|do)\.) +", re.I
)
_INTERJECTION = re.compile(
    r"^(?:(?:yes|yeah|no|oh|ok|okay|well|sure|hi|hello|hey|great|thanks|thank you|sorry|of course|so|also|now)[,:] +)+",
    re.IGNORECASE,
)
_REQUEST_FOR_HELP = re.compile(
    r"(?:can|could) you (?:please )?(?:help|assist)(?: me)?(?: with (?:that|this))?\?", re.IGNORECASE
)


def trim_draft(text: str, spec: UtteranceSpec, ontology: Ontology) -> str:
    """`text` without the sentences that say nothing new and, unless it is a goodbye, without opening interjections.

    A sentence that says something wrong stays, for the verifier to catch. A plan with `quit`, `affirm`, `deny`, `check`
    or `unknown` leaves the text whole. The result is empty if no sentence is kept.
    """
    intents = {act.intent for act in spec.planned}
    if intents & {"quit", "affirm", "deny", "check", "unknown"}:
        return text
    is_leaving = "bye" in intents
    kept: list[str] = []
    said: set[Act] = set()
    for sentence in _SENTENCE_END.split(text):
        acts = set(acts_of_utterance(sentence, "user", ontology, spec.situation.about(spec.planned[0].domain)))
        new = {a for a in acts - said if a.slot or (a.intent in ("thank", "bye") if is_leaving else a in spec.planned)}
        literal = any(act.value and act.value.lower() in sentence.lower() for act in set(spec.planned) - said)
        if new or literal or (kept and not is_leaving and _REQUEST_FOR_HELP.fullmatch(sentence)):
            bare = sentence if is_leaving else _INTERJECTION.sub("", sentence)
            kept.append(bare[:1].upper() + bare[1:] if bare != sentence else bare)
        said |= acts
    return " ".join(kept)
