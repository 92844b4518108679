"""A dialogue's verdict and blame, from its words, its goal and the database."""

from usergraph.evaluation.blame import Inquiry
from usergraph.evaluation.case import Case
from usergraph.evaluation.ledger import ledgers_of, read_turns
from usergraph.evaluation.slips import changes_of_role, wrong_values
from usergraph.evaluation.stalls import stall
from usergraph.evaluation.verdict import checks_of
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Blame, Dialogue, Turn
from usergraph.schema.ontology import Ontology

NO_CHECK = "No check applies: the goal has no `tasks`."


def judged(dialogue: Dialogue, ontology: Ontology, database: Database) -> Dialogue:
    """`dialogue` with `success`, `checks`, `blame` and `slips`."""
    # Neither the strategy's plan nor the bot's state may sway this, so they are not handed on.
    words = dialogue.model_copy(update={"turns": [Turn(speaker=t.speaker, text=t.text) for t in dialogue.turns]})
    acts = read_turns(words, ontology)
    cases: list[Case] = []
    for ledger in ledgers_of(words, acts, ontology):
        cases.append(Case(ledger, words, database.get(ledger.task.domain, []), list(cases)))
    checks = [check for case in cases for check in checks_of(case)]
    flips = list(changes_of_role(words, ontology))
    slips, causes = list(flips), []
    for index, case in enumerate(cases):
        wrong = list(wrong_values(case))
        if failed := [check for check in checks if check.task == index and not check.passed]:
            turns = [entry.turn for entry in case.ledger.entries] or [0, len(words.turns)]
            causes += [flip for flip in flips if turns[0] <= (flip.turn or 0) <= turns[-1] + 1]
            causes += [*wrong, *Inquiry(case, cases[index + 1 :], words).causes(failed)]
        slips += wrong
    blame = None
    if dialogue.end_reason == "system_error":
        blame = Blame(
            party="system",
            reason=f"The bot crashed: {dialogue.error}",
            turn=len(words.turns) - 1 if words.turns else None,
        )
    elif not all(check.passed for check in checks):
        blame = (
            min(causes, key=lambda cause: -1 if cause.turn is None else cause.turn) if causes else stall(words, acts)
        )
    slips += [cause for cause in [*causes, blame] if cause and cause.party == "simulator"]
    distinct = {(slip.turn or 0, slip.reason): slip for slip in slips}
    success = None if not checks and not blame else not blame
    return dialogue.model_copy(
        update={
            "success": success,
            "unscored_reason": NO_CHECK if success is None else None,
            "checks": checks,
            "blame": blame,
            "slips": [distinct[key] for key in sorted(distinct)],
        }
    )
