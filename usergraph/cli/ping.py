"""`usergraph ping`."""

import json
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from usergraph.cli import options
from usergraph.cli.ping_display import print_ping
from usergraph.cli.run import signature_with_run_flags
from usergraph.schema.errors import InputError

if TYPE_CHECKING:
    from usergraph.environments.instance import EnvironmentInstance
    from usergraph.preparation.settings import Settings
    from usergraph.schema.goal import Goal
    from usergraph.systems.bot import Bot


def ping(
    words: Annotated[
        list[str] | None,
        Argument(metavar="[EXPERIMENT] [MESSAGE]", help="Default: the goal's opening, or else Hello."),
    ] = None,
    system: options.System = None,
    goals: Annotated[str | None, Option(metavar="SOURCE", help="The first goal gives variables and history.")] = None,
    only: Annotated[str | None, Option(metavar="ID", help="Take this goal, not the first.")] = None,
    environment: options.Environment = None,
    set_: options.Set = None,
    as_json: options.Json = False,
    **others: Any,
) -> None:
    """Send a bot one message, and show the request, the answer and what was read. Takes all flags of `run`."""
    from usergraph.experiments.experiment_file import read_cells
    from usergraph.files.documents import read_document
    from usergraph.preparation.settings import Settings

    words = list(words or [])
    is_file = words and words[0].lower().endswith((".yaml", ".yml", ".json"))
    experiment = Path(words.pop(0)) if is_file and (" " not in words[0] or Path(words[0]).exists()) else None
    if experiment and isinstance(keys := read_document(experiment), dict) and "url" in keys:
        raise InputError(f"{experiment} is a connector file, not an experiment. Give it as --system {experiment}.")
    flags = {name: value for name, value in others.items() if name in Settings.model_fields}
    flags |= {"system": system, "goals": goals, "environment": environment}
    cells = read_cells(experiment, flags, options.parse_set(set_))
    bots = {name: cell for name, cell in cells.items() if cell is _first_cell_with_same_bot(cells, cell)}
    reports = {name: _send_ping(settings, " ".join(words), only) for name, settings in bots.items()}
    if as_json:
        print(json.dumps(reports.get("", reports), indent=2))
    for name, report in {} if as_json else reports.items():
        print_ping(report, name)
    if any(report["error"] or report["suggestion"] for report in reports.values()):
        raise Exit(3)


ping.__signature__ = signature_with_run_flags(ping)  # type: ignore[attr-defined]


def _first_cell_with_same_bot(cells: dict[str, "Settings"], cell: "Settings") -> "Settings":
    """The first of `cells` that has the same bot and environment as `cell`, which may be `cell` itself."""
    return next(
        other for other in cells.values() if (other.system, other.environment) == (cell.system, cell.environment)
    )


def _send_ping(settings: "Settings", message: str, only: str | None) -> dict[str, Any]:
    """Build the bot, send it one message and return the report of the exchange.

    An empty `message` stands for the goal's opening, or else "Hello.". `only` is the goal's id. Raises `InputError` for
    `--system human`.
    """
    from usergraph.support.threads import run_coroutine
    from usergraph.systems.bot import Session
    from usergraph.systems.human import HumanBot
    from usergraph.systems.ping import ping_bot
    from usergraph.systems.specs import build_bot

    bot = build_bot(settings.system.target, settings.system.options)
    if isinstance(bot, HumanBot):
        raise InputError("--system human is you, so there is nobody to ping. Try `usergraph chat`.")
    session = Session(id=uuid.uuid4().hex, seed=settings.seed)
    if goal := _prepare_goal(settings, bot, only):
        bot.check_goal(goal)
        session.variables, session.history = goal.variables, [turn.model_dump() for turn in goal.history]
    session.environment = _new_environment(settings, bot, goal)
    bot.load()
    return run_coroutine(ping_bot(bot, session, message or (goal and goal.opening) or "Hello."))


def _new_environment(settings: "Settings", bot: "Bot", goal: "Goal | None") -> "EnvironmentInstance | None":
    """A new instance of the environment, as `goal` sets it up, or None if the settings name no environment.

    Raises `InputError` if it has tools for the bot, and this bot cannot take them.
    """
    from usergraph.environments.instance import EnvironmentInstance
    from usergraph.environments.loading import check_goal_in_environment, load_toolkit
    from usergraph.schema.goal import Goal

    if not (toolkit := load_toolkit(settings.environment)):
        return None
    if toolkit.tools_of_bot and not bot.takes_tools:
        raise InputError("--environment: its tools are for openai:NAME or a Python bot. This bot cannot reach them.")
    goal = goal or Goal(description="Say one thing.")
    check_goal_in_environment(goal.model_copy(update={"expect": None}), toolkit)
    return EnvironmentInstance(toolkit, goal)


def _prepare_goal(settings: "Settings", bot: "Bot", only: str | None) -> "Goal | None":
    """The goal with the id `only`, or else the first. The bot is also given the goals' ontology and database.

    None, whatever `only` is, if the goals are the default and the bot needs no ontology, which saves loading MultiWOZ.
    Otherwise raises `InputError` if no goal has that id.
    """
    from usergraph.preparation.goal_resources import GoalResources, build_source
    from usergraph.preparation.settings import DEFAULTS
    from usergraph.support.validation import suggest_name
    from usergraph.systems.bot import Bot
    from usergraph.systems.hooks import HookedBot

    if settings.goals.target == DEFAULTS["goals"] and type(bot).learn in (Bot.learn, HookedBot.learn):
        return None
    source = build_source(settings.goals, settings.ontology)
    resources, goals = (
        GoalResources.of(source, settings.ontology, bot.goal_source),
        source.goals(settings.n, settings.seed),
    )
    bot.learn(resources.ontology(goals), resources.database)
    if not (wanted := [goal for goal in goals if only in (None, goal.id)]):
        raise InputError(f"--only: no goal has the id `{only}`. {suggest_name(str(only), (goal.id for goal in goals))}")
    return wanted[0]
