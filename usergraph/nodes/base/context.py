"""What a strategy's nodes find in `runtime.context`."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

from pydantic import BaseModel, ValidationError

from usergraph.models.messages import call_of
from usergraph.models.model import Call, Form, Model, ModelOutput
from usergraph.models.options import Sampling
from usergraph.retrievers.examples import ExampleBank
from usergraph.schema.dialogue import Usage
from usergraph.schema.errors import SimulatorError
from usergraph.schema.ontology import Ontology
from usergraph.support.seeds import derive_seed
from usergraph.support.validation import explain_validation_error


@dataclass
class Context:
    """What a strategy's nodes get at run time: the ontology, the turn's seed and `ask`, for the model.

    It is made anew for each turn, and holds nothing of the bot.
    """

    _model: Model | None
    ontology: Ontology
    seed: int
    _usage: Usage = field(default_factory=Usage)
    _calls: list[Call] = field(default_factory=list)
    _bank: ExampleBank | None = None
    _asked: Counter[str] = field(default_factory=Counter)

    @cached_property
    def rng(self) -> random.Random:
        """This turn's random generator, seeded with `seed`."""
        return random.Random(self.seed)

    @overload
    async def ask(self, prompt: str | Sequence[Any], *, schema: type[Form], **sampling: float | None) -> Form: ...

    @overload
    async def ask(
        self,
        prompt: str | Sequence[Any],
        *,
        cue: str = "",
        max_tokens: int | None = None,
        lines: int | None = None,
        schema: None = None,
        **sampling: float | None,
    ) -> str: ...

    async def ask(
        self,
        prompt: str | Sequence[Any],
        *,
        cue: Any = "",
        max_tokens: Any = None,
        lines: Any = None,
        schema: type[BaseModel] | None = None,
        **sampling: float | None,
    ) -> str | BaseModel:
        """The model's answer to a prompt or to chat messages, seeded and counted: text, or an instance of `schema`.

        `cue` is how the answer starts, and `lines` how many are wanted; neither they nor `max_tokens` go with `schema`.
        `sampling` takes temperature, top_k, top_p, repetition_penalty and penalty_alpha. Raises SimulatorError if the
        model lacks one, or misses the schema.
        """
        call = Call(prompt) if isinstance(prompt, str) else call_of(prompt)
        call = replace(call, cue=call.cue + cue, max_tokens=max_tokens, lines=lines, sampling=_parse_sampling(sampling))
        if schema is None:
            return (await complete(self, call)).text
        if not (isinstance(schema, type) and issubclass(schema, BaseModel)):
            raise SimulatorError("ask(): `schema` should be a subclass of pydantic's BaseModel.")
        if call.cue or max_tokens or lines:
            raise SimulatorError("ask(): an answer to a `schema` is whole, so it takes no cue, max_tokens or lines.")
        return await model_of(self).fill_any(_seed_and_log(self, call), schema, self._usage)


def _parse_sampling(options: dict[str, float | None]) -> Sampling:
    """The sampling keywords of `ask`, validated. Raises SimulatorError for an unknown name or a bad value."""
    try:
        return Sampling.model_validate(options)
    except ValidationError as error:
        keys = [*Sampling.model_fields, "cue", "max_tokens", "lines", "schema"]
        raise SimulatorError(f"ask(): {explain_validation_error(error, keys)}") from error


def model_of(context: Context) -> Model:
    """The run's model. Raises SimulatorError if it has none."""
    if context._model is None:
        raise SimulatorError("This strategy asked for a model, and the run has none.")
    return context._model


def example_bank_of(context: Context) -> ExampleBank:
    """The context's bank of example wordings, or else a new one with only the ontology's examples."""
    return context._bank or ExampleBank(context.ontology, dict)


def nested_context(context: Context, name: str) -> Context:
    """A context for the nested strategy `name`, with a new seed on each call. Usage and the call log stay shared."""
    context._asked[name] += 1
    return replace(context, seed=derive_seed(context.seed, name, context._asked[name]), _asked=Counter())


async def complete(context: Context, call: Call, model: Model | None = None) -> ModelOutput:
    """The completion of `call` by `model`, or else the run's. The call is seeded and logged, and its tokens counted."""
    completion = await (model or model_of(context)).complete(_seed_and_log(context, call))
    context._usage.add(completion.usage)
    return completion


async def fill_form(context: Context, prompt: str, form: type[Form]) -> Form:
    """The model's answer to `prompt` as an instance of `form`, seeded and counted. Raises FormError if invalid."""
    return await model_of(context).fill(_seed_and_log(context, Call(prompt)), form, context._usage)


def _seed_and_log(context: Context, call: Call) -> Call:
    """A copy of `call` with its seed. Also logs the call in the context, and counts its prompt.

    The seed follows from the prompt and how often it was sent this turn, so parallel nodes cannot race for it.
    """
    prompt = call.whole_prompt
    context._asked[prompt] += 1
    context._calls.append(call)
    return replace(call, seed=derive_seed(context.seed, prompt, context._asked[prompt]))
