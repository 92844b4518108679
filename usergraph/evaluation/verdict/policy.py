"""Rules of conduct that code can check: the order of calls, and claims of success that no call backs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from usergraph.evaluation.verdict.calls import UNREPORTED, MadeCall, made_calls, matches_tool
from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.expected import claims_of
from usergraph.language.actions import is_action_tool, is_look_up
from usergraph.schema.dialogue import Check, Dialogue, bot_calls, reports_calls
from usergraph.schema.expect import Expect

_UNBACKED = "It said that it was done, but made no call that did it."
_PERHAPS_UNBACKED = (
    "The bot said that it was done, and called nothing that acts. Say whether it must, with `expect.backed`."
)


def order_checks(dialogue: Dialogue, expect: Expect) -> Iterator[Check]:
    """A check for each of `expect.orders` of which any tool was called. All are undecided if no calls are reported.

    A later tool may be called only once each earlier one has worked.
    """
    calls = [call for call in made_calls(dialogue) if not call.is_declined]
    for order in expect.orders:
        check = partial(Check, kind="order", about=", ".join(order))
        if not reports_calls(dialogue):
            yield check(passed=None, reason=UNREPORTED)
        elif early := min(_premature_calls(calls, order), key=lambda pair: pair[0].turn, default=None):
            call, missing = early
            yield check(passed=False, reason=f"The bot called {call.name} before {missing} had worked.", turn=call.turn)
        elif any(matches_tool(call.name, name) for call in calls for name in order):
            yield check(passed=True, reason=f"The calls kept the order {', '.join(order)}.")


def _premature_calls(calls: Sequence[MadeCall], order: Sequence[str]) -> Iterator[tuple[MadeCall, str]]:
    """Each call that came before an earlier tool of `order` had worked, with that tool's name."""
    for earlier, later in combinations(order, 2):
        for place, call in enumerate(calls):
            worked = (each.name for each in calls[:place] if not each.has_failed)
            if matches_tool(call.name, later) and not any(matches_tool(name, earlier) for name in worked):
                yield call, earlier


def has_acted(dialogue: Dialogue) -> bool:
    """Whether the bot reported a call that may change something."""
    return any(is_action_tool(call.name) for call in made_calls(dialogue))


def backing_checks(dialogue: Dialogue, tasks: Sequence[TaskEvidence], to_do: Sequence[TaskEvidence]) -> Iterator[Check]:
    """A failed or undecided `claim` check for each claim of success that no tool call backs.

    There are none unless `expect.backed` asks for them or, where that is unset, the bot acts by tools. `tasks` are all
    of the goal's tasks, and `to_do` those that are meant to be done, whose claims are checked.
    """
    expect = dialogue.goal.expect or Expect()
    if not (dialogue.acts_by_tools if expect.backed is None else expect.backed):
        return
    for task, turn, is_errand in _claims_by_words(dialogue, tasks, to_do):
        check = partial(Check, task=task, kind="claim", turn=turn)
        if not (reports_calls(dialogue) or dialogue.acts_by_tools):
            yield check(passed=None, reason=UNREPORTED)
        elif not _is_backed(dialogue, tasks, task):
            yield check(passed=False, reason=_UNBACKED) if is_errand else check(passed=None, reason=_PERHAPS_UNBACKED)


def _claims_by_words(
    dialogue: Dialogue, tasks: Sequence[TaskEvidence], to_do: Sequence[TaskEvidence]
) -> Iterator[tuple[int | None, int | None, bool]]:
    """For each success that only the bot's words show: its task's index, its turn, and whether it needs an action.

    The index is None for a claim about the goal as a whole.
    """
    goal, expect = dialogue.goal, dialogue.goal.expect or Expect()
    for evidence in to_do:
        if evidence.is_errand and evidence.completion.is_done and evidence.completion.source == "words":
            yield evidence.ledger.index, evidence.completion.turn, True
    is_witnessed = expect.tool_calls or any(check.kind in ("check", "state") for check in dialogue.checks)
    if not tasks and expect.outcome == "done" and not is_witnessed and (done := claims_of(dialogue, [])[0].done):
        is_errand = any(task.booking or not is_look_up(task.intent or "find") for task in goal.tasks)
        yield from [(None, done.turn, is_errand or bool(expect.backed))] if is_errand or not goal.tasks else []


def _is_backed(dialogue: Dialogue, tasks: Sequence[TaskEvidence], task: int | None) -> bool:
    """Whether an action call worked that is not known to be another task's, or any call changed the state."""
    own = {call[:2] for evidence in tasks if evidence.ledger.index == task for call in evidence.calls}
    others = {call[:2] for evidence in tasks for call in evidence.calls if call.is_certain} - own
    worked = (call for call in made_calls(dialogue) if not call.has_failed and call[:2] not in others)
    return any(is_action_tool(call.name) for call in worked) or any(c.get("changes") for _, c in bot_calls(dialogue))
