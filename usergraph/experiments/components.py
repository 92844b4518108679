"""`usergraph components`: scoring a bot's modules against the labelled turns of a corpus."""

import inspect
import uuid
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from usergraph.corpora.sgd import labelled_sgd
from usergraph.corpora.shapes import detect_corpus_format
from usergraph.evaluation.metrics.actions import action_matches
from usergraph.evaluation.metrics.components import ComponentScores, TurnPlan
from usergraph.files.archives import read_data_file, report_format_errors
from usergraph.inputs.goal_files import read_goal_file
from usergraph.language.derivation import derive_ontology
from usergraph.preparation.goal_resources import GoalResources
from usergraph.preparation.settings import Settings
from usergraph.schema.act import Act
from usergraph.schema.database import Database, Row
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError, SetupError
from usergraph.schema.ontology import Ontology
from usergraph.support.callbacks import call_users_function
from usergraph.support.console import print_notice, progress_bar
from usergraph.support.plugins import find_plugin
from usergraph.support.secrets import describe_error
from usergraph.support.threads import for_each_concurrently
from usergraph.systems.bot import Bot, BotError, Session
from usergraph.systems.parts import BotModules, bot_modules_of
from usergraph.systems.specs import build_bot

_RETURN_TYPES: dict[str, tuple[TypeAdapter[Any], str]] = {
    "understand": (TypeAdapter(list[tuple[str, str, str, str]]), "a list of (intent, domain, slot, value)"),
    "track": (TypeAdapter(dict[str, dict[str, Any]]), "{domain: {slot: value}}"),
    "plan": (TypeAdapter(TurnPlan), "{intent, requested, call: {name, arguments}}"),
    "say": (TypeAdapter(str), "text"),
    "answer_with_results": (TypeAdapter(Turn), "a Turn"),
}


async def score_components(corpus: Path, settings: Settings, *, generates_history: bool = False) -> dict[str, Any]:
    """The bot's score in each component measure on the labelled `corpus`, with its interval, by the measure's name."""
    return (await collect_component_scores(corpus, settings, generates_history=generates_history)).figures()


async def collect_component_scores(
    corpus: Path, settings: Settings, *, generates_history: bool = False
) -> ComponentScores:
    """Run the bot on the first `settings.n` dialogues of `corpus`, and return its scores dialogue by dialogue.

    With `generates_history`, the bot's own replies take the place of the corpus's. A bot that does not expose its
    modules is sent the user's turns, and scored by its replies and its `state`. Raises `InputError` for an unsuitable
    corpus or option, and `SetupError` if the bot fails.
    """
    everything = _read_labelled_dialogues(corpus)
    source = read_goal_file(corpus)
    resources = GoalResources.of(source, None)
    # What the bot is told of SGD is its schema, without the values of the dialogues that it is scored on.
    known = resources.source.ontology() if resources.name else derive_ontology([], resources.given)
    dialogues, subject = everything[: settings.n], _load_modules_or_bot(settings, known, resources.database)
    states = (turn.state or {} for turns in everything for turn in turns)
    slots = {(domain, slot) for state in states for domain, held in state.items() for slot in held}
    marks = ComponentScores(resources.ontology([]), slots)

    if generates_history and isinstance(subject, BotModules) and not subject.answer_with_results:
        raise InputError("--history generated is for a tuned blackboard. Other bots' parts get the corpus's history.")

    async def score_one(number: int) -> None:
        """Score the bot on dialogue `number`, counting from 1, into `marks`. Any failure is a `SetupError`."""
        try:
            score_with: Any = (
                partial(_score_modules, generates=generates_history)
                if isinstance(subject, BotModules)
                else _score_by_replay
            )
            await score_with(subject, dialogues[number - 1], str(number), marks)
        except Exception as error:
            raise SetupError(f"The bot failed on dialogue {number}: {describe_error(error)}") from error
        advance(1)

    is_synchronous = isinstance(subject, BotModules) and not all(
        map(inspect.iscoroutinefunction, filter(None, subject))
    )
    with progress_bar("Dialogues", len(dialogues)) as advance:
        await for_each_concurrently(
            range(1, len(dialogues) + 1), score_one, 1 if is_synchronous else settings.concurrency
        )
    if marks.figures().get("slot_f1", {}).get("rate") == 0:
        some = ", ".join(map(".".join, sorted(slots)[:4]))
        print_notice(
            f"No value of the bot's state is right. Is it {{domain: {{slot: value}}}}, with slots such as {some}?"
        )
    return marks


def _read_labelled_dialogues(corpus: Path) -> list[list[Turn]]:
    """The labelled turns of each dialogue in a MultiWOZ or SGD corpus. Any other format is an `InputError`."""
    from usergraph.multiwoz.labels import labelled_multiwoz

    data = read_data_file(corpus)
    if (shape := detect_corpus_format(data)) not in ("multiwoz", "sgd"):
        raise InputError(f"{corpus} is neither MultiWOZ nor SGD, whose turns are labelled with acts and states.")
    with report_format_errors(corpus, f"in the format of {shape} throughout"):
        return list(labelled_sgd(data) if shape == "sgd" else labelled_multiwoz(data))


def _load_modules_or_bot(settings: Settings, ontology: Ontology, database: Database) -> Any:
    """The modules of the bot in `settings` if it exposes them, or else the bot itself, loaded."""
    target = settings.system.target
    if (
        isinstance(target, str)
        and target.startswith("python:")
        and (parts := bot_modules_of(find_plugin("systems", target)))
    ):
        return parts
    bot = build_bot(target, settings.system.options)
    bot.learn(ontology, database)
    bot.load()
    return bot_modules_of(bot) or bot


async def _score_modules(
    parts: BotModules, turns: Sequence[Turn], name: str, marks: ComponentScores, *, generates: bool
) -> None:
    """Call each of the bot's modules on the turns of one dialogue, and add the results to `marks` under `name`.

    The modules are its functions such as `understand`, `track` and `say`; any that it lacks is skipped. With
    `generates`, the replies of `answer_with_results` replace the corpus's in the history of later turns.
    """
    bare = [Turn(speaker=turn.speaker, text=turn.text) for turn in turns]
    for place, turn in enumerate(turns, start=1):
        if turn.speaker == "user" and turns[place:] and parts.answer_with_results:
            own = await _call_module(parts, "answer_with_results", bare[:place], _recorded_results(turns, place))
            marks.said(name, own.text, turns[place].text, None)
            for measure, is_right in action_matches(own.acts or [], turns[place].acts or []).items():
                marks.count(measure, name, is_right, 1)
            bare[place] = Turn(speaker="system", text=own.text) if generates else bare[place]
        if turn.speaker == "user" and parts.understand:
            heard = await _call_module(parts, "understand", bare[:place])
            marks.understood(name, [Act(*act) for act in heard], turn.acts or [])
        if turn.state is not None and parts.track:
            marks.tracked(name, await _call_module(parts, "track", bare[:place]), turn.state)
        if turn.details and parts.plan:
            calls = [call for answer in turns[place : place + 1] for call in answer.tool_calls or []]
            marks.planned(name, await _call_module(parts, "plan", bare[:place]), turn.details, next(iter(calls), None))
        if turn.speaker == "system" and turn.acts and parts.say:
            marks.said(name, await _call_module(parts, "say", turn.acts), turn.text, turn.acts)


def _recorded_results(turns: Sequence[Turn], place: int) -> dict[str, list[Row]]:
    """By tool name, the rows that the corpus's last call of it up to turn `place` returned, or else its first after.

    `place` is an index into `turns`, and that turn counts as up to it.
    """
    in_rising_rank = [*reversed(turns[place + 1 :]), *turns[: place + 1]]
    return {call["name"]: call["result"] for turn in in_rising_rank for call in turn.tool_calls or []}


async def _call_module(parts: BotModules, name: str, *given: Any) -> Any:
    """The validated result of the bot's module `name`. Raises `BotError` if it fails or returns the wrong type."""
    try:
        answer = await call_users_function(getattr(parts, name), *given)
    except Exception as error:
        raise BotError(f"`{name}` raised {describe_error(error)}") from error
    try:
        return _RETURN_TYPES[name][0].validate_python(answer)
    except ValidationError:
        raise BotError(f"`{name}` should give {_RETURN_TYPES[name][1]}, and gave {answer!r:.200}.") from None


async def _score_by_replay(bot: Bot, turns: Sequence[Turn], name: str, marks: ComponentScores) -> None:
    """Send one dialogue's user turns to the bot in a new session, and score its replies and any state into `marks`.

    `name` is the dialogue's number, which is also the session's seed.
    """
    session, states = Session(id=uuid.uuid4().hex, seed=int(name)), []
    try:
        await bot.open(session)
        if bot.opens:
            await bot.reply(None, session)
        for turn, human in pairwise(turns):
            if turn.speaker == "user":
                reply = await bot.reply(turn.text, session)
                marks.said(name, reply.reply, human.text, None)
                states.append((reply.state, turn.state or {}))
    finally:
        await bot.close(session)
    for state, labelled in states if any(state is not None for state, _ in states) else ():
        marks.tracked(name, state or {}, labelled)
