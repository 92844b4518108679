"""Finding drafts that contradict the goal: certainly, by a value, or probably, by what they agree to."""

from collections.abc import Iterator

from usergraph.nodes.grounded.by_model.review import DraftReview
from usergraph.reading.briefs import has_condition, has_range, spending_limit_in, unwanted_in
from usergraph.reading.drafts import affirmative_clauses, alternatives_in, changes_modifier, content_stems, sums_in
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.reading.utterances import stance_of
from usergraph.values.comparing import compare_values
from usergraph.values.phrases import says
from usergraph.values.text import find_quote


def contradiction_reasons(review: DraftReview) -> Iterator[str]:
    """Yield a veto reason for each value that the draft gives, or agrees to, in place of the goal's.

    One that the goal's prose may allow is left to `suspected_contradictions`.
    """
    for name, value, own in _conflicting_values(review):
        if not _may_be_allowed(review, value):
            yield f'your {name} is "{own}", not "{value}". Keep to it, and correct the assistant.'


def _may_be_allowed(review: DraftReview, value: str) -> bool:
    """Whether the dialogue has mentioned `value`, and the goal has a description with a condition or not in English.

    Code cannot tell which of the bot's offers such prose allows.
    """
    offered = [each.value for turn in review.history if turn.reading for each in turn.reading.values]
    is_offered = value in offered or any(says(turn.text, value.lstrip("0")) for turn in review.history)
    description = review.goal.description or ""
    return is_offered and bool(description) and (has_condition(description) or not review.is_english)


def _conflicting_values(review: DraftReview) -> Iterator[tuple[str, str, str]]:
    """Yield `(name, draft's value, goal's first value)` for each value given or agreed to that is not the goal's.

    It passes over a name that the notebook lacks, and a value that the description asks for or has a range for.
    """
    draft, description = review.draft, review.goal.description or ""
    given = [(each.name.lower(), each.value) for each in draft.gives]
    read = [(value.slot, value.value) for value in review.said.values if value.role == "wish"]
    read += [(value.slot, value.value) for value in review.reply.values if value.role == "recap" and review.agrees]
    wishes = affirmative_clauses(description) if review.is_english else description
    for name, value in (*given, *read):
        allowed, slot = [each.value for each in review.notes.details if each.name == name], review.slot(name)
        is_declared, verdicts = (name, value) in given, {compare_values(slot, value, own) for own in allowed}
        may_be_right = None in verdicts and not (is_declared and _is_unrelated_value(review, value, allowed))
        is_put_right = not is_declared and any(says(draft.message, own) for own in allowed)
        is_allowed = find_quote(wishes, value) or has_range(description, slot.kind)
        if allowed and not (True in verdicts or may_be_right or is_put_right or is_allowed):
            yield name, value, allowed[0]


def suspected_contradictions(review: DraftReview) -> Iterator[str]:
    """Yield a reason for each sign, short of proof, that the draft goes against the goal.

    The signs are taking an option, an extra or a price that the brief does not want, and leaving out or varying one of
    its values.
    """
    for name, value, own in _conflicting_values(review):
        if _may_be_allowed(review, value):
            yield f'your brief has "{own}" as the {name}. Keep to that, unless it allows another here.'
    if not (review.history and review.is_english):
        return
    message, values = review.draft.message, [each.value for each in review.notes.details]
    earlier = (turn.text for turn in review.history if turn.speaker == "user")
    wanted = content_stems(" . ".join([*values, affirmative_clauses(review.brief), *map(affirmative_clauses, earlier)]))
    taken = content_stems(affirmative_clauses(message))
    if not _has_been_turned_down(review):
        for group in alternatives_in(review.history[-1].text, review.reply):
            yield from (
                f'"{each}" does not seem to be what your brief wants.'
                for each in _worse_options_taken(group, values, taken)
            )
    offered = content_stems(" . ".join(each.quote for each in review.reply.questions if each.purpose == "offer"))
    if offered and (review.agrees or taken & (offered - wanted)) and not stance_of(message).negates:
        yield "you seem to accept an extra. Turn it down, unless your brief wants it."
    if taken & (content_stems(unwanted_in(review.brief)) - wanted):
        yield "you seem to take something that your brief says no to."
    ceiling, sums = spending_limit_in(review.brief), sums_in(message) or sums_in(plain_text(review.history[-1].text))
    if ceiling and review.agrees and max(sums, default=0) > ceiling and not review.reply.questions:
        yield f"the assistant names a sum over your limit of {ceiling:g}. Check what your brief wants then."
    yield from _omitted_value_reasons(review)
    yield from _incomplete_recap_reasons(review)
    for value in (each for each in values if changes_modifier(affirmative_clauses(message), each, review.brief)):
        yield f'your brief says "{value}", and the message seems to say otherwise.'


def _worse_options_taken(options: list[str], values: list[str], taken: set[str]) -> Iterator[str]:
    """Yield the options that the draft has words of, while it has none of the option that suits the goal best.

    `values` are the goal's, and `taken` is the draft's word stems.
    """
    words, wanted = [content_stems(each) for each in options], content_stems(" . ".join(values))
    common = set.intersection(*words)
    fits = [(sum(says(each, v) for v in values), len((content_stems(each) - common) & wanted)) for each in options]
    best = words[fits.index(max(fits))]
    for option, own, fit in zip(options, words, fits, strict=True):
        if fit < max(fits) and taken & (own - best - wanted) and not taken & (best - own):
            yield option


def _omitted_value_reasons(review: DraftReview) -> Iterator[str]:
    """Yield a reason for each value, asked for and not given before, of which an answering draft has no word.

    Such an answer has likely put another value in its place.
    """
    asked = {slot for each in review.reply.questions if not each.subject for slot in each.slots}
    said = content_stems(" . ".join([review.draft.message, *(each.value for each in review.draft.gives)]))
    for name in sorted(asked) if review.draft.move == "answer" and not review.said.questions else ():
        own = [
            each.value for each in review.notes.details if each.name == name and each.value not in review.notes.given
        ]
        if (words := content_stems(" . ".join(own))) and not words & said and len(review.draft.message) > 3:
            yield f'the assistant seems to ask for your {name}, which is "{own[0]}".'


def _incomplete_recap_reasons(review: DraftReview) -> Iterator[str]:
    """Yield at most one reason, if the draft agrees to a listed recap that has some of its wishes and lacks another."""
    if not (review.agrees and any(outcome.status == "awaiting_yes" for outcome in review.reply.outcomes)):
        return
    lines = plain_lines(review.history[-1].text)
    recap, said = content_stems(" . ".join(line.text for line in lines)), content_stems(review.draft.message)
    told = " . ".join(turn.text for turn in review.history if turn.speaker == "user")
    wishes = [each for each in review.notes.details if says(told, each.value) and each.name not in review.goal.facts]
    labels = {line.text.partition(":")[0].lower() for line in lines if ":" in line.text}
    wishes += [each for each in review.notes.details if each.name in labels and each not in wishes]
    absent = [
        each
        for each in wishes
        if (own := content_stems(each.value))
        and not own <= said
        and (not own & recap or changes_modifier(plain_text(review.history[-1].text), each.value, review.brief))
    ]
    if len(absent) < len(wishes) and any(line.kind in ("item", "row") for line in lines):
        yield from (f'the summary does not seem to have your {each.name}, "{each.value}".' for each in absent[:1])


def _has_been_turned_down(review: DraftReview) -> bool:
    """Whether any turn so far reports something as unavailable or refused."""
    readings = (turn.reading for turn in review.history if turn.reading)
    return any(each.status in ("unavailable", "refused") for reading in readings for each in reading.outcomes)


def _is_unrelated_value(review: DraftReview, value: str, allowed: list[str]) -> bool:
    """Whether `value` shares no word with the `allowed` ones, and no option of the bot's names both as one thing.

    Always false outside English.
    """
    groups = [group for turn in review.history[-1:] for group in alternatives_in(turn.text, review.reply)]
    single = [each for group in groups for each in group if " or " not in each]
    is_paired = any(says(each, value) and says(each, own) for each in single for own in allowed)
    return review.is_english and not is_paired and not content_stems(value) & content_stems(" . ".join(allowed))
