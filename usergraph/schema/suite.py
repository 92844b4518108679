"""The settings of a goal file that apply to all its goals."""

from typing import Annotated

from pydantic import BeforeValidator

from usergraph.schema.expect import Expect
from usergraph.schema.goal import Goal
from usergraph.schema.lenient import LenientModel, Name, Text, Texts, require_distinct_keys
from usergraph.schema.ontology import Ontology


class Suite(LenientModel):
    """The settings that a goal file has beside its goals.

    `expect` applies to every goal. `rules`, each with its quote, and `tools` are what the goals should cover.
    """

    ontology: Ontology | None = None
    rules: Annotated[dict[Name, Text], BeforeValidator(require_distinct_keys)] = {}
    tools: Texts = []
    expect: Expect | None = None

    def applied_to(self, goal: Goal) -> Goal:
        """A copy of the goal with the file's `expect` merged into its own, or the goal itself if the file has none.

        If the goal had no `expect`, the new one is marked `shared`.
        """
        if self.expect is None:
            return goal
        return goal.model_copy(update={"expect": (goal.expect or Expect(shared=True)).merged_with(self.expect)})
