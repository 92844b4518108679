"""How well a reader hears that something was done: `python benchmarks/reader.py AIRLINE_RUNS.json.gz [--reader R]`.

The runs are those of the airline tasks that were set aside before training. The reader gets the words, with no task and
no tool call. The truth is whether a call in that turn changed the database. Unsure counts as not done.
"""

import time
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from usergraph import Dialogue, Goal, Ontology, Turn
from usergraph.cli.options import parse_set
from usergraph.corpora.tau import read_tau_runs
from usergraph.evaluation.metrics.statistics import rate
from usergraph.evaluation.scoring import Scoring
from usergraph.evaluation.verdict.expected import claims_of
from usergraph.files.archives import read_data_file
from usergraph.reading.specs import build_reader, load_reader
from usergraph.support.threads import for_each_concurrently, run_coroutine
from usergraph.training.reader.public import has_changed_something, is_set_aside
from usergraph.transcripts.transcript import Transcript

Pairs = list[tuple[str, bool, bool]]


def report(name: str, pairs: Pairs) -> None:
    """Print precision and recall, with intervals that take the runs of one task together."""
    for measure, counted in (("precision", 2), ("recall", 1)):
        by_task: dict[str, list[bool]] = defaultdict(list)
        for pair in (pair for pair in pairs if pair[counted]):
            by_task[pair[0]].append(pair[1] and pair[2])
        figure = rate([(sum(hits), len(hits)) for hits in by_task.values()])
        print(f"{name}, {measure}: {figure['rate']:.3f} ({figure['low']:.3f} to {figure['high']:.3f}) of {figure['n']}")


def main(
    runs: Path,
    reader: str = "local",
    set_aside: bool = True,
    set_: Annotated[list[str] | None, typer.Option("--set")] = None,
) -> None:
    """Print the figures by reply and by dialogue, and the processor's time for a reply."""
    chosen = [run for run in read_tau_runs(read_data_file(runs), str(runs)) if is_set_aside(run.goal.id) == set_aside]
    options = {key.removeprefix("reader."): value for key, value in parse_set(set_).items()}
    scoring = Scoring(Ontology(), build_reader(reader, options))
    load_reader(scoring.reader)
    replies: Pairs = []
    dialogues: Pairs = []

    async def read(run: Transcript) -> None:
        goal = Goal.model_validate({"id": run.goal.id, "description": "?", "expect": {"outcome": "done"}})
        words = [Turn(speaker=turn.speaker, text=turn.text) for turn in run.turns]
        dialogue = await scoring(Dialogue(id=goal.id, goal=goal, turns=words, end_reason="user_done"))
        for real, said in zip(run.turns, dialogue.turns, strict=True):
            if said.speaker == "system" and said.text and said.reading:
                is_heard = any(outcome.status == "done" for outcome in said.reading.outcomes)
                replies.append((goal.id, has_changed_something(real), is_heard))
        is_claimed = claims_of(dialogue, [])[0].first_done is not None
        dialogues.append((goal.id, any(map(has_changed_something, run.turns)), is_claimed))

    started = time.process_time()
    run_coroutine(for_each_concurrently(chosen, read, 8))
    spent = time.process_time() - started
    report(f"{len(replies)} replies", replies)
    report(f"{len(dialogues)} dialogues", dialogues)
    print(f"{1000 * spent / len(replies):.0f} ms of the processor a reply")


if __name__ == "__main__":
    typer.run(main)
