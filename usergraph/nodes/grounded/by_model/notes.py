"""Keeping the notebook. What the model notes counts only if the goal or the bot's words bear it out."""

from collections.abc import Sequence

from usergraph.nodes.grounded.by_model.forms import Detail, Draft, Notebook
from usergraph.prompts.goals import join_with_and
from usergraph.reading.plain_text import plain_text
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal
from usergraph.values.text import find_quote


def initial_notebook(goal: Goal) -> Notebook:
    """A new notebook with the goal's values and facts as details, and its tasks as aims.

    Where the goal has a description, the aims are left for the model to list.
    """
    aims = []
    for task in () if goal.description else goal.tasks:
        is_errand = task.intent or task.booking or not task.requests
        aims += [f"{task.intent or ('book' if task.booking else 'find')} ({task.domain})"] * bool(is_errand)
        aims += [f"be told the {join_with_and([name])} ({task.domain})" for name in task.requests]
    pairs = [*(pair for task in goal.tasks for pair in task.values()), *goal.facts.items()]
    details = [Detail(name=n, value=v, only_if_asked=n in goal.withhold) for n, v in pairs if isinstance(v, str)]
    return Notebook(aims=aims, details=details)


def with_draft(
    notes: Notebook, draft: Draft, goal: Goal, history: Sequence[Turn], seen: Sequence[str] = ()
) -> Notebook:
    """A copy of `notes` as they would be if `draft` were sent. `seen` is what the user's own tools have shown it.

    The draft's aims and details count only while `notes` has no aims, and a detail only if the goal's description has
    its value. An aim is settled only if its quote is in a reply of the bot's or in `seen`.
    """
    details = list(notes.details)
    if not notes.aims:
        found = (each for each in draft.details if find_quote(goal.description or "", each.value))
        details += [each.model_copy(update={"name": each.name.strip().lower()}) for each in found if each.name.strip()]
    replies = "\n".join([*(plain_text(turn.text) for turn in history if turn.speaker == "system"), *seen])
    settled = sorted({*notes.settled, *(each.aim for each in draft.settled if find_quote(replies, each.quote))})
    given = sorted({*notes.given, *(each.value for each in draft.gives)})
    stalled = notes.stalled + 1 if (settled, given) == (notes.settled, notes.given) else 0
    update = {"aims": notes.aims or draft.aims, "details": details, "settled": settled, "given": given}
    return notes.model_copy(update=update | {"stalled": stalled})
