"""From the network's predictions to what became of a task, and to what the reply asks."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from usergraph.reading.local.labels import OUTCOMES, QUESTION_KINDS, Prediction
from usergraph.schema.reading import Outcome, Question, Status

# Between these two likelihoods that the task was done, the reader is unsure. They lie low, since it was trained on far
# more near misses than a bot has.
SURELY_DONE, SURELY_NOT_DONE = 0.6, 0.15
STATUSES: dict[str, Status] = {
    **{"other": "other_done", "awaiting": "awaiting_yes", "refused": "refused", "unavailable": "unavailable"},
    **{"broke": "broke_down", "put_off": "put_off", "handover": "handed_over", "puzzled": "not_understood"},
}
QUESTION_LABELS: dict[str, Literal["open", "yes_no", "choice"]] = {
    "open": "open",
    "yesno": "yes_no",
    "choice": "choice",
}
_SENTENCE = re.compile(r"[^\n]+?(?:(?<!\b[A-Z][a-z])(?<!\b[A-Z])(?<![ap]\.m)[.?!]+(?= )|$)", re.MULTILINE)


def outcome_of(text: str, predictions: Sequence[Prediction]) -> Outcome | None:
    """The task's outcome in the reply `text`, from a prediction for each window of it. None if there is none.

    It is `unclear` if the network is unsure of success, or if one window says `done` and another `other_done`,
    `broke_down` or `put_off`. Otherwise `done` wins, then `unclear`, then the first.
    """
    found = [outcome for prediction in predictions if (outcome := _outcome_in_window(text, prediction))]
    done = next((outcome for outcome in found if outcome.status == "done"), None)
    if done and any(outcome.status in ("other_done", "broke_down", "put_off") for outcome in found):
        return done.model_copy(update={"status": "unclear"})
    return done or next((outcome for outcome in found if outcome.status == "unclear"), next(iter(found), None))


def questions_of(text: str, predictions: Sequence[Prediction]) -> Iterator[Question]:
    """A question, without slots, for each sentence that asks something other than "Anything else?"."""
    for prediction in predictions:
        for sentence, tokens in _sentences(text, prediction):
            likelihoods = prediction.question[tokens].mean(axis=0)
            kind = QUESTION_KINDS[1 + int(likelihoods[1:].argmax())]
            if kind in QUESTION_LABELS and (likelihoods[0] < 0.5 or sentence.endswith("?")):
                yield Question(kind=QUESTION_LABELS[kind], quote=sentence)


def _outcome_in_window(text: str, prediction: Prediction) -> Outcome | None:
    """The outcome that one window predicts, quoting the sentence that shows it best. None if it reports none."""
    likelihood = dict(zip(OUTCOMES, map(float, prediction.outcome), strict=True))
    sentences = list(_sentences(text, prediction))
    if not sentences:
        return None
    quote = max(sentences, key=lambda pair: prediction.evidence[pair[1]].sum())[0]
    named, bare, flat = likelihood.pop("done"), likelihood.pop("done*"), likelihood.pop("refused*")
    if named + bare > SURELY_NOT_DONE:
        return Outcome(status="done" if named + bare >= SURELY_DONE else "unclear", is_named=named >= bare, quote=quote)
    has_reason = likelihood["refused"] >= flat
    likelihood["refused"] += flat
    if status := STATUSES.get(max(likelihood, key=likelihood.__getitem__)):
        return Outcome(status=status, has_reason=has_reason or status != "refused", quote=quote)
    return None


def _sentences(text: str, prediction: Prediction) -> Iterator[tuple[str, list[int]]]:
    """Each sentence of the window, with its tokens' indices."""
    offsets = prediction.offsets
    for match in _SENTENCE.finditer(text, offsets[0][0], offsets[-1][1]) if offsets else ():
        if tokens := [at for at, (_, end) in enumerate(offsets) if match.start() < end <= match.end()]:
            yield match[0].strip(), tokens
