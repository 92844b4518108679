"""`usergraph goals`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from usergraph.cli import options
from usergraph.cli.files import check_goal_file, write_goal_file
from usergraph.schema.errors import InputError, SetupError

if TYPE_CHECKING:
    from usergraph.preparation.settings import Settings
    from usergraph.schema.goal import Goal
    from usergraph.schema.suite import Suite


def goals(
    file: Annotated[str | None, Argument(help="The same as --goals.", show_default=False)] = None,
    goals: options.Goals = None,
    from_: Annotated[
        list[Path] | None,
        Option("--from", metavar="FILE", help="Write goals from a policy, tool schemas or transcripts. Repeatable."),
    ] = None,
    ontology: options.Ontology = None,
    environment: options.Environment = None,
    model: Annotated[str | None, Option(metavar="SPEC", help="Writes the goals, or tasks for those in prose.")] = None,
    reader: options.Reader = None,
    concurrency: Annotated[int | None, Option(metavar="C", help="Calls to the model at once. Default: 8.")] = None,
    n: options.Count = None,
    seed: options.Seed = None,
    set_: options.Set = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A .yaml, .json or .jsonl file. Default: print.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Overwrite --out.")] = False,
    as_json: options.Json = False,
) -> None:
    """Check a file of goals, generate some, or write some from a policy, tools or transcripts."""
    from usergraph.inputs.goal_files import format_goals
    from usergraph.preparation.settings import make_settings
    from usergraph.schema.lenient import escape_controls
    from usergraph.support.console import print_notice
    from usergraph.support.secrets import HIDDEN, hide_in_data, without_secrets

    is_new = bool(from_ or (environment and not (goals or file)))
    if from_ and (goals or file):
        raise InputError("Give --from to write new goals, or a file of goals to check, and not both.")
    given = options.parse_set(set_)
    check_goal_file(out, [goals, file, *(from_ or []), *given.values()], ontology, may_exist=fresh or not is_new)
    flags = {"goals": goals or file, "ontology": ontology, "model": model, "n": n, "seed": seed, "reader": reader}
    settings = make_settings(flags | {"environment": environment, "concurrency": concurrency}, given)
    chosen, suite, failures = (
        _author_goals(from_ or [], settings) if is_new else _load_checked_goals(settings, has_model=bool(model))
    )
    if out is None:
        redacted_goals = hide_in_data([without_secrets(goal) for goal in chosen])
        text = format_goals(redacted_goals, ".json" if as_json else ".yaml", suite)
        print(escape_controls(text), end="")
        if HIDDEN in text:
            print_notice(f"Secrets are shown as {HIDDEN}. --out FILE writes them as they are.")
    else:
        write_goal_file(out, format_goals(chosen, out.suffix.lower(), suite), fresh=fresh)
        print_notice(f"Wrote {len(chosen)} goals to {out}{'. Read them before you rely on them.' * is_new}")
    if failures:
        print_notice("\n".join(failures))
        raise Exit(3)


def _author_goals(paths: list[Path], settings: "Settings") -> "tuple[list[Goal], Suite, list[str]]":
    """New goals written from the files `paths`, their file's `Suite`, and a message for each failure.

    Raises `SetupError` if no goal could be written.
    """
    from usergraph.suites.authoring.job import AuthoringJob
    from usergraph.support.threads import run_coroutine

    job = AuthoringJob(paths, settings)
    goals, suite = run_coroutine(job.execute())
    if not goals:
        raise SetupError(next(iter(job.failures), "No goal could be written from that."))
    return goals, suite, job.failures


def _load_checked_goals(settings: "Settings", *, has_model: bool) -> "tuple[list[Goal], Suite, list[str]]":
    """The goals of the source in `settings`, their `Suite`, and a message for each failed task inference.

    With `has_model`, the model writes tasks for the goals that are only prose; one for which it fails stays as it is.
    Without it, a notice counts them. An invalid goal raises `InputError`.
    """
    from usergraph.environments.loading import check_goal_in_environment, load_toolkit
    from usergraph.evaluation.verdict.own_checks import load_check
    from usergraph.models.specs import build_model
    from usergraph.preparation.goal_resources import GoalResources, build_source
    from usergraph.runs.prose import infer_goals
    from usergraph.schema.ontology import Ontology
    from usergraph.support.console import print_notice
    from usergraph.support.threads import run_coroutine

    ontology, toolkit = settings.ontology, load_toolkit(settings.environment)
    source = build_source(settings.goals, ontology)
    chosen = source.goals(settings.n, settings.seed)
    known = (
        GoalResources.of(source, ontology).ontology(chosen)
        if ontology or not getattr(source, "is_corpus", True)
        else Ontology()
    )
    for goal in chosen:
        load_check(goal)
        if toolkit:
            check_goal_in_environment(goal, toolkit)
    failures: dict[str, str] = {}
    if (in_prose := [goal for goal in chosen if not (goal.tasks or goal.script)]) and has_model:
        writer = build_model(settings.model.target, settings.model.options)
        writer.load()
        written, failures = run_coroutine(infer_goals(in_prose, writer, known, is_closed=bool(ontology)))
        chosen = [written.get(goal.id, goal) for goal in chosen]
    elif in_prose:
        print_notice(
            f"{len(in_prose)} of the {len(chosen)} goals are in prose alone. Add --model to have their tasks written."
        )
    # Each goal has the file's expectations by now.
    suite = source.suite.model_copy(update={"expect": None})
    return chosen, suite, [f"Goal `{goal_id}`: {reason}" for goal_id, reason in failures.items()]
