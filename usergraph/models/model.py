"""One way to call every kind of model."""

from dataclasses import dataclass, field
from typing import Any

from langchain_core.language_models import BaseLanguageModel, BaseLLM
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from usergraph.schema.dialogue import Usage

_CHARACTERS_A_TOKEN = 3
_ROOM_TO_ANSWER = 128


@dataclass(frozen=True)
class Call:
    """A prompt, and how to answer it.

    `cue` is the start of the answer, such as `CUSTOMER:`. `lines` is how many lines of it are wanted, which lets a
    local model stop there. `stop` ends the answer of a model that would otherwise run on.
    """

    prompt: str
    cue: str = ""
    seed: int = 0
    max_tokens: int | None = None
    lines: int | None = None
    stop: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.prompt}\n{self.cue}" if self.cue else self.prompt


@dataclass(frozen=True)
class Completion:
    text: str
    usage: Usage
    truncated: bool = False


@dataclass
class Model:
    """A LangChain model, called with nothing but the prompt. Subclasses know what else their provider takes."""

    llm: BaseLanguageModel[Any]
    context_window: int | None = None
    about: dict[str, Any] = field(default_factory=dict)
    """For the run's record: the settings and the version that were in force."""

    def load(self) -> None:
        """Do any slow preparation now, before the first dialogue."""

    def messages(self, call: Call) -> list[BaseMessage]:
        return [HumanMessage(call.text)]

    def arguments(self, call: Call) -> dict[str, Any]:
        return {}

    def render(self, call: Call) -> str:
        """Exactly what the model gets."""
        return call.text

    def count_tokens(self, call: Call) -> int:
        """An estimate on the high side. Asking LangChain would download a vocabulary."""
        return len(call.text) // _CHARACTERS_A_TOKEN

    def fits(self, call: Call) -> bool:
        room = call.max_tokens or _ROOM_TO_ANSWER
        return self.context_window is None or self.count_tokens(call) + room <= self.context_window

    async def complete(self, call: Call) -> Completion:
        if isinstance(self.llm, BaseLLM):
            result = await self.llm.agenerate([call.text], callbacks=_callbacks(), **self.arguments(call))
            counts = (result.llm_output or {}).get("token_usage", {})
            read, wrote = counts.get("prompt_tokens", 0), counts.get("completion_tokens", 0)
            text, details = result.generations[0][0].text, result.generations[0][0].generation_info or {}
        else:
            message: AIMessage = await self.llm.ainvoke(self.messages(call), **self.arguments(call))
            usage = message.usage_metadata
            read, wrote = (usage["input_tokens"], usage["output_tokens"]) if usage else (0, 0)
            text, details = str(message.text), message.response_metadata
        truncated = details.get("finish_reason") == "length"
        return Completion(text, Usage(calls=1, input_tokens=read, output_tokens=wrote), truncated)


def _callbacks() -> Any:
    """The trace that this call belongs to. `ainvoke` would find it unaided, but would drop the token counts."""
    from langchain_core.runnables import ensure_config

    return ensure_config().get("callbacks")
