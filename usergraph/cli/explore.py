"""`usergraph explore`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from usergraph.cli import options
from usergraph.cli.run import signature_with_run_flags
from usergraph.schema.errors import InputError

if TYPE_CHECKING:
    from usergraph.runs.run import Run
    from usergraph.suites.exploring.findings import Finding


def explore(
    out: Annotated[Path, Option(metavar="DIR", help="The folder for its dialogues and findings.")],
    experiment: options.Experiment = None,
    system: options.System = None,
    goals: options.Goals = None,
    n: Annotated[int | None, Option("-n", metavar="N", help="The most dialogues to run. Default: 100.")] = None,
    only: Annotated[list[str] | None, Option(metavar="ID", help="Vary just these goals: ids or tags.")] = None,
    set_: options.Set = None,
    fresh: Annotated[bool, Option("--fresh", help="Discard what is in --out.")] = False,
    show: options.Show = False,
    as_json: options.Json = False,
    **others: Any,
) -> None:
    """Vary the goals in search of failures, and say what brings each on. Takes the flags of `run`."""
    from functools import partial

    from usergraph.cli.display import print_dialogue
    from usergraph.experiments.experiment_file import read_cells
    from usergraph.exports.junit import write_junit
    from usergraph.preparation.settings import Settings
    from usergraph.suites.exploring.exploration import Exploration
    from usergraph.support.console import print_notice
    from usergraph.support.threads import run_coroutine

    flags = {name: value for name, value in others.items() if name in Settings.model_fields}
    cells = read_cells(experiment, flags | {"system": system, "goals": goals, "n": n}, options.parse_set(set_))
    if len(cells) > 1 or others["only_failed"]:
        raise InputError("A search takes one set of flags: no matrix, variants or --only-failed.")
    exploration = Exploration(next(iter(cells.values())), only or None)
    try:
        run, findings = run_coroutine(
            exploration.execute(out, fresh, partial(print_dialogue, aside=as_json) if show else None)
        )
    except KeyboardInterrupt:
        print_notice(f"\nStopped. The dialogues and the findings so far are in {out}.")
        raise Exit(3) from None
    print(
        json.dumps([each.model_dump() for each in findings], indent=2)
        if as_json
        else _findings_text(run, findings, out)
    )
    for error, count in run.summary["errors"].items():
        print_notice(f"{count} x {error}")
    if others["junit"]:
        write_junit({"": run}, others["junit"])
    is_uninformative = not run.summary["answered"] or run.summary["scored"] * 2 < sum(
        run.summary["end_reasons"].values()
    )
    if is_uninformative:
        print_notice("Most dialogues were not scored, or the bot never answered, so this search shows little.")
    if findings or is_uninformative:
        raise Exit(1 if findings and run.summary["answered"] else 3)


explore.__signature__ = signature_with_run_flags(explore)  # type: ignore[attr-defined]


def _findings_text(run: "Run", findings: "list[Finding]", out: Path) -> str:
    """The text that `explore` prints: each distinct failure, with its cause and the command that shrinks it."""
    from usergraph.schema.lenient import escape_controls

    played, blame = sum(run.summary["end_reasons"].values()), run.summary["blame"]
    lines = [f"Distinct failures of the bot's in {played} dialogues: {len(findings)}."]
    for number, finding in enumerate(findings, start=1):
        command = shlex.join(["usergraph", "shrink", str(out), finding.example, "--out", f"failure-{number}.yaml"])
        lines += ["", f"{number}. {finding.cause}", f"   {finding}", f"   {command}"]
    if others := played - run.summary["scored"] + sum(blame.values()) - blame.get("system", 0):
        lines += ["", f"Not scored, or failed by no fault of the bot's: {others}."]
    lines += ["", "These dialogues were chosen to fail, so they do not show how often the bot succeeds."]
    return escape_controls("\n".join(lines))
