"""The base of all engines, and the one that plays dialogues in this process, which the others' workers use too."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from usergraph.graph.dialogue import build_dialogue_graph, memory_checkpointer
from usergraph.graph.state import DialogueContext
from usergraph.runs.engines.wizard import Wizard
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice
from usergraph.support.scheduling import take_head_start
from usergraph.support.secrets import redacted, without_secrets
from usergraph.systems.bot import Session
from usergraph.systems.human import HumanBot
from usergraph.tracing.tracer import Tracing

HangUp = Callable[[], object] | None


class Engine:
    """The base class of what plays a run's dialogues. It serves as it is for a run with nothing to play."""

    has_left = False
    """Whether the person who plays the bot has ended the input, so that no more dialogues can start."""

    async def start(self) -> None:
        """Start any workers, before the first dialogue. By default it does nothing."""

    async def play(self, goal: Goal, trial: int, on_hang_up: HangUp = None) -> Dialogue:
        """Play one trial of `goal`, and return the scored dialogue. Subclasses implement it.

        `on_hang_up` may be called before the scoring, once the bot's session is closed.
        """
        raise NotImplementedError

    async def stop(self) -> None:
        """Stop any workers and close open sessions, after the last dialogue. By default it does nothing."""


class LocalEngine(Engine):
    """The engine that plays dialogues in this process, through the terminal if a person plays the bot."""

    def __init__(self, context: DialogueContext, tracing: Tracing) -> None:
        is_human = isinstance(context.bot, HumanBot)
        self._context, self._tracing = context, tracing
        self._graph = build_dialogue_graph(context, memory_checkpointer() if is_human else None)
        self._wizard = Wizard(self._graph) if is_human else None

    async def play(self, goal: Goal, trial: int, on_hang_up: HangUp = None) -> Dialogue:
        """Run the dialogue graph for one trial of `goal`, report the result to any tracing, and return the dialogue.

        A trace shows the graph's input and not its context, so the goal's secrets go only into the context.
        """
        given, config = {"goal": without_secrets(goal), "trial": trial}, self._tracing.config(goal, trial)
        context = replace(self._context, goal=goal, on_hang_up=on_hang_up)
        await take_head_start()
        if self._wizard:
            dialogue = await self._wizard.play(given, config, context)
            self.has_left = self._wizard.has_left
        else:
            dialogue = (await self._graph.ainvoke(given, config, context=context, version="v2")).value["dialogue"]
        self._tracing.report(dialogue, config)
        return dialogue

    async def stop(self) -> None:
        """Close the bot sessions that are still open, and finish the tracing."""
        await close_sessions(self._context, list(self._context.sessions))
        self._tracing.finish()


async def close_sessions(context: DialogueContext, ids: list[str]) -> None:
    """Close and forget those of the bot sessions `ids` that are still open, all at once. A `SetupError` is printed."""

    async def close(session: Session) -> None:
        """Close one session and forget its secrets."""
        context.originals.pop(session.id, None)
        try:
            await context.bot.close(session)
        except SetupError as error:
            print_notice(str(error))

    await asyncio.gather(*map(close, filter(None, (context.sessions.pop(id_, None) for id_ in ids))))


def share_rate_limit(context: DialogueContext, rpm: float | None, processes: int = 1) -> None:
    """Limit each hosted model (simulator, judge, reader) to `rpm / processes` requests a minute, if `rpm` is set."""
    for model in (context.model, context.scoring.judge, getattr(context.scoring.reader, "model", None)):
        if model and model.limiter and rpm:
            model.limiter.rpm = rpm / processes


def unplayed_dialogue(goal: Goal, trial: int, error: str) -> Dialogue:
    """A dialogue with no turns that ends in a `simulator_error` with the message `error`, and has secrets hidden."""
    return redacted(Dialogue(id=goal.id, trial=trial, goal=goal, turns=[], end_reason="simulator_error", error=error))
