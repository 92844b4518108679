"""From settings to the goals, strategy, model, bot and scorers of a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from usergraph.environments.loading import check_goal_in_environment, load_toolkit
from usergraph.evaluation.scoring import Scoring
from usergraph.evaluation.verdict.own_checks import load_check
from usergraph.graph.state import DialogueContext
from usergraph.graph.strategy import Strategy, build_strategy, template_strategy
from usergraph.inputs.goal_source import GoalList, GoalSource
from usergraph.models.model import Model
from usergraph.models.specs import build_model
from usergraph.preparation.caveats import note_caveats
from usergraph.preparation.goal_resources import GoalResources, build_scorers, build_source
from usergraph.preparation.readers import note_ambiguous_values, reader_for_run, with_date_order
from usergraph.preparation.settings import Settings
from usergraph.reading.specs import build_reader, load_reader
from usergraph.retrievers.examples import ExampleBank
from usergraph.schema.database import Database
from usergraph.schema.errors import InputError, NeedsTasks
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.console import print_notice
from usergraph.support.secrets import hide_in_options
from usergraph.systems.specs import build_bot
from usergraph.values.index import indexed


@dataclass(frozen=True)
class PreparedRun:
    """A run's goals, strategy, model, bot and scoring, built and checked. Nothing heavy is loaded until `load`."""

    settings: Settings
    """The settings, with the reader that was chosen filled in."""
    context: DialogueContext
    goals: list[Goal]
    source: GoalSource
    resources: GoalResources
    in_prose: frozenset[str]
    """The ids of the goals that cannot be played until the model has written their tasks."""
    goal_checks: Sequence[Callable[[Goal], object]] = ()
    """Each raises `InputError` for a goal that this run could not play or score."""

    def load_strategy(self) -> None:
        """Run the strategy's loaders, which read such things as its demonstrations."""
        _load_strategy(self.context)

    def load(self) -> None:
        """Load all that the dialogues need: the strategy's data, the goal source, bot, indexes, reader and models."""
        _load_parts(self.context, self.resources.source)

    def with_goals(self, goals: list[Goal]) -> "PreparedRun":
        """A copy with `goals`, which now have tasks, and an ontology derived anew.

        The bot is shared with this run, not copied, and it is given the new ontology too.
        """
        ontology = with_date_order(self.resources.ontology(goals), self.settings.date_order)
        self.context.bot.learn(ontology, self.resources.database)
        scoring, examples = (
            replace(self.context.scoring, ontology=ontology),
            ExampleBank(ontology, self.resources.source.examples),
        )
        scoring.build_indexes()
        return replace(
            self, goals=goals, context=replace(self.context, ontology=ontology, scoring=scoring, examples=examples)
        )


def prepare(settings: Settings, resumed: Mapping[str, Any] | None = None) -> PreparedRun:
    """A run's parts, built and checked but not loaded. Raises `InputError` for a wrong setting or an unplayable goal.

    A corpus's unplayable goals are only left out. If every goal of a file has a script, templates replace the strategy.
    `resumed` is the record of the run that it may carry on, and serves only to choose the reader.
    """
    strategy = build_strategy(settings.strategy.target, settings.strategy.options)
    bot = build_bot(settings.system.target, settings.system.options)
    source = build_source(settings.goals, settings.ontology)
    resources = GoalResources.of(source, settings.ontology, bot.goal_source or strategy.traits.goal_source)
    scorers = build_scorers([*resources.source.scorers, *settings.scorer]) | dict(strategy.traits.scorers)
    if resources.listed and all(goal.script for goal in resources.listed):
        strategy = template_strategy()
    checks: list[Callable[[Goal], object]] = [partial(_check_playable, strategy=strategy, max_turns=settings.max_turns)]
    checks += [scorer.check_goal for scorer in scorers.values() if hasattr(scorer, "check_goal")]
    if isinstance(source, GoalList) and source.is_corpus:
        _keep_playable(source, checks)
    # A bot may leak one goal's secret in another's dialogue, even that of a goal which is not played.
    for variables in filter(None, (goal.variables for goal in resources.listed)):
        hide_in_options(variables, keeps_ordinary=True)
    goals, toolkit = source.goals(settings.n, settings.seed), load_toolkit(settings.environment)
    if toolkit and toolkit.tools_of_bot and not bot.takes_tools:
        raise InputError(
            "--environment: this kind of bot cannot reach its tools. They are for openai:NAME, and for a Python bot "
            "that is given the environment's `tools`. For a bot elsewhere, look at its state with `expect.check`."
        )
    # A corpus's goal that needs what the environment lacks is left unscored, not refused.
    checks += (
        [partial(check_goal_in_environment, toolkit=toolkit)]
        if toolkit and not getattr(source, "is_corpus", False)
        else []
    )
    in_prose = frozenset(goal.id for goal in goals if _needs_tasks(goal, [bot.check_goal, load_check, *checks], source))
    model = (
        build_model(settings.model.target, settings.model.options) if strategy.traits.needs_model or in_prose else None
    )
    ontology = with_date_order(resources.ontology(goals), settings.date_order)
    note_ambiguous_values(goals, ontology)
    bot.learn(ontology, resources.database)
    settings = settings.model_copy(update={"reader": reader_for_run(settings, resumed)})
    reader = build_reader(settings.reader.target, settings.reader.options)
    judge = build_judge(settings, goals)
    scoring = Scoring(ontology, reader, resources.database, resources.source.read_acts, scorers, judge, toolkit)
    examples = ExampleBank(ontology, resources.source.examples)
    context = DialogueContext(strategy, model, bot, ontology, scoring, settings.max_turns, settings.seed, examples)
    note_caveats(goals, context)
    return PreparedRun(settings, context, goals, source, resources, in_prose, [load_check, *checks])


def worker_context(
    settings: Settings, source: GoalSource, ontology: Ontology, database: Database, *, has_model: bool
) -> DialogueContext:
    """A loaded dialogue context for a Ray worker. It checks no goals, since those are checked before they are sent."""
    strategy = build_strategy(settings.strategy.target, settings.strategy.options)
    bot = build_bot(settings.system.target, settings.system.options)
    bot.learn(ontology, database := indexed(database))
    model = build_model(settings.model.target, settings.model.options) if has_model else None
    scorers = build_scorers([*source.scorers, *settings.scorer]) | dict(strategy.traits.scorers)
    reader = build_reader(settings.reader.target, settings.reader.options)
    judge, toolkit = build_judge(settings, []), load_toolkit(settings.environment)
    scoring = Scoring(ontology, reader, database, source.read_acts, scorers, judge, toolkit)
    examples = ExampleBank(ontology, source.examples)
    _load_parts(
        context := DialogueContext(
            strategy, model, bot, ontology, scoring, settings.max_turns, settings.seed, examples
        ),
        source,
    )
    return context


def _load_strategy(context: DialogueContext) -> None:
    """Call each of the strategy's loaders with the model."""
    for loader in context.strategy.traits.loaders:
        loader(context.model)


def _load_parts(context: DialogueContext, source: GoalSource) -> None:
    """Load the strategy's data, the goal source, the bot, the database's indexes, the reader and the models."""
    _load_strategy(context)
    source.load()
    context.bot.load()
    context.scoring.build_indexes()
    load_reader(context.scoring.reader)
    for model in filter(None, [context.model, context.scoring.judge]):
        model.load()


def _check_playable(goal: Goal, strategy: Strategy, max_turns: int) -> None:
    """Raise `InputError` if the goal's script has more than `max_turns` lines, or the strategy cannot play the goal."""
    if len(goal.script) > max_turns:
        raise InputError(f"Goal `{goal.id}`: its script has {len(goal.script)} lines, and --max-turns is {max_turns}.")
    for check in () if goal.script else strategy.traits.goal_checks:
        check(goal)


def _needs_tasks(goal: Goal, checks: Sequence[Callable[[Goal], object]], source: GoalSource) -> bool:
    """Run `checks` on the goal, and return whether one raised `NeedsTasks`.

    Any other `InputError` is raised again, with the name of the source's file.
    """
    try:
        for check in checks:
            check(goal)
    except NeedsTasks:
        return True
    except InputError as error:
        raise InputError(f"{source.file}: {error}" if source.file else str(error)) from error
    return False


def _keep_playable(corpus: GoalList, checks: Sequence[Callable[[Goal], object]]) -> None:
    """Remove from `corpus`, with a notice, the goals that fail `checks`. If all do, raise the first `InputError`.

    They are left out because a corpus is not the user's to correct.
    """
    kept, errors = [], []
    for goal in corpus.goals(None, 0):
        try:
            _needs_tasks(goal, checks, corpus)
            kept.append(goal)
        except InputError as error:
            errors.append(error)
    if not kept:
        raise errors[0]
    if errors:
        print_notice(f"{len(errors)} of the corpus's goals cannot be played, and are left out. The first: {errors[0]}")
    corpus.keep(kept)


def build_judge(settings: Settings, goals: Sequence[Goal]) -> Model | None:
    """The model that `--judge` names, or None. If there is none and some goals have `criteria`, a notice says so.

    A judge is never assumed: the simulator's model may be far too small, and would be marking its own dialogue.
    """
    has_criteria = any(goal.expect and goal.expect.criteria for goal in goals)
    if settings.judge is None and has_criteria:
        print_notice("Some goals have `criteria`. Until --judge MODEL has judged them, their dialogues cannot pass.")
    return build_model(settings.judge.target, settings.judge.options, "judge") if settings.judge else None
