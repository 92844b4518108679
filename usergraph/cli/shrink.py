"""`usergraph shrink`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from usergraph.cli import options
from usergraph.cli.files import check_goal_file, write_goal_file


def shrink(
    run: Annotated[Path, Argument(metavar="RUN", help="The run folder. Its flags are the defaults.")],
    goal_id: Annotated[str, Argument(metavar="ID", help="A dialogue that failed by the bot's fault.")],
    out: Annotated[Path, Option(metavar="FILE", help="The goal file to write: .yaml or .json.")],
    trial: Annotated[int | None, Option(metavar="N", help="Default: the first that failed.")] = None,
    n: Annotated[int | None, Option("-n", metavar="N", help="The most dialogues to run. Default: 60.")] = None,
    system: options.System = None,
    goals: Annotated[str | None, Option(metavar="FILE", help="The run's goal file, for its secrets.")] = None,
    ontology: options.Ontology = None,
    environment: options.Environment = None,
    reader: options.Reader = None,
    judge: options.Judge = None,
    set_: options.Set = None,
    fresh: Annotated[bool, Option("--fresh", help="Overwrite --out.")] = False,
) -> None:
    """Cut a failure down to the smallest goal and script that still fail in the same way, as a goal file."""
    from usergraph.inputs.goal_files import format_goals
    from usergraph.preparation.dotted import dotted_settings
    from usergraph.runs.run import run_folder
    from usergraph.schema.lenient import escape_controls
    from usergraph.stored.run_folder import read_record
    from usergraph.suites.failures import bot_fault
    from usergraph.suites.shrinking.job import ShrinkJob
    from usergraph.support.console import print_notice
    from usergraph.support.secrets import HIDDEN, hide_in_text
    from usergraph.support.threads import run_coroutine

    stored = dotted_settings(read_record(run_folder(run.expanduser()), with_database=False)["settings"])
    check_goal_file(out, [*stored.values(), system, goals], ontology or stored.get("ontology"), may_exist=fresh)
    flags = {"n": n, "system": system, "goals": goals, "ontology": ontology, "environment": environment}
    job = ShrinkJob(run, goal_id, trial, flags | {"reader": reader, "judge": judge}, options.parse_set(set_))
    print_notice(f"This runs up to {job.budget} dialogues (-n), each with the hooks. Any of them may book something.")
    try:
        shrunk = run_coroutine(job.execute())
    except KeyboardInterrupt:
        print_notice("\nStopped. Nothing was written.")
        raise Exit(3) from None
    goal = shrunk.goal
    text = hide_in_text(format_goals([goal], out.suffix.lower(), job.suite_for(goal)))
    write_goal_file(out, text, fresh=fresh)
    before = sum(turn.speaker == "user" for turn in job.dialogue.turns)
    lines = [f"{bot_fault(job.dialogue)}", *(f"  user: {line}" for line in goal.script)]
    lines += [
        f"From {before} messages to {len(goal.script)}. It failed so in {shrunk.failed} of {shrunk.tried} dialogues."
    ]
    print(escape_controls(hide_in_text("\n".join(lines))))
    notes = [
        (not shrunk.is_smallest, "The budget ran out, so it may shrink further with a larger -n."),
        (shrunk.failed < shrunk.tried, "The bot varies: run this goal with --trials."),
        (not goal.carry_on, "The script is all that the user says, so a mended bot that asks other things needs more."),
        (HIDDEN in text, f"Fill in what is {HIDDEN}."),
    ]
    print_notice(" ".join([f"Wrote {out}.", *(note for applies, note in notes if applies)]))
