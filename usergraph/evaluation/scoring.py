"""Scoring a finished dialogue: the goal's check, the judge, the readings, the verdict and the scorers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue, TypeAdapter

from usergraph.environments.environment import Toolkit
from usergraph.environments.instance import EnvironmentInstance
from usergraph.evaluation.judging import judge_dialogue
from usergraph.evaluation.scorer import Scorer
from usergraph.evaluation.verdict.criteria import criterion_check
from usergraph.evaluation.verdict.expected import word_checks
from usergraph.evaluation.verdict.own_checks import run_own_check
from usergraph.evaluation.verdict.set_up import environment_checks
from usergraph.evaluation.verdict.state import expected_state_keys
from usergraph.models.model import Model
from usergraph.reading.reader import Reader, with_readings
from usergraph.schema.act import Act
from usergraph.schema.database import Database
from usergraph.schema.dialogue import UNFINISHED, Check, Dialogue, Turn, reports_calls
from usergraph.schema.expect import Expect
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.secrets import describe_error, hide_in_options, hide_in_text, redacted
from usergraph.support.threads import run_in_thread, run_serially
from usergraph.values.index import as_table, indexed
from usergraph.values.mentions import spotter_for

_READER_FAILED = "The reader failed: "
# Kinds of check that are kept when the reader fails, since they cannot be made again from a stored dialogue.
_KEPT_KINDS = ("says", "never_says", "recommendation")
_LONGEST_ON_THE_LOOP = 10_000
_SCORES = TypeAdapter(dict[str, JsonValue])


@dataclass(frozen=True)
class Scoring:
    """A callable that scores finished dialogues, with the ontology, reader, database, scorers and judge it needs."""

    ontology: Ontology
    reader: Reader
    database: Database = field(default_factory=dict)
    read_acts: Callable[[Sequence[Turn]], list[list[Act]] | None] | None = None
    scorers: Mapping[str, Scorer] = field(default_factory=dict)
    judge: Model | None = None
    toolkit: Toolkit | None = None

    def __post_init__(self) -> None:
        """Turn the database's rows into tables that can be indexed."""
        object.__setattr__(self, "database", indexed(self.database))

    def build_indexes(self) -> None:
        """Build the indexes of the database and of the ontology's values now.

        Then no dialogue waits for them, and forked workers share them.
        """
        for domain, rows in self.database.items():
            as_table(rows).build_indexes(self.ontology.slots(domain))
        spotter_for(self.ontology)

    def may_look_at_bot(self, goal: Goal) -> bool:
        """Whether scoring runs a check, a scorer or an environment, any of which may need the bot's session open."""
        return bool(self.scorers or self.toolkit or (goal.expect and goal.expect.check))

    async def __call__(
        self, dialogue: Dialogue, session: Mapping[str, Any] | None = None, instance: EnvironmentInstance | None = None
    ) -> Dialogue:
        """The dialogue with its readings, verdict and scores, and with its secrets hidden after the checks.

        A step that fails leaves it unscored, with the reason, and the transcript is kept. An unfinished dialogue is
        only redacted. `session` is None for a stored dialogue. Otherwise it has arguments for the goal's `check`.
        `instance` is the environment that the dialogue was played in.
        """
        if dialogue.end_reason in UNFINISHED:
            return redacted(dialogue)
        hide_in_options(dialogue.goal.variables, keeps_ordinary=True)
        answers = await self._external_checks(dialogue, session)
        if dialogue.goal.environment or expected_state_keys(dialogue.goal):
            answers += await run_in_thread(lambda: environment_checks(dialogue, instance, self.toolkit))
        try:
            turns = await with_readings(dialogue.turns, dialogue.goal, self.ontology, self.reader)
        except Exception as error:
            unread = {"success": None, "blame": None, "unscored_reason": _READER_FAILED + describe_error(error)}
            own = dialogue.checks if session is None else word_checks(dialogue, dialogue.goal.expect or Expect())
            kept = [*(check for check in own if check.kind in _KEPT_KINDS), *answers]
            return redacted(dialogue.model_copy(update=unread | {"checks": kept, "slips": []}))
        read = dialogue.model_copy(update={"turns": turns})

        def score() -> Dialogue:
            """The dialogue with its verdict and scores, redacted."""
            return redacted(self._with_verdict_and_scores(read, answers, is_stored=session is None))

        # A thread costs more than a short dialogue's verdict, and a scorer may block for any time.
        is_quick = not (self.scorers or self.read_acts) and sum(len(turn.text) for turn in turns) < _LONGEST_ON_THE_LOOP
        return score() if is_quick else await run_serially(score)

    def _with_verdict_and_scores(self, dialogue: Dialogue, answers: list[Check], *, is_stored: bool) -> Dialogue:
        """The dialogue with its verdict, acts and scores. If a step raises, it is unscored, and names that step."""
        step = "The verdict"
        try:
            # The stored check stands where the user's ratings are no longer at hand.
            own = [s.recommendation(dialogue) for s in self.scorers.values() if hasattr(s, "recommendation")]
            own = own or [check for check in dialogue.checks if check.kind == "recommendation"]
            dialogue = judge_dialogue(dialogue, self.ontology, self.database, [*answers, *own], is_stored=is_stored)
            step = "Reading the acts"
            if read := self.read_acts and self.read_acts(dialogue.turns):
                pairs = zip(dialogue.turns, read, strict=True)
                dialogue.turns = [turn.model_copy(update={"acts": acts}) for turn, acts in pairs]
            for name, scorer in self.scorers.items():
                step = f"The scorer `{name}`"
                dialogue.scores = dialogue.scores | {name: dict(_SCORES.validate_python(scorer(dialogue)))}
        except Exception as error:
            dialogue.success = dialogue.blame = None
            dialogue.unscored_reason = f"{step} failed: {describe_error(error)}"
        return dialogue

    async def _external_checks(self, dialogue: Dialogue, session: Mapping[str, Any] | None) -> list[Check]:
        """The checks of the goal's `check` function and of its criteria, which are run unless they are stored.

        A stored `check` is kept even if undecided, since what it looked at is gone. An undecided criterion is judged
        again if there is a judge. Criteria are skipped after a `system_error`.
        """
        expect, stored = dialogue.goal.expect or Expect(), {(c.kind, c.about): c for c in dialogue.checks}
        answers = []
        if expect.check:
            answers.append(
                stored.get(("check", expect.check)) or await run_own_check(dialogue, expect.check, session or {})
            )
        for criterion in expect.criteria if dialogue.end_reason != "system_error" else ():
            earlier = stored.get(("criterion", hide_in_text(criterion)))
            is_settled = earlier and (earlier.passed is not None or not self.judge)
            answers.append(
                earlier if earlier and is_settled else await criterion_check(redacted(dialogue), criterion, self.judge)
            )
        return answers


def awaits_reader(dialogue: Dialogue) -> bool:
    """Whether the dialogue is unscored because its reader failed, and so may be scored once the reader works."""
    return (dialogue.unscored_reason or "").startswith(_READER_FAILED)


def expects_calls(goal: Goal) -> bool:
    """Whether the goal has a check that needs the bot's tool calls: of the calls themselves, or of the state."""
    expect = goal.expect or Expect()
    of_calls = (expect.tool_calls, expect.forbidden_tools, expect.order, expect.backed)
    return any(of_calls) or expect.allowed_tools is not None or bool(expected_state_keys(goal))


def with_calls_reported(dialogue: Dialogue) -> Dialogue:
    """The dialogue with empty `tool_calls` on each reply, if its goal checks calls and it has reported none.

    It is for a bot that is known to report its calls, so that a reply which came with none made none.
    """
    if not expects_calls(dialogue.goal) or reports_calls(dialogue):
        return dialogue
    turns = [
        turn.model_copy(update={"tool_calls": []}) if turn.speaker == "system" else turn for turn in dialogue.turns
    ]
    return dialogue.model_copy(update={"turns": turns})


def awaits_judge(dialogue: Dialogue) -> bool:
    """Whether the dialogue is unscored, and has a criterion that no judge has decided."""
    return dialogue.success is None and any(c.kind == "criterion" and c.passed is None for c in dialogue.checks)
