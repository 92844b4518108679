"""`usergraph score`: the verdict on dialogues that have already been had, here or elsewhere."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from usergraph.corpora.goal_files import as_goals, corpus_goals, read_goal_file
from usergraph.corpora.run_folder import DIALOGUES, RECORD, read_dialogues, read_record
from usergraph.corpora.source import GoalList
from usergraph.corpora.transcript import Transcript
from usergraph.corpora.transcripts import read_recorded
from usergraph.evaluation.diversity import Sampler
from usergraph.evaluation.likeness import ds_kl, is_wordless, profile
from usergraph.evaluation.own_checks import load_check
from usergraph.evaluation.scoring import Scoring
from usergraph.evaluation.summary import summarise
from usergraph.runs.casting import build_judge
from usergraph.runs.record import base_record
from usergraph.runs.run import Run
from usergraph.runs.settings import Settings
from usergraph.runs.store import open_store
from usergraph.runs.world import World, build_scorers
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Ontology
from usergraph.support.console import progress
from usergraph.support.secrets import hide_in_options
from usergraph.support.validation import suggest


@dataclass(frozen=True)
class Rescoring:
    dialogues: list[Dialogue]
    scoring: Scoring
    record: dict[str, Any]
    concurrency: int

    @classmethod
    def checked(cls, path: Path, goals: Path | None, against: Path | None, settings: Settings) -> Self:
        """Of `settings`, it takes the ontology, the judge, the scorers, the gate, `n` and the concurrency."""
        folder = path.parent if path.name == DIALOGUES else path
        stored = read_record(folder) if (folder / RECORD).exists() else None
        if stored:
            dialogues = list(read_dialogues(folder))
            if not dialogues:
                raise InputError(f"The run in {folder} has no dialogues.")
            source = as_goals({dialogue.id: dialogue.goal for dialogue in dialogues}.values(), folder)
            source.is_corpus = True
        else:
            transcripts, shape = read_recorded(path, "test")
            dialogues = _as_dialogues(transcripts)
            source = corpus_goals([transcript.goal for transcript in transcripts], path, shape)
        dialogues = dialogues[: settings.n]
        if goals:
            source = read_goal_file(goals)
            dialogues = _with_goals(dialogues, source)
        world = World.of(source, settings.ontology, (stored or {}).get("world"))
        ontology, database = world.ontology([dialogue.goal for dialogue in dialogues]), world.database
        if stored and settings.ontology is None and not world.name:
            database, kept = stored.get("database", {}), Ontology.model_validate(stored["ontology"])
            ontology = World(source, None, kept, {}, world.listed).ontology([]) if goals else kept
        for dialogue in dialogues:
            if not any(check.kind == "check" for check in dialogue.checks):
                load_check(dialogue.goal)
        judge = build_judge(settings, [dialogue.goal for dialogue in dialogues])
        scoring = Scoring(ontology, database, None, build_scorers(settings.scorer), judge)
        described = {key: settings.describe()[key] for key in ("ontology", "judge", "scorer", "min_success")}
        requested = stored["requested"] if stored and not settings.n else len(dialogues)
        record = base_record(scoring, world.name) | {"requested": requested} | _likeness(dialogues, ontology, against)
        described["against"] = against and against.name
        record["settings"] = (stored or {}).get("settings", {}) | described | {"transcripts": str(path)}
        return cls(
            dialogues,
            scoring,
            (stored or {"hashes": {}, "taxonomy": None, "model": None}) | record,
            settings.concurrency,
        )

    async def execute(self, out: Path | None, fresh: bool) -> Run:
        if out and not fresh and (out / RECORD).exists():
            raise InputError(f"{out} holds a run. Use another --out, or --fresh to replace it.")
        if self.scoring.judge:
            self.scoring.judge.load()
        room = asyncio.Semaphore(self.concurrency)
        with open_store(out, self.record, fresh) as store, progress("Dialogues", len(self.dialogues)) as advance:

            async def score(dialogue: Dialogue) -> Dialogue:
                async with room:
                    variables = dialogue.goal.variables
                    hidden = dialogue.goal.model_copy(update={"variables": hide_in_options(variables)})
                    scored = await self.scoring(dialogue.model_copy(update={"goal": hidden}), {"variables": variables})
                advance(1)
                return scored

            # All are scored before any is written, since `out` may be the folder that they came from.
            scored = await asyncio.gather(*map(score, self.dialogues))
            store.begin()
            for dialogue in scored:
                store.add(dialogue)
            store.end(summary := summarise(scored, self.record))
        return Run(out, self.record, summary, store.dialogues)


def _likeness(dialogues: list[Dialogue], ontology: Ontology, corpus: Path | None) -> dict[str, Any]:
    """Both sides' acts are read in the same way, unless one of them has nothing but acts."""
    humans = _as_dialogues(read_recorded(corpus, "test")[0]) if corpus else dialogues
    reading = None if is_wordless(dialogues) or is_wordless(humans) else ontology
    ours = profile(dialogues, reading)
    if not corpus:
        return {"likeness": ours, "people": None}
    theirs, samplers = profile(humans, reading), (Sampler(), Sampler())
    for sampler, group in zip(samplers, (dialogues, humans), strict=True):
        for dialogue in group:
            sampler.add(dialogue)
    return {
        "likeness": ours | {"people": theirs, "ds_kl": ds_kl(ours["acts"], theirs["acts"])},
        "people": samplers[1].at_size(samplers[0].measures()["words"] or 0),
    }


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


def _with_goals(dialogues: list[Dialogue], source: GoalList) -> list[Dialogue]:
    """By id. A file of one goal is every dialogue's, unless its id picks some out."""
    goals = {goal.id: goal for goal in source.goals(None, 0)}
    if len(goals) == 1 and not any(dialogue.id in goals for dialogue in dialogues):
        return [dialogue.model_copy(update={"goal": next(iter(goals.values()))}) for dialogue in dialogues]
    for number, dialogue in enumerate(dialogues, start=1):
        if dialogue.id not in goals:
            raise InputError(
                f"{source.file} has no goal `{dialogue.id}` for dialogue {number}. "
                f"Give each transcript its goal's `id`. {suggest(dialogue.id, list(goals)[:1000])[:300]}"
            )
    return [dialogue.model_copy(update={"goal": goals[dialogue.id]}) for dialogue in dialogues]
