"""`local` and `hf:REPO_OR_FOLDER`."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, get_args, get_origin

from langchain_core.messages import BaseMessage, convert_to_messages
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from usergraph.models.local.adapters import adapter_digest, base_model_of
from usergraph.models.local.chat import LocalChatModel
from usergraph.models.local.decoding import Decoding
from usergraph.models.local.fields import choices_of, scalar_of
from usergraph.models.local.loading import end_tokens, revision_of
from usergraph.models.model import Call, Form, FormError, Model, ModelOutput
from usergraph.models.options import PenaltyAlpha, RepetitionPenalty, Sampling, Share
from usergraph.schema.dialogue import Usage
from usergraph.schema.errors import InputError
from usergraph.support.seeds import derive_seed

_NUMBER_TOKENS = 12


class LocalModel(Model):
    """A Hugging Face model that runs on this machine."""

    llm: LocalChatModel
    only_chooses = True

    def load(self) -> None:
        """Load the weights and the end tokens now, downloading them on first use."""
        self.llm.engine()
        end_tokens(self.llm.repo)

    def messages(self, call: Call) -> list[BaseMessage]:
        """The call as LangChain messages, with its `cue`, the start of the answer, as the assistant's last message.

        Without a chat template, the earlier messages are written into the one prompt.
        """
        is_chat = call.earlier and self.llm.uses_template
        said = [*call.earlier, ("user", call.prompt)] if is_chat else [("user", call.whole_prompt)]
        return convert_to_messages([*said, ("assistant", call.cue)] if call.cue else said)

    def sampling_options(self) -> set[str]:
        """The names of all sampling options, since a call may set any."""
        return set(Sampling.model_fields)

    def arguments(self, call: Call) -> dict[str, Any]:
        """The call's `seed`, `max_tokens`, `lines` and `stop`, and its `choices` and `sampling` if set."""
        usual = {"seed": call.seed, "max_tokens": call.max_tokens, "lines": call.lines, "stop": list(call.stop)}
        usual |= {"choices": list(call.choices)} if call.choices else {}
        return usual | ({"sampling": call.sampling} if call.sampling.given else {})

    def render(self, call: Call) -> str:
        """The exact text that the network reads, with any chat template applied."""
        return self.llm.render(self.messages(call))

    def count_tokens(self, call: Call) -> int:
        """The number of tokens in the rendered prompt, by the model's own tokenizer."""
        return self.llm.get_num_tokens(self.render(call))

    async def fill(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """The `form`, all of whose fields must be `Literal`s, with the model's likeliest choice for each.

        Code writes the JSON and the model only picks each value, so the answer cannot fail to fit. The call's cue and
        sampling are ignored. Its tokens are added to `usage`, as one call.
        """
        written, spent = "{", Usage(calls=1)
        for name, field in form.model_fields.items():
            written += f"\n{json.dumps(name)}:"
            choices = [f" {json.dumps(value, ensure_ascii=False)}" for value in _literal_values(field.annotation)]
            answer = await self.llm.ainvoke(self.messages(replace(call, cue=written)), choices=choices)
            written += f"{answer.text},"
            if counts := answer.usage_metadata:
                spent.input_tokens = counts["input_tokens"]
                spent.output_tokens += counts["output_tokens"]
        usage.add(spent)
        return form.model_validate_json(written.rstrip(",") + "}")

    async def fill_any(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """The `form`, filled one field at a time if all are choices, strings or numbers.

        Otherwise the model writes the whole JSON. The tokens are added to `usage`. `FormError` if it does not fit.
        """
        kinds = {field.alias or name: field.annotation for name, field in form.model_fields.items()}
        if not all(choices_of(kind) or scalar_of(kind) for kind in kinds.values()):
            return await super().fill(call, form, usage)
        call, values = call.with_schema(form), dict[str, Any]()
        for name, kind in kinds.items():
            begun = json.dumps(values | {name: 0}, ensure_ascii=False).removesuffix(" 0}")
            values[name] = await self._generate_value(
                replace(call, cue=begun, seed=derive_seed(call.seed, name)), kind, usage
            )
        return self._validate_form(form, ModelOutput(json.dumps(values, ensure_ascii=False), usage))

    async def _generate_value(self, call: Call, kind: Any, usage: Usage) -> Any:
        """The value of type `kind` that the model writes after `call.cue`, which ends in the field's name.

        The tokens are added to `usage`. Raises `FormError` if the value is cut off.
        """
        if choices := choices_of(kind):
            spelt = [f" {json.dumps(value, ensure_ascii=False)}" for value in choices]
            answer = await self.llm.ainvoke(self.messages(call), choices=spelt, **self.arguments(call))
            usage.add(self._completion(answer).usage)
            return json.loads(answer.text)
        if scalar_of(kind) is str:
            written = await self.complete(
                replace(call, cue=f'{call.cue} "', stop=('"', "\n"), max_tokens=self._form_max_tokens)
            )
        else:
            written = await self.complete(replace(call, max_tokens=_NUMBER_TOKENS, stop=(", ", "}", "\n")))
        usage.add(written.usage)
        if written.truncated:
            raise FormError(f"The model did not finish a field of the form: {written.text[:200]!r}")
        text = written.text.strip() if scalar_of(kind) is str else written.text.strip(' ",')
        with suppress(ValueError):
            return json.loads(f'"{text}"' if scalar_of(kind) is str else text)
        return text


def _literal_values(annotation: Any) -> list[Any]:
    """The values of a `Literal` or of a union of them, with None if it is optional. Empty for a plain type."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return (
        [None]
        if annotation is type(None)
        else [value for part in get_args(annotation) for value in _literal_values(part)]
    )


def huggingface_model(
    repo: str,
    /,
    temperature: NonNegativeFloat | None = None,
    top_k: NonNegativeInt | None = None,
    top_p: Share | None = None,
    max_tokens: PositiveInt = 64,
    context_window: PositiveInt | None = None,
    chat_template: bool = True,
    device: str | None = None,
    precision: Literal["auto", "int8", "float32", "bfloat16"] = "auto",
    adapter: str | None = None,
    repetition_penalty: RepetitionPenalty = 1.0,
    penalty_alpha: PenaltyAlpha = 0.0,
) -> Model:
    """The `LocalModel` for a Hub repository or a folder. Its config is read, but its weights are not yet.

    Raises `InputError` for a bad adapter or conflicting sampling options, and `SetupError` if it cannot be fetched.
    """
    if adapter:
        base_model_of(adapter)
    try:
        penalties = {"repetition_penalty": repetition_penalty, "penalty_alpha": penalty_alpha}
        decoding = Decoding().changed(Sampling(temperature=temperature, top_k=top_k, top_p=top_p, **penalties))
    except ValueError as error:
        raise InputError(f"model.{error}") from error
    llm = LocalChatModel(
        repo=repo,
        **decoding._asdict(),
        max_tokens=max_tokens,
        chat_template=chat_template,
        device=device,
        precision=precision,
        adapter=adapter,
    )
    about = llm.model_dump(include=LocalChatModel.__annotations__.keys() & LocalChatModel.model_fields.keys())
    for unused in (name for name, value in penalties.items() if value == Decoding._field_defaults[name]):
        del about[unused]
    about["revision"] = revision_of(repo)
    if about.pop("adapter"):
        about["adapter"] = adapter_digest(str(adapter))
    return LocalModel(llm, context_window or llm.context_window, about, max_tokens=max_tokens)
