"""A question beside the point, after which the customer takes up the reply that it left unanswered."""

from dataclasses import replace

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.prompts.wordings import wordings
from usergraph.schema.act import Act
from usergraph.schema.move import Move
from usergraph.schema.reading import Reading


def ask_side_question(exchange: Exchange) -> Move | None:
    """A random side question, if that behaviour is due and the task is unfinished, or else None.

    The bot's reply is put aside, to be answered afterwards.
    """
    agenda = exchange.agenda
    if not (agenda.is_pending or agenda.unanswered()) or not exchange.consume_behaviour("side_question"):
        return None
    exchange.progress.put_aside = exchange.reading
    question = exchange.rng.choice(wordings()["side_questions"])
    return exchange.move("side_question", {}, more=[Act("side_question", agenda.domain, "", question)])


def resume_after_side_question(exchange: Exchange) -> Exchange:
    """The exchange to plan from: after a side question, one with the reply that was put aside, which is cleared.

    The answer to the side question counts only if it books or hands over, or for what it asks when the earlier reply
    asked nothing.
    """
    earlier, exchange.progress.put_aside = exchange.progress.put_aside, None
    if earlier is None or exchange.says("handover", "book"):
        return exchange
    asks = any(question.slots or question.options for question in exchange.questions)
    return replace(
        exchange, reading=Reading(questions=exchange.questions) if asks and not earlier.questions else earlier
    )
