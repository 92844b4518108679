"""A dialogue's verdict and blame, from its words, its tool calls, its goal and the database."""

from collections.abc import Sequence

from usergraph.evaluation.blame.slips import leak_slips, recital_slips, role_change_slips, wrong_value_slips
from usergraph.evaluation.blame.stalls import blame_open_question, blame_stall
from usergraph.evaluation.blame.tasks import BlameTracer
from usergraph.evaluation.blame.unmet import blame_failed_checks, blame_omission, blame_unsaid_arguments
from usergraph.evaluation.verdict.calls import call_checks, user_call_checks
from usergraph.evaluation.verdict.completion import unknown_language_reason
from usergraph.evaluation.verdict.evidence import TaskEvidence
from usergraph.evaluation.verdict.expected import outcome_checks, word_checks
from usergraph.evaluation.verdict.hidden import earlier_leaks, with_stored_secret_checks
from usergraph.evaluation.verdict.ledger import ledgers_of, reading_of
from usergraph.evaluation.verdict.policy import backing_checks, order_checks
from usergraph.evaluation.verdict.tasks import checks_of_task
from usergraph.evaluation.verdict.undone import idle_checks, is_to_stay_undone, undone_checks
from usergraph.reading.particulars import inference_gap
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Blame, Check, Dialogue, Turn, bot_calls
from usergraph.schema.expect import Expect
from usergraph.schema.ontology import Ontology
from usergraph.values.index import as_table
from usergraph.values.mentions import with_values

NO_CHECK = "No check applies: give the goal `tasks`, or more under `expect`."


def judge_dialogue(
    dialogue: Dialogue,
    ontology: Ontology,
    database: Database,
    answers: Sequence[Check] = (),
    *,
    is_stored: bool = False,
) -> Dialogue:
    """A copy of `dialogue`, whose turns must have been read, with `success`, `checks`, `blame` and `slips`.

    `answers` are the checks of the judge, of the goal's `check` and of the environment. A dialogue that `is_stored` has
    lost its secrets. `success` is False if anyone is blamed. Otherwise it is None, with an `unscored_reason`, if a
    check is undecided or none applies.
    """
    # Neither the strategy's plan nor the bot's state may sway this, so they are not handed on.
    turns = [Turn(speaker=t.speaker, text=t.text, reading=t.reading, tool_calls=t.tool_calls) for t in dialogue.turns]
    seen = dialogue.model_copy(update={"turns": turns, "checks": list(answers)})
    ontology = _with_other_values(ontology, dialogue)
    expect, tasks = dialogue.goal.expect or Expect(), list[TaskEvidence]()
    # What a person expects outranks what a model made of their prose.
    for ledger in () if dialogue.goal.inferred and dialogue.goal.own_expect else ledgers_of(seen, ontology):
        tasks.append(TaskEvidence(ledger, seen, as_table(database.get(ledger.task.domain, [])), list(tasks)))
    to_do = [
        evidence for evidence in tasks if expect.outcome in (None, "done") and not is_to_stay_undone(evidence, seen)
    ]
    of_tasks = [check for evidence in to_do for check in _task_checks(evidence, seen)]
    expected = [*undone_checks(seen, tasks), *word_checks(seen, expect), *call_checks(seen, expect)]
    expected += [*user_call_checks(seen, expect), *answers, *idle_checks(seen)]
    expected += [*order_checks(seen, expect), *backing_checks(seen, tasks, to_do)]
    if expect.outcome:
        expected[:0] = outcome_checks(seen, expect.outcome, tasks)
    of_tasks, expected = (
        with_stored_secret_checks(each, dialogue, is_stored=is_stored) for each in (of_tasks, expected)
    )
    expected += list(earlier_leaks(expected, dialogue))
    slips, blame = _slips_and_blame(
        seen, tasks, *([c for c in each if c.passed is False] for each in (of_tasks, expected))
    )
    slips += [*recital_slips(seen, ontology), *leak_slips(seen)]
    checks = [*of_tasks, *expected]
    if dialogue.goal.inferred and tasks and not blame and (gap := inference_gap(dialogue.goal)):
        reason = (
            f"The tasks that a model inferred {gap}. Correct them in inferred-goals.yaml, or give the goal `tasks`."
        )
        checks.append(Check(kind="constraint", passed=None, reason=reason))
    if excuse := _set_up_excuse(seen, blame) or _late_change_excuse(tasks, blame):
        checks, blame = [excuse, *(check for check in checks if check != excuse)], None
    undecided = [check.reason for check in checks if check.passed is None]
    is_unchecked = all(check.kind == "set_up" for check in checks) or not (of_tasks or expect.can_show_success)
    undecided += [NO_CHECK] if is_unchecked else []
    success = False if blame else None if undecided else True
    distinct = {(slip.turn or 0, slip.reason): slip for slip in slips}
    return dialogue.model_copy(
        update={
            "success": success,
            "unscored_reason": undecided[0] if success is None else None,
            "checks": checks,
            "blame": blame,
            "slips": [distinct[key] for key in sorted(distinct)],
        }
    )


def _set_up_excuse(dialogue: Dialogue, blame: Blame | None) -> Check | None:
    """An undecided `set_up` check that cancels the blame, or None.

    There is one if the run lacked the goal's environment, or nothing ran a call of the bot's that the failure may
    follow from.
    """
    if lack := next((c for c in dialogue.checks if c.kind == "set_up" and c.passed is None and not c.slot), None):
        return lack
    for turn, call in bot_calls(dialogue):
        if call.get("ran") is False and blame and (blame.party != "system" or blame.turn is None or blame.turn >= turn):
            reason = f"Nothing ran the bot's call of {call.get('name')}. Give its tools as an --environment."
            is_of_the_call = str(call.get("name")) in blame.reason
            return None if is_of_the_call else Check(kind="set_up", passed=None, reason=reason, turn=turn)
    return None


def _late_change_excuse(tasks: Sequence[TaskEvidence], blame: Blame | None) -> Check | None:
    """An undecided check that cancels the blame if the bot did a task before the user changed its mind, or None."""
    for evidence in tasks if blame else ():
        done = evidence.claims.first_done
        for slot, first in evidence.task.changed_from.items() if done else ():
            said = [entry for entry in evidence.ledger.values("user", slot) if done and entry.turn < done.turn]
            if said and evidence.is_wanted_value(said[-1], first):
                reason = f"It was done before the customer could change the {slot}. Leave `changed_from` out."
                return Check(task=evidence.ledger.index, kind="constraint", slot=slot, passed=None, reason=reason)
    return None


def _task_checks(evidence: TaskEvidence, dialogue: Dialogue) -> list[Check]:
    """A task's checks. If a turn's language is unknown, only the calls or the goal's `check` can decide any."""
    if not (unread := unknown_language_reason(dialogue)):
        return list(checks_of_task(evidence))
    index, has_slots = evidence.ledger.index, evidence.task.values() or evidence.task.requests or not evidence.is_errand
    done = list(evidence.completion.checks(index, "booking")) if evidence.is_errand else []
    return [*done, *([Check(task=index, kind="constraint", passed=None, reason=unread)] if has_slots else [])]


def _slips_and_blame(
    dialogue: Dialogue, tasks: list[TaskEvidence], of_tasks: list[Check], unmet: list[Check]
) -> tuple[list[Blame], Blame | None]:
    """The simulator's slips, and the blame for the earliest cause of failure, which is None if nothing failed.

    `of_tasks` are the failed checks of the tasks, and `unmet` those of `expect`. A bot that failed to reply is always
    to blame. A cause with no turn counts as the earliest.
    """
    acts = [reading_of(turn).acts() for turn in dialogue.turns]
    flips = list(role_change_slips(dialogue))
    slips = list(flips)
    causes = list(blame_open_question(dialogue, acts)) if of_tasks else []
    for index, evidence in enumerate(tasks):
        wrong = [] if unknown_language_reason(dialogue) else list(wrong_value_slips(evidence))
        if failed := [check for check in of_tasks if check.task == index]:
            turns = [entry.turn for entry in evidence.ledger.entries] or [0, len(dialogue.turns)]
            causes += [flip for flip in flips if turns[0] <= (flip.turn or 0) <= turns[-1] + 1]
            causes += [*wrong, *BlameTracer(evidence, tasks[index + 1 :], dialogue).causes(failed)]
        slips += wrong
    if any(check.kind not in ("never_says", "forbidden_tool", "order") for check in unmet):
        causes += [*slips, *([] if tasks else blame_unsaid_arguments(dialogue, unmet))]
    causes += blame_failed_checks(unmet, dialogue)
    blame = None
    if dialogue.end_reason == "system_error":
        last = len(dialogue.turns) - 1 if dialogue.turns else None
        blame = Blame(party="system", reason=f"The bot failed to reply: {dialogue.error}", turn=last)
    elif causes:
        blame = min(causes, key=lambda cause: -1 if cause.turn is None else cause.turn)
    elif of_tasks:
        blame = blame_stall(dialogue, acts)
    elif unmet:
        blame = blame_omission(dialogue, acts, unmet[0], was_asked=bool(tasks) and all(map(_was_asked_for, tasks)))
    return [*slips, *(cause for cause in [*causes, blame] if cause and cause.party == "simulator")], blame


def _was_asked_for(evidence: TaskEvidence) -> bool:
    """Whether the user brought the task up, with all of its first-choice constraints."""
    is_raised = bool(evidence.ledger.find("user", "inform", "request", "book"))
    return is_raised and all(evidence.mentions(slot, value) for slot, value in evidence.first_choice.items())


def _with_other_values(ontology: Ontology, dialogue: Dialogue) -> Ontology:
    """The ontology with the values that were read as surely not the goal's, so that none is taken for a paraphrase."""
    others = [value for turn in dialogue.turns for value in reading_of(turn).values if value.is_other]
    return with_values(ontology, [(each.domain, each.slot, each.value) for each in others])
