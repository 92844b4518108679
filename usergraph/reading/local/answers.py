"""The answers of a reply to what the customer asked."""

import re
from collections.abc import Iterator, Sequence

from usergraph.reading.local.labels import Prediction
from usergraph.reading.local.reply import Reply, Span, spans_of, value_at
from usergraph.schema.reading import Value
from usergraph.values.fitting import may_answer
from usergraph.values.text import words

# Between these likelihoods an answer is `unclear`, since reading one where there is none would be a false pass.
_SURE_ANSWER, _POSSIBLE_ANSWER = 0.65, 0.35
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|\$[A-Z_]{3,}|\[[A-Za-z_ ]+\]|\b(?:null|undefined|NaN)\b")
_SENTENCE_END = re.compile(r"[.?!](?:\s|$)|\n")


def unslotted_answer(reply: Reply, prediction: Prediction, told: Sequence[str]) -> str | None:
    """The words that surely answer the customer's question, whatever its slot, or None.

    It is None too if they share a word with one of `told`, the answers already read for requests.
    """
    spans = [span for span in spans_of(reply, prediction, -1, _SURE_ANSWER) if not _is_placeholder(reply, span)]
    span = max(spans, key=lambda span: span.likelihood, default=None)
    if not span or span.role == "lacking" or reply.is_small_print(span.start):
        return None
    text = reply.text[span.start : span.end]
    return None if any(set(words(text)) & set(words(quote)) for quote in told) else text


def answers_of(reply: Reply, domain: str, slot: str, prediction: Prediction, place: int) -> Iterator[Value]:
    """The likeliest answer for the requested `slot`, if there is one.

    Its role is `result`, `lacking`, or `unclear` where the network is unsure or the answer is of the wrong kind.
    `place` is the slot's index in the query. An answer that is both unsure and of the wrong kind is not given.
    """
    told = [span for span in spans_of(reply, prediction, place, _POSSIBLE_ANSWER) if not _is_placeholder(reply, span)]
    if not (span := max(told, key=lambda span: (not reply.is_small_print(span.start), span.likelihood), default=None)):
        return
    if span.role == "lacking":
        yield value_at(reply, domain, slot, span, "", "lacking")
        return
    definition, is_sure = reply.ontology.slot(domain, slot), span.likelihood >= _SURE_ANSWER
    if is_sure and not may_answer(reply.text[span.start : span.end], definition):
        # The network may mark only the start of an answer that has a condition: "Nothing, unless ..., when it is $5".
        end = _SENTENCE_END.search(reply.text, span.end)
        span = span._replace(end=end.start() if end else len(reply.text))
    inside = [c for c in reply.candidates if c.start < span.end and c.end > span.start and (domain, slot) in c.readings]
    if inside:
        span = span._replace(start=min(span.start, inside[0].start), end=max(span.end, inside[-1].end))
    text = reply.text[span.start : span.end]
    fits = may_answer(text, definition) and not reply.is_small_print(span.start)
    if is_sure or fits:
        value = inside[0].readings[domain, slot] if len(inside) == 1 else text
        yield value_at(reply, domain, slot, span, value, "result" if is_sure and fits else "unclear")


def _is_placeholder(reply: Reply, span: Span) -> bool:
    """Whether the span is an unfilled template field, such as "{price}" or "null"."""
    return bool(_PLACEHOLDER.search(reply.text[max(span.start - 2, 0) : span.end + 2]))
