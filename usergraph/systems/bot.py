"""The interface of a bot under test, with its sessions and replies."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, JsonValue, ValidationError

from usergraph.environments.instance import EnvironmentInstance
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Usage
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology
from usergraph.schema.storable import storable
from usergraph.support.validation import explain_validation_error
from usergraph.transcripts.tool_calls import normalise_calls

LONGEST_REPLY = 100_000
_LARGEST_ANSWER = 2_000_000


class BotError(Exception):
    """A failure of the bot's: it could not be reached, timed out, or answered with something that is not a reply."""


class Session(BaseModel):
    """One dialogue, as far as the bot may know it. `seed` is for a bot that draws random numbers."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    id: str
    seed: int
    variables: dict[str, JsonValue] = {}
    history: list[dict[str, str]] = []
    """The goal's earlier turns, each with its `role` and `content`. A stateless function's bot adds this dialogue's."""
    issued: str | int | None = None
    """The id that the bot's server gave the dialogue, if it gives one."""
    environment: EnvironmentInstance | None = None
    move: str | None = None
    """The kind of the user's last move, if its strategy reports one. It stands in for a click, as on an approval."""
    final_state: Any = None
    """The whole of the bot's state, for a check, where the bot has more than it reports with a reply."""

    def given(self) -> dict[str, Any]:
        """The values that a hook or a check may ask for, by name.

        They are `session_id` (the server's, if it issued one), `variables` and, where they exist, `bot_state` and
        the environment's `state`.
        """
        given = {"session_id": self.id if self.issued is None else self.issued, "variables": self.variables}
        given |= {} if self.final_state is None else {"bot_state": self.final_state}
        return given | ({"state": self.environment.state} if self.environment else {})


def _join_lines(value: Any) -> Any:
    """A list or tuple of strings joined by newlines, "" for None, and any other value unchanged."""
    is_several = isinstance(value, list | tuple) and all(isinstance(part, str) for part in value)
    return "\n".join(value) if is_several else "" if value is None else value


def _parse_usage(usage: Any) -> Usage | None:
    """The token and call counts in a dict with OpenAI's or LangChain's keys, or None if it has no valid count.

    `calls` defaults to 1. Anything else that a bot calls `usage` is ignored.
    """
    given = usage if isinstance(usage, dict) else {}
    names = {"input_tokens": "prompt_tokens", "output_tokens": "completion_tokens", "calls": "calls"}
    found = {ours: given.get(ours, given.get(theirs)) for ours, theirs in names.items()}
    counts = {name: count for name, count in found.items() if isinstance(count, int) and 0 <= count < 10**12}
    return Usage(**{"calls": 1} | counts) if counts else None


def _normalise_calls(calls: Any) -> Any:
    """The tool calls in our own format, made safe to store.

    That is done after parsing, since arguments sent as JSON text show their depth only then.
    """
    return storable(normalise_calls(calls), mends_text=False)


class BotReply(BaseModel):
    """A bot's turn: its text, with any tool calls, state, token usage, and flags for ending and handing over."""

    model_config = ConfigDict(strict=True)

    reply: Annotated[str, BeforeValidator(_join_lines)]
    tool_calls: Annotated[list[dict[str, JsonValue]] | None, BeforeValidator(_normalise_calls)] = None
    state: dict[str, JsonValue] | None = None
    ended: bool = False
    handover: bool = False
    usage: Annotated[Usage | None, BeforeValidator(_parse_usage)] = None


def as_reply(answer: object) -> BotReply:
    """The `BotReply` for a string, a list of strings or `{reply, tool_calls, state, ended, handover, usage}`.

    A list is joined by newlines. A dict needs just one of those keys other than `usage`, and its other keys are
    ignored. Raises `BotError` for anything else, and for an answer that is malformed or too large.
    """
    if isinstance(answer, str | list | tuple):
        answer = {"reply": answer}
    if not isinstance(answer, dict) or not answer.keys() & BotReply.model_fields.keys() - {"usage"}:
        kind = "a dict without `reply`" if isinstance(answer, dict) else type(answer).__name__
        raise BotError(f"The bot answered with {kind}, not a string, a list of strings or {{reply: ...}}.")
    try:
        given = {key: storable(value, mends_text=False) for key, value in answer.items() if value is not None}
        reply = BotReply.model_validate({"reply": "", **given})
        size = len(reply.model_dump_json()) if len(reply.reply) <= LONGEST_REPLY else 0
    except ValidationError as error:
        raise BotError(
            f"The bot's answer is malformed: {explain_validation_error(error, BotReply.model_fields)}"
        ) from error
    except ValueError as error:
        raise BotError("The bot's answer is not valid Unicode.") from error
    if len(reply.reply) > LONGEST_REPLY:
        raise BotError(f"The bot's reply has {len(reply.reply):,} characters; the limit is {LONGEST_REPLY:,}.")
    if size > _LARGEST_ANSWER:
        raise BotError(f"The bot's tool calls and state have {size:,} characters; the limit is {_LARGEST_ANSWER:,}.")
    return reply


class Bot:
    """A system under test. One object serves every dialogue, and tells them apart by their sessions."""

    opens = False
    """Whether the bot speaks first, in which case its first message is None."""
    goal_source: str | None = None
    """The goal source whose ontology and scorers suit this bot, when the goals come from a file."""

    takes_history = False
    """Whether it can be handed a goal's `history`."""
    takes_tools = False
    """Whether it can reach an environment's tools."""
    acts_by_tools = True
    """Whether it is known to act only through tool calls, in a dialogue in which it reports them."""
    may_be_copied = False
    """Whether a copy in each worker process would behave like a single shared bot."""
    files: tuple[str, ...] = ()
    """Inputs whose contents may not change while a run is resumed."""
    url: str = ""
    """Where it is reached, if over a network. It may hold secrets."""

    reachable: Mapping[str, Sequence[str]] = {}
    """The `fields` of its state, as `domain.slot`, and the `actions` that it can call, if it knows them all."""

    def learn(self, ontology: Ontology, database: Database) -> None:
        """Take the ontology and database to serve, if the bot can serve any domain. By default it does nothing."""

    def check_goal(self, goal: Goal) -> None:
        """Raise `InputError` if the goal lacks something that this bot needs."""

    def remember_secrets(self, variables: Mapping[str, Any]) -> None:
        """Mark as secret the goal's variables that this bot sends as credentials. By default it does nothing."""

    def load(self) -> None:
        """Do any slow preparation now, before the first dialogue."""

    async def open(self, session: Session) -> None:
        """Get ready for a dialogue. Here as anywhere, a `SetupError` does not count as a failure of the bot."""

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The bot's reply to `message`, which is None when the bot speaks first. Subclasses must implement it."""
        raise NotImplementedError

    async def close(self, session: Session) -> None:
        """Forget the session. This is called once the dialogue is scored, even if `open` failed."""


@asynccontextmanager
async def reply_timeout(seconds: float) -> AsyncIterator[None]:
    """A context that cancels its block after `seconds` and raises `BotError`. Other timeouts pass through."""
    try:
        async with asyncio.timeout(seconds) as deadline:
            yield
    except TimeoutError:
        if deadline.expired():
            raise BotError(f"No reply within {seconds:g} s (system.timeout).") from None
        raise
