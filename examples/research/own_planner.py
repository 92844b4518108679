"""`grounded` with a planner of its own: a customer who volunteers one wish a turn.

usergraph run --set strategy.planner=python:own_planner:one_at_a_time --out runs/slow   (from this folder)
"""

from usergraph.nodes.grounded import Move


def one_at_a_time(move: Move) -> Move:
    """The built-in planner's move, without its second and later wishes.

    Only what is returned counts as said, so the built-in planner brings up the others in later turns.
    """
    if move.name not in ("open", "inform"):
        return move
    wishes = [act for act in move.acts if act.intent == "inform" and act.value and act.slot != "intent"]
    return move.model_copy(update={"acts": [act for act in move.acts if act not in wishes[1:]]})
