"""Playing dialogues in this process. Every engine ends in one of these."""

from collections.abc import Callable
from dataclasses import replace

from usergraph.graph.dialogue import build_dialogue_graph, memory_checkpointer
from usergraph.graph.state import DialogueContext
from usergraph.runs.engines.wizard import Wizard
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.support.console import notice
from usergraph.support.scheduling import take_head_start
from usergraph.support.secrets import redacted, without_secrets
from usergraph.systems.human import HumanBot
from usergraph.tracing.tracer import Tracing

HangUp = Callable[[], object] | None


class Engine:
    has_left = False
    """Whether a person who plays the bot has had enough."""

    async def start(self) -> None:
        pass

    async def play(self, goal: Goal, trial: int, on_hang_up: HangUp = None) -> Dialogue:
        """The dialogue, scored. `on_hang_up` may be called before that, once the bot is done with it."""
        raise NotImplementedError

    async def stop(self) -> None:
        pass


class LocalEngine(Engine):
    def __init__(self, context: DialogueContext, tracing: Tracing) -> None:
        is_human = isinstance(context.bot, HumanBot)
        self._context, self._tracing = context, tracing
        self._graph = build_dialogue_graph(context, memory_checkpointer() if is_human else None)
        self._wizard = Wizard(self._graph) if is_human else None

    async def play(self, goal: Goal, trial: int, on_hang_up: HangUp = None) -> Dialogue:
        """A trace shows the graph's input and not its context, so that is where the goal's secrets go."""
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
        await close_sessions(self._context, list(self._context.sessions))
        self._tracing.finish()


async def close_sessions(context: DialogueContext, ids: list[str]) -> None:
    """Those that a stopped dialogue has left open."""
    for session in filter(None, (context.sessions.pop(id_, None) for id_ in ids)):
        context.originals.pop(session.id, None)
        try:
            await context.bot.close(session)
        except SetupError as error:
            notice(str(error))


def share_rate(context: DialogueContext, rpm: float | None, processes: int = 1) -> None:
    for model in (context.model, context.scoring.judge, getattr(context.scoring.reader, "model", None)):
        if model and model.limiter and rpm:
            model.limiter.rpm = rpm / processes


def unplayed(goal: Goal, trial: int, error: str) -> Dialogue:
    return redacted(Dialogue(id=goal.id, trial=trial, goal=goal, turns=[], end_reason="simulator_error", error=error))
