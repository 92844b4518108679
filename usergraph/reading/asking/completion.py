"""Completing a reader's reading by code: a reply's questions, and the menu item that a customer's number picks."""

import re
from collections.abc import Sequence

from usergraph.reading.asking.grammar import form_of
from usergraph.reading.asking.layout import Passage, passages_of
from usergraph.reading.asking.names import SlotNames
from usergraph.reading.asking.questions import FoundItem, QuestionFinder
from usergraph.reading.languages import unknown_language
from usergraph.reading.plain_text import plain_text
from usergraph.schema.dialogue import DONT_CARE, Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Outcome, Question, Reading, Signal, Value
from usergraph.values.comparing import compare_values
from usergraph.values.mentions import values_in
from usergraph.values.text import contains_phrase

_A_NUMBER = re.compile(r"(?i)\W*(?:(?:number|option|no\.?) *)?(\d{1,2})(?:\W+please)?\W*")
_LISTS = ("outcomes", "values", "questions", "signals")


def complete_reading(
    reading: Reading, turn: Turn, before: Sequence[Reading], goal: Goal, ontology: Ontology
) -> Reading:
    """`reading` with a reply's questions completed and misreadings dropped, or a message's menu number resolved.

    `before` has the readings of the earlier turns. A reply that shows no sign of asking anything, or is not in English,
    only loses the values that are echoes.
    """
    if turn.speaker == "user":
        return _with_menu_choice(reading, turn.text, before[-1] if before else Reading(), goal, ontology)
    reading = _without_echoes(reading, before, goal)
    passages = passages_of(turn.text)
    if not (reading.questions or any(map(_may_ask, passages))) or unknown_language(plain_text(turn.text)):
        return reading
    reading = _without_false_handover(_without_fact_corrections(reading, before, goal), passages)
    parts = [_complete_for_task(reading, passages, index, goal, ontology) for index in _task_indices(reading, goal)]
    parts = [_with_other_offers_aside(part, before, goal, ontology) for part in parts]
    lists = {name: [item for part in parts for item in getattr(part, name)] for name in _LISTS}
    return reading.model_copy(update=lists)


def _without_echoes(reading: Reading, before: Sequence[Reading], goal: Goal) -> Reading:
    """`reading` without the values that only repeat the customer's wish or an option that was picked.

    A booking's own time is not the journey time, and an option that is repeated in passing fills no slot.
    """
    requested = {name for task in goal.tasks for name in task.requests}
    requested -= {slot for earlier in before[-1:] for question in earlier.questions for slot in question.slots}
    wishes = {value.slot for earlier in before for value in earlier.values if value.role == "wish"}
    own = {value.quote for value in reading.values if value.slot in wishes - requested}
    asked = [] if reading.outcomes else [question for earlier in before[-2:-1] for question in earlier.questions]
    options = [option for question in asked if not question.slots for option in question.options]

    def is_echo(value: Value) -> bool:
        """Whether `value` repeats an earlier option, or is the customer's wish misread as the answer to a request."""
        is_picked = value.slot not in requested and any(contains_phrase(option, value.quote) for option in options)
        return is_picked or (value.slot in requested - wishes and value.quote in own and value.task is not None)

    return reading.model_copy(update={"values": [value for value in reading.values if not is_echo(value)]})


def _without_fact_corrections(reading: Reading, before: Sequence[Reading], goal: Goal) -> Reading:
    """`reading` without the outcomes that only report correcting a fact that was read back, which is not the task."""
    asked = (question for earlier in before[-2:-1] for question in earlier.questions)
    facts = [
        goal.facts[slot] for each in asked if each.purpose == "read_back" for slot in each.slots if slot in goal.facts
    ]
    wanted = [value for task in goal.tasks for _, value in task.values() if isinstance(value, str)]

    def is_fact_correction(outcome: Outcome) -> bool:
        """Whether `outcome` reports an action on a fact that was read back, and on none of the tasks' values."""
        is_of_fact = any(contains_phrase(outcome.quote, fact) for fact in facts)
        is_action = outcome.status in ("done", "other_done", "unclear")
        return is_action and is_of_fact and not any(contains_phrase(outcome.quote, value) for value in wanted)

    return reading.model_copy(update={"outcomes": [each for each in reading.outcomes if not is_fact_correction(each)]})


def _without_false_handover(reading: Reading, passages: list[Passage]) -> Reading:
    """`reading` without `handed_over` outcomes, if the `local` reader made it and the reply goes on to ask for more.

    That is a request in one of its last two sentences. A bot that goes on to ask for details has not passed the
    customer on, whatever a small model makes of it.
    """
    if not reading.reader.startswith("local/") or all(form_of(each.text) != "request" for each in passages[-2:]):
        return reading
    return reading.model_copy(update={"outcomes": [each for each in reading.outcomes if each.status != "handed_over"]})


def _may_ask(passage: Passage) -> bool:
    """Whether the passage has a list, a question mark, "please" or "need", and so may ask for something."""
    return bool(passage.items) or "?" in passage.text or "please" in passage.text.lower() or "need" in passage.text


def _task_indices(reading: Reading, goal: Goal) -> list[int | None]:
    """The indices of the tasks that a reply is read for, or `[None]` where it is read once for all."""
    is_once = not goal.tasks or reading.reader.startswith("rules") or bool(reading.topics)
    return [None] if is_once else list(range(len(goal.tasks)))


def _complete_for_task(
    reading: Reading, passages: list[Passage], index: int | None, goal: Goal, ontology: Ontology
) -> Reading:
    """The items of `reading` for the task at `index`, or all if it is None, merged with the questions code finds."""
    own = Reading(
        **{
            name: [i for i in getattr(reading, name) if (i.task or 0) == (index or 0) or index is None]
            for name in _LISTS
        }
    )
    in_play = (task for topic in reversed(reading.topics) for task in goal.tasks if task.domain == topic)
    task = goal.tasks[index] if index is not None else next(in_play, next(iter(goal.tasks), None))
    domain = reading.topics[-1] if reading.topics else task.domain if task else "general"
    found = list(QuestionFinder(passages, own, task, SlotNames(goal, task, ontology)).items())
    for item in found:
        item.task, item.domain = index, domain
    questions = [item for item in found if isinstance(item, Question)]
    if index is None:
        # The rules know the slots of every domain, and which domain each is asked of.
        menus = {"\n".join(each.options) for each in questions if each.numbers}
        slotted = [each for each in own.questions if each.slots and each.quote not in menus]
        named = {slot for each in slotted for slot in each.slots}
        quotes = {each.quote for each in slotted}
        questions = [
            q for q in questions if q.options or not (named & {*q.slots} or (q.quote in quotes and not q.slots))
        ]
        questions = [*slotted, *questions]
    questions = [question for question in questions if not _is_a_recap(question, own)]
    return Reading(
        outcomes=_merged_outcomes(own, found, questions),
        values=[*_corrected_values(own, questions), *(item for item in found if isinstance(item, Value))],
        questions=questions,
        signals=[*own.signals, *(item for item in found if isinstance(item, Signal))],
    )


def _is_a_recap(question: Question, own: Reading) -> bool:
    """Whether `question` asks for a yes to the values that it states, as "Please confirm: Monday, two people." does."""
    stated = {
        value.slot for value in own.values if value.role == "recap" and contains_phrase(question.quote, value.quote)
    }
    return bool(stated) and "?" not in question.quote and not question.options and stated >= {*question.slots}


def _merged_outcomes(own: Reading, found: list[FoundItem], questions: list[Question]) -> list[Outcome]:
    """The reader's outcomes without a mistaken go-ahead or, if none is left, the first go-ahead in `found`.

    A reader may take any question for a go-ahead, or miss one. None is added to an offer to book. A go-ahead is an
    `awaiting_yes` outcome. It is mistaken if code found `questions` but no go-ahead, and no value is recapped.
    """
    go_aheads = [item for item in found if isinstance(item, Outcome)]
    is_mistaken = (
        bool(questions)
        and not go_aheads
        and not any(value.role == "recap" for value in _corrected_values(own, questions))
    )
    kept = [each for each in own.outcomes if not (each.status == "awaiting_yes" and is_mistaken)]
    return kept or ([] if own.has("offers_booking") else go_aheads[:1])


def _corrected_values(own: Reading, questions: list[Question]) -> list[Value]:
    """The reader's values, with those in an offer made `aside` and those among the options made `option`.

    Values of facts that are read back are dropped, since code finds those itself.
    """
    read_back = {slot for question in questions if question.purpose == "read_back" for slot in question.slots}
    offers = [question.quote for question in questions if question.purpose == "offer"]
    options = [option for question in questions for option in question.options]

    def role_of(value: Value) -> str:
        """`aside` for a stated value within an offer, `option` for one among the options, and else its own role."""
        is_stated = value.role in ("result", "recap", "unclear")
        if is_stated and any(contains_phrase(offer, value.quote) for offer in offers):
            return "aside"
        is_listed = any(
            contains_phrase(option, value.quote) or value.quote.startswith(f"{option} ") for option in options
        )
        return "option" if is_stated and is_listed else value.role

    return [value.model_copy(update={"role": role_of(value)}) for value in own.values if value.slot not in read_back]


def _with_other_offers_aside(part: Reading, before: Sequence[Reading], goal: Goal, ontology: Ontology) -> Reading:
    """One task's reading, with answers to its requests made `aside` if the reply offers something that is not wanted.

    "We also do a valet at 25 euros. Interested?" is not the price of the inspection. An answer stays if the customer
    has just asked for it, if the reply reports an outcome, or if it names a wanted value too.
    """
    stated = [value for value in part.values if value.task is not None and value.role in ("result", "unclear")]
    if not stated or part.outcomes or all(question.purpose != "offer" for question in part.questions):
        return part
    task = goal.tasks[stated[0].task or 0]
    is_wanted = [
        any(
            compare_values(ontology.slot(task.domain, slot), value.value, wanted)
            for slot, wanted in task.values()
            if slot == value.slot and isinstance(wanted, str)
        )
        for value in stated
        if task.constraints.get(value.slot, DONT_CARE) != DONT_CARE
    ]
    asked = {slot for earlier in before[-1:] for question in earlier.questions for slot in question.slots}
    unasked = {*task.requests} - asked if is_wanted and not any(is_wanted) else set()
    values = [v.model_copy(update={"role": "aside"}) if v in stated and v.slot in unasked else v for v in part.values]
    return part.model_copy(update={"values": values})


def _with_menu_choice(reading: Reading, message: str, before: Reading, goal: Goal, ontology: Ontology) -> Reading:
    """`reading` with the picked item's values in place of its own, if `message` is a number of the last menu.

    "2" gives the values of a menu's second item, and is no value itself. `before` is the previous turn's reading, and
    its menu counts only if it invited a number.
    """
    number = _A_NUMBER.fullmatch(message)
    menus = [question for question in before.questions if number and int(number[1]) in question.numbers]
    if not (number and menus):
        return reading
    option, values = menus[0].options[menus[0].numbers.index(int(number[1]))], []
    for task in goal.tasks:
        for slot, wanted in task.values():
            found = (
                [wanted]
                if isinstance(wanted, str) and contains_phrase(option, wanted)
                else values_in(option, task.domain, slot, ontology)
            )
            is_clear = ontology.slot(task.domain, slot).kind != "number" or slot in menus[0].slots
            values += [
                Value(domain=task.domain, slot=slot, value=each, role="wish", quote=number[1])
                for each in found[:1]
                if is_clear
            ]
    distinct = {(value.domain, value.slot): value for value in reversed(values)}
    return reading.model_copy(update={"values": list(distinct.values())})
