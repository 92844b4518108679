"""Whose fault it was that something in `expect` did not hold."""

from collections.abc import Iterator, Sequence
from typing import Any

from usergraph.evaluation.loops import REPEATS, is_stuck
from usergraph.evaluation.verdict.ledger import reading_of
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Blame, Check, Dialogue
from usergraph.values.text import contains_phrase


def blame_failed_checks(failed: Sequence[Check], dialogue: Dialogue) -> list[Blame]:
    """A blame for each failed check that has a turn: the bot's, or unknown if the user's own call changed the state.

    Criteria are left out, since it is less sure that a judge's complaint is the bot's fault.
    """
    causes = []
    for check in failed:
        if check.turn is not None and check.kind != "criterion":
            # Whether the user's own call was the bot's idea is not known.
            speakers = [turn.speaker for turn in dialogue.turns[check.turn :]]
            is_users = check.kind == "state" and speakers[:1] == ["user"]
            causes.append(Blame(party="unknown" if is_users else "system", reason=check.reason, turn=check.turn))
    return causes


def blame_omission(dialogue: Dialogue, acts: Sequence[Sequence[Act]], check: Check, *, was_asked: bool) -> Blame:
    """The blame for a failed check of something that was left undone. `acts` has each turn's acts.

    It is the user's if it left at a question, and unknown if it too had tools to act with. Otherwise it is the bot's if
    it `was_asked`, claimed success or ended the dialogue, or for a criterion, `check` or recommendation. Failing that,
    it goes to the only side that looped, or is unknown.
    """
    turns = dialogue.turns
    replies = [number for number, turn in enumerate(turns) if turn.speaker == "system"]
    claims = [number for number in replies if any(act.intent == "book" for act in acts[number])]
    place = check.turn if check.turn is not None else next(iter([*claims[-1:], *replies[-2:]]), None)
    if check.kind == "outcome" and not claims and _has_left_at_a_question(dialogue):
        reason = "The user left early, without answering the bot's question."
        return Blame(party="simulator", reason=reason, turn=replies[-1] - 1)
    had_tools = any(turn.speaker == "user" and turn.tool_calls is not None for turn in turns)
    if check.kind in ("state", "user_tool_call") and had_tools and not claims and dialogue.end_reason != "handover":
        return Blame(
            party="unknown", reason=f"{check.reason} The user had tools too, and either may have failed to act."
        )
    if (
        was_asked
        or claims
        or check.kind in ("criterion", "check", "recommendation")
        or dialogue.end_reason in ("system_ended", "handover")
    ):
        return Blame(party="system", reason=check.reason, turn=place)
    user_loops, bot_loops = is_stuck(turns, "user"), is_stuck(turns, "system")
    if bot_loops and not user_loops:
        return Blame(party="system", reason=f"The bot looped. {check.reason}", turn=replies[1 - REPEATS])
    if user_loops and not bot_loops:
        return Blame(party="simulator", reason=f"The user looped. {check.reason}", turn=replies[-1] - 1)
    return Blame(party="unknown", reason=f"{check.reason} A goal in prose does not show whether it was duly asked.")


def _has_left_at_a_question(dialogue: Dialogue) -> bool:
    """Whether the user's last words, a bare goodbye, met a question that the bot had not asked before."""
    if dialogue.end_reason != "user_done" or len(dialogue.turns) < 3 or dialogue.turns[-1].speaker != "system":
        return False
    asked, said = map(reading_of, dialogue.turns[-3:-1])
    statuses = {outcome.status for outcome in asked.outcomes}
    is_new = all(turn.text != dialogue.turns[-3].text for turn in dialogue.turns[:-3])
    is_asking = statuses == {"awaiting_yes"} or (bool(asked.questions) and not statuses)
    return is_asking and is_new and said.has("leaving") and not (said.values or said.has("yes", "no_answer"))


def blame_unsaid_arguments(dialogue: Dialogue, failed: Sequence[Check]) -> Iterator[Blame]:
    """Blame on the user for each expected argument that it knew, and did not say before the bot acted or it left.

    It knew a value that is in the goal's description or facts. One that the bot said first is not held against it.
    """
    goal = dialogue.goal
    known = " . ".join([goal.description or "", *goal.facts.values()])
    for check in (check for check in failed if check.kind == "tool_call"):
        spoken = [number for number, turn in enumerate(dialogue.turns[: check.turn]) if turn.speaker == "user"]
        if not spoken or (check.turn is None and dialogue.end_reason != "user_done"):
            continue
        said = " . ".join(turn.text for turn in dialogue.turns[: check.turn])
        calls = [call.arguments for call in (goal.expect.tool_calls if goal.expect else []) if call.name == check.about]
        at_issue = [v for call in calls for k, v in call.items() if check.turn is None or k == check.slot]
        for leaf in _leaf_texts(at_issue):
            if contains_phrase(known, leaf) and not contains_phrase(said, leaf):
                yield Blame(party="simulator", reason=f'The user never said "{leaf}". {check.reason}', turn=spoken[-1])


def _leaf_texts(value: Any) -> Iterator[str]:
    """Each plain value in nested data as text, except for booleans and those of under three characters.

    A short number is as often spelt out, so its absence shows nothing.
    """
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaf_texts(part)
    elif not isinstance(value, bool) and len(str(value)) > 2:
        yield str(value)
