"""`usergraph score`: scoring existing dialogues, from a run folder or from transcripts."""

import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

from usergraph.environments.loading import load_toolkit
from usergraph.evaluation.disagreements import disagreements
from usergraph.evaluation.metrics.likeness import Profile
from usergraph.evaluation.metrics.summary import summarise
from usergraph.evaluation.scoring import Scoring, with_calls_reported
from usergraph.evaluation.verdict.own_checks import load_check
from usergraph.evaluation.verdict.policy import has_acted
from usergraph.inputs.goal_files import as_goals, corpus_goals, read_goal_file
from usergraph.inputs.goal_source import GoalList
from usergraph.inputs.transcript_files import read_recorded
from usergraph.preparation.goal_resources import GoalResources, build_scorers
from usergraph.preparation.prepared_run import build_judge
from usergraph.preparation.readers import default_reader, note_ambiguous_values, speaks_in_templates, with_date_order
from usergraph.preparation.settings import Settings, Spec
from usergraph.reading.reader import Reader
from usergraph.reading.specs import LOCAL, RULES, StoredReader, build_reader, load_reader
from usergraph.runs.record import base_record, coverage_targets
from usergraph.runs.run import Run, run_folder
from usergraph.runs.store import FolderStore, open_store
from usergraph.schema.dialogue import Dialogue, reports_calls
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Ontology
from usergraph.stored.database_file import stored_database
from usergraph.stored.run_folder import RECORD, natural_order, read_dialogues, read_record
from usergraph.support.console import progress_bar
from usergraph.support.threads import for_each_concurrently
from usergraph.support.validation import suggest_name
from usergraph.transcripts.transcript import Transcript

Dialogues = Callable[[], Iterable[Dialogue]]
_MOST_NAMED = 10


@dataclass(frozen=True)
class Rescoring:
    """One call of `usergraph score`: the dialogues, what scores them, and the record of the resulting run."""

    dialogues: Dialogues
    scoring: Scoring
    record: dict[str, Any]
    settings: Settings
    against: Path | None
    source: Path
    """The transcripts, or the run's folder."""
    goal_file: Path | None
    gaps: Sequence[str]
    earlier_reader: str | None = None
    """The stored run's reader, if another is reading it now."""
    disagreements: list[str] = field(default_factory=list)
    """A line for each place where the two readers differ, once the dialogues are scored."""

    @classmethod
    def checked(cls, path: Path, goals: Path | None, against: Path | None, settings: Settings) -> Self:
        """A job that scores the transcripts or the run at `path`. Raises `InputError` if the inputs do not fit.

        `goals` is a file whose goals replace the dialogues' own, by id; its only goal serves for all if none has its
        id. `against` is a corpus of people's dialogues. Of `settings`, it takes the ontology, environment, reader, date
        order, judge, scorers, `min_success`, `n` and concurrency.
        """
        recorded, source, stored = _load_recorded(path)
        if stored and stored.get("exploration") and settings.min_success is not None:
            raise InputError(f"{path} looked for failures on purpose, so it has no success rate for --min-success.")
        source = read_goal_file(goals) if goals else source
        by_id = {goal.id: goal for goal in source.goals(None, 0)}
        # A file's only goal applies to every dialogue, unless some dialogue has its id.
        is_for_all = bool(goals) and len(by_id) == 1 and not any(dialogue.id in by_id for dialogue in recorded())

        is_reporting = any(map(reports_calls, recorded()))
        # A run in the present format has already recorded whether the bot acts by tools.
        is_acting = (not stored or stored["format_version"] == 1) and any(map(has_acted, recorded()))

        def dialogues() -> Iterator[Dialogue]:
            """The first `n` recorded dialogues, with any goal file's goals and what is known of the bot's tool use.

            Raises `InputError` for a dialogue that the goal file has no goal for.
            """
            for number, dialogue in enumerate(islice(recorded(), settings.n), start=1):
                goal = next(iter(by_id.values())) if is_for_all else by_id.get(dialogue.id)
                if goals and goal is None:
                    raise InputError(
                        f"{source.file} has no goal `{dialogue.id}` for dialogue {number}. "
                        f"Give each transcript its goal's `id`. {suggest_name(dialogue.id, list(by_id)[:1000])[:300]}"
                    )
                dialogue = with_calls_reported(dialogue) if is_reporting else dialogue
                dialogue = dialogue.model_copy(update={"acts_by_tools": True}) if is_acting else dialogue
                yield dialogue.model_copy(update={"goal": goal}) if goals else dialogue

        resources = GoalResources.of(source, settings.ontology, (stored or {}).get("world"))
        ontology, database, count = resources.ontology([]), resources.database, 0
        if stored and settings.ontology is None and not resources.name:
            database, kept = stored_database(stored, run_folder(path)), Ontology.model_validate(stored["ontology"])
            ontology = GoalResources(source, None, kept, {}, resources.listed).ontology([]) if goals else kept
        unmet = dict.fromkeys(by_id if goals else ())
        for dialogue in dialogues():
            count += 1
            unmet.pop(dialogue.goal.id, None)
            if not any(check.kind == "check" for check in dialogue.checks):
                load_check(dialogue.goal)
        earlier = (stored or {}).get("settings", {}).get("date_order")
        order = settings.date_order or earlier
        note_ambiguous_values(resources.listed, ontology := with_date_order(ontology, order, earlier))
        reader, named = _choose_reader(settings.reader, stored)
        scorers, judge = build_scorers(settings.scorer), build_judge(settings, resources.listed)
        scoring = Scoring(ontology, reader, database, None, scorers, judge, load_toolkit(settings.environment))
        described = {key: settings.describe()[key] for key in ("ontology", "judge", "scorer", "min_success")}
        described |= {"reader": named, "date_order": order}
        described |= {"environment": settings.describe()["environment"]} if settings.environment else {}
        described |= {"transcripts": str(path), "against": against and against.name}
        record = (stored or {"hashes": {}, "taxonomy": None, "model": None}) | base_record(scoring, resources.name)
        record |= {"requested": stored["requested"] if stored and not settings.n else count, "people": None}
        record |= {"coverable": coverage_targets(source, scoring)} if goals or not stored else {}
        record["settings"] = (stored or {}).get("settings", {}) | described
        earlier = stored.get("reader", "the rules of format 1") if stored and settings.reader.target else None
        origin = run_folder(path) if stored else path
        gaps = list(_gaps(list(unmet), len(by_id), count, sum(1 for _ in recorded()) if settings.n else count))
        earlier = None if earlier == reader.name else earlier
        return cls(dialogues, scoring, record, settings, against, origin, goals, gaps, earlier)

    async def execute(self, out: Path | None, fresh: bool) -> Run:
        """Score all the dialogues and return them as a run, which is stored in `out` unless that is None.

        Raises `InputError` if `out` holds a run, unless `fresh`. All are scored, into a temporary file, before any is
        stored: `out` may be the folder that they came from.
        """
        if out and not fresh and (out / RECORD).exists():
            raise InputError(f"{out} holds a run. Use another --out, or --fresh to replace it.")
        is_in_place = bool(out and (out / RECORD).exists() and out.samefile(self.source))
        if out and is_in_place:
            self._keep_stored_settings(read_record(out, with_database=False)["settings"])
        humans = _load_recorded(self.against)[0] if self.against else None
        if self.scoring.judge:
            self.scoring.judge.load()
        is_worded = all(
            any(turn.text for d in side() for turn in d.turns) for side in filter(None, [self.dialogues, humans])
        )
        if is_worded and any(turn.reading is None or self.earlier_reader for d in self.dialogues() for turn in d.turns):
            load_reader(self.scoring.reader)
        ours, spool = Profile(self.scoring.ontology if is_worded else None), TemporaryFile()  # noqa: SIM115

        places: dict[int, int] = {}

        async def score(numbered: tuple[int, Dialogue]) -> None:
            """Score one dialogue into the temporary file, and add it to the likeness profile and the disagreements."""
            number, dialogue = numbered
            ours.add(scored := await self.scoring(dialogue))
            self.disagreements.extend(disagreements(dialogue, scored) if self.earlier_reader else ())
            places[number] = spool.tell()
            spool.write(scored.model_dump_json().encode() + b"\n")
            advance(1)

        def spooled() -> Iterator[Dialogue]:
            """The scored dialogues, read back from the temporary file in their original order."""
            for place in sorted(places):
                spool.seek(places[place])
                yield Dialogue.model_validate_json(spool.readline())

        inputs = [] if is_in_place else [self.source, self.goal_file, self.against, self.settings.ontology]
        with (
            open_store(out, self.record, fresh, inputs) as store,
            progress_bar("Dialogues", self.record["requested"]) as advance,
        ):
            await for_each_concurrently(
                enumerate(self.dialogues()), score, self.settings.concurrency if self._calls_model else 1
            )
            self.disagreements.sort(key=lambda line: natural_order((line, 0)))
            self.record.update(ours.against(humans()) if humans else {"likeness": ours.figures()})
            if is_in_place and isinstance(store, FolderStore):
                store.amend()
            else:
                store.begin()
            for dialogue in spooled() if out else ():
                store.add(dialogue)
            store.end(summary := summarise(spooled(), self.record))
        weakref.finalize(spooled, spool.close)
        return Run(out, self.record, summary, store.dialogues if out else spooled, _gaps=self.gaps)

    def _keep_stored_settings(self, stored: dict[str, Any]) -> None:
        """Merge the `stored` settings into the record, so that a run scored in its own folder can still be resumed.

        Nothing is merged if other goals or another ontology are given. Raises `InputError` if `-n` is.
        """
        if self.settings.n:
            raise InputError(f"-n would leave {self.source} scored in part. Use another --out, or leave -n out.")
        if not (self.goal_file or self.settings.ontology):
            given = {key: value for key, value in self.record["settings"].items() if value and key != "transcripts"}
            self.record["settings"] = stored | given | {"min_success": self.settings.min_success}

    @property
    def _calls_model(self) -> bool:
        """Whether there is a judge or any reader but `rules`, so that several dialogues at once are quicker."""
        return bool(self.scoring.judge) or not self.scoring.reader.name.startswith(f"{RULES}/")


def _gaps(unmet: Sequence[str], goals: int, scored: int, recorded: int) -> Iterator[str]:
    """A sentence for each thing that the results leave untested: goals without a transcript, transcripts past `-n`."""
    named = ", ".join(unmet[:_MOST_NAMED]) + ", ..." * (len(unmet) > _MOST_NAMED)
    if unmet:
        yield f"These results cover {goals - len(unmet)} of the {goals} goals. No dialogue is for: {named}."
    if scored < recorded:
        yield f"These results cover {scored} of the {recorded} dialogues."


def _choose_reader(given: Spec, stored: dict[str, Any] | None) -> tuple[Reader, dict[str, Any]]:
    """The reader to score with, and its entry for the record's settings.

    It is the `given` one, or else the `stored` run's, or else the default. If the run's is not a built-in one as
    shipped, its stored readings are used, so that no hosted model is called unasked.
    """
    settings = (stored or {}).get("settings", {})
    if given.target is None and stored and "reader" in stored:
        own = Spec.of(settings["reader"], "reader")
        is_ours = own.target in (LOCAL, RULES) and not (own.options and own.target == LOCAL)
        reader = build_reader(own.target, given.options) if is_ours else StoredReader(stored["reader"])
        return reader, settings["reader"]
    if given.target is None:
        given = Spec(RULES) if speaks_in_templates(settings.get("system", {}).get("name")) else default_reader(given)
    return build_reader(given.target, given.options), given.describe()


def _load_recorded(path: Path) -> tuple[Dialogues, GoalList, dict[str, Any] | None]:
    """A function that gives the dialogues at `path`, their goals, and the run's record, or None for transcripts.

    A run's dialogues are read anew on each call, to save memory. A run that has none is an `InputError`.
    """
    if not ((folder := run_folder(path)) / RECORD).exists():
        transcripts, shape = read_recorded(path, "test")
        dialogues = _as_dialogues(transcripts)
        return lambda: dialogues, corpus_goals([transcript.goal for transcript in transcripts], path, shape), None
    record, goals = read_record(folder), {dialogue.id: dialogue.goal for dialogue in read_dialogues(folder)}
    if not goals:
        raise InputError(f"The run in {folder} has no dialogues.")
    source = as_goals({goal.id: goal for goal in goals.values()}.values(), folder)
    source.is_corpus = True
    return partial(read_dialogues, folder), source, record


def _as_dialogues(transcripts: Sequence[Transcript]) -> list[Dialogue]:
    """The transcripts as dialogues. Those with the same goal id are its trials, and a missing end is `user_done`.

    Trials keep their numbers if all have distinct ones, and are otherwise numbered in order. A transcript's own verdict
    goes into `scores["recorded"]["success"]`, and the dialogue's `success` stays unset.
    """
    seen: Counter[str] = Counter()
    dialogues, keys = [], Counter((transcript.goal.id, transcript.trial) for transcript in transcripts)
    is_numbered = all(trial is not None and count == 1 for (_, trial), count in keys.items())
    for goal, turns, trial, end_reason, success in transcripts:
        number = (trial or 0) if is_numbered else seen[goal.id]
        dialogues.append(
            Dialogue(id=goal.id, trial=number, goal=goal, turns=turns, end_reason=end_reason or "user_done")
        )
        dialogues[-1].scores = {} if success is None else {"recorded": {"success": success}}
        seen[goal.id] += 1
    return dialogues
