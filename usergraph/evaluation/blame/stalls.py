"""Whose fault it was that a dialogue stopped short, when no failed check says."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from usergraph.evaluation.loops import REPEATS
from usergraph.evaluation.verdict.ledger import reading_of
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Blame, Dialogue
from usergraph.values.text import words

_FAREWELLS = {"bye", "thank", "affirm"}


def blame_stall(dialogue: Dialogue, acts: Sequence[Sequence[Act]]) -> Blame:
    """The blame for a dialogue that stopped short, judged by the last exchange in which the user was still trying.

    `acts` has each turn's acts. The party is `unknown` if the words show no fault.
    """
    turns, end = dialogue.turns, dialogue.end_reason
    if end in ("system_ended", "handover"):
        how = "hung up" if end == "system_ended" else "handed the user over"
        return Blame(party="system", reason=f"The bot {how} before the goal was met.", turn=len(turns) - 1)
    spoken = [number for number, turn in enumerate(turns[:-1]) if turn.speaker == "user"]
    spoken = spoken[:-1] if end in ("user_done", "user_gave_up") else spoken
    if not spoken:
        has_left = end in ("user_done", "user_gave_up")
        return (
            Blame(party="simulator", reason="The user left at once.", turn=0) if has_left else _unknown_blame(dialogue)
        )
    last = spoken[-1]
    said, reply = _substantive_acts(acts[last]), _substantive_acts(acts[last + 1])
    given = {(act.domain, act.slot) for number in spoken for act in acts[number] if act.value}
    if asked := [act for act in reply if act.intent == "request"]:
        if again := [act.slot for act in asked if (act.domain, act.slot) in given]:
            return Blame(
                party="system", reason=f"The bot asked again for the {again[0]}, which it had been told.", turn=last + 1
            )
        if last and asked[0] in acts[last - 1]:
            return Blame(party="simulator", reason=f"The user looped, and did not give the {asked[0].slot}.", turn=last)
    replies = [words(turns[number + 1].text) for number in spoken]
    stuck = list(takewhile(lambda number: words(turns[number + 1].text) == replies[-1], reversed(spoken)))[::-1]
    has_moved_on = any(set(_substantive_acts(acts[n]) or acts[n]) - set(acts[stuck[0]]) for n in stuck[1:])
    if len(stuck) >= REPEATS and has_moved_on:
        return Blame(party="system", reason="The bot looped, whatever the user said.", turn=stuck[1] + 1)
    is_repeat = any(set(said) <= set(acts[number]) for number in spoken[:-1])
    was_answered = any(
        set(said) <= set(acts[n]) and _substantive_acts(acts[n + 1]) and _is_first_occurrence(replies, spoken.index(n))
        for n in spoken[:-1]
    )
    if said and Act("pardon") in acts[last + 1]:
        return Blame(party="system", reason="The bot did not understand what the user said.", turn=last + 1)
    if not said or (is_repeat and was_answered and not _contradicts(said, reply)):
        return Blame(
            party="simulator", reason="The user looped, and said nothing that took the goal further.", turn=last
        )
    if len(stuck) >= REPEATS:
        return Blame(party="system", reason="The bot looped.", turn=last + 1)
    if not reply or _contradicts(said, reply):
        return Blame(party="system", reason="The bot ignored or misheard what the user said.", turn=last + 1)
    if end == "user_gave_up" and not any(act.intent in ("nooffer", "nobook") for act in reply):
        return Blame(party="simulator", reason="The user gave up while the bot was still helping.", turn=last + 2)
    return _unknown_blame(dialogue)


def blame_open_question(dialogue: Dialogue, acts: Sequence[Sequence[Act]]) -> Iterator[Blame]:
    """The blame for each question that the bot repeated to the end, and to which the user had no answer.

    It is the goal's if the question names a detail that the goal lacks. Otherwise it is unknown: the question may be a
    foolish one, or the user may have missed what was meant.
    """
    turns = dialogue.turns
    latest = [said for turn, said in zip(turns[-3:], acts[-3:], strict=True) if turn.speaker == "system"]
    lacking = [
        (n, q.subject)
        for n, turn in enumerate(turns)
        if turn.speaker == "system"
        for q in reading_of(turn).questions
        if q.purpose == "detail" and q.subject and not q.slots
    ]
    for subject in dict.fromkeys(subject for number, subject in lacking if number >= len(turns) - 3):
        first, *again = (number for number, other in lacking if other == subject)
        if again and reading_of(turns[first + 1]).has("no_answer"):
            reason = f"The bot insists on the {subject}, which the goal lacks. Give it that name in `facts`."
            yield Blame(party="goal", reason=reason, turn=first)
    for question in dict.fromkeys(act for said in latest for act in said if act.intent == "ask"):
        asked = [number for number, said in enumerate(acts[:-1]) if question in said]
        is_shrug = asked[1:] and reading_of(turns[asked[0] + 1]).has("no_answer")
        if is_shrug and not any(Act("affirm") in acts[number + 1] for number in asked):
            reason = (
                "The user had no answer to the bot's question. If it asks for a fact, give it that name in `facts`."
            )
            yield Blame(party="unknown", reason=reason, turn=asked[0])


def _substantive_acts(acts: Sequence[Act]) -> list[Act]:
    """The acts other than goodbyes, thanks, yeses and pardons."""
    return [act for act in acts if act.intent not in (*_FAREWELLS, "pardon")]


def _is_first_occurrence(replies: list[list[str]], place: int) -> bool:
    """Whether the reply at `place` differs from every earlier one."""
    return replies[place] not in replies[:place]


def _contradicts(said: Sequence[Act], reply: Sequence[Act]) -> bool:
    """Whether the reply says that nothing matches, or gives another value for a slot than the user `said`."""
    wishes = {act[1:3]: act.value for act in said if act.value}
    return any(act.intent == "nooffer" or (act.value and wishes.get(act[1:3], act.value) != act.value) for act in reply)


def _unknown_blame(dialogue: Dialogue) -> Blame:
    """A blame that names neither side, for when the words show no fault."""
    cause = "The turns ran out" if dialogue.end_reason == "max_turns" else "The goal was not met"
    return Blame(party="unknown", reason=f"{cause}, and the words show no fault on either side.")
