"""From settings to goals, and to the ontology, the database and the scorers that go with them."""

import inspect
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from usergraph.evaluation.scorer import Scorer
from usergraph.inputs.goal_files import as_goals, read_goal_file
from usergraph.inputs.goal_source import GoalList, GoalSource
from usergraph.inputs.spelling import check_names_consistent, check_names_in_ontology
from usergraph.language.derivation import derive_ontology
from usergraph.language.generation import Generated
from usergraph.preparation.ontologies import goal_generator, load_ontology
from usergraph.preparation.settings import FROM_ONTOLOGY, Spec
from usergraph.schema.database import Database
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.console import print_notice
from usergraph.support.plugins import call_with_options, find_plugin, installed_plugins
from usergraph.support.validation import suggest_name
from usergraph.values.index import indexed


@dataclass(frozen=True)
class GoalResources:
    """The ontology, the database and the goal source that a run's goals are played and scored with."""

    source: GoalSource
    """What supplies the act reader, the examples and the scorers, and the ontology unless one is `given`."""
    name: str | None
    """The source's name, if it is an installed one that goals from a file have borrowed."""
    given: Ontology | None
    database: Database
    listed: list[Goal]
    """All the goals of a file, so that the ontology does not depend on `-n`."""

    @classmethod
    def of(cls, goals: GoalSource, ontology: Any, suited: str | None = None) -> Self:
        """The resources for the source `goals`, with the `--ontology` given, if any, in place of the source's own.

        `suited` names the installed goal source, such as "multiwoz", that the bot or the strategy belongs with. Goals
        from a file then borrow its ontology, database and scorers. A file's misspelt slot raises `InputError`: by the
        `--ontology` if there is one, or else, unless they borrow a source or are a corpus's, by the other goals.
        """
        if isinstance(goals, Generated):
            return cls(goals, None, goals.given, goals.database(), [])
        if not isinstance(goals, GoalList):
            given, database = load_ontology(ontology) if ontology is not None else (None, goals.database())
            return cls(goals, None, given, indexed(database), [])
        name = suited or goals.source_name
        source = build_source(Spec(name)) if name else goals
        given, database = load_ontology(ontology) if ontology is not None else (goals.given, source.database())
        if given and ontology is not None:
            # Only the slots' names matter here, so one row with every column stands for each table.
            columns = {name: [{k: v for row in rows for k, v in row.items()}] for name, rows in database.items()}
            check_names_in_ontology(goals, derive_ontology([], given, columns))
            for domain, slot in sorted(
                {(t.domain, s) for goal in goals.goals(None, 0) for t in goal.tasks for s in t.requests}
            ):
                if domain in columns and slot not in columns[domain][0]:
                    print_notice(
                        f"The database of {domain} has no column `{slot}`, so any answer about it counts as true."
                    )
        elif not name and not goals.is_corpus:
            check_names_consistent(goals)
        return cls(source, name, given, indexed(database), goals.goals(None, 0))

    def ontology(self, goals: Sequence[Goal]) -> Ontology:
        """The source's own ontology, or else one derived from `goals`, the listed goals, `given` and the database.

        It is derived if an ontology was given, or if the source is a list of goals.
        """
        if self.given is None and not isinstance(self.source, GoalList):
            return self.source.ontology()
        return derive_ontology([*self.listed, *goals], self.given, self.database)


def build_source(spec: Spec, ontology: Any = None) -> GoalSource:
    """The goal source that `--goals` names: a plug-in, a function, a file or goals. A wrong one is an `InputError`.

    With the option `goals.seed`, it draws by that, whatever the run's seed is.
    """
    target, options = _source_or_factory(spec.target, ontology), dict(spec.options)
    seed = options.pop("seed", None) if _draws_by_seed(target) else None
    if callable(target):
        target = call_with_options(target, options, "goals")
    elif options:
        raise InputError(f"goals.{next(iter(options))}: a file or list of goals takes no options.")
    if isinstance(target, GoalSource):
        return target if seed is None else call_with_options(partial(_with_seed, target), {"seed": seed}, "goals")
    if isinstance(target, str):
        path = Path(target).expanduser()
        if not path.exists() and not path.suffix:
            raise InputError(
                f"`{target}` is neither a file nor a goal source. {suggest_name(target, installed_plugins('goals'))}"
            )
        return read_goal_file(path)
    return as_goals(target if isinstance(target, Iterable) and not isinstance(target, Goal) else [target])


def takes_goal_seed(spec: Spec, ontology: Any) -> bool:
    """Whether the goals may depend on the run's seed, so that `goals.seed` can fix them.

    False for a file or a list of goals, and for a function that takes `seed` or any keyword.
    """
    return _draws_by_seed(_source_or_factory(spec.target, ontology))


def _source_or_factory(target: Any, ontology: Any) -> Any:
    """The plug-in or `python:` object that `target` names, the generator for "ontology", or else `target` itself.

    Raises `InputError` for "ontology" if `ontology` is None.
    """
    if isinstance(target, str) and target == FROM_ONTOLOGY:
        if ontology is None:
            raise InputError("--goals ontology draws goals from an ontology. Give one with --ontology FILE.")
        return goal_generator(ontology)
    is_named = isinstance(target, str) and (
        target.lower() in installed_plugins("goals") or target.startswith("python:")
    )
    return find_plugin("goals", target) if is_named else target


def _draws_by_seed(target: Any) -> bool:
    """Whether `target` is a source that generates goals by seed, or a function that may make one.

    False for a list of goals, and for a function that takes `seed` or any keyword, which gets that option itself.
    """
    if callable(target):
        return not any(
            p.name == "seed" or p.kind is p.VAR_KEYWORD for p in inspect.signature(target).parameters.values()
        )
    return isinstance(target, GoalSource) and not isinstance(target, GoalList)


def _with_seed(source: GoalSource, /, seed: int) -> GoalSource:
    """A copy of `source`, of the same class, whose `goals` draws by this `seed`, whatever seed it is called with."""
    fixed, own = copy(source), seed
    draw = fixed.goals
    fixed.goals = lambda n, seed: draw(n, own)  # type: ignore[method-assign]
    return fixed


def build_scorers(specs: Iterable[Any]) -> dict[str, Scorer]:
    """The scorers by name, from names, functions, or classes to instantiate. One not callable is an `InputError`.

    One that is given twice counts once. The second of two that share a name gets `_2` after it, and so on.
    """
    scorers: dict[str, Any] = {}
    seen: list[Any] = []
    for spec in specs:
        scorer = find_plugin("scorers", spec) if isinstance(spec, str) else spec
        name = spec.rpartition(":")[2] if isinstance(spec, str) else getattr(spec, "__name__", type(spec).__name__)
        if (name, scorer) in seen:
            continue
        namesakes = sum(name == earlier for earlier, _ in seen)
        seen.append((name, scorer))
        name += f"_{namesakes + 1}" if namesakes else ""
        scorers[name] = scorer() if inspect.isclass(scorer) else scorer
        if not callable(scorers[name]):
            raise InputError(f"The scorer `{name}` should be a function of a dialogue.")
    return scorers
