"""One way to call every kind of model."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, TypeVar

from langchain_core.language_models import BaseChatModel, BaseLanguageModel, BaseLLM
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import ensure_config
from pydantic import BaseModel

from usergraph.models.gate import Gate
from usergraph.schema.dialogue import Usage
from usergraph.schema.errors import SimulatorError
from usergraph.support.secrets import hide_in_text

T = TypeVar("T")
Form = TypeVar("Form", bound=BaseModel)
_CHARACTERS_A_TOKEN = 3
_ROOM_TO_ANSWER = 128
_FORM_TOKENS = 512


class FormError(SimulatorError):
    """The model's answer does not fit the form."""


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
    filtered: bool = False


@dataclass
class Model:
    """A LangChain model, called with nothing but the prompt. Subclasses know what else their provider takes."""

    llm: BaseLanguageModel[Any]
    context_window: int | None = None
    about: dict[str, Any] = field(default_factory=dict)
    """For the run's record: the settings and the version that were in force."""
    gate: Gate | None = field(default=None, kw_only=True)
    """None for a model that runs here."""
    only_chooses: ClassVar[bool] = False
    """Whether `fill` needs every field to be a choice among listed values."""

    @property
    def temperature(self) -> float | None:
        return getattr(self.llm, "temperature", None)

    @property
    def voice(self) -> "Model | None":
        """The same model with an adapter that phrases moves, if it has one."""
        return None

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

    def fits(self, call: Call, reserve: int = 0) -> bool:
        room = reserve + (call.max_tokens or _ROOM_TO_ANSWER)
        return self.context_window is None or self.count_tokens(call) + room <= self.context_window

    async def complete(self, call: Call) -> Completion:
        return await self._through_gate(lambda: self._complete(call))

    async def _through_gate(self, attempt: Callable[[], Awaitable[T]]) -> T:
        return await (self.gate.call(attempt) if self.gate else attempt())

    async def _complete(self, call: Call) -> Completion:
        if isinstance(self.llm, BaseLLM):
            # `ainvoke` would drop the token counts.
            result = await self.llm.agenerate(
                [call.text], callbacks=ensure_config().get("callbacks"), **self.arguments(call)
            )
            counts = (result.llm_output or {}).get("token_usage", {})
            read, wrote = counts.get("prompt_tokens", 0), counts.get("completion_tokens", 0)
            text, details = result.generations[0][0].text, result.generations[0][0].generation_info or {}
        else:
            message: AIMessage = await self.llm.ainvoke(self.messages(call), **self.arguments(call))
            read, wrote = _tokens(message)
            text, details = str(message.text), message.response_metadata
        usage, ending = Usage(calls=1, input_tokens=read, output_tokens=wrote), details.get("finish_reason")
        # What a filter has cut short is no turn.
        return Completion(
            "" if ending == "content_filter" else hide_in_text(text),
            usage,
            ending == "length",
            ending == "content_filter",
        )

    async def fill(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """The answer as a validated `form`: by structured output where the model has it, or else as JSON in text."""
        if (structured := self.structured(call, form)) is not None:
            answer: Any = await self._through_gate(lambda: structured.ainvoke(self.messages(call)))
            read, wrote = _tokens(answer["raw"])
            usage.add(Usage(calls=1, input_tokens=read, output_tokens=wrote))
            return _validated(form, lambda: answer["parsed"], answer["raw"].text)
        asked = f"{call.prompt}\n### FORM\nAnswer with one JSON object that fits this schema:\n"
        written = await self.complete(
            replace(call, prompt=asked + json.dumps(form.model_json_schema()), max_tokens=_FORM_TOKENS)
        )
        usage.add(written.usage)
        text = written.text.rpartition("</think>")[2]
        return _validated(form, lambda: json.loads(text[text.find("{") : text.rfind("}") + 1]), text)

    def structured(self, call: Call, form: type[BaseModel]) -> Any:
        """A runnable that gives `raw` and `parsed`, or None if the model has no structured output."""
        try:
            return (
                self.llm.with_structured_output(form, include_raw=True) if isinstance(self.llm, BaseChatModel) else None
            )
        except NotImplementedError:
            return None


def _tokens(message: AIMessage) -> tuple[int, int]:
    usage = message.usage_metadata
    return (usage["input_tokens"], usage["output_tokens"]) if usage else (0, 0)


def _validated(form: type[Form], parse: Callable[[], Any], text: str) -> Form:
    try:
        return form.model_validate(parse())
    except ValueError as error:
        raise FormError(f"The model's answer does not fit the form: {text[:200]!r}") from error
