"""Words that point back at something that was named earlier, as "the gallery" does at Broughton House Gallery."""

import re
from collections.abc import Iterable

from usergraph.schema.ontology import Slot
from usergraph.values.phrases import stems
from usergraph.values.text import words

_DETERMINERS = "the|my|our|that|this"


def points_to(text: str, name: str, kinds: Iterable[str], slot: Slot, rivals: Iterable[Slot]) -> bool | None:
    """Whether `text` refers to the thing called `name` as a value of `slot`. None if it does not refer to it at all.

    It does so by the name, or by "the", "my" or the like before the name's head noun or one of the nouns `kinds`. False
    if each reference follows a cue that only the slots `rivals` have: "from the hotel" gives no destination.
    """
    said, whole = " ".join(words(text)), " ".join(words(name)).removeprefix("the ")
    head = whole.partition(" of ")[0].rpartition(" ")[2]
    nouns = "|".join(re.escape(" ".join(words(noun))) for noun in (head, *kinds) if words(noun))
    pattern = rf"\b(?:(?:{_DETERMINERS}) (?:{nouns or '(?!)'})|(?:the )?{re.escape(whole) or '(?!)'})s?\b"
    other_cues = {cue for rival in rivals for cue in rival.cues} - set(slot.cues)
    leads = [said[: match.start()].split() for match in re.finditer(pattern, said)]
    return any(not _ends_with_cue(lead, other_cues) for lead in leads) if leads else None


def _ends_with_cue(lead: list[str], cues: Iterable[str]) -> bool:
    """Whether the words `lead` end with one of `cues`, in any inflection."""
    return any(
        len(lead) >= len(cue) and all(map(_is_form_of, lead[-len(cue) :], cue)) for cue in map(words, cues) if cue
    )


def _is_form_of(word: str, cue: str) -> bool:
    """Whether the two words are equal or have the same stem."""
    return word == cue or bool(stems(word) & stems(cue))
