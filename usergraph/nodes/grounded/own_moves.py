"""Taking a move from a planner of the user's."""

from typing import Any

from pydantic import ValidationError

from usergraph.nodes.grounded.exchange import Exchange
from usergraph.nodes.grounded.planner import record_move
from usergraph.prompts.parts import INTENTS
from usergraph.schema.errors import SimulatorError
from usergraph.schema.move import Move
from usergraph.support.validation import explain_validation_error, suggest_name


def checked_move(made: Any, proposed: Move) -> Move:
    """The move that a user's planner `made`, validated, since `model_copy` checks nothing.

    `proposed` is the built-in planner's, and comes back if they are equal. Raises SimulatorError unless it is a Move
    with acts that can be worded. A `general` domain is replaced by that of its acts, and a menu's number is dropped if
    the acts have changed.
    """
    if not isinstance(made, Move):
        raise SimulatorError(f"The planner should return a Move, not {type(made).__name__}.")
    if made == proposed:
        return proposed
    try:
        move = Move.model_validate(vars(made))
    except ValidationError as error:
        raise SimulatorError(f"The planner's {explain_validation_error(error, Move.model_fields, 'move')}.") from error
    if not move.acts:
        raise SimulatorError("The planner's move has no acts, so there is nothing to say.")
    if unknown := [act.intent for act in move.acts if act.intent not in INTENTS]:
        raise SimulatorError(f"The planner's act `{unknown[0]}` cannot be worded. {suggest_name(unknown[0], INTENTS)}")
    if move.domain == "general":
        move.domain = next((act.domain for act in move.acts if act.domain != "general"), "general")
    # A menu's number is all that is sent, so it cannot stand for other acts than its own.
    if move.number == proposed.number and move.acts != proposed.acts:
        move.number = None
    return move


def record_custom_move(move: Move, exchange: Exchange) -> None:
    """Record a move of the user's planner in the task of its domain, which becomes the current task.

    That is the current task, or else the nearest before it, or else the nearest after. If no task has the domain, the
    move is only kept as the last one.
    """
    progress, tasks = exchange.progress, exchange.goal.tasks
    order = [*range(progress.current, -1, -1), *range(progress.current + 1, len(tasks))]
    place = next((place for place in order if tasks[place].domain == move.domain), None)
    if place is None:
        progress.last = move
        return
    progress.current = place
    was_open = exchange.agenda.state.opened
    record_move(move, exchange)
    # Only an `open` move counts as opening a task.
    exchange.agenda.state.opened &= was_open or move.name == "open"
