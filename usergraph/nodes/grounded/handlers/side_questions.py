"""A question beside the point, after which the customer takes up the reply that it left unanswered."""

from dataclasses import replace

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.prompts.wordings import wordings
from usergraph.schema.act import Act
from usergraph.schema.move import Move
from usergraph.schema.reading import Reading


def digress(exchange: Exchange) -> Move | None:
    """The side question, which comes while the bot waits for something or has more to give."""
    agenda = exchange.agenda
    if not (agenda.is_pending or agenda.unanswered()) or not exchange.shows("side_question"):
        return None
    exchange.progress.put_aside = exchange.reading
    question = exchange.rng.choice(wordings()["side_questions"])
    return exchange.move("side_question", {}, more=[Act("side_question", agenda.domain, "", question)])


def resumed(exchange: Exchange) -> Exchange:
    """The exchange to go on from. The answer to a side question counts only for what it asks in turn."""
    earlier, exchange.progress.put_aside = exchange.progress.put_aside, None
    if earlier is None or exchange.says("handover", "book"):
        return exchange
    asks = any(question.slots or question.options for question in exchange.questions)
    return replace(
        exchange, reading=Reading(questions=exchange.questions) if asks and not earlier.questions else earlier
    )
