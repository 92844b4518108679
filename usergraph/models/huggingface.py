"""`local` and `hf:REPO_OR_FOLDER`."""

from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from usergraph.models.local.chat import LocalChatModel
from usergraph.models.local.loading import load_config
from usergraph.models.model import Call, Model
from usergraph.models.options import Share


class LocalModel(Model):
    llm: LocalChatModel

    def load(self) -> None:
        self.llm.engine()

    def messages(self, call: Call) -> list[BaseMessage]:
        return [HumanMessage(call.prompt), AIMessage(call.cue)] if call.cue else [HumanMessage(call.prompt)]

    def arguments(self, call: Call) -> dict[str, Any]:
        return {"seed": call.seed, "max_tokens": call.max_tokens, "lines": call.lines, "stop": list(call.stop)}

    def render(self, call: Call) -> str:
        return self.llm.render(self.messages(call))

    def count_tokens(self, call: Call) -> int:
        return self.llm.get_num_tokens(self.render(call))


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
) -> Model:
    llm = LocalChatModel(
        repo=repo,
        temperature=temperature,
        top_k=top_k,
        top_p=top_p,
        max_tokens=max_tokens,
        chat_template=chat_template,
        device=device,
        precision=precision,
    )
    about = llm.model_dump(include=LocalChatModel.__annotations__.keys() & LocalChatModel.model_fields.keys())
    about["revision"] = getattr(load_config(repo), "_commit_hash", None)
    return LocalModel(llm, context_window or llm.context_window, about)
