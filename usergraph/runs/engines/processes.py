"""Worker processes, for when one core is the limit. A bot that may keep state of its own stays in the first process."""

import asyncio
import gc
import multiprocessing
import os
import signal
import socket
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from langsmith.utils import tracing_is_enabled

from usergraph.graph.state import DialogueContext
from usergraph.preparation.settings import Settings
from usergraph.runs.engines.channel import Channel, WorkerLost
from usergraph.runs.engines.local import (
    Engine,
    HangUp,
    LocalEngine,
    close_sessions,
    share_rate_limit,
    unplayed_dialogue,
)
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice
from usergraph.support.plugins import installed_plugins
from usergraph.support.secrets import remember_secret, remembered_secrets
from usergraph.support.threads import has_other_threads
from usergraph.systems.bot import Bot, BotReply, Session
from usergraph.systems.human import HumanBot
from usergraph.tracing.tracer import Tracing

_FEWEST_DIALOGUES = 128
# With a hosted model, one core keeps up with about this many dialogues at once.
_AT_ONCE_A_CORE = 16


def worker_count(settings: Settings, context: DialogueContext, goals: Sequence[Goal], dialogues: int) -> int:
    """How many worker processes to use. 1 or less means that the dialogues are played in this process.

    It is 1 off Linux, with torch loaded, a person as the bot, tracing or an `expect.check`. Otherwise `--workers`
    decides, up to the concurrency. Without that flag, workers are used only for 128 dialogues or more, with no `--rpm`,
    and only if no code of the user's would run in them.
    """
    obstacles = {
        "this system cannot fork safely": sys.platform != "linux",
        "torch is loaded, and uses all cores by itself": "torch" in sys.modules,
        "a person plays the bot": isinstance(context.bot, HumanBot),
        "the run is traced": bool(tracing_is_enabled()),
        "a check must see the bot's own process": any(goal.expect and goal.expect.check for goal in goals),
    }
    if obstacle := next((reason for reason, applies in obstacles.items() if applies), None):
        if (settings.workers or 1) > 1:
            print_notice(f"--workers has no effect: {obstacle}.")
        return 1
    if settings.workers:
        return min(settings.workers, settings.concurrency, dialogues)
    specs = [
        spec for spec in (settings.strategy, context.model and settings.model, settings.reader, settings.judge) if spec
    ]
    is_ours = all(isinstance(spec.target, str) and "python:" not in str(spec.describe()) for spec in specs)
    is_ours &= all(isinstance(scorer, str) and scorer in installed_plugins("scorers") for scorer in settings.scorer)
    if not is_ours or settings.environment or dialogues < _FEWEST_DIALOGUES or has_other_threads() or settings.rpm:
        return 1
    wanted = settings.concurrency // (_AT_ONCE_A_CORE if context.model else 1)
    return min(len(os.sched_getaffinity(0)), wanted, dialogues // (_FEWEST_DIALOGUES // 2))


class ProcessEngine(Engine):
    """The engine that plays dialogues in `count` forked worker processes."""

    def __init__(self, context: DialogueContext, goals: Sequence[Goal], record: Mapping[str, Any], count: int) -> None:
        self._context, self._goals, self._record, self._count = (
            context,
            {goal.id: goal for goal in goals},
            record,
            count,
        )
        self._load = Counter[Channel]()
        self._secrets_sent: dict[int, set[str]] = defaultdict(set)
        self._sessions: dict[int, set[str]] = defaultdict(set)
        self._on_hang_up: dict[tuple[str, int], HangUp] = {}
        self._watchers: list[asyncio.Task[None]] = []
        self._processes: list[Any] = []

    async def start(self) -> None:
        """Fork the workers, and open a channel to each."""
        # The collector would otherwise walk all that is imported, again and again, in every process.
        gc.freeze()
        ends: list[socket.socket] = []
        for _ in range(self._count):
            ours, theirs = socket.socketpair()
            ends.append(ours)
            self._processes.append(
                multiprocessing.get_context("fork").Process(target=self._worker_main, args=[theirs, ends])
            )
            self._processes[-1].start()
            theirs.close()
        for number, end in enumerate(ends):
            self._load[channel := Channel(end, partial(self._serve_worker, number))] = 0
            self._watchers.append(asyncio.create_task(self._close_sessions_on_exit(await channel.open(), number)))

    async def play(self, goal: Goal, trial: int, on_hang_up: HangUp = None) -> Dialogue:
        """The scored dialogue, played on the least busy worker, and again on another if that one dies.

        With no worker left, the result is an empty dialogue with a `simulator_error`.
        """
        while alive := [channel for channel in self._load if not channel.is_lost]:
            self._load[channel := min(alive, key=self._load.__getitem__)] += 1
            self._on_hang_up[goal.id, trial] = on_hang_up
            try:
                return Dialogue.model_validate_json(await channel.call(goal.id, trial, bool(on_hang_up)))
            except WorkerLost:
                continue
            finally:
                self._load[channel] -= 1
                del self._on_hang_up[goal.id, trial]
        return unplayed_dialogue(goal, trial, "Every worker process has died. Try --workers 1.")

    async def stop(self) -> None:
        """Kill the workers, and wait until the bot sessions that they left open here are closed."""
        for process in self._processes:
            process.kill()
        await asyncio.gather(*self._watchers)
        for process in self._processes:
            process.join()
        gc.unfreeze()

    async def _close_sessions_on_exit(self, listening: asyncio.Task[None], number: int) -> None:
        """Wait until worker `number` has gone, then close the bot sessions that it left open in this process."""
        await listening
        await close_sessions(self._context, list(self._sessions[number]))

    async def _serve_worker(self, number: int, step: str, session_id: str, given: Any) -> Any:
        """Answer a call from worker `number`, whose `step` is "open", "reply", "close" or "hang up".

        The first three go to the bot in this process. "reply" returns the reply as JSON, with the secrets that the
        worker has not been sent yet. "hang up" calls the dialogue's `on_hang_up`.
        """
        bot, sessions = self._context.bot, self._context.sessions
        if step == "reply":
            message, sessions[session_id].move = given
            reply = await bot.reply(message, sessions[session_id])
            # The worker's checks see the real words, so it must learn the secrets that hooks and requests have made.
            secrets = remembered_secrets() - self._secrets_sent[number]
            self._secrets_sent[number] |= secrets
            return [reply.model_dump_json(exclude_none=True), list(secrets)]
        if step == "hang up":
            return hang_up() if (hang_up := self._on_hang_up.get(tuple(given))) else None
        if step == "open":
            self._sessions[number].add(session_id)
            return await bot.open(sessions.setdefault(session_id, Session.model_validate(given)))
        self._sessions[number].discard(session_id)
        return await bot.close(sessions.pop(session_id))

    def _worker_main(self, connection: socket.socket, others: list[socket.socket]) -> None:
        """Run a forked worker: play the dialogues asked for over `connection`, and exit when the parent process ends.

        `others` are the parent's ends of the sockets, which the worker closes so that it notices any end of the parent.
        """
        for other in others:
            other.close()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        gc.set_threshold(20_000)

        async def play(goal_id: str, trial: int, reports_hang_up: bool) -> str:
            """Play one dialogue and return it as JSON. With `reports_hang_up`, tell the parent once the bot is done."""
            report = partial(channel.tell, "hang up", "", [goal_id, trial]) if reports_hang_up else None
            return (await engine.play(self._goals[goal_id], trial, report)).model_dump_json()

        async def serve() -> None:
            """Answer the parent's calls until it has gone, then exit this process at once."""
            await (await channel.open())
            os._exit(0)

        channel, context = Channel(connection, play), self._context
        share_rate_limit(context, self._record["settings"]["rpm"], self._count)
        bot = context.bot if context.bot.may_be_copied else _ParentBotProxy(channel, context.bot)
        engine = LocalEngine(replace(context, bot=bot), Tracing(self._record))
        import uvloop  # It saves an eighth of the processor's time.

        uvloop.run(serve())


class _ParentBotProxy(Bot):
    """A worker's stand-in for a bot that stays in the parent process, to which it forwards each call."""

    def __init__(self, channel: Channel, bot: Bot) -> None:
        self._channel, self.opens, self.acts_by_tools = channel, bot.opens, bot.acts_by_tools

    async def open(self, session: Session) -> None:
        """Open the session on the bot in the parent process."""
        await self._channel.call("open", session.id, session.model_dump())

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The reply of the bot in the parent process. The secrets that come with it are registered in this one."""
        reply, secrets = await self._channel.call("reply", session.id, [message, session.move])
        for secret in secrets:
            remember_secret(secret)
        return BotReply.model_validate_json(reply)

    async def close(self, session: Session) -> None:
        """Close the session on the bot in the parent process."""
        await self._channel.call("close", session.id, None)
