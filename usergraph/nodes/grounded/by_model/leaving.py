"""Drafts that end the dialogue too soon."""

from collections.abc import Iterator

from usergraph.language.actions import is_look_up
from usergraph.nodes.grounded.by_model.review import DraftReview
from usergraph.reading.drift import shows_drift

_SETBACKS = {"put_off", "unclear", "not_understood", "broke_down", "other_done"}
_ENDINGS = {"done", "refused", "unavailable", "handed_over", *_SETBACKS}


def early_leaving_reasons(review: DraftReview) -> Iterator[str]:
    """Yield veto reasons if the draft leaves too soon, or reads as leaving though its move is no goodbye."""
    move, ending = review.draft.move, review.draft.message.rpartition("?")[2]
    if move in ("goodbye", "give_up"):
        yield from _reasons_to_stay(review)
    elif (
        review.is_english
        and not (review.draft.gives and review.reply.questions)
        and shows_drift("walking_away", ending)
    ):
        yield "the message reads as if you were leaving, and the move is no goodbye."


def _reasons_to_stay(review: DraftReview) -> Iterator[str]:
    """Yield why the customer may not yet say goodbye or give up: the first cause that applies, or each untold request.

    There is none straight after a handover, or after more than `review.patience` turns in a row without progress.
    """
    goal, notes, is_goodbye = review.goal, review.notes, review.draft.move == "goodbye"
    replies = [turn.reading for turn in review.history if turn.reading and turn.speaker == "system"]
    statuses = [{each.status for each in reading.outcomes} for reading in replies]
    last, has_ended = statuses[-1] if statuses else set(), any(each & _ENDINGS for each in statuses)
    is_errand = any(task.booking or (task.intent and not is_look_up(task.intent)) for task in goal.tasks)
    is_waiting = "awaiting_yes" in last or (any(q.purpose != "offer" for q in review.reply.questions) and not has_ended)
    is_first_no = "unavailable" in last and sum("unavailable" in each for each in statuses) == 1
    has_choice = any(task.fallback or task.booking_fallback for task in goal.tasks) or any(
        question.options for question in review.reply.questions
    )
    if notes.stalled > review.patience or "handed_over" in last:
        return
    if is_waiting and not (last & _ENDINGS):
        yield "the assistant is waiting for your answer. Give it, and see what it does."
    elif last & _SETBACKS and sum(bool(each & _SETBACKS) for each in statuses) == 1:
        yield "it is not clear that it was done. Ask."
    elif is_first_no and has_choice:
        yield "only your first choice is out. Take another that your brief allows, or ask for one."
    elif not is_goodbye and sum(bool(each & _ENDINGS - {"done"}) for each in statuses) < 2:
        yield "the assistant has not failed you twice. Keep trying or, if it has refused for good, say goodbye."
    elif is_goodbye and notes.open_aims:
        yield f"nothing that the assistant said settles this: {notes.open_aims[0]}."
    elif is_errand and not (has_ended or goal.description):
        yield "the assistant has not said that it is done."
    elif is_goodbye:
        yield from (f"you have not been told the {name}." for name in _unanswered_requests(review))


def _unanswered_requests(review: DraftReview) -> list[str]:
    """The requested slots that have no answer, and were not asked for twice. Empty after a refusal or setback."""
    readings = [(turn.speaker, turn.reading) for turn in review.history if turn.reading]
    if any(each.status in _ENDINGS - {"done"} for _, reading in readings for each in reading.outcomes):
        return []
    told = {value.slot for speaker, reading in readings if speaker == "system" for value in reading.values}
    asked = [slot for speaker, reading in readings if speaker == "user" for q in reading.questions for slot in q.slots]
    return [name for task in review.goal.tasks for name in task.requests if name not in told and asked.count(name) < 2]
