"""`--system openai:NAME`: a chat model behind an OpenAI-compatible endpoint, with a system prompt."""

from pathlib import Path
from typing import Any

from pydantic import NonNegativeFloat, PositiveFloat

from usergraph.corpora.documents import read_text
from usergraph.models.endpoint import OPENAI_URL, endpoint
from usergraph.models.options import given
from usergraph.schema.errors import InputError
from usergraph.systems.answers import found
from usergraph.systems.bot import Bot, BotError, Reply, Session, as_reply
from usergraph.systems.connector import Request
from usergraph.systems.transport import Line


class OpenAIBot(Bot):
    """Tool calls are recorded. Nothing runs them, so only the words go into the history."""

    may_be_copied = takes_history = True

    def __init__(
        self,
        name: str,
        /,
        prompt: str | None = None,
        prompt_file: str | None = None,
        base_url: str | None = None,
        api_key_env: str = "OPENAI_API_KEY",
        temperature: NonNegativeFloat | None = None,
        extra_body: dict[str, Any] | None = None,
        opens: bool = False,
        timeout: PositiveFloat = 120,
    ) -> None:
        if prompt and prompt_file:
            raise InputError("Give system.prompt or system.prompt_file, not both.")
        if prompt_file:
            prompt, self.files = read_text(Path(prompt_file).expanduser()), (prompt_file,)
        base_url, key, _ = endpoint(base_url, api_key_env, "system")
        self._url = f"{(base_url or OPENAI_URL).rstrip('/')}/chat/completions"
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._body = {"model": name, **given(temperature=temperature), **(extra_body or {})}
        self._opening = [{"role": "system", "content": prompt}] if prompt else []
        self._timeout, self.opens = timeout, opens
        self._histories: dict[str, list[dict[str, str]]] = {}

    async def reply(self, message: str | None, session: Session) -> Reply:
        history = self._histories.setdefault(session.id, [*self._opening, *session.history])
        history += [] if message is None else [{"role": "user", "content": message}]
        request = Request(url=self._url, headers=self._headers, body=self._body | {"messages": history})
        completion = await Line(self._timeout).send(request)
        if not isinstance(answer := found("choices[0].message", completion), dict):
            raise BotError("The bot's answer is not a chat completion.")
        said = {"reply": answer.get("content") or answer.get("refusal"), "tool_calls": answer.get("tool_calls") or []}
        reply = as_reply(said | {"usage": found("usage", completion)})
        history.append({"role": "assistant", "content": reply.reply})
        return reply

    async def close(self, session: Session) -> None:
        self._histories.pop(session.id, None)
