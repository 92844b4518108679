"""Drafts that give away what the customer is to keep until it is asked."""

from collections.abc import Iterator

from usergraph.nodes.grounded.by_model.forms import Detail
from usergraph.nodes.grounded.by_model.review import DraftReview
from usergraph.reading.drafts import reveals_secret
from usergraph.reading.plain_text import plain_text
from usergraph.values.comparing import same_value
from usergraph.values.phrases import says, stems
from usergraph.values.text import find_quote


def disclosure_reasons(review: DraftReview) -> Iterator[str]:
    """Yield a veto reason for each `only_if_asked` detail that the draft gives unasked, whole or in part."""
    draft, details = review.draft, review.notes.details
    told = [
        *((v.slot, v.value) for v in review.said.values),
        *((each.name.lower(), each.value) for each in draft.gives),
    ]
    free = (f"{each.name} {'' if each.only_if_asked else each.value}" for each in details)
    public = " . ".join([*free, *review.notes.aims, *(turn.text for turn in review.history)])
    for detail in (each for each in details if each.only_if_asked and not _was_asked_for(review, each)):
        slot = review.slot(detail.name)
        is_told = any(name == detail.name and same_value(slot, value, detail.value) for name, value in told)
        asked = (each.value for each in details if each.only_if_asked and _was_asked_for(review, each))
        if is_told or reveals_secret(draft.message, detail.value, " . ".join([public, *asked])):
            yield f"the assistant has not asked for the {detail.name}. Leave it out."


def _was_asked_for(review: DraftReview, detail: Detail) -> bool:
    """Whether the detail is free to give: the bot has asked for it or stated it, or the user has already said it.

    For a question that the reading ties to no slot, the words that the model quotes in `asked_in` decide.
    """
    pointed = [each.asked_in for each in review.draft.gives if each.asked_in and each.value == detail.value]
    for turn, reading in ((t, t.reading) for t in review.history if t.speaker == "system" and t.reading):
        if any(value.slot == detail.name for value in reading.values) or says(plain_text(turn.text), detail.value):
            return True
        for question in reading.questions:
            is_pointed = any(
                find_quote(question.quote, words) or find_quote(words, question.quote) for words in pointed
            )
            is_named = detail.name in question.slots or stems(detail.name) & stems(question.quote)
            if is_named or (is_pointed and not question.slots):
                return True
    return any(turn.speaker == "user" and says(turn.text, detail.value) for turn in review.history)
