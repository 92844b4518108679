"""Scoring again, at a run's end, the dialogues whose verdict depends on what is known only then."""

from collections.abc import Set

from usergraph.evaluation.scoring import Scoring, awaits_judge, awaits_reader, with_calls_reported
from usergraph.evaluation.verdict.calls import UNREPORTED
from usergraph.evaluation.verdict.completion import SAID_DONE
from usergraph.evaluation.verdict.policy import has_acted
from usergraph.runs.store import Store
from usergraph.schema.dialogue import Dialogue, reports_calls
from usergraph.stored.run_folder import Key
from usergraph.support.threads import for_each_concurrently


async def rescore_unsettled(
    scoring: Scoring, store: Store, earlier: Set[Key], concurrency: int
) -> list[tuple[Dialogue, Dialogue]]:
    """Score and store again the dialogues whose verdict may now differ, and return each as a pair (before, after).

    They are the `earlier` ones that lacked a judge or a reader, and those that came with no calls. A bot that has
    reported a call in any dialogue is taken to report them all. If that was an action, it acts by tools.
    """
    is_reporting = is_acting = False
    for dialogue in store.dialogues():
        is_reporting, is_acting = is_reporting or reports_calls(dialogue), is_acting or has_acted(dialogue)

    def needs_rescoring(dialogue: Dialogue) -> bool:
        """Whether the dialogue must be scored again.

        It must if it is an earlier one that awaited a reader or judge, if it lacked calls and the bot does report them,
        or if it took the bot's word for an action and the bot acts by tools.
        """
        reasons = {check.reason for check in dialogue.checks}
        is_waiting = awaits_reader(dialogue) or (scoring.judge and awaits_judge(dialogue))
        is_trusted = SAID_DONE in reasons and dialogue.success is not False and not dialogue.acts_by_tools
        return bool(
            (is_waiting and (dialogue.id, dialogue.trial) in earlier)
            or (is_reporting and UNREPORTED in reasons)
            or (is_acting and is_trusted and dialogue.turns[0].reading)
        )

    async def score(dialogue: Dialogue) -> None:
        """Score a copy of the dialogue with what is now known of the bot, store it, and add both to `settled`."""
        again = dialogue.model_copy(update={"acts_by_tools": dialogue.acts_by_tools or is_acting}, deep=True)
        store.add(scored := await scoring(with_calls_reported(again) if is_reporting else again))
        settled.append((dialogue, scored))

    settled: list[tuple[Dialogue, Dialogue]] = []
    await for_each_concurrently(list(filter(needs_rescoring, store.dialogues())), score, concurrency)
    return settled
