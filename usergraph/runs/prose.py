"""Inferring tasks for those goals of a run that have only a description. They are stored, so each is inferred once."""

from collections.abc import Sequence, Set

from usergraph.models.model import Model
from usergraph.preparation.prepared_run import PreparedRun
from usergraph.preparation.task_inference import infer_tasks
from usergraph.reading.particulars import inference_gap
from usergraph.runs.store import Store
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.console import print_notice, progress_bar
from usergraph.support.secrets import describe_error, without_secrets
from usergraph.support.threads import for_each_concurrently

_AT_ONCE = 8

Failures = dict[str, str]


async def with_inferred_tasks(prepared: PreparedRun, store: Store, due: Set[str]) -> tuple[PreparedRun, Failures]:
    """The prepared run with tasks for its goals in prose, and a message, by id, for each goal whose inference failed.

    Tasks in `store` are reused while the goal's id and description are the same. The model writes those that the goals
    with ids in `due` still lack, which are then stored. A goal that fails, or is not due, stays without tasks.
    """
    model, in_prose = prepared.context.model, [goal for goal in prepared.goals if goal.id in prepared.in_prose]
    if not (model and in_prose):
        return prepared, {}
    stored = {(goal.id, goal.description): goal for goal in store.inferred() if goal.tasks}
    known = {
        goal.id: goal.model_copy(update={"tasks": kept.tasks, "facts": kept.facts | goal.facts, "inferred": True})
        for goal in in_prose
        if (kept := stored.get((goal.id, goal.description)))
    }
    is_closed = bool(prepared.resources.given or prepared.resources.name)
    missing = [goal for goal in in_prose if goal.id in due and goal.id not in known]
    written, failures = await infer_goals(missing, model, prepared.context.ontology, is_closed=is_closed)
    goals = [(known | written).get(goal.id, goal) for goal in prepared.goals]
    if written:
        store.keep_inferred(list(map(without_secrets, goals)))
    return prepared.with_goals(goals), failures


async def infer_goals(
    goals: Sequence[Goal], model: Model, ontology: Ontology, *, is_closed: bool
) -> tuple[dict[str, Goal], Failures]:
    """The goals with tasks that `model` inferred from their descriptions, and the failures' messages, both by id.

    With `is_closed`, only the ontology's domains and slots may be used. A notice names each goal whose tasks miss part
    of its description.
    """
    written, failures = {}, {}

    async def write(goal: Goal) -> None:
        """Infer one goal's tasks into `written`, or put the error's message in `failures`."""
        try:
            written[goal.id] = await infer_tasks(goal, model, ontology, is_closed=is_closed)
        except Exception as error:
            failures[goal.id] = f"Its tasks could not be written from its description: {describe_error(error)}"
        advance(1)

    if goals:
        with progress_bar("Goals from prose", len(goals)) as advance:
            await for_each_concurrently(goals, write, _AT_ONCE)
    for goal in written.values():
        if gap := inference_gap(goal):
            warning = "" if goal.own_expect else " It cannot pass until that is mended."
            print_notice(f"Goal `{goal.id}`: its tasks {gap}.{warning}")
    return written, failures
