"""One way to call every kind of model."""

import json
import warnings
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, TypeVar

from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import BaseChatModel, BaseLanguageModel, BaseLLM
from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages
from langchain_core.runnables import ensure_config
from pydantic import BaseModel

from usergraph.models.endings import ending_of
from usergraph.models.forms import form_in, starts_with_object
from usergraph.models.options import Sampling
from usergraph.models.retries import RetryLimiter
from usergraph.models.thinking import has_thought, without_thoughts
from usergraph.schema.dialogue import Usage
from usergraph.schema.errors import SimulatorError
from usergraph.schema.storable import storable, well_formed
from usergraph.support.secrets import hide_in_text

T = TypeVar("T")
Form = TypeVar("Form", bound=BaseModel)
_CHARACTERS_PER_TOKEN = 3
_ROOM_TO_ANSWER = 128
_FORM_TOKENS = 512


class FormError(SimulatorError):
    """The model's answer does not fit the form."""


class Message(NamedTuple):
    """One chat message, whose `role` is "system", "user" or "assistant"."""

    role: str
    text: str


@dataclass(frozen=True)
class Call:
    """A prompt, and how to answer it.

    `cue` is the start of the answer, such as `CUSTOMER:`. `lines` is how many lines of it are wanted, which lets a
    local model stop there. `stop` ends the answer of a model that would otherwise run on. `max_tokens` caps the answer,
    unless a hosted model was given a limit of its own, or the model needs the room to think. `earlier` are the chat's
    messages before the prompt. `choices` are the only answers allowed, which a local model alone can keep to.
    """

    prompt: str
    cue: str = ""
    seed: int = 0
    max_tokens: int | None = None
    lines: int | None = None
    stop: tuple[str, ...] = ()
    earlier: tuple[Message, ...] = ()
    sampling: Sampling = field(default_factory=Sampling)
    choices: tuple[str, ...] = ()

    @property
    def whole_prompt(self) -> str:
        """The prompt as one text for a model without chat. Without earlier messages, it is just `prompt`.

        With them, it is a `role: text` line for each and for the prompt, and then `assistant:`.
        """
        if not self.earlier:
            return self.prompt
        return "\n".join([*(f"{role}: {text}" for role, text in (*self.earlier, ("user", self.prompt))), "assistant:"])

    @property
    def text(self) -> str:
        """The whole prompt and then the cue, as one string."""
        return self.append_cue(self.whole_prompt)

    def append_cue(self, prompt: str) -> str:
        """`prompt`, with the cue on a new line after it if there is one."""
        return f"{prompt}\n{self.cue}" if self.cue else prompt

    def with_schema(self, form: type[BaseModel]) -> "Call":
        """A copy of this call whose prompt also asks for a JSON object that fits the schema of `form`."""
        asked = f"{self.prompt}\n### FORM\nAnswer with one JSON object that fits this schema:\n"
        return replace(self, prompt=asked + json.dumps(form.model_json_schema()))


@dataclass(frozen=True)
class ModelOutput:
    """A model's answer, with its token usage and whether a token limit or a content filter cut it short."""

    text: str
    usage: Usage
    truncated: bool = False
    filtered: bool = False
    truncated_by_thinking: bool = False


@dataclass
class Model:
    """A LangChain model, called with nothing but the prompt. Subclasses know what else their provider takes."""

    llm: BaseLanguageModel[Any]
    context_window: int | None = None
    about: dict[str, Any] = field(default_factory=dict)
    """For the run's record: the settings and the version that were in force."""
    limiter: RetryLimiter | None = field(default=None, kw_only=True)
    """Retries and paces the calls. None for a local model."""
    max_tokens: int | None = field(default=None, kw_only=True)
    """The limit on an answer whose call has no cap, if one is known."""
    keeps_limit: bool = field(default=False, kw_only=True)
    """Whether the user set that limit, so that no call's cap replaces it."""
    thinks: bool = field(default=False, kw_only=True)
    """Whether it is known to think before it answers, so that no call's cap lowers the limit."""
    only_chooses: ClassVar[bool] = False
    """Whether `fill` needs every field to be a choice among listed values."""

    @property
    def temperature(self) -> float | None:
        """The LangChain model's temperature, or None if it has none set."""
        return getattr(self.llm, "temperature", None)

    def load(self) -> None:
        """Do any slow preparation now, before the first dialogue."""

    def llm_for(self, call: Call) -> BaseLanguageModel[Any]:
        """The LangChain model that answers this call."""
        return self.llm

    def messages(self, call: Call) -> list[BaseMessage]:
        """The call as LangChain messages: the earlier ones, and then the prompt with its cue as the user's."""
        return convert_to_messages([*call.earlier, ("user", call.append_cue(call.prompt))])

    def sampling_options(self) -> set[str]:
        """The names of the sampling options that a single call may set. By default there are none."""
        return set()

    def _check_sampling(self, call: Call) -> None:
        """Raise `SimulatorError` if the call sets a sampling option that this model does not take."""
        if call.sampling.given and (lacking := call.sampling.given.keys() - self.sampling_options()):
            known = ", ".join(sorted(self.sampling_options())) or "none"
            raise SimulatorError(f"ask(): this model cannot set {min(lacking)} for a call. Its options are: {known}.")

    def arguments(self, call: Call) -> dict[str, Any]:
        """The keyword arguments with which the LangChain model is invoked for this call. By default none."""
        return {}

    def render(self, call: Call) -> str:
        """The call as one text, `call.text`. A completion model gets exactly this; a chat model gets `messages`."""
        return call.text

    def count_tokens(self, call: Call) -> int:
        """An estimate of the prompt's tokens, on the high side. Asking LangChain would download a vocabulary."""
        return len(call.text) // _CHARACTERS_PER_TOKEN

    def fits(self, call: Call, reserve: int = 0) -> bool:
        """Whether the prompt, its answer and `reserve` more tokens fit the context window. True if that is unknown.

        The answer counts as the call's `max_tokens`, or else as 128.
        """
        room = reserve + (call.max_tokens or _ROOM_TO_ANSWER)
        return self.context_window is None or self.count_tokens(call) + room <= self.context_window

    async def complete(self, call: Call) -> ModelOutput:
        """The model's answer to `call`, with secrets hidden, except those that the prompt has too.

        An answer that was cut off or filtered is flagged, not raised. A hosted model's failure raises `SimulatorError`.
        If thinking used up the call's `max_tokens`, `thinks` is set and the answer is asked for again without that cap.
        """
        self._check_sampling(call)
        is_lower = call.max_tokens is not None and self._allows_more_than(call.max_tokens)
        if self.keeps_limit or (self.thinks and is_lower):
            call, is_lower = replace(call, max_tokens=None), False
        first = await self._with_retries(lambda: self._complete(call))
        # A secret that stands in the prompt, such as the customer's account number, is not hidden in the answer.
        first = replace(first, text=hide_in_text(first.text, unless_in=call.text))
        if not (is_lower and first.truncated_by_thinking):
            return first
        self.thinks = True
        second = await self.complete(call)
        second.usage.add(first.usage)
        return second

    @property
    def _form_max_tokens(self) -> int | None:
        """The `max_tokens` for filling a form: 512, or None if the model's own limit is higher or unknown."""
        return None if self._allows_more_than(_FORM_TOKENS) else _FORM_TOKENS

    def _allows_more_than(self, tokens: int) -> bool:
        """Whether the model's own limit on an answer is above `tokens`, or unknown."""
        return self.max_tokens is None or self.max_tokens > tokens

    async def _with_retries(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """The result of `attempt`: through the retry limiter, or tried once if the model has none."""
        return await (self.limiter.call(attempt) if self.limiter else attempt())

    async def _complete(self, call: Call) -> ModelOutput:
        """The answer from one request to the LangChain model, whether it is a chat or a completion model."""
        llm = self.llm_for(call)
        if not isinstance(llm, BaseLLM):
            return self._completion(await llm.ainvoke(self.messages(call), **self.arguments(call)))
        # `ainvoke` would drop the token counts.
        result = await llm.agenerate([call.text], callbacks=ensure_config().get("callbacks"), **self.arguments(call))
        counts, written = (result.llm_output or {}).get("token_usage", {}), result.generations[0][0]
        read, wrote = counts.get("prompt_tokens", 0), counts.get("completion_tokens", 0)
        usage = {"input_tokens": read, "output_tokens": wrote, "total_tokens": read + wrote}
        return self._completion(
            AIMessage(written.text, response_metadata=written.generation_info or {}, usage_metadata=usage)
        )

    def _completion(self, message: AIMessage) -> ModelOutput:
        """The message's text, usage and ending. The text is empty if it was filtered or is a refusal.

        Raises `GarbledError` if the answer ended in an error.
        """
        ending = ending_of(message.response_metadata | {"refusal": message.additional_kwargs.get("refusal")})
        text, counts = str(message.text), message.usage_metadata
        read, wrote = (counts["input_tokens"], counts["output_tokens"]) if counts else (0, 0)
        return ModelOutput(
            "" if ending == "filtered" else well_formed(text),
            Usage(calls=1, input_tokens=read, output_tokens=wrote),
            truncated=ending == "truncated",
            filtered=ending == "filtered",
            truncated_by_thinking=ending == "truncated" and has_thought(message, may_hide_it=self.limiter is not None),
        )

    async def fill(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """The answer as an instance of the pydantic model `form`: by structured output, or else as JSON in text.

        The tokens are added to `usage`. Raises `FormError` if the answer is refused, is cut off or does not fit.
        """
        self._check_sampling(call)
        structured = self.structured(call, form)
        if structured is not None and (
            answer := await self._with_retries(lambda: self._fill_structured(call, structured))
        ):
            written, parsed = answer
            usage.add(written.usage)
            return self._validate_form(form, written, parsed)
        written = await self.complete(replace(call.with_schema(form), max_tokens=self._form_max_tokens))
        usage.add(written.usage)
        # These models do not always stop by themselves, so a form that they closed before running on is whole.
        if (self.limiter is None or isinstance(self.llm, BaseLLM)) and starts_with_object(
            without_thoughts(written.text)
        ):
            written = replace(written, truncated=False)
        return self._validate_form(form, written)

    async def fill_any(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """The answer as a validated `form`, like `fill`, but its fields need not be choices among listed values.

        It differs from `fill` only in a model that `only_chooses`.
        """
        return await self.fill(call, form, usage)

    async def _fill_structured(self, call: Call, structured: Any) -> tuple[ModelOutput, Any] | None:
        """The answer from one structured-output request, and what LangChain parsed, or None if its parser raised.

        That happens when the model calls no tool. What was parsed is None if the JSON stands in the text, from which it
        is then read.
        """
        try:
            answer = await structured.ainvoke(self.messages(call))
        except OutputParserException:
            return None
        written = self._completion(answer["raw"])
        # LangChain's parser closes JSON that is cut off, and takes a draft from among the thoughts.
        return written, None if "{" in written.text and not answer["raw"].tool_calls else answer["parsed"]

    def _validate_form(self, form: type[Form], written: ModelOutput, parsed: Any = None) -> Form:
        """The `form` from `parsed`, or else from the text. `FormError` if it is filtered, cut off or unfit."""
        part = self.limiter.part if self.limiter else "model"
        if written.filtered:
            raise FormError(f"The {part} refused to answer, or its content filter held the answer back.")
        if written.truncated:
            limit = f"{part}.max_tokens" if self.limiter else f"its max_tokens above {_FORM_TOKENS}"
            raise FormError(f"The {part} ran out of tokens before its answer was whole: raise {limit}.")
        try:
            return form_in(written.text, form) if parsed is None else form.model_validate(storable(parsed))
        except ValueError as error:
            raise FormError(
                f"The model's answer does not fit the form: {hide_in_text(written.text)[:200]!r}"
            ) from error

    def structured(self, call: Call, form: type[BaseModel]) -> Any:
        """A runnable that gives `raw` and `parsed`, or None if the model has no structured output."""
        if not isinstance(llm := self.llm_for(call), BaseChatModel):
            return None
        try:
            # A model that thinks cannot be made to call a tool, and warns of it. `fill` then asks for JSON in text.
            with warnings.catch_warnings(action="ignore"):
                return llm.with_structured_output(form, include_raw=True)
        except (NotImplementedError, ValueError):
            return None
