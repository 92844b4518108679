"""Warning, before a run starts, of the parts of its goals that its set-up cannot honour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from usergraph.evaluation.verdict.set_up import USER_TOOLS_NEED, why_environment_needed
from usergraph.graph.state import DialogueContext
from usergraph.reading.briefs import language_of
from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice
from usergraph.values.text import contains_phrase

_MOST_NOTICES = 8


def note_caveats(goals: Sequence[Goal], context: DialogueContext) -> None:
    """Print a notice for each of the 8 commonest caveats of the goals, with its first goal and how many more."""
    concerned = defaultdict(list)
    for goal in goals:
        for caveat in _goal_caveats(goal, context):
            concerned[caveat].append(goal.id)
    ranked = sorted(concerned.items(), key=lambda pair: -len(pair[1]))
    for caveat, (first, *others) in ranked[:_MOST_NOTICES]:
        print_notice(f"Goal `{first}`{f' and {len(others)} more' if others else ''}: {caveat}")
    if more := {goal for _, ids in ranked[_MOST_NOTICES:] for goal in ids}:
        print_notice(f"Parts of {len(more)} more goals will not be honoured either.")


def _goal_caveats(goal: Goal, context: DialogueContext) -> Iterator[str]:
    """A sentence for each part of `goal` that the run's strategy, model, reader, environment or bot cannot honour."""
    for caveats in () if goal.script else context.strategy.traits.caveats:
        yield from caveats(goal, context.model)
    has_manner = goal.behaviours or any(task.changed_from for task in goal.tasks)
    if has_manner and not goal.script and not context.strategy.traits.caveats:
        yield "only `grounded` plays `behaviours` and `changed_from`."
    if goal.opening and "vague" in goal.behaviours:
        yield "its `opening` is sent as it is, so `vague` has no effect."
    known = goal.facts | {slot: value for task in goal.tasks for slot, value in task.values()}
    for name in (name for name in goal.withhold if contains_phrase(goal.opening or "", str(known.get(name)))):
        yield f"its `opening` gives the {name}, which it is to withhold."
    if (language := language_of(goal)) and context.scoring.reader.name.startswith(("local/", "rules/")):
        yield f"the reader does not know {language}, so its words will not be scored. Give a large model as --reader."
    if (
        language
        and goal.language
        and context.model
        and context.model.only_chooses
        and not context.strategy.traits.caveats
    ):
        yield f"a small local model is unlikely to write {language}. Give a large --model."
    if not context.scoring.toolkit and (lack := why_environment_needed(goal)):
        yield f"it cannot pass. {lack}"
    has_tools = not (goal.environment and goal.environment.user_tools == [])
    if has_tools and context.scoring.toolkit and context.scoring.toolkit.tools_of_user and not context.user_can_act:
        yield f"the user will not use its tools. {USER_TOOLS_NEED}"
    if goal.history and not context.bot.takes_history:
        yield "this kind of bot cannot be handed a `history`, and will not know of it. Restore it in system.setup."
