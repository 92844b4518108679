"""One `usergraph goals --from`: from its files to the goals, and what their file says of them all."""

from collections.abc import Sequence
from pathlib import Path

from usergraph.environments.loading import load_toolkit
from usergraph.inputs.ontology_files import read_ontology
from usergraph.language.derivation import derive_ontology
from usergraph.models.model import FormError, Model
from usergraph.models.specs import build_model
from usergraph.preparation.ontologies import load_ontology
from usergraph.preparation.readers import default_reader
from usergraph.preparation.settings import Settings
from usergraph.preparation.task_inference import inferred
from usergraph.reading.personal import without_contacts
from usergraph.reading.specs import build_reader, load_reader
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError, SimulatorError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.schema.suite import Suite
from usergraph.suites.authoring.anonymising import STAND_INS, Anonymiser
from usergraph.suites.authoring.logs import goal_by_calls, goals_by_reader
from usergraph.suites.authoring.materials import read_materials
from usergraph.suites.authoring.merging import merged
from usergraph.suites.authoring.writer import Writer, free_name
from usergraph.support.console import notice, progress
from usergraph.support.secrets import describe_error, hide_in_data, hide_in_text
from usergraph.support.threads import for_each

MOST_TRANSCRIPTS = 20_000


class AuthoringJob:
    """Making one checks all input. Of `settings`, `n` limits the transcripts that are read."""

    def __init__(self, paths: Sequence[Path], settings: Settings) -> None:
        self._settings, schemas = settings, [path / "schema.json" for path in paths if (path / "schema.json").exists()]
        given, database = load_ontology(settings.ontology) if settings.ontology else (None, {})
        given = given or (read_ontology(schemas[0])[0] if schemas else None)
        self._ontology = derive_ontology([], given, database) if given else None
        self._materials = materials = read_materials(paths, load_toolkit(settings.environment), database)
        materials.transcripts = materials.transcripts[: settings.n]
        if len(materials.transcripts) > MOST_TRANSCRIPTS:
            raise InputError(f"There are more transcripts than the limit of {MOST_TRANSCRIPTS:,}. Take some with -n.")
        self.failures = list[str]()
        self._model = build_model(settings.model.target, settings.model.options)
        if (materials.policy or materials.wants_tool_goals) and self._model.only_chooses:
            raise InputError(
                "Goals from a policy or from tools take a large --model, such as openai:NAME. "
                "A text file is read as a policy: give transcripts as JSON, JSON Lines or YAML."
            )

    async def execute(self) -> tuple[list[Goal], Suite]:
        """The goals, and the rules and tools that they are to cover."""
        materials, writer = self._materials, Writer(self._materials, self._model, self._settings.seed)
        rules = await writer.rules()
        subjects = [*rules.items(), *((tool, None) for tool in materials.tools if materials.wants_tool_goals)]
        written = dict[tuple[str, str | None], list[Goal]]()

        async def write(subject: tuple[str, str | None]) -> None:
            name, quote = subject
            try:
                written[subject] = await (writer.goals_for_rule(name, quote) if quote else writer.goals_for_tool(name))
            except SimulatorError as error:
                self.failures.append(f"No goal was written for `{name}`: {describe_error(error)}")
            advance(1)

        if subjects:
            with progress("Rules and tools", len(subjects)) as advance:
                await for_each(subjects, write, self._settings.concurrency)
        goals = [goal for subject in subjects for goal in written.get(subject, [])]
        _note_needs(goals)
        goals += await self.suite_of(materials.transcripts) if materials.transcripts else []
        return hide_in_data((goals, Suite(rules=rules, tools=list(materials.tools))))

    async def suite_of(self, transcripts: list[list[Turn]]) -> list[Goal]:
        """The transcripts' goals, merged, and with their people's details replaced."""
        found = await self.goals_of(transcripts)
        if lacking := [str(number) for number, goal in enumerate(found, start=1) if goal is None]:
            notice(
                f"No task shows in {len(lacking)} of the transcripts, which are left out: {', '.join(lacking[:10])}."
            )
        kept, goals = list(filter(None, found)), dict[str, Goal]()
        known = self._ontology or _kinds_alone(derive_ontology(kept))
        anonymised = Anonymiser(kept, transcripts, known)
        for goal, count in merged(kept):
            first = goal.tasks[0]
            name = (
                first.intent
                if first.intent and first.domain in first.intent
                else f"{first.intent or ''} {first.domain}"
            )
            name = free_name(f"{name} x{count}", goals)
            goals[name] = anonymised(Goal(id=name, tasks=goal.tasks, facts=goal.facts, tags=["transcripts"]))
        return list(goals.values())

    async def goals_of(self, transcripts: list[list[Turn]]) -> list[Goal | None]:
        """Each transcript's goal, before any is merged or anything is replaced."""
        if self._ontology:
            named = self._settings.reader if self._settings.reader.target else default_reader(self._settings.reader)
            load_reader(reader := build_reader(named.target, named.options))
            return await goals_by_reader(transcripts, self._ontology, reader)
        goals = list(map(goal_by_calls, transcripts))
        due = [number for number, goal in enumerate(goals) if goal is None]
        # Beside goals from calls, a small model's guesses are not worth their minutes.
        if due and not (any(goals) and self._model.only_chooses):
            if self._model.only_chooses:
                notice("With no tool calls to go by, a small model misreads much. Give --ontology, or a large --model.")
            self._model.load()

            async def infer(number: int) -> None:
                goals[number] = await _by_model(transcripts[number], self._model)
                advance(1)

            with progress("Transcripts", len(due)) as advance:
                await for_each(due, infer, self._settings.concurrency)
        return goals


async def _by_model(turns: Sequence[Turn], model: Model) -> Goal | None:
    """What the model makes of the customer's messages. It sees no contact details, and the goal gets stand-ins."""
    said, sorts = without_contacts(hide_in_text(" ".join(turn.text for turn in turns if turn.speaker == "user")))
    try:
        goal = await inferred(Goal(description=said), model, Ontology(), is_closed=False) if said.strip() else None
    except FormError:
        return None
    return goal and goal.model_copy(update={"facts": goal.facts | {sort: STAND_INS[sort] for sort in sorts}})


def _kinds_alone(derived: Ontology) -> Ontology:
    """An ontology that came from customers' own words lists no value that is known to be the business's."""
    emptied = derived.model_copy(deep=True)
    for slot in (slot for domain in emptied.domains.values() for slot in domain.slots.values()):
        slot.values.clear()
    return emptied


def _note_needs(goals: Sequence[Goal]) -> None:
    if count := sum(bool(goal.variables) for goal in goals):
        notice(f"{count} goals need records on the bot's side. Their `variables` say which, for a set-up hook.")
    if count := sum(bool(goal.expect and goal.expect.criteria) for goal in goals):
        notice(f"{count} goals have `criteria`, and need --judge when they are run.")
