"""`local` and `hf:REPO_OR_FOLDER`."""

import json
from typing import Any, Literal, get_args, get_origin

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from usergraph.models.local.adapters import adapter_digest, base_model_of
from usergraph.models.local.chat import LocalChatModel
from usergraph.models.local.loading import end_tokens, revision_of
from usergraph.models.model import Call, Form, Model
from usergraph.models.options import Share
from usergraph.schema.dialogue import Usage


class LocalModel(Model):
    llm: LocalChatModel
    only_chooses = True

    def load(self) -> None:
        self.llm.engine()
        end_tokens(self.llm.repo)

    def messages(self, call: Call) -> list[BaseMessage]:
        return [HumanMessage(call.prompt), AIMessage(call.cue)] if call.cue else [HumanMessage(call.prompt)]

    def arguments(self, call: Call) -> dict[str, Any]:
        return {"seed": call.seed, "max_tokens": call.max_tokens, "lines": call.lines, "stop": list(call.stop)}

    def render(self, call: Call) -> str:
        return self.llm.render(self.messages(call))

    def count_tokens(self, call: Call) -> int:
        return self.llm.get_num_tokens(self.render(call))

    async def fill(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """We write the JSON, and the model only picks each value, so the answer cannot fail to fit."""
        written, spent = "{", Usage(calls=1)
        for name, field in form.model_fields.items():
            written += f"\n{json.dumps(name)}:"
            choices = [f" {json.dumps(value, ensure_ascii=False)}" for value in _literals(field.annotation)]
            answer = await self.llm.ainvoke([HumanMessage(call.prompt), AIMessage(written)], choices=choices)
            written += f"{answer.text},"
            if counts := answer.usage_metadata:
                spent.input_tokens = counts["input_tokens"]
                spent.output_tokens += counts["output_tokens"]
        usage.add(spent)
        return form.model_validate_json(written.rstrip(",") + "}")


def _literals(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [None] if annotation is type(None) else [value for part in get_args(annotation) for value in _literals(part)]


def huggingface_model(
    repo: str,
    /,
    temperature: NonNegativeFloat = 0.7,
    top_k: NonNegativeInt = 50,
    top_p: Share = 0.95,
    max_tokens: PositiveInt = 64,
    context_window: PositiveInt | None = None,
    chat_template: bool = True,
    device: str | None = None,
    precision: Literal["auto", "int8", "float32", "bfloat16"] = "auto",
    adapter: str | None = None,
) -> Model:
    if adapter:
        base_model_of(adapter)
    llm = LocalChatModel(
        repo=repo,
        temperature=temperature,
        top_k=top_k,
        top_p=top_p,
        max_tokens=max_tokens,
        chat_template=chat_template,
        device=device,
        precision=precision,
        adapter=adapter,
    )
    about = llm.model_dump(include=LocalChatModel.__annotations__.keys() & LocalChatModel.model_fields.keys())
    about["revision"] = revision_of(repo)
    if about.pop("adapter"):
        about["adapter"] = adapter_digest(str(adapter))
    return LocalModel(llm, context_window or llm.context_window, about, max_tokens=max_tokens)
