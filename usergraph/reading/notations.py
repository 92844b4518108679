"""Values in other languages, which code cannot type: "drei", "9時半", "las cinco de la tarde".

A model writes each in a standard notation, seeing that value alone, and code compares the notations.
"""

import asyncio
import json
from typing import Literal

from pydantic import BaseModel

from usergraph.models.model import Call, Model
from usergraph.prompts.builder import render_prompt
from usergraph.schema.dialogue import DONT_CARE, Usage
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Slot
from usergraph.schema.reading import Reading, Value
from usergraph.support.secrets import hide_in_text
from usergraph.values.comparing import compare_values, same_value
from usergraph.values.names import compare_names


class Notation(BaseModel):
    """A value in standard notation."""

    kind: Literal["number", "time", "date", "money", "other"]
    standard: str


class Notations:
    """Matches values to the goal's by their standard notation, for which it asks `model` once a value."""

    def __init__(self, model: Model) -> None:
        self._model, self._known = model, dict[tuple[str, str], Notation]()

    async def with_goal_spellings(self, reading: Reading, goal: Goal) -> Reading:
        """A copy of `reading` in which each value that equals one of the goal's is spelt as the goal has it."""
        values = await asyncio.gather(*(self._with_goal_spelling(value, goal) for value in reading.values))
        return reading.model_copy(update={"values": list(values)})

    async def _with_goal_spelling(self, value: Value, goal: Goal) -> Value:
        """`value` in the goal's spelling if it equals one of the goal's for its slot, or else as it was heard.

        In the second case it is marked `is_other` if it surely differs from all of them.
        """
        pairs = [*goal.tasks[value.task or 0].values(), *goal.facts.items()]
        own = [each for slot, each in pairs if slot == value.slot and isinstance(each, str)]
        if value.value in ("", DONT_CARE) or any(same_value(Slot(), value.value, each) for each in own):
            return value
        # The customer says its value among other words, and in the form that the sentence needs.
        if value.role == "wish" and (said := [each for each in own if compare_names(value.quote, each)]):
            return value.model_copy(update={"value": said[0]})
        verdicts = {each: await self._compare(value.slot, value.value, each) for each in own}
        if equal := [each for each, is_equal in verdicts.items() if is_equal]:
            return value.model_copy(update={"value": equal[0]})
        return value.model_copy(update={"is_other": {*verdicts.values()} == {False}})

    async def _compare(self, slot: str, heard: str, wanted: str) -> bool | None:
        """Whether the two values are equal in the model's standard notation. None if that cannot be told."""
        ours, theirs = await asyncio.gather(self._notation(slot, wanted), self._notation(slot, heard))
        return compare_values(Slot(kind="text" if ours.kind == "other" else ours.kind), theirs.standard, ours.standard)

    async def _notation(self, slot: str, value: str) -> Notation:
        """The value's kind and standard notation, from the model the first time and then from memory."""
        if (slot, value) not in self._known:
            prompt = render_prompt("notation", value=json.dumps({"name": slot, "value": value}, ensure_ascii=False))
            self._known[slot, value] = await self._model.fill(Call(hide_in_text(prompt)), Notation, Usage())
        return self._known[slot, value]
