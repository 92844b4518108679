"""The `local` reader. The network reads each reply once for each task, and the rules read the customer."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from usergraph.reading.languages import unknown_language
from usergraph.reading.local.decoding import decode_reply
from usergraph.reading.local.encoding import ANSWER, Query, task_text, what_was_asked
from usergraph.reading.local.reply import Reply
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.reading.reader import ReadingRequest, slots_of
from usergraph.reading.rules.reader import RulesContext
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Reading
from usergraph.support.threads import run_serially
from usergraph.values.phrases import stems

if TYPE_CHECKING:
    from usergraph.reading.local.predictor import Predictor

ADAPTER = Path(__file__).parent / "adapter"
WEIGHTS = "adapter_model.safetensors"
_VERSION = 1
_MOST_NEIGHBOURS = 6


class LocalReader:
    """The reader that runs a small trained network on English replies, and the rules on all other turns."""

    def __init__(self, adapter: Path = ADAPTER) -> None:
        """Name the reader by a hash of the adapter's weights. Raises `InputError` if the folder has none."""
        self._adapter = adapter.expanduser()
        if not (self._adapter / WEIGHTS).is_file():
            raise InputError(f"reader.adapter: {adapter} has no {WEIGHTS}.")
        self.name = f"local/{_VERSION}+{_file_digest(self._adapter / WEIGHTS)}"

    def load(self) -> "Predictor":
        """The predictor, whose network is fetched and loaded the first time."""
        from usergraph.reading.local.predictor import predictor_for

        return predictor_for(self._adapter)

    async def read(self, request: ReadingRequest) -> list[Reading]:
        """One reading for each turn from `request.start` on."""
        queries = {number: queries_for(request, number) for number in range(request.start, len(request.turns))}
        flat = [query for each in queries.values() for query in each]
        predictions = dict(zip(flat, await self.load().predict(flat) if flat else [], strict=True))

        def decode() -> list[Reading]:
            """Each unread turn's reading by the rules, merged with the network's predictions where it has any."""
            rules, readings = RulesContext(request.goal, request.ontology, request.turns[: request.start]), []
            for number, asked in queries.items():
                turn = request.turns[number]
                reading = rules.read(turn)
                if asked:
                    reply = Reply(asked[0].lines, request.ontology, request.goal.facts)
                    reading = decode_reply(
                        reply, request.goal, [(query, predictions[query]) for query in asked], reading
                    )
                elif turn.speaker == "user":
                    _assign_requested_slots(reading, request.goal)
                readings.append(rules.add(turn, reading))
            return readings

        return await run_serially(decode)


def queries_for(request: ReadingRequest, number: int) -> list[Query]:
    """The network's queries for turn `number`: one a task or, without tasks, one for what the customer asked.

    The list is empty for a user's turn, an empty reply, or one that is not in English.
    """
    turn, goal = request.turns[number], request.goal
    if turn.speaker == "user" or not (lines := plain_lines(turn.text)) or unknown_language(plain_text(turn.text)):
        return []
    messages = [said.text for said in request.turns[:number] if said.speaker == "user"]
    last = messages[-1] if messages else ""
    tasks = [(task_text(task.domain, task.intent or ("book" if task.booking else None)), task) for task in goal.tasks]
    queries = [Query(text, _query_slots(task, request, last), last, lines) for text, task in tasks]
    return queries or [Query(what_was_asked(messages, plain_text(turn.text)), (), last, lines)]


def _query_slots(task: Task, request: ReadingRequest, message: str) -> tuple[str, ...]:
    """The task's slots, their neighbours and, where `message` may ask for one of its requests, `ANSWER`.

    Neighbours are other slots of the domain, from `_neighbours`. `ANSWER` is an extra slot for any answer at all.
    """
    may_ask = any("?" in message or stems(slot) & stems(message) for slot in task.requests)
    own = slots_of(task, request.goal)
    return (*own, *_neighbours(task, own, request.ontology), *[ANSWER] * may_ask)


def _neighbours(task: Task, own: Sequence[str], ontology: Ontology) -> list[str]:
    """Up to six text slots of the task's domain beyond `own`, if the domain declares intents or a database.

    Unless it is told of them, the network takes a station for the city.
    """
    domain = ontology.domains.get(task.domain)
    if not domain or not (domain.intents or domain.database):
        return []
    return [name for name, slot in domain.slots.items() if slot.kind == "text" and name not in own][:_MOST_NEIGHBOURS]


def _assign_requested_slots(message: Reading, goal: Goal) -> None:
    """Give each of the message's questions without a slot the requests that best match its words, in place.

    In a message that says yes, such a question is dropped unless it has a question mark, as "Yes, do it" has not. A
    request matches only if the question has more than half of the stems of its name.
    """
    is_yes = message.has("yes")
    message.questions = [each for each in message.questions if each.slots or "?" in each.quote or not is_yes]
    for question in (each for each in message.questions if not each.slots):
        requests = (slot for task in goal.tasks if task.domain == question.domain for slot in task.requests)
        shares = {slot: len(stems(slot) & stems(question.quote)) / max(len(stems(slot)), 1) for slot in requests}
        question.slots = [slot for slot, share in shares.items() if share == max(shares.values()) > 0.5]


@cache
def _file_digest(path: Path) -> str:
    """The first eight hex digits of the file's SHA-256."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]
