"""One `usergraph goals --from`: reading its files, and making goals from their policy, tools and transcripts."""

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
from usergraph.preparation.task_inference import infer_tasks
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
from usergraph.suites.authoring.merging import merge_alike_goals
from usergraph.suites.authoring.writer import GoalWriter, unique_slug
from usergraph.support.console import print_notice, progress_bar
from usergraph.support.secrets import describe_error, hide_in_data, hide_in_text
from usergraph.support.threads import for_each_concurrently

MOST_TRANSCRIPTS = 20_000


class AuthoringJob:
    """The making of goals from a policy, tool schemas and transcripts. `failures` says what got no goal, and why."""

    def __init__(self, paths: Sequence[Path], settings: Settings) -> None:
        """Read the files and the ontology, and build the model. `settings.n` limits the transcripts that are used.

        Raises `InputError` for a bad file, too many transcripts, or a model too small for a policy or tools.
        """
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
        """The goals for the rules, tools and transcripts, and a `Suite` that lists the rules and tools to cover.

        Secrets are hidden in both. A rule or tool on which the model fails is added to `failures`.
        """
        materials, writer = self._materials, GoalWriter(self._materials, self._model, self._settings.seed)
        rules = await writer.rules()
        subjects = [*rules.items(), *((tool, None) for tool in materials.tools if materials.wants_tool_goals)]
        written = dict[tuple[str, str | None], list[Goal]]()

        async def write(subject: tuple[str, str | None]) -> None:
            """Write the goals of a (rule, quote) or a (tool, None) into `written`, or add the error to `failures`."""
            name, quote = subject
            try:
                written[subject] = await (writer.goals_for_rule(name, quote) if quote else writer.goals_for_tool(name))
            except SimulatorError as error:
                self.failures.append(f"No goal was written for `{name}`: {describe_error(error)}")
            advance(1)

        if subjects:
            with progress_bar("Rules and tools", len(subjects)) as advance:
                await for_each_concurrently(subjects, write, self._settings.concurrency)
        goals = [goal for subject in subjects for goal in written.get(subject, [])]
        _notify_requirements(goals)
        goals += await self.goals_from_transcripts(materials.transcripts) if materials.transcripts else []
        return hide_in_data((goals, Suite(rules=rules, tools=list(materials.tools))))

    async def goals_from_transcripts(self, transcripts: list[list[Turn]]) -> list[Goal]:
        """The transcripts' goals, with like ones merged and personal details replaced, the commonest first.

        An id ends in how many transcripts were merged: `book-table-x12`. Transcripts that show no task are left out,
        with a notice.
        """
        found = await self.goal_per_transcript(transcripts)
        if lacking := [str(number) for number, goal in enumerate(found, start=1) if goal is None]:
            print_notice(
                f"No task shows in {len(lacking)} of the transcripts, which are left out: {', '.join(lacking[:10])}."
            )
        kept, goals = list(filter(None, found)), dict[str, Goal]()
        known = self._ontology or _without_slot_values(derive_ontology(kept))
        anonymised = Anonymiser(kept, transcripts, known)
        for goal, count in merge_alike_goals(kept):
            first = goal.tasks[0]
            name = (
                first.intent
                if first.intent and first.domain in first.intent
                else f"{first.intent or ''} {first.domain}"
            )
            name = unique_slug(f"{name} x{count}", goals)
            goals[name] = anonymised(Goal(id=name, tasks=goal.tasks, facts=goal.facts, tags=["transcripts"]))
        return list(goals.values())

    async def goal_per_transcript(self, transcripts: list[list[Turn]]) -> list[Goal | None]:
        """Each transcript's goal, in order, neither merged nor anonymised. None for one that shows no task.

        With an ontology, a reader finds them. Without one they come from the tool calls, or else from the model. A
        small model is asked only if no transcript at all got a goal from its calls.
        """
        if self._ontology:
            named = self._settings.reader if self._settings.reader.target else default_reader(self._settings.reader)
            load_reader(reader := build_reader(named.target, named.options))
            return await goals_by_reader(transcripts, self._ontology, reader)
        goals = list(map(goal_by_calls, transcripts))
        without_goal = [number for number, goal in enumerate(goals) if goal is None]
        # If tool calls gave some goals, a small model is not asked for the rest: it is slow and often wrong.
        if without_goal and not (any(goals) and self._model.only_chooses):
            if self._model.only_chooses:
                print_notice(
                    "With no tool calls to go by, a small model misreads much. Give --ontology, or a large --model."
                )
            self._model.load()

            async def infer(number: int) -> None:
                """Have the model infer the goal of transcript `number`, and put it in `goals`."""
                goals[number] = await _infer_goal(transcripts[number], self._model)
                advance(1)

            with progress_bar("Transcripts", len(without_goal)) as advance:
                await for_each_concurrently(without_goal, infer, self._settings.concurrency)
        return goals


async def _infer_goal(turns: Sequence[Turn], model: Model) -> Goal | None:
    """The goal that the model infers from the customer's messages. None if there are none, or its answer is invalid.

    The model sees no contact details, and the goal gets stand-ins for them as facts.
    """
    said, sorts = without_contacts(hide_in_text(" ".join(turn.text for turn in turns if turn.speaker == "user")))
    try:
        goal = await infer_tasks(Goal(description=said), model, Ontology(), is_closed=False) if said.strip() else None
    except FormError:
        return None
    return goal and goal.model_copy(update={"facts": goal.facts | {sort: STAND_INS[sort] for sort in sorts}})


def _without_slot_values(derived: Ontology) -> Ontology:
    """A copy of the ontology with every slot's list of values emptied.

    Values that came from customers' own words are not known to be the business's.
    """
    emptied = derived.model_copy(deep=True)
    for slot in (slot for domain in emptied.domains.values() for slot in domain.slots.values()):
        slot.values.clear()
    return emptied


def _notify_requirements(goals: Sequence[Goal]) -> None:
    """Print notices of how many goals need records on the bot's side, and how many need a judge."""
    if count := sum(bool(goal.variables) for goal in goals):
        print_notice(f"{count} goals need records on the bot's side. Their `variables` say which, for a set-up hook.")
    if count := sum(bool(goal.expect and goal.expect.criteria) for goal in goals):
        print_notice(f"{count} goals have `criteria`, and need --judge when they are run.")
