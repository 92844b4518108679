"""ConvLab's own scores, unchanged, for comparison with papers."""

import random
from typing import Any

from usergraph.multiwoz.goals import check_goal, to_convlab
from usergraph.multiwoz.names import to_corpus
from usergraph.multiwoz.nlu.loading import read_dialogue
from usergraph.multiwoz.runtime import convlab, drawing_from
from usergraph.multiwoz.tracker import Tracker, as_unified
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal


class ConvLabScorer:
    """The scorer `convlab`: it replays a dialogue's acts through ConvLab's `MultiWozEvaluator`."""

    def check_goal(self, goal: Goal) -> None:
        """Raise `InputError` if ConvLab cannot represent the goal."""
        check_goal(goal)

    def __call__(self, dialogue: Dialogue) -> dict[str, Any]:
        """ConvLab's `complete`, `success`, `book`, `precision`, `recall` and `f1` for the dialogue.

        The first two are 0 or 1, and the others may be None. Unless the first turn has acts, the NLU reads all turns.
        The state is the bot's if it reports one, and else the rule tracker's: `state_from` says which.
        """
        turns = dialogue.turns
        acts = [turn.acts or [] for turn in turns] if turns and turns[0].acts is not None else read_dialogue(turns)
        goal = to_convlab(dialogue.goal)
        refused = {act.domain for turn in acts for act in turn if act.intent == "nobook"}
        for domain, wanted in goal.items():
            if "fail_book" in wanted and domain not in refused:
                wanted["book"] = wanted["fail_book"]
        evaluator, tracker = convlab().evaluator.MultiWozEvaluator(), Tracker()
        evaluator.add_goal(goal)
        reported_state = None
        for turn, said in zip(turns, acts, strict=True):
            if turn.speaker == "user":
                tracker.hear(said)
                evaluator.add_usr_da(list(map(to_corpus, said)))
            else:
                reported_state = reported_state if turn.state is None else turn.state
                state = tracker.state if reported_state is None else reported_state
                evaluator.add_sys_da(list(map(to_corpus, said)), as_unified(state))
        # Looking up a taxi draws a car at random, which no score depends on.
        with drawing_from(random.Random(0)):
            success = evaluator.task_success()
        figures = zip(
            ("book", "precision", "recall", "f1"), (evaluator.book_rate(), *evaluator.inform_F1()), strict=True
        )
        return {
            "complete": int(evaluator.complete),
            "success": int(success),
            **{name: None if value is None else float(value) for name, value in figures},
            "state_from": "rule_dst" if reported_state is None else "system",
        }
