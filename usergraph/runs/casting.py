"""From settings to the goals, strategy, model, bot and scorers of a run."""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from usergraph.corpora.goal_files import SUFFIXES, as_goals, read_goals
from usergraph.corpora.ontology_files import read_ontology
from usergraph.corpora.source import GoalList, GoalSource
from usergraph.evaluation.scorer import Scorer
from usergraph.graph.state import Cast
from usergraph.graph.strategy import build_strategy
from usergraph.models.specs import build_model
from usergraph.retrievers.examples import ExampleBank
from usergraph.runs.settings import Settings, Spec
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import derive_ontology
from usergraph.support.plugins import call_with_options, find, installed
from usergraph.support.validation import suggest
from usergraph.systems.bot import Bot
from usergraph.systems.python import PythonBot


@dataclass(frozen=True)
class Production:
    """Everything checked, and nothing heavy loaded until `load`."""

    cast: Cast
    goals: list[Goal]
    source: GoalSource
    world: GoalSource
    """The source of the ontology, the reader and the scorers."""

    def load_strategy(self) -> None:
        for loader in self.cast.strategy.traits.loaders:
            loader(self.cast.model)

    def load(self) -> None:
        self.load_strategy()
        self.world.load()
        self.cast.bot.load()
        if self.cast.model:
            self.cast.model.load()


def prepare(settings: Settings) -> Production:
    strategy = build_strategy(settings.strategy.target, settings.strategy.options)
    bot = build_bot(settings.system)
    source = world = build_source(settings.goals)
    model = build_model(settings.model.target, settings.model.options) if strategy.traits.needs_model else None
    if isinstance(source, GoalList) and (suited := bot.goal_source or strategy.traits.goal_source):
        world = build_source(Spec(suited))
    scorers = dict(build_scorer(spec) for spec in [*world.scorers, *settings.scorer]) | dict(strategy.traits.scorers)
    goals = source.goals(settings.n, settings.seed)
    checks = [scorer.check_goal for scorer in scorers.values() if hasattr(scorer, "check_goal")]
    for check in [*strategy.traits.goal_checks, *checks]:
        for goal in goals:
            check(goal)
    ontology, database = world.ontology(), world.database()
    if settings.ontology is not None:
        given, database = read_ontology(settings.ontology)
        ontology = derive_ontology(source.goals(None, 0) if isinstance(source, GoalList) else goals, given, database)
    cast = Cast(
        strategy,
        model,
        bot,
        ontology,
        max_turns=settings.max_turns,
        seed=settings.seed,
        read_acts=world.read_acts,
        scorers=scorers,
        database=database,
        examples=ExampleBank(ontology, world.examples),
    )
    return Production(cast, goals, source, world)


def build_bot(spec: Spec) -> Bot:
    target = find("systems", spec.target) if isinstance(spec.target, str) else spec.target
    if isinstance(target, Bot) and not spec.options:
        return target
    if isinstance(target, type) and issubclass(target, Bot):
        return call_with_options(target, spec.options, "system")
    if not callable(target):
        raise InputError(f"system: a bot should be a function of (message, session_id), not a {type(target).__name__}.")
    return call_with_options(partial(PythonBot, target), spec.options, "system")


def build_source(spec: Spec) -> GoalSource:
    target = spec.target
    if isinstance(target, str) and (target.lower() in installed("goals") or target.startswith("python:")):
        target = find("goals", target)
    if callable(target):
        target = call_with_options(target, spec.options, "goals")
    elif spec.options:
        raise InputError(f"goals.{next(iter(spec.options))}: a file or list of goals takes no options.")
    if isinstance(target, GoalSource):
        return target
    if isinstance(target, str):
        path = Path(target).expanduser()
        if not path.exists() and path.suffix.lower() not in SUFFIXES:
            raise InputError(f"`{target}` is neither a file nor a goal source. {suggest(target, installed('goals'))}")
        return GoalList(read_goals(path), path)
    return GoalList(
        as_goals(target if isinstance(target, Iterable) and not isinstance(target, Goal) else [target], "goals")
    )


def build_scorer(spec: Any) -> tuple[str, Scorer]:
    scorer = find("scorers", spec) if isinstance(spec, str) else spec
    name = spec.rpartition(":")[2] if isinstance(spec, str) else getattr(spec, "__name__", type(spec).__name__)
    scorer = scorer() if inspect.isclass(scorer) else scorer
    if not callable(scorer):
        raise InputError(f"The scorer `{name}` should be a function of a dialogue.")
    return name, scorer
