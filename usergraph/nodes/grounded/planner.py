"""Deciding the customer's next move."""

from usergraph.nodes.grounded.exchange import Exchange, Handler
from usergraph.nodes.grounded.handlers import answers, follow_ups, next_steps, repairs, side_questions
from usergraph.schema.move import Move

HANDLERS: tuple[Handler, ...] = (
    repairs.leave_when_handed_over,
    repairs.retract_decoy,
    repairs.change_mind,
    repairs.return_to_task,
    repairs.correct,
    repairs.fall_back,
    repairs.respond_to_refusal,
    side_questions.ask_side_question,
    answers.answer,
    follow_ups.agree,
    follow_ups.object_to_wrong_action,
    follow_ups.ask_if_done,
    follow_ups.ask_again,
    follow_ups.say_again,
)


def proposed_move(exchange: Exchange) -> Move:
    """The built-in planner's next move: that of the first of `HANDLERS` that has one, or else the goal's next step.

    The bot's reply is recorded in the progress first, and the handlers change it too, as by counting a setback. The
    move itself is left for `record_move`. No handler runs until the task has been opened.
    """
    move = None
    if exchange.progress.last:
        exchange = side_questions.resume_after_side_question(exchange)
        exchange.agenda.hear([] if repairs.is_off_topic(exchange) else exchange.acts)
    if exchange.progress.last and exchange.agenda.state.opened:
        move = next(filter(None, (handler(exchange) for handler in HANDLERS)), None)
    return move or next_steps.next_step_move(exchange)


def record_move(move: Move, exchange: Exchange) -> None:
    """Record `move` in the progress. It becomes the last move, unless it is a side question."""
    exchange.agenda.say(move)
    if move.name != "side_question":
        exchange.progress.last = move
