"""The `rules` reader: patterns of English, for bots that speak in templates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from usergraph.prompts.goals import private_facts
from usergraph.reading.drift import SURE_LOG_ODDS, drift_log_odds
from usergraph.reading.languages import unknown_language
from usergraph.reading.plain_text import plain_lines, plain_text
from usergraph.reading.reader import ReadingRequest
from usergraph.reading.rules import english
from usergraph.reading.rules.acts import read_sentences
from usergraph.reading.rules.clauses import enquiries, names_something, statements
from usergraph.reading.rules.items import Quoter, as_reading
from usergraph.reading.rules.outcomes import is_breakdown
from usergraph.reading.rules.sentences import Sentence, parse_sentences
from usergraph.reading.rules.with_goal import resolve_bot_acts, resolve_customer_acts
from usergraph.reading.situation import Situation
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Outcome, Question, Reading, Signal, SignalKind
from usergraph.support.scheduling import yield_until_idle
from usergraph.support.threads import run_serially
from usergraph.values.text import mask_phrases

_LONGEST_ON_THE_LOOP, _TURNS_IN_AN_EXCHANGE = 2000, 2


class RulesReader:
    """The reader that uses English patterns and the ontology, and no model."""

    name = "rules/1"

    async def read(self, request: ReadingRequest) -> list[Reading]:
        """One reading for each turn from `request.start` on."""
        unread = request.turns[request.start :]
        if max((len(turn.text) for turn in unread), default=0) > _LONGEST_ON_THE_LOOP:
            return await run_serially(lambda: read_by_rules(request))
        readings: list[Reading] = []
        for reading in _read_each(request):
            readings.append(reading)
            # Reading a whole dialogue is slow, so give way to other dialogues' turns after the first exchange.
            if _TURNS_IN_AN_EXCHANGE <= len(readings) < len(unread):
                await yield_until_idle()
        return readings


def read_by_rules(request: ReadingRequest) -> list[Reading]:
    """The rules' reading of each turn from `request.start` on, without the completion that `with_readings` adds."""
    return list(_read_each(request))


def _read_each(request: ReadingRequest) -> Iterator[Reading]:
    """The readings of `read_by_rules`, each made only when it is asked for."""
    context = RulesContext(request.goal, request.ontology, request.turns[: request.start])
    return (context.add(turn, context.read(turn)) for turn in request.turns[request.start :])


class RulesContext:
    """Reads each turn in the light of the readings that were added before it, whichever reader made them."""

    def __init__(self, goal: Goal, ontology: Ontology, earlier: Sequence[Turn]) -> None:
        """Start from the `earlier` turns, with the readings that they already have."""
        self._goal, self._ontology = goal, ontology
        self._domains = [task.domain for task in goal.tasks]
        self._acts: list[list[Act]] = []
        self._messages: list[str] = []
        self._topic: str | None = None
        for turn in earlier:
            self.add(turn, turn.reading or Reading())

    def add(self, turn: Turn, reading: Reading) -> Reading:
        """Record `reading` as that of the dialogue's next turn, and return it."""
        # A question that was read once for each task is about the one that the customer is speaking of.
        asked = {question.domain for question in reading.questions if question.task is not None}
        others = asked - {self._topic} if self._topic in asked else set()
        self._acts.append([act for act in reading.acts() if act.domain not in others])
        if turn.speaker == "user":
            self._messages.append(turn.text)
            self._topic = reading.topics[-1] if reading.topics else self._topic
        return reading

    def read(self, turn: Turn) -> Reading:
        """The reading of `turn` as the dialogue's next. It is not recorded until `add`."""
        reading = self._read_message(turn.text) if turn.speaker == "user" else self._read_reply(turn.text)
        reading.unknown_language = unknown_language(turn.text if turn.speaker == "user" else plain_text(turn.text))
        return reading

    def _situation(self, expected: Sequence[str]) -> Situation:
        """The situation after the recorded turns, with the domains `expected` as further topics."""
        return replace(Situation.after(self._acts, expected), is_closed=bool(self._domains))

    def _read_message(self, message: str) -> Reading:
        """The reading of the customer's next message."""
        situation, text = self._situation(self._domains), mask_phrases(message, private_facts(self._goal))
        if self._topic and not situation.asked:
            # A bot that strays into another domain does not take the customer with it.
            situation = situation.about(self._topic)
        sources, quoter = read_sentences(text, "user", self._ontology, situation), Quoter(message)
        said = [act for act, sentence in sources.items() if not _is_in_passing(act, sentence, situation)]
        acts = resolve_customer_acts(said, text, self._acts, self._topic, self._goal, self._ontology)
        reading = as_reading({act: sources.get(act) for act in acts}, "user", quoter)
        domain = next(iter([*reading.topics[-1:], *situation.topics, "general"]))
        sentences = parse_sentences(text, self._ontology)
        unnamed = enquiries(sentences, self._ontology, domain)
        reading.questions += [Question(domain=domain, quote=quoter.of(clause)) for clause in unnamed]
        kinds: list[SignalKind] = []
        if situation.asked and names_something(text, self._ontology, domain):
            kinds.append("own_words")
        if any(s.has(english.NOT_KNOWN) or s.has(english.LACKING) or s.has(english.INDIFFERENCE) for s in sentences):
            kinds.append("no_answer")
        if (
            any(sentence.has(english.SURELY_SERVING) for sentence in sentences)
            or drift_log_odds("serving", message) > SURE_LOG_ODDS
        ):
            kinds.append("speaks_as_bot")
        if any(sentence.is_question and sentence.has(english.IS_IT_DONE) for sentence in sentences):
            kinds.append("asks_if_done")
            reading.questions = [question for question in reading.questions if question.slots]
        reading.signals += [Signal(kind=kind, quote=quoter.whole) for kind in kinds]
        return reading

    def _read_reply(self, reply: str) -> Reading:
        """The reading of the bot's next reply."""
        situation, quoter = self._situation(self._domains[:1]), Quoter(plain_text(reply))
        text = mask_phrases(" ".join(_as_sentences(reply)), private_facts(self._goal))
        said = read_sentences(text, "system", self._ontology, situation)
        sources = resolve_bot_acts(said, text, self._messages, self._goal, self._ontology)
        reading = as_reading(sources, "system", quoter)
        domain = next(iter([*reading.topics[-1:], *situation.topics, "general"]))
        news = list(statements(parse_sentences(text, self._ontology)))
        reading.signals += [Signal(kind="statement", domain=domain, quote=quoter.of(clause)) for clause in news]
        if is_breakdown(text):
            reading.outcomes.append(Outcome(status="broke_down", domain=domain, quote=quoter.whole))
        for refusal in (outcome for outcome in reading.outcomes if outcome.status == "refused"):
            refusal.has_reason = bool(news or reading.values) or not _is_bare_denial(text, self._ontology)
        return reading


def _is_in_passing(act: Act, sentence: Sentence | None, situation: Situation) -> bool:
    """Whether the act's value is a "today" or "tonight" within an open question: "What can I do today?"."""
    if not (act.value and sentence and sentence.is_question) or act[1:3] in situation.asked:
        return False
    is_open = sentence.tokens[0] in ("what", "how", "why", "who", "where") and "about" not in sentence.tokens[:2]
    return is_open and act.value.lower() in ("today", "tonight") and not sentence.has(english.WISH)


def _as_sentences(reply: str) -> Iterator[str]:
    """The lines of a reply without its small print, each closed as a sentence or as part of a list."""
    lines = [line for line in plain_lines(reply) if line.kind != "small_print"]
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        is_closed = following is None or line.text[-1] in ".?!:;,"
        yield line.text if is_closed else line.text + ("," if following and following.kind == "item" else ".")


def _is_bare_denial(text: str, ontology: Ontology) -> bool:
    """Whether each refusal in `text` is a mere "cannot" with no reason, unlike "We are fully booked"."""
    found = (
        match for sentence in parse_sentences(text, ontology) for match in english.NO_BOOKING.finditer(sentence.text)
    )
    return all(english.NEGATION.search(match[0]) and not match[0].startswith("no ") for match in found)
