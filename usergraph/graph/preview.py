"""The prompt that a strategy would send, found by running it against a model that only listens."""

from collections.abc import Sequence
from dataclasses import replace

from usergraph.graph.state import DialogueContext
from usergraph.graph.user import next_turn
from usergraph.models.model import Call, Completion, Form, Model
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.seeds import derive_seed


class _Heard(Exception):
    pass


class _Listener(Model):
    def __init__(self, model: Model) -> None:
        super().__init__(model.llm, model.context_window)
        self._model = model

    def count_tokens(self, call: Call) -> int:
        return self._model.count_tokens(call)

    async def fill(self, call: Call, form: type[Form], usage: Usage) -> Form:
        """A tracker's form is left blank, so that the prompt shown is the one that writes the turn."""
        if any(field.is_required() for field in form.model_fields.values()):
            raise _Heard(self._model.render(call))
        return form()

    async def complete(self, call: Call) -> Completion:
        raise _Heard(self._model.render(call))


async def first_prompt(context: DialogueContext, goal: Goal, history: Sequence[Turn]) -> str:
    """What the model would get in the turn's first call."""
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
                replace(context, model=_Listener(context.model)),
            )
        except _Heard as heard:
            return str(heard)
    raise InputError("This strategy calls no model, so it has no prompt.")
