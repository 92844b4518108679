"""`usergraph score`: the verdict on dialogues that have already been had, here or elsewhere."""

import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

from usergraph.corpora.goal_files import as_goals, corpus_goals, read_goal_file
from usergraph.corpora.run_folder import RECORD, read_dialogues, read_record
from usergraph.corpora.source import GoalList
from usergraph.corpora.transcript import Transcript
from usergraph.corpora.transcripts import read_recorded
from usergraph.evaluation.likeness import Profile
from usergraph.evaluation.own_checks import load_check
from usergraph.evaluation.scoring import Scoring
from usergraph.evaluation.summary import summarise
from usergraph.runs.casting import build_judge
from usergraph.runs.record import base_record
from usergraph.runs.run import Run, run_folder
from usergraph.runs.settings import Settings
from usergraph.runs.store import open_store
from usergraph.runs.world import World, build_scorers
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Ontology
from usergraph.support.console import progress
from usergraph.support.secrets import without_secrets
from usergraph.support.threads import for_each
from usergraph.support.validation import suggest

Dialogues = Callable[[], Iterable[Dialogue]]


@dataclass(frozen=True)
class Rescoring:
    dialogues: Dialogues
    scoring: Scoring
    record: dict[str, Any]
    settings: Settings
    against: Path | None

    @classmethod
    def checked(cls, path: Path, goals: Path | None, against: Path | None, settings: Settings) -> Self:
        """Of `settings`, it takes the ontology, the judge, the scorers, the gate, `n` and the concurrency."""
        recorded, source, stored = _recorded(path)
        source = read_goal_file(goals) if goals else source
        by_id = {goal.id: goal for goal in source.goals(None, 0)}
        # A file of one goal is every dialogue's, unless its id picks some out.
        is_for_all = bool(goals) and len(by_id) == 1 and not any(dialogue.id in by_id for dialogue in recorded())

        def dialogues() -> Iterator[Dialogue]:
            for number, dialogue in enumerate(islice(recorded(), settings.n), start=1):
                goal = next(iter(by_id.values())) if is_for_all else by_id.get(dialogue.id)
                if goals and goal is None:
                    raise InputError(
                        f"{source.file} has no goal `{dialogue.id}` for dialogue {number}. "
                        f"Give each transcript its goal's `id`. {suggest(dialogue.id, list(by_id)[:1000])[:300]}"
                    )
                yield dialogue.model_copy(update={"goal": goal}) if goals else dialogue

        world = World.of(source, settings.ontology, (stored or {}).get("world"))
        ontology, database, count = world.ontology([]), world.database, 0
        if stored and settings.ontology is None and not world.name:
            database, kept = stored.get("database", {}), Ontology.model_validate(stored["ontology"])
            ontology = World(source, None, kept, {}, world.listed).ontology([]) if goals else kept
        for dialogue in dialogues():
            count += 1
            if not any(check.kind == "check" for check in dialogue.checks):
                load_check(dialogue.goal)
        scoring = Scoring(ontology, database, None, build_scorers(settings.scorer), build_judge(settings, world.listed))
        described = {key: settings.describe()[key] for key in ("ontology", "judge", "scorer", "min_success")}
        described |= {"transcripts": str(path), "against": against and against.name}
        record = (stored or {"hashes": {}, "taxonomy": None, "model": None}) | base_record(scoring, world.name)
        record |= {"requested": stored["requested"] if stored and not settings.n else count, "people": None}
        record["settings"] = (stored or {}).get("settings", {}) | described
        return cls(dialogues, scoring, record, settings, against)

    async def execute(self, out: Path | None, fresh: bool) -> Run:
        """All are scored, into a temporary file, before any is stored: `out` may be the folder that they came from."""
        if out and not fresh and (out / RECORD).exists():
            raise InputError(f"{out} holds a run. Use another --out, or --fresh to replace it.")
        humans = _recorded(self.against)[0] if self.against else None
        if self.scoring.judge:
            self.scoring.judge.load()
        is_worded = all(
            any(turn.text for d in side() for turn in d.turns) for side in filter(None, [self.dialogues, humans])
        )
        ours, spool = Profile(self.scoring.ontology if is_worded else None), TemporaryFile()  # noqa: SIM115

        async def score(dialogue: Dialogue) -> None:
            hidden = dialogue.model_copy(update={"goal": without_secrets(dialogue.goal)})
            ours.add(scored := await self.scoring(hidden, {"variables": dialogue.goal.variables}))
            spool.write(scored.model_dump_json().encode() + b"\n")
            advance(1)

        def spooled() -> Iterator[Dialogue]:
            spool.seek(0)
            return map(Dialogue.model_validate_json, spool)

        with open_store(out, self.record, fresh) as store, progress("Dialogues", self.record["requested"]) as advance:
            await for_each(self.dialogues(), score, self.settings.concurrency if self.scoring.judge else 1)
            self.record.update(ours.against(humans()) if humans else {"likeness": ours.figures()})
            store.begin()
            for dialogue in spooled() if out else ():
                store.add(dialogue)
            store.end(summary := summarise(spooled(), self.record))
        weakref.finalize(spooled, spool.close)
        return Run(out, self.record, summary, store.dialogues if out else spooled)


def _recorded(path: Path) -> tuple[Dialogues, GoalList, dict[str, Any] | None]:
    """The dialogues, their goals, and the record if they are a run's, which is read anew each time to save memory."""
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
    """Those of one id are its trials. A transcript that does not say how it ended is taken to be whole."""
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
