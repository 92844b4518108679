"""Helpers for failures that are the bot's: their cause, the user's turns that led there, and how to expose them."""

from usergraph.evaluation.blame.causes import cause_of
from usergraph.evaluation.loops import REPEATS
from usergraph.schema.dialogue import Dialogue, Turn
from usergraph.schema.goal import Goal


def bot_fault(dialogue: Dialogue) -> str | None:
    """The cause of the dialogue's failure if the bot is blamed. None for a pass, and for any other failure."""
    is_bots = dialogue.success is False and dialogue.blame is not None and dialogue.blame.party == "system"
    return cause_of(dialogue) if is_bots else None


def user_turns_until_failure(dialogue: Dialogue) -> list[Turn]:
    """The user's turns up to the blamed turn or, if the bot looped, up to its first repeat.

    If no turn is blamed, all of the user's turns. If the failure came before any of them, the first.
    """
    last = dialogue.blame.turn if dialogue.blame and dialogue.blame.turn is not None else len(dialogue.turns)
    blamed = [turn.text for turn in dialogue.turns[last : last + 1] if turn.speaker == "system"]
    alike = [number for number, turn in enumerate(dialogue.turns) if turn.text in blamed]
    last = min(last, alike[1]) if len(alike) >= REPEATS else last
    own = [turn for turn in dialogue.turns if turn.speaker == "user"]
    return [turn for turn in dialogue.turns[: last + 1] if turn.speaker == "user"] or own[:1]


def with_strict_customer(goal: Goal) -> Goal:
    """A copy of the goal with the `strict` behaviour: a customer who leaves at a wrong booking.

    A customer who has the booking put right would hide the fault.
    """
    return goal.model_copy(update={"behaviours": [*(name for name in goal.behaviours if name != "strict"), "strict"]})
