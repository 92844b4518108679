"""Finding the bot's answers in words that the ontology does not know. Without a database, their truth is unknown."""

import re
from collections.abc import Iterator, Mapping

from usergraph.evaluation.verdict.ledger import Entry, Ledger
from usergraph.values.fitting import has_shape, may_answer
from usergraph.values.text import contains_phrase, words


def _is_stock_phrase(ledger: Ledger, answer: Entry) -> bool:
    """Whether the bot had said the same before it was asked, in words that have nothing to do with the slot."""
    asked = ledger.find("user", "request", slot=answer.slot)
    earlier = [entry.value for entry in ledger.unparsed if asked and entry.turn < asked[0].turn]
    is_apt = re.search(r"\d", answer.value) or any(word[:4] in answer.value for word in words(answer.slot))
    return answer.value.rstrip(" .!") in (text.rstrip(" .!") for text in earlier) and not is_apt


def later_question(ledger: Ledger, answer: Entry) -> int | None:
    """The turn in which the user went on to ask for what a model had read as an unasked `answer`, or None.

    Such a question casts doubt on the answer. A fee in the small print, or in the answer to a side question, is easily
    taken for the price, and a user who had heard the price would not ask for it.
    """
    named = [entry.turn for entry in ledger.find("user", "request", slot=answer.slot)]
    unnamed, told = ledger.unnamed_questions(), ledger.find("system", "inform", "unknown")
    was_asked = named[0] < answer.turn if named else answer.turn - 1 in unnamed
    if was_asked or not answer.is_targeted:
        return None
    answered = {entry.turn - 1 for entry in told if entry.slot in ledger.task.requests}
    return next(iter(named or [turn for turn in unnamed if turn > answer.turn and turn not in answered]), None)


def guessed_answers(ledger: Ledger, found: Mapping[str, Entry]) -> dict[str, Entry]:
    """`found`, with a guessed answer for each other request where the reply to a question about it has one.

    Each statement answers at most one request. A question in unknown words stands for one request that the user never
    named.
    """
    answers = dict(found)
    unnamed = ledger.unnamed_questions()
    for slot in sorted(ledger.task.requests, key=lambda slot: not has_shape(ledger.slot(slot))):
        named = [entry.turn for entry in ledger.find("user", "request", slot=slot)]
        for turn in () if slot in answers else named[-1:] or list(unnamed):
            fitting = (e._replace(intent="inform", slot=slot) for e in _unused_statements(ledger, turn + 1, answers))
            if answer := next((entry for entry in fitting if _is_plausible_answer(ledger, entry)), None):
                answers[slot] = answer
                if not named:
                    unnamed.remove(turn)
                break
    return answers


def _unused_statements(ledger: Ledger, turn: int, answers: Mapping[str, Entry]) -> Iterator[Entry]:
    """What the bot states in `turn`, besides `answers` and what the user had told it."""
    taken = [answer for answer in answers.values() if answer.turn == turn]
    wishes = ledger.wishes(turn)
    told = [entry for entry in ledger.values("system") if entry.turn == turn and entry.slot not in wishes]
    told = [entry for entry in told if entry.slot not in answers and all(entry.value != a.value for a in taken)]
    # Where a model has read the reply for the task, an answer that it did not find is not there.
    told = [entry for entry in told if not entry.is_targeted and any(e.turn == turn for e in ledger.unparsed)]
    stated = [entry for entry in ledger.unparsed if entry.speaker == "system" and entry.turn == turn]
    unread = [entry for entry in stated if not any(_clause_contains(ledger, entry, answer) for answer in taken)]
    yield from unread
    yield from (entry for entry in told if not any(contains_phrase(answer.value, entry.value) for answer in taken))


def _clause_contains(ledger: Ledger, clause: Entry, answer: Entry) -> bool:
    """Whether the clause has the answer's value or, for a yes-or-no slot, the last word of the slot's name."""
    if ledger.slot(answer.slot).kind == "boolean":
        return contains_phrase(clause.value, answer.value) or contains_phrase(clause.value, answer.slot.split()[-1])
    return "".join(words(answer.value)) in "".join(words(clause.value))


def is_answer(ledger: Ledger, answer: Entry) -> bool:
    """Whether the entry can count as an answer: it is no stock phrase, and free words fit the slot's kind.

    The user's own values, said back, do not make it fit.
    """
    is_free = " " in answer.value and ledger.slot(answer.slot).kind != "text"
    known = [entry.value for entry in ledger.values("user")]
    return not _is_stock_phrase(ledger, answer) and (
        not is_free or may_answer(answer.value, ledger.slot(answer.slot), known)
    )


def _is_plausible_answer(ledger: Ledger, answer: Entry) -> bool:
    """Whether the entry's value has the shape of its slot's kind, and passes `is_answer`."""
    return may_answer(answer.value, ledger.slot(answer.slot)) and is_answer(ledger, answer)
