"""Set-up and tear-down around each dialogue, for any bot."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from weakref import WeakValueDictionary

from usergraph.schema.database import Database
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.support.callbacks import Callback
from usergraph.support.secrets import describe_error, hide_in_options
from usergraph.systems.bot import Bot, BotReply, Session

Hook = Callable[[Session], Awaitable[Any]]


def python_hook(spec: Any, name: str, timeout: float) -> Hook:
    """A hook that calls the user's function with whichever of `session_id` and `variables` it asks for.

    `spec` is the function or its import path, and `name` its option, for an `InputError`. The hook raises
    `TimeoutError` after `timeout` seconds.
    """
    callback = Callback(spec, ("session_id", "variables"), f"system.{name}")
    return lambda session: asyncio.wait_for(callback(session.given()), timeout)


class AccountLocks:
    """A lock for each test account. Dialogues whose goals have the same variables share one, so they take turns."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def lock(self, variables: Mapping[str, Any]) -> asyncio.Lock:
        """The lock, not yet acquired, shared by all with these variables. With no variables it is a new one."""
        lock = asyncio.Lock()
        return self._locks.setdefault(json.dumps(variables, sort_keys=True), lock) if variables else lock


class HookedBot(Bot):
    """A wrapper that runs a set-up hook before each of a bot's dialogues, and a tear-down hook after it."""

    def __init__(self, bot: Bot, setup: Hook | None, teardown: Hook | None) -> None:
        self._bot, self._setup, self._teardown = bot, setup, teardown
        self.opens, self.goal_source, self.files, self.reachable = bot.opens, bot.goal_source, bot.files, bot.reachable
        self.takes_history, self.takes_tools, self._accounts = bot.takes_history, bot.takes_tools, AccountLocks()
        self.acts_by_tools, self._held_locks = bot.acts_by_tools, dict[str, asyncio.Lock]()
        self.url = bot.url

    def check_goal(self, goal: Goal) -> None:
        """Have the wrapped bot check the goal or, with a set-up hook, only remember the goal's secrets.

        A set-up hook may give the variables that a goal lacks.
        """
        if self._setup:
            self._bot.remember_secrets(goal.variables)
        else:
            self._bot.check_goal(goal)

    def learn(self, ontology: Ontology, database: Database) -> None:
        self._bot.learn(ontology, database)

    def load(self) -> None:
        self._bot.load()

    async def open(self, session: Session) -> None:
        """Take the account's lock, run the set-up hook, and open the wrapped bot.

        A dict from the hook is added to the session's variables, where the goal's own win.
        """
        lock = self._accounts.lock(session.variables)
        await lock.acquire()
        self._held_locks[session.id] = lock
        if isinstance(made := await _run_hook(self._setup, "set-up", session), dict):
            hide_in_options(made, keeps_ordinary=True)
            session.variables = made | session.variables
        await self._bot.open(session)

    async def reply(self, message: str | None, session: Session) -> BotReply:
        return await self._bot.reply(message, session)

    async def close(self, session: Session) -> None:
        """Run the tear-down hook, release the account's lock and close the wrapped bot, if `open` took the lock."""
        if lock := self._held_locks.pop(session.id, None):
            try:
                await _run_hook(self._teardown, "tear-down", session)
            finally:
                lock.release()
                await self._bot.close(session)


async def _run_hook(hook: Hook | None, name: str, session: Session) -> Any:
    """The hook's result, or None if there is no hook. Any error in it is raised as a `SetupError`."""
    try:
        return await hook(session) if hook else None
    except Exception as error:
        raise SetupError(f"The {name} hook failed: {describe_error(error)}") from error
