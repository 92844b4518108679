"""The `local` reader. The network reads each reply once for each task, and the rules read the customer."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from usergraph.reading.languages import unknown_language
from usergraph.reading.local.encoding import ANSWER, Query, task_text, what_was_asked
from usergraph.reading.local.labels import Prediction
from usergraph.reading.local.outcomes import outcome_of, questions_of
from usergraph.reading.local.values import Reply, Reporting, loose_answer, values_of
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.reading.reader import ReadingRequest, slots_of
from usergraph.reading.rules.reader import RulesContext
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal, Task
from usergraph.schema.reading import Item, Question, Reading, Role, Signal, Status
from usergraph.support.threads import in_turn
from usergraph.values.phrases import stems

if TYPE_CHECKING:
    from usergraph.reading.local.predictor import Predictor

ADAPTER = Path(__file__).parent / "adapter"
WEIGHTS = "adapter_model.safetensors"
_VERSION = 1
_ROLES: dict[Status, Role] = {"awaiting_yes": "recap", "refused": "refused", "unavailable": "unavailable"}
_NO_OUTCOME = Reporting("result", "")


class LocalReader:
    def __init__(self, adapter: Path = ADAPTER) -> None:
        self._adapter = adapter.expanduser()
        if not (self._adapter / WEIGHTS).is_file():
            raise InputError(f"reader.adapter: {adapter} has no {WEIGHTS}.")
        self.name = f"local/{_VERSION}+{_digest(self._adapter / WEIGHTS)}"

    def load(self) -> "Predictor":
        """The network, which is fetched and loaded the first time."""
        from usergraph.reading.local.predictor import predictor_for

        return predictor_for(self._adapter)

    async def read(self, request: ReadingRequest) -> list[Reading]:
        """One reading for each turn from `request.start` on."""
        queries = {number: _queries(request, number) for number in range(request.start, len(request.turns))}
        flat = [query for each in queries.values() for query in each]
        predictions = dict(zip(flat, await self.load().predict(flat) if flat else [], strict=True))

        def decode() -> list[Reading]:
            rules, readings = RulesContext(request.goal, request.ontology, request.turns[: request.start]), []
            for number, asked in queries.items():
                turn = request.turns[number]
                reading = rules.read(turn)
                if asked:
                    reply = Reply(asked[0].lines, request.ontology, request.goal.facts.values())
                    reading = _reading(reply, request.goal, [predictions[query] for query in asked], reading)
                elif turn.speaker == "user":
                    _name_requests(reading, request.goal)
                readings.append(rules.add(turn, reading))
            return readings

        return await in_turn(decode)


def _queries(request: ReadingRequest, number: int) -> list[Query]:
    """One query for each task, or for what the customer asked. None for a turn that the network does not read."""
    turn, goal = request.turns[number], request.goal
    if turn.speaker == "user" or not (lines := plain_lines(turn.text)) or unknown_language(plain_text(turn.text)):
        return []
    messages = [said.text for said in request.turns[:number] if said.speaker == "user"]
    last = messages[-1] if messages else ""
    tasks = [(task_text(task.domain, task.intent or ("book" if task.booking else None)), task) for task in goal.tasks]
    queries = [Query(text, _slots(task, goal, last), last, lines) for text, task in tasks]
    return queries or [Query(what_was_asked(messages, plain_text(turn.text)), (), last, lines)]


def _slots(task: Task, goal: Goal, message: str) -> tuple[str, ...]:
    """The task's slots and, where `message` may ask for one of its requests, `ANSWER`."""
    may_ask = any("?" in message or stems(slot) & stems(message) for slot in task.requests)
    return (*slots_of(task, goal), *[ANSWER] * may_ask)


def _reading(reply: Reply, goal: Goal, by_task: Sequence[Sequence[Prediction]], by_rules: Reading) -> Reading:
    """The network's items for each task. The rules add what it is not told of: other slots, and yes-or-no values."""
    reading = Reading()
    for index, predictions in enumerate(by_task):
        outcome, questions = outcome_of(reply.text, predictions), list(questions_of(reply.text, predictions))
        values, news, task = [], [], goal.tasks[index] if goal.tasks else None
        if task:
            slots = slots_of(task, goal)
            stated = Reporting(_ROLES.get(outcome.status, "result"), outcome.quote) if outcome else _NO_OUTCOME
            values = [value for each in predictions for value in values_of(reply, task, slots, each, stated)]
            answers = [value.quote for value in values if value.slot in task.requests and value.role != "unclear"]
            loose = (loose_answer(reply, each, answers) for each in predictions if len(each.role) > len(slots))
            news = [Signal(kind="statement", quote=quote) for quote in loose if quote]
            asked = [s for at, s in enumerate(slots) if any(each.asked[at] > 0.5 for each in predictions)]
            _aim(questions, asked, [value.value for value in values if value.role == "option"])
        is_go_ahead = outcome is not None and outcome.status == "awaiting_yes"
        questions = [question for question in questions if question.slots or not is_go_ahead]
        own: list[Item] = [*filter(None, [outcome]), *values, *questions, *news]
        for item in own if task else ():
            item.task, item.domain = index, goal.tasks[index].domain
        reading.outcomes += filter(None, [outcome])
        reading.values += values
        reading.questions += questions
        reading.signals += news
    told = {(task.domain, slot) for task in goal.tasks for slot in slots_of(task, goal)}
    is_told = {pair: reply.ontology.slot(*pair).kind != "boolean" or _is_request(goal, *pair) for pair in told}
    reading.values += [value for value in by_rules.values if not is_told.get((value.domain, value.slot))]
    if reading.questions and not any(question.slots for question in reading.questions):
        others = [question for question in by_rules.questions if question.slots]
        reading.questions += [question for question in others if (question.domain, question.slots[0]) not in told]
    if not any(reading.items()) and "?" not in reply.text:
        reading.signals = [signal for signal in by_rules.signals if signal.kind == "leaving"]
    return reading


def _name_requests(message: Reading, goal: Goal) -> None:
    """Give each question of no slot the request that it shares most of a name with. "Yes, do it" is no question."""
    is_yes = message.has("yes")
    message.questions = [each for each in message.questions if each.slots or "?" in each.quote or not is_yes]
    for question in (each for each in message.questions if not each.slots):
        requests = (slot for task in goal.tasks if task.domain == question.domain for slot in task.requests)
        shares = {slot: len(stems(slot) & stems(question.quote)) / max(len(stems(slot)), 1) for slot in requests}
        question.slots = [slot for slot, share in shares.items() if share == max(shares.values()) > 0.5]


def _is_request(goal: Goal, domain: str, slot: str) -> bool:
    return any(task.domain == domain and slot in task.requests for task in goal.tasks)


def _aim(questions: list[Question], slots: list[str], options: list[str]) -> None:
    """Give the asked slots and the options to the questions: each slot to the one that names it, or else the first."""
    for slot in slots if questions else ():
        named = (question for question in questions if slot.lower() in question.quote.lower())
        target = next(named, next((question for question in questions if not question.slots), questions[0]))
        target.slots = [*target.slots, slot]
    for question in questions:
        question.options = options if question.kind == "choice" else []


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]
