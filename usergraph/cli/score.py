"""`usergraph score`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from usergraph.cli import options
from usergraph.schema.errors import InputError


def score(
    transcripts: Annotated[
        Path, Argument(help="OpenAI messages, transcripts in our format, a corpus or a run folder.")
    ],
    goals: Annotated[Path | None, Option(metavar="FILE", help="Goals, matched by id. Default: their own.")] = None,
    against: Annotated[
        Path | None, Option(metavar="CORPUS", help="People's dialogues, for likeness and diversity.")
    ] = None,
    n: Annotated[int | None, Option("-n", metavar="N", help="Only the first N dialogues.")] = None,
    ontology: options.Ontology = None,
    environment: options.Environment = None,
    reader: options.Reader = None,
    date_order: options.DateOrder = None,
    judge: options.Judge = None,
    scorer: options.Scorer = None,
    set_: options.Set = None,
    concurrency: options.Concurrency = None,
    min_success: options.MinSuccess = None,
    junit: options.Junit = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="A run folder to store the verdicts in.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Replace the run in --out.")] = False,
    show: options.Show = False,
    as_json: options.Json = False,
) -> None:
    """Score dialogues that were had elsewhere, or a stored run's again. No bot is needed."""
    from usergraph.cli.display import print_dialogue, print_disagreements
    from usergraph.cli.outcome import report_outcome
    from usergraph.preparation.settings import make_settings
    from usergraph.runs.rescoring import Rescoring
    from usergraph.support.threads import run_coroutine

    given = options.parse_set(set_)
    if other := next((key for key in given if not key.lower().startswith(("judge.", "reader."))), None):
        raise InputError(
            f"--set {other}: `score` has options for the judge and the reader alone, such as judge.base_url=URL."
        )
    flags: dict[str, Any] = {"ontology": ontology, "judge": judge, "scorer": scorer, "min_success": min_success}
    flags |= {"reader": reader, "date_order": date_order, "environment": environment}
    job = Rescoring.checked(
        transcripts, goals, against, make_settings(flags | {"concurrency": concurrency, "n": n}, given)
    )
    done = run_coroutine(job.execute(out, fresh))
    for dialogue in done.dialogues if show else ():
        print_dialogue(dialogue, job.scoring.ontology, aside=as_json)
    if job.earlier_reader:
        print_disagreements(job.earlier_reader, job.scoring.reader.name, job.disagreements, aside=as_json)
    report_outcome({"": done}, junit, as_json=as_json)
