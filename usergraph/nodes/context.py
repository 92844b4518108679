"""What a strategy's nodes find in `runtime.context`."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from usergraph.models.model import Call, Completion, Form, Model
from usergraph.retrievers.examples import ExampleBank
from usergraph.schema.dialogue import Usage
from usergraph.schema.errors import SimulatorError
from usergraph.schema.ontology import Ontology
from usergraph.support.seeds import derive_seed


@dataclass
class Context:
    """Made anew for each turn. It holds nothing of the bot."""

    _model: Model | None
    ontology: Ontology
    seed: int
    _usage: Usage = field(default_factory=Usage)
    _calls: list[Call] = field(default_factory=list)
    _bank: ExampleBank | None = None
    _asked: Counter[str] = field(default_factory=Counter)

    @cached_property
    def rng(self) -> random.Random:
        return random.Random(self.seed)

    async def ask(self, prompt: str, *, cue: str = "", max_tokens: int | None = None, lines: int | None = None) -> str:
        """The model's answer, seeded and counted. `cue` is how the answer starts; `lines` how many are wanted."""
        return (await complete(self, Call(prompt, cue, max_tokens=max_tokens, lines=lines))).text


def model_of(context: Context) -> Model:
    if context._model is None:
        raise SimulatorError("This strategy asked for a model, and the run has none.")
    return context._model


def bank_of(context: Context) -> ExampleBank:
    return context._bank or ExampleBank(context.ontology, dict)


def branch(context: Context, name: str) -> Context:
    """For a nested strategy: randomness of its own, and the same accounts."""
    context._asked[name] += 1
    return replace(context, seed=derive_seed(context.seed, name, context._asked[name]), _asked=Counter())


async def complete(context: Context, call: Call, model: Model | None = None) -> Completion:
    completion = await (model or model_of(context)).complete(_seeded(context, call))
    context._usage.add(completion.usage)
    return completion


async def fill_form(context: Context, prompt: str, form: type[Form]) -> Form:
    return await model_of(context).fill(_seeded(context, Call(prompt)), form, context._usage)


def _seeded(context: Context, call: Call) -> Call:
    """The seed follows from the prompt and how often it was sent this turn, so parallel nodes cannot race for it."""
    context._asked[call.prompt] += 1
    context._calls.append(call)
    return replace(call, seed=derive_seed(context.seed, call.prompt, context._asked[call.prompt]))
