"""Comparing a bot's acts in a turn with those that the corpus has."""

from collections.abc import Sequence

from usergraph.schema.act import Act


def action_matches(chosen: Sequence[Act], labelled: Sequence[Act]) -> dict[str, bool]:
    """Whether the two turns have the same set of acts, by two measures. Domains are ignored.

    `joint_act_slot_accuracy` compares intents and slots, and `joint_action_accuracy` the values too, in any case.
    """
    ours, theirs = ({(act.intent, act.slot, act.value.lower()) for act in acts} for acts in (chosen, labelled))
    return {
        "joint_act_slot_accuracy": {act[:2] for act in ours} == {act[:2] for act in theirs},
        "joint_action_accuracy": ours == theirs,
    }
