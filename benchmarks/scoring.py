"""Scoring a corpus's dialogues, for the benchmarks of the verdict."""

from collections.abc import Sequence

from usergraph import Dialogue, Ontology
from usergraph.evaluation.scoring import Scoring
from usergraph.reading.specs import build_reader
from usergraph.support.threads import for_each_concurrently, run_coroutine


def scored(dialogues: Sequence[Dialogue], ontology: Ontology, reader: str) -> list[Dialogue]:
    """The dialogues with their verdicts, in the same order."""
    scoring, done = Scoring(ontology, build_reader(reader, {})), list(dialogues)

    async def score(place: int) -> None:
        done[place] = await scoring(dialogues[place])

    run_coroutine(for_each_concurrently(range(len(done)), score, 8))
    return done
