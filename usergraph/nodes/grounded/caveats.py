"""What `grounded` cannot honour of a goal, as it is set up."""

from collections.abc import Iterator

from usergraph.models.model import Model
from usergraph.nodes.base.traits import Caveat
from usergraph.nodes.grounded.manner import Manner
from usergraph.reading.briefs import instruction_in, language_of
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal

_BY_MODEL = "Give a large --model, and --set strategy.planning=model."


def code_planning_caveats(manner: Manner, phrasing: str, *, has_planner: bool = False) -> Caveat:
    """A function that yields warnings of what planning by code will ignore in a goal.

    With `has_planner` only the language is warned of, since the user's planner may heed the rest.
    """

    def caveats(goal: Goal, model: Model | None) -> Iterator[str]:
        """Yield a warning for the goal's language, persona and prose instruction, where code will not honour them."""
        if language := language_of(goal):
            yield f"the user will not speak {language}: code plans in English. {_BY_MODEL}"
        if has_planner:
            return
        if (goal.persona or manner.persona) and (phrasing == "template" or not model):
            yield f"templates ignore the persona. Options such as strategy.angry need no model. Or else: {_BY_MODEL}"
        elif goal.persona or manner.persona:
            effect = "hardly colours a small model's words" if model and model.only_chooses else "colours the words"
            yield f"the persona {effect}, and changes no move. Options such as strategy.angry do. Or else: {_BY_MODEL}"
        if instruction := instruction_in(goal):
            yield f'the user plays `tasks`, and will ignore "{instruction}". {_BY_MODEL}'

    return caveats


def model_planning_caveats(manner: Manner) -> Caveat:
    """A function that yields warnings of what planning by a model will not honour in a goal."""

    def caveats(goal: Goal, model: Model | None) -> Iterator[str]:
        """Yield warnings for another language and for changes of mind. Raises InputError for a local model."""
        if model and model.only_chooses:
            raise InputError(
                "strategy.planning=model needs a large --model, such as openai:NAME. A local one cannot plan."
            )
        if language := language_of(goal):
            yield f"in {language}, code checks a draft's values and its leaving, but not for a change of role."
        if any(task.changed_from for task in goal.tasks):
            yield "`changed_from` has no effect: a value that is not the goal's is vetoed."
        if manner.of(goal).changes_mind:
            yield "strategy.changes_mind has no effect: a value that is not the goal's is vetoed."

    return caveats
