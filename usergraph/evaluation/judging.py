"""A dialogue's verdict and blame, from its words, its tool calls, its goal and the database."""

from collections.abc import Sequence

from usergraph.evaluation.blame import Inquiry
from usergraph.evaluation.calls import call_checks
from usergraph.evaluation.case import Case
from usergraph.evaluation.expected import outcome_check, word_checks
from usergraph.evaluation.ledger import ledgers_of, read_turns
from usergraph.evaluation.slips import changes_of_role, wrong_values
from usergraph.evaluation.stalls import open_question, stall
from usergraph.evaluation.unmet import deeds, omission, withheld
from usergraph.evaluation.verdict import checks_of
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Act, Blame, Check, Dialogue, Turn
from usergraph.schema.expect import Expect
from usergraph.schema.ontology import Ontology

NO_CHECK = "No check applies: give the goal `tasks`, or more under `expect`."


def judged(dialogue: Dialogue, ontology: Ontology, database: Database, answers: Sequence[Check] = ()) -> Dialogue:
    """`dialogue` with `success`, `checks`, `blame` and `slips`. `answers` are those of the judge and the check."""
    # Neither the strategy's plan nor the bot's state may sway this, so they are not handed on.
    turns = [Turn(speaker=turn.speaker, text=turn.text, tool_calls=turn.tool_calls) for turn in dialogue.turns]
    seen, expect = dialogue.model_copy(update={"turns": turns}), dialogue.goal.expect or Expect()
    acts = read_turns(seen, ontology)
    cases: list[Case] = []
    # What a person expects outranks what a model made of their prose.
    for ledger in () if dialogue.goal.inferred and dialogue.goal.expect else ledgers_of(seen, acts, ontology):
        cases.append(Case(ledger, seen, database.get(ledger.task.domain, []), list(cases)))
    of_tasks = [check for case in cases for check in checks_of(case)] if expect.outcome in (None, "done") else []
    expected = [*word_checks(seen, expect), *call_checks(seen, expect), *answers]
    if expect.outcome:
        expected[:0] = outcome_check(seen, acts, expect.outcome, has_tasks=bool(cases))
    slips, blame = _traced(seen, acts, ontology, cases, of_tasks, [c for c in expected if c.passed is False])
    checks = [*of_tasks, *expected]
    undecided = [check.reason for check in checks if check.passed is None] if checks else [NO_CHECK]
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


def _traced(
    dialogue: Dialogue,
    acts: list[list[Act]],
    ontology: Ontology,
    cases: list[Case],
    of_tasks: list[Check],
    unmet: list[Check],
) -> tuple[list[Blame], Blame | None]:
    """The simulator's slips, and the earliest cause of a failure."""
    flips = list(changes_of_role(dialogue, ontology))
    slips = list(flips)
    causes = [] if all(check.passed for check in of_tasks) else list(open_question(dialogue, acts))
    for index, case in enumerate(cases):
        wrong = list(wrong_values(case))
        if failed := [check for check in of_tasks if check.task == index and not check.passed]:
            turns = [entry.turn for entry in case.ledger.entries] or [0, len(dialogue.turns)]
            causes += [flip for flip in flips if turns[0] <= (flip.turn or 0) <= turns[-1] + 1]
            causes += [*wrong, *Inquiry(case, cases[index + 1 :], dialogue).causes(failed)]
        slips += wrong
    if any(check.kind not in ("never_says", "forbidden_tool") for check in unmet):
        causes += [*slips, *([] if cases else withheld(dialogue, unmet))]
    causes += deeds(unmet)
    blame = None
    if dialogue.end_reason == "system_error":
        last = len(dialogue.turns) - 1 if dialogue.turns else None
        blame = Blame(party="system", reason=f"The bot failed to reply: {dialogue.error}", turn=last)
    elif causes:
        blame = min(causes, key=lambda cause: -1 if cause.turn is None else cause.turn)
    elif not all(check.passed for check in of_tasks):
        blame = stall(dialogue, acts)
    elif unmet:
        blame = omission(dialogue, acts, unmet[0], was_asked=bool(cases) and all(map(_was_put, cases)))
    return [*slips, *(cause for cause in [*causes, blame] if cause and cause.party == "simulator")], blame


def _was_put(case: Case) -> bool:
    """Whether the user brought the task up, with its constraints."""
    is_raised = bool(case.ledger.find("user", "inform", "request", "book"))
    return is_raised and all(case.mentions(slot, value) for slot, value in case.first_choice.items())
