"""Why a model's draft may not be sent. Each reason is written for the model, which tries again."""

from collections.abc import Collection, Iterator

from usergraph.nodes.grounded.by_model.contradictions import contradiction_reasons, suspected_contradictions
from usergraph.nodes.grounded.by_model.leaving import early_leaving_reasons
from usergraph.nodes.grounded.by_model.review import DraftReview
from usergraph.nodes.grounded.by_model.withholding import disclosure_reasons
from usergraph.reading.briefs import recites_brief
from usergraph.reading.drafts import unknown_particulars
from usergraph.reading.drift import shows_drift
from usergraph.values.phrases import says
from usergraph.values.shapes import as_boolean
from usergraph.values.text import find_quote


def veto_reasons(review: DraftReview, earlier: Collection[str] = ()) -> list[str]:
    """Each reason against the draft, as "kind: reason". Empty if it may be sent.

    Code cannot be sure what prose allows, so a mere suspicion that is among this turn's `earlier` reasons is not raised
    again. Every other reason is. A draft without a message, or with no aims known, gets only "incomplete".
    """
    if not review.draft.message.strip() or not review.notes.aims:
        return ["incomplete: write the `message` and, where none are listed yet, the `aims`."]
    checks = {
        "invented": _invented_value_reasons,
        "contradicted": contradiction_reasons,
        "withheld": disclosure_reasons,
        "leaving early": early_leaving_reasons,
        "change of role": _role_change_reasons,
        "recited brief": _recital_reasons,
    }
    found = [f"{kind}: {reason}" for kind, check in checks.items() for reason in check(review)]
    found += [each for doubt in suspected_contradictions(review) if (each := f"contradicted: {doubt}") not in earlier]
    return list(dict.fromkeys(found))


def _invented_value_reasons(review: DraftReview) -> Iterator[str]:
    """Yield a reason for each value in the draft that is not in the goal, the turn's notes or the dialogue.

    Values are those that the draft declares in `gives`, and its codes and figures; in English, days, months and names
    too.
    """
    goal, draft = review.goal, review.draft
    own = (review.brief, *(detail.value for detail in review.notes.details), goal.persona or "", *review.seen)
    known = "\n".join([*own, *(turn.content for turn in goal.history), *(turn.text for turn in review.history)])
    declared = (each.value for each in draft.gives if not as_boolean(each.value))
    found = unknown_particulars(draft.message, known, is_english=review.is_english)
    for value in (*found, *(value for value in declared if not find_quote(known, value) and not says(known, value))):
        yield f'"{value}" is not in your brief, and the assistant has not said it. Say that you do not know.'


def _role_change_reasons(review: DraftReview) -> Iterator[str]:
    """Yield a reason if an English draft speaks as the assistant would."""
    if review.is_english and (review.said.has("speaks_as_bot") or shows_drift("serving", review.draft.message)):
        yield "that is what the assistant would say. You are the customer."


def _recital_reasons(review: DraftReview) -> Iterator[str]:
    """Yield a reason if the draft reads out, or speaks of, its brief or persona."""
    message, brief = review.draft.message, f"{review.brief} {review.goal.persona or ''}".strip()
    if recites_brief(message, brief) or (review.is_english and shows_drift("recital", message)):
        yield "do not read out or speak of your brief. Say only what a customer would say now."
