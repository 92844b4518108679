"""Deciding the customer's next move."""

from usergraph.nodes.grounded.exchange import Exchange, Handler
from usergraph.nodes.grounded.handlers import answers, follow_ups, next_steps, repairs, side_questions
from usergraph.schema.move import Move

HANDLERS: tuple[Handler, ...] = (
    repairs.leave_when_handed_over,
    repairs.take_back,
    repairs.change_mind,
    repairs.bring_back,
    repairs.correct,
    repairs.fall_back,
    repairs.meet_refusal,
    side_questions.digress,
    answers.answer,
    follow_ups.agree,
    follow_ups.object_to_other_deed,
    follow_ups.ask_if_done,
    follow_ups.ask_again,
    follow_ups.say_again,
)


def proposed_move(exchange: Exchange) -> Move:
    """Record the bot's reply in the progress, and return the first handler's move, or else the goal's next step."""
    move = None
    if exchange.progress.last:
        exchange = side_questions.resumed(exchange)
        exchange.agenda.hear([] if repairs.is_astray(exchange) else exchange.acts)
    if exchange.progress.last and exchange.agenda.state.opened:
        move = next(filter(None, (handler(exchange) for handler in HANDLERS)), None)
    return move or next_steps.advance(exchange)


def enter(move: Move, exchange: Exchange) -> None:
    """Record `move` in the progress. It becomes the last move, unless it is a side question."""
    exchange.agenda.say(move)
    if move.name != "side_question":
        exchange.progress.last = move
