"""The loss that the reader's network is trained on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from usergraph.reading.local.encoding import Window
from usergraph.reading.local.labels import OUTCOMES, QUESTION_KINDS, ROLES
from usergraph.reading.local.network import Scores
from usergraph.training.reader.examples import Example
from usergraph.training.reader.labelled import Span

_UNKNOWN = -100
# Few tokens are values, so their mean loss is small beside the outcome's.
_ROLE_WEIGHT = 12.0
_SMOOTHING = 0.02


class Labels(NamedTuple):
    """The targets for each head of `Scores`, with -100 where unknown. `outcome` marks every class that is right."""

    outcome: Tensor
    evidence: Tensor
    question: Tensor
    asked: Tensor
    role: Tensor


def reading_loss(scores: Scores, batch: Sequence[tuple[Example, Window]]) -> Tensor:
    """The weighted sum of the heads' losses on the batch. What an example does not label adds nothing."""
    labels = Labels(*(part.to(scores.outcome.device) for part in _batch_labels(scores, batch)))
    likelihoods = scores.outcome.log_softmax(-1)
    right = likelihoods.masked_fill(~labels.outcome, -1e4).logsumexp(-1)
    loss = -((1 - _SMOOTHING) * right + _SMOOTHING * likelihoods.mean(-1)).mean()
    for logits, wanted, weight in ((scores.evidence, labels.evidence, 0.5), (scores.asked, labels.asked, 1.0)):
        if (known := wanted != _UNKNOWN).any():
            loss = loss + weight * binary_cross_entropy_with_logits(logits[known], wanted[known].float())
    for logits, wanted, weight in ((scores.question, labels.question, 0.5), (scores.role, labels.role, _ROLE_WEIGHT)):
        if (known := wanted != _UNKNOWN).any():
            loss = loss + weight * cross_entropy(logits[known], wanted[known])
    return loss


def _batch_labels(scores: Scores, batch: Sequence[tuple[Example, Window]]) -> Labels:
    """The batch's target tensors, shaped to fit `scores`. What an example does not label is `_UNKNOWN`.

    `outcome` is the exception: it is boolean, and True for each class that is right.
    """
    shapes = (scores.evidence.shape, scores.evidence.shape, scores.asked.shape, scores.role.shape[:-1])
    outcome = torch.tensor([[name in example.outcomes for name in OUTCOMES] for example, _ in batch])
    labels = Labels(outcome, *(torch.full(shape, _UNKNOWN) for shape in shapes))
    for row, (example, window) in enumerate(batch):
        if example.spans is not None:
            _fill_labels(Labels(*(part[row] for part in labels)), example, example.spans, window)
    return labels


def _fill_labels(labels: Labels, example: Example, spans: Sequence[Span], window: Window) -> None:
    """Write one example's spans into its row of `labels`, in place, and 0 where it is known to have no label."""
    slots, reply = example.query.slots, slice(window.first, window.first + len(window.offsets))
    labels.role[: len(slots), reply] = labels.asked[: len(slots)] = 0
    if example.is_fully_marked:
        labels.evidence[reply] = labels.question[reply] = 0
    for span in spans:
        tokens, named = _token_positions(span, window), [slots.index(slot) for slot in span.slots if slot in slots]
        if span.label == "evidence":
            labels.evidence[tokens] = 1
        elif span.label in ROLES:
            for slot in named:
                labels.role[slot, tokens] = ROLES.index(span.label)
        else:
            labels.asked[named] = 1
            labels.question[tokens] = QUESTION_KINDS.index(span.label)


def _token_positions(span: Span, window: Window) -> list[int]:
    """The positions in the window of the tokens that overlap the span's characters."""
    places: Iterable[tuple[int, tuple[int, int] | None]] = enumerate(window.offsets, start=window.first)
    return [at for at, offset in places if offset and offset[0] < span.end and offset[1] > span.start]
