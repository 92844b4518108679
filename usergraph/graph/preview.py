"""The prompt that a strategy would send, found by running it against a stand-in model that captures the prompt."""

from collections.abc import Sequence
from dataclasses import replace

from usergraph.graph.state import DialogueContext
from usergraph.graph.user import next_turn
from usergraph.models.model import Call, Form, Model, ModelOutput
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.seeds import derive_seed


class _PromptCaptured(Exception):
    """Stops the strategy at its first model call. The message is the rendered prompt."""

    pass


class _CapturingModel(Model):
    """A stand-in for `model` that raises `_PromptCaptured` with the rendered prompt instead of answering."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.llm, model.context_window)
        self._model = model

    def count_tokens(self, call: Call) -> int:
        return self._model.count_tokens(call)

    async def fill(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """An empty `form`, if all its fields have defaults. Otherwise raise `_PromptCaptured` with the prompt.

        A tracker's form is thus left blank, so that the prompt shown is the one that writes the turn.
        """
        if any(field.is_required() for field in form.model_fields.values()):
            raise _PromptCaptured(self._model.render(call))
        return form()

    async def complete(self, call: Call) -> ModelOutput:
        """Raise `_PromptCaptured` with the rendered prompt. No model is called."""
        raise _PromptCaptured(self._model.render(call))


async def first_prompt(context: DialogueContext, goal: Goal, history: Sequence[Turn]) -> str:
    """The prompt of the strategy's first model call for the user's turn after `history`. The model is not called.

    The goal's `opening` is ignored, and a form with no required field, such as a tracker's, is passed over. Raises
    `InputError` if the turn calls no model, as with a scripted line.
    """
    if context.model:
        try:
            await next_turn(
                {
                    "goal": goal.model_copy(update={"opening": None}),
                    "turns": list(history),
                    "history": [],
                    "memory": {},
                    "seed": derive_seed(context.seed, goal.id, 0),
                },
                replace(context, model=_CapturingModel(context.model)),
            )
        except _PromptCaptured as heard:
            return str(heard)
    raise InputError("This strategy calls no model, so it has no prompt.")
