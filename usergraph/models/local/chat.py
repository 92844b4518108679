"""A Hugging Face model as a LangChain chat model.

langchain-huggingface's own ignores `stop` and `seed`, cannot be awaited and cannot run T5.
"""

import asyncio
import random
import re
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from usergraph.models.local.decoding import Decoding
from usergraph.models.local.engine import BatchScheduler, GenerationRequest
from usergraph.models.local.loading import Precision, end_tokens, load_config, load_scheduler, load_tokenizer
from usergraph.models.local.sampling import ChoiceConstraint, ContrastiveSearch, Penalty, TokenSampler
from usergraph.models.options import Sampling
from usergraph.schema.errors import SimulatorError

_ROLES = {"human": "user", "ai": "assistant"}
_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
# A line does not count if it ends in a colon or is a greeting such as "Hi there!": it only announces what is to come.
_WHOLE_LINE = re.compile(r"^(?! ?\w+(?: \w+)?[!,] *\n).*\w.*(?<![:\s])[ \t]*\n|^[ \t]*\w[ \t]*\n", re.MULTILINE)


class LocalChatModel(BaseChatModel):
    """A chat model that runs a Hugging Face model here. If the last message is its own, it is continued.

    A call takes `seed`, `max_tokens`, `lines`, `sampling`, and `choices`, the only answers allowed.
    """

    repo: str
    temperature: float = 0.7
    top_k: int = 50
    top_p: float = 0.95
    max_tokens: int = 64
    chat_template: bool = True
    device: str | None = None
    precision: Precision = "auto"
    adapter: str | None = None
    repetition_penalty: float = 1.0
    penalty_alpha: float = 0.0

    @property
    def _llm_type(self) -> str:
        return "usergraph-local"

    @property
    def context_window(self) -> int:
        """The most tokens that the model can read, by its config or else its tokenizer."""
        config = load_config(self.repo).get_text_config()
        return int(getattr(config, "max_position_embeddings", None) or load_tokenizer(self.repo).model_max_length)

    def engine(self) -> BatchScheduler:
        """The shared scheduler that runs this model. The first call loads the weights."""
        return load_scheduler(self.repo, self.device, self.precision, self.adapter)

    def get_token_ids(self, text: str) -> list[int]:
        """The token ids of `text`, with no special tokens added."""
        return list(load_tokenizer(self.repo).encode(text, add_special_tokens=False))

    def render(self, messages: list[BaseMessage]) -> str:
        """The text that the network reads. A control token inside a message is broken up, so that it stays text."""
        tokenizer = load_tokenizer(self.repo)
        control = "|".join(re.escape(t.content) for t in tokenizer.added_tokens_decoder.values() if t.special)
        texts = [re.sub(control or "$^", lambda m: f"{m[0][:1]} {m[0][1:]}".strip(), m.text) for m in messages]
        if not self.uses_template:
            return "\n".join(texts)
        begun = texts.pop() if messages[-1].type == "ai" else ""
        chat = [{"role": _ROLES.get(m.type, m.type), "content": text} for m, text in zip(messages, texts, strict=False)]
        return str(tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)) + begun

    @property
    def uses_template(self) -> bool:
        """Whether `chat_template` is on, and the tokenizer has one."""
        return self.chat_template and bool(load_tokenizer(self.repo).chat_template)

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        """The model's answer to `messages`, blocking until the scheduler has written it."""
        request = self._build_request(messages, stop or [], **kwargs)
        return self._build_result(request, self.engine().submit(request).result(), stop or [], kwargs.get("choices"))

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        """The model's answer to `messages`, awaited from the scheduler."""
        request = self._build_request(messages, stop or [], **kwargs)
        return self._build_result(
            request, await asyncio.wrap_future(self.engine().submit(request)), stop or [], kwargs.get("choices")
        )

    def _build_request(
        self,
        messages: list[BaseMessage],
        stop: list[str],
        seed: int | None = None,
        max_tokens: int | None = None,
        lines: int | None = None,
        choices: list[str] | None = None,
        sampling: Sampling | None = None,
    ) -> GenerationRequest:
        """The scheduler's request for a call: the prompt's tokens, how to choose more, and when to stop.

        Raises `SimulatorError` if the prompt fills the context window.
        """
        tokenizer, config, decoding = load_tokenizer(self.repo), load_config(self.repo), self._decoding(sampling)
        prompt = tokenizer.encode(self.render(messages), add_special_tokens=not self.uses_template)
        room = self.context_window - (0 if config.is_encoder_decoder else len(prompt))
        if len(prompt) >= self.context_window:
            raise SimulatorError(f"The prompt has {len(prompt)} tokens, and {self.repo} reads {self.context_window}.")
        sampler = TokenSampler(random.Random(seed), decoding.temperature, decoding.top_k, decoding.top_p)
        if choices:
            is_drawn = sampling and (sampling.temperature or sampling.top_k or sampling.top_p)
            options = ChoiceConstraint(
                [self.get_token_ids(choice) for choice in choices], sampler if is_drawn else None
            )
            return GenerationRequest(prompt, max(map(len, options.spellings)), options.choose, options.is_settled)
        ends = end_tokens(self.repo)

        def is_done(written: list[int]) -> bool:
            """Whether the tokens end with an end token, make enough `lines`, or hold a `stop` string."""
            text = tokenizer.decode(written, skip_special_tokens=True)
            enough = lines is not None and len(_WHOLE_LINE.findall(_THINKING.sub("", text))) >= lines
            return written[-1] in ends or enough or any(mark in text for mark in stop)

        request = GenerationRequest(
            prompt, min(max_tokens or self.max_tokens, room), lambda row, _: sampler.choose(row), is_done
        )
        if decoding.repetition_penalty != 1:
            context = [config.decoder_start_token_id] if config.is_encoder_decoder else prompt
            request.penalty = Penalty(decoding.repetition_penalty, context)
        if decoding.penalty_alpha:
            request.search = ContrastiveSearch(decoding.penalty_alpha, decoding.top_k)
        return request

    def _decoding(self, sampling: Sampling | None) -> Decoding:
        """The model's decoding options, overridden by `sampling`. `SimulatorError` if they conflict."""
        own = Decoding(self.temperature, self.top_k, self.top_p, self.repetition_penalty, self.penalty_alpha)
        try:
            return own.changed(sampling) if sampling else own
        except ValueError as error:
            raise SimulatorError(f"ask(): {error}") from error

    def _build_result(
        self, request: GenerationRequest, written: list[int], stop: list[str], choices: list[str] | None
    ) -> ChatResult:
        """The written tokens as a `ChatResult`, with its usage and finish reason.

        The text is cut at the first `stop` string. With `choices`, it is the whole choice that the tokens begin.
        """
        said = written[:-1] if written[-1] in end_tokens(self.repo) else written
        text = load_tokenizer(self.repo).decode(said, skip_special_tokens=True)
        if choices:
            text = next(choice for choice in choices if self.get_token_ids(choice)[: len(written)] == written)
        for mark in stop:
            text = text.partition(mark)[0]
        read, wrote = len(request.prompt), len(written)
        message = AIMessage(
            text,
            usage_metadata={"input_tokens": read, "output_tokens": wrote, "total_tokens": read + wrote},
            response_metadata={"finish_reason": "stop" if request.is_done(written) else "length"},
        )
        return ChatResult(generations=[ChatGeneration(message=message)])
