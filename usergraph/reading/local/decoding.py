"""From the network's predictions for each task, and what the rules have read, to the reading of a reply."""

from collections.abc import Sequence

from usergraph.reading.local.answers import unslotted_answer
from usergraph.reading.local.encoding import ANSWER, Query
from usergraph.reading.local.labels import Prediction
from usergraph.reading.local.outcomes import outcome_of, questions_of
from usergraph.reading.local.reply import Reply
from usergraph.reading.local.values import ReportedOutcome, values_of
from usergraph.reading.reader import slots_of
from usergraph.schema.goal import Goal, Task
from usergraph.schema.reading import Question, Reading, Role, Signal, Status, Value

_ROLES: dict[Status, Role] = {"awaiting_yes": "recap", "refused": "refused", "unavailable": "unavailable"}


def decode_reply(
    reply: Reply, goal: Goal, by_task: Sequence[tuple[Query, list[Prediction]]], by_rules: Reading
) -> Reading:
    """The reading of a reply, from the network's predictions for each task and the rules' reading.

    The rules add the slots that the network is not told of, yes-or-no values, and answers from a slot's own list.
    """
    reading, closed = Reading(), [value for value in by_rules.values if _is_closed_value(reply, goal, value)]
    for index, (query, predictions) in enumerate(by_task):
        outcome = outcome_of(reply.text, predictions)
        own = Reading(outcomes=[outcome] if outcome else [], questions=list(questions_of(reply.text, predictions)))
        if goal.tasks:
            _add_values(own, reply, goal.tasks[index], goal, query, predictions, closed)
            for item in own.items():
                item.task, item.domain = index, goal.tasks[index].domain
        is_go_ahead = outcome is not None and outcome.status == "awaiting_yes"
        reading.outcomes += own.outcomes
        reading.values += own.values
        reading.questions += [question for question in own.questions if question.slots or not is_go_ahead]
        reading.signals += own.signals
    told = {(task.domain, slot) for task in goal.tasks for slot in slots_of(task, goal)}
    reading.values += [value for value in by_rules.values if (value.domain, value.slot) not in told or value in closed]
    if reading.questions and not any(question.slots for question in reading.questions):
        others = [question for question in by_rules.questions if question.slots]
        reading.questions += [question for question in others if (question.domain, question.slots[0]) not in told]
    if not any(reading.items()) and "?" not in reply.text:
        reading.signals = [signal for signal in by_rules.signals if signal.kind == "leaving"]
    return reading


def _add_values(
    own: Reading,
    reply: Reply,
    task: Task,
    goal: Goal,
    query: Query,
    predictions: Sequence[Prediction],
    closed: Sequence[Value],
) -> None:
    """Give one task's reading its values, any answer that is of no slot, and the slots that its questions ask for.

    It changes `own` in place. Slots that have a value in `closed`, which the rules read, get none here.
    """
    slots, named = slots_of(task, goal), [slot for slot in query.slots if slot != ANSWER]
    reports = (ReportedOutcome(_ROLES.get(outcome.status, "result"), outcome.quote) for outcome in own.outcomes)
    reporting, kept = next(reports, ReportedOutcome("result", "")), {*slots}
    kept -= {value.slot for value in closed if value.domain == task.domain}
    found = (value for each in predictions for value in values_of(reply, task, named, each, reporting))
    own.values = [value for value in found if value.slot in kept]
    _mark_suggestions_as_recaps(own)
    answers = [value.quote for value in own.values if value.slot in task.requests and value.role != "unclear"]
    loose = (unslotted_answer(reply, each, answers) for each in predictions if ANSWER in query.slots)
    own.signals = [Signal(kind="statement", quote=quote) for quote in loose if quote]
    asked = [slot for at, slot in enumerate(slots) if any(each.asked[at] > 0.5 for each in predictions)]
    _assign_slots_and_options(own.questions, asked, [value.value for value in own.values if value.role == "option"])


def _is_closed_value(reply: Reply, goal: Goal, value: Value) -> bool:
    """Whether `value` is of a yes-or-no slot, or is a listed value of a requested text slot.

    The rules read those better than the network.
    """
    slot = reply.ontology.slot(value.domain, value.slot)
    is_request = any(task.domain == value.domain and value.slot in task.requests for task in goal.tasks)
    return slot.kind == "boolean" or (is_request and slot.kind == "text" and value.value in slot.values)


def _mark_suggestions_as_recaps(own: Reading) -> None:
    """Change to `recap` the role of a slot's only value within a yes-or-no question, as in "Would 7:30 do?".

    That value is what a yes agrees to. Only a value whose role is `option`, `refused` or `unavailable` is considered.
    """
    for question in (question for question in own.questions if question.kind == "yes_no"):
        inside = [v for v in own.values if v.role in ("option", "refused", "unavailable") and v.quote in question.quote]
        for value in (value for value in inside if sum(other.slot == value.slot for other in inside) == 1):
            value.role = "recap"


def _assign_slots_and_options(questions: list[Question], slots: list[str], options: list[str]) -> None:
    """Add each slot to the question that names it, or else the first without one, and set each choice's options.

    Failing both, the slot goes to the first question. Every choice gets all of `options`.
    """
    for slot in slots if questions else ():
        named = (question for question in questions if slot.lower() in question.quote.lower())
        target = next(named, next((question for question in questions if not question.slots), questions[0]))
        target.slots = [*target.slots, slot]
    for question in questions:
        question.options = options if question.kind == "choice" else []
