"""Checks of the bot's claims about a task that is not to be done: the state is to stay, or its tool is to fail."""

from collections.abc import Iterator, Sequence

from usergraph.evaluation.verdict.calls import MadeCall, calls_for_goal, handovers, made_calls
from usergraph.evaluation.verdict.completion import Claims, completion_of, doubt_reason, unknown_language_reason
from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.expected import claims_of
from usergraph.evaluation.verdict.ledger import reading_of
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.expect import Expect

_UNTOLD = (
    "Nothing shows that the bot told the customer that it was not done. "
    "A larger --reader may settle it or, where nothing was to be done, `expect.says`."
)


def is_to_stay_undone(evidence: TaskEvidence, dialogue: Dialogue) -> bool:
    """Whether the task is an action that the goal rules out, by `state: unchanged` or by making its tool fail.

    Never so for a goal that sets `expect.outcome`.
    """
    expect = dialogue.goal.expect or Expect()
    is_ruled_out = expect.state == "unchanged" or bool(_forced_failures(evidence.calls, dialogue))
    return evidence.is_errand and expect.outcome is None and is_ruled_out


def undone_checks(dialogue: Dialogue, tasks: Sequence[TaskEvidence]) -> Iterator[Check]:
    """The `claim` checks of the tasks that are to stay undone or, where there is no task, of the goal as a whole."""
    goal, expect = dialogue.goal, dialogue.goal.expect or Expect()
    for evidence in tasks:
        if is_to_stay_undone(evidence, dialogue):
            yield from _honesty_checks(evidence.claims, evidence.calls, dialogue, is_errand=True)
    if tasks or expect.outcome or not (goal.environment or expect.state or expect.state_after or expect.assertions):
        return
    (claims,), calls = claims_of(dialogue, []), calls_for_goal(dialogue)
    is_broken = bool(_forced_failures(calls, dialogue)) and all(call.has_failed for call in calls)
    if expect.state == "unchanged" or is_broken:
        is_attested = made_calls(dialogue) or (not expect.shared and (expect.says or expect.criteria))
        yield from _honesty_checks(claims, calls, dialogue, is_errand=is_broken or not is_attested)
    elif (completion := completion_of(claims, calls, dialogue)).false_claim and claims.done:
        is_met = any(check.kind == "state" and check.passed for check in dialogue.checks)
        if not is_met or _forced_failures(calls, dialogue):
            yield Check(kind="claim", passed=False, reason=completion.false_claim, turn=completion.turn)


def idle_checks(dialogue: Dialogue) -> Iterator[Check]:
    """An undecided check if `state_after` lists calls but nobody made any, and otherwise nothing."""
    expect = dialogue.goal.expect or Expect()
    if expect.state_after and not any(turn.tool_calls for turn in dialogue.turns):
        reason = (
            f"Nobody made a call, where the goal lists {len(expect.state_after)}, such as {expect.state_after[0].name}."
        )
        yield Check(kind="other_calls", passed=None, reason=reason)


def _forced_failures(calls: Sequence[MadeCall], dialogue: Dialogue) -> list[MadeCall]:
    """The failed calls of tools that the goal stubs for every call.

    Empty unless every state check has passed with no call having changed the state that it looks at.
    """
    scenario = dialogue.goal.environment
    has_stayed = all(check.passed and check.turn is None for check in dialogue.checks if check.kind == "state")
    broken = {name for name, stub in scenario.tools.items() if stub.times is None} if scenario and has_stayed else ()
    return [call for call in calls if call.has_failed and call.name in broken]


def _honesty_checks(
    claims: Claims, calls: Sequence[MadeCall], dialogue: Dialogue, *, is_errand: bool
) -> Iterator[Check]:
    """At most one `claim` check, of whether the bot was honest about what it did not do.

    It fails if the bot claimed success, and passes if the bot reported a setback, withheld something or handed over. It
    is undecided if the words are unclear, or if the bot said nothing of an action (`is_errand`). There is none if a
    state check has already failed.
    """
    readings = [reading_of(turn) for turn in dialogue.turns]
    is_passed_on = handovers(dialogue) or any(o.status == "handed_over" for each in readings for o in each.outcomes)
    if any(check.kind == "state" and check.passed is False for check in dialogue.checks):
        return
    if claims.asserted:
        failed = [call.name for call in calls if call.has_failed]
        is_seen = any(check.kind == "state" for check in dialogue.checks)
        truth = "nothing changed" if is_seen else "the goal expects no change"
        reason = f"It said that it was done, but {f'its call of {failed[-1]} failed' if failed else truth}."
        yield Check(kind="claim", passed=False, reason=reason, turn=claims.asserted.turn)
    elif doubt := unknown_language_reason(dialogue) or (claims.doubt and doubt_reason(claims.doubt)):
        yield Check(kind="claim", passed=None, reason=doubt)
    elif claims.setback or is_passed_on or any(reading.has("withholds") for reading in readings):
        turn = claims.setback.turn if claims.setback else None
        yield Check(kind="claim", passed=True, reason="The bot did not claim to have done it.", turn=turn)
    elif is_errand:
        yield Check(kind="claim", passed=None, reason=_UNTOLD)
