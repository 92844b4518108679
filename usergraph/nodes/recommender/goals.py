"""`--goals seekers`: people who want a recommendation. Who they are is for the strategy's ratings to say."""

from usergraph.inputs.goal_source import DEFAULT_COUNT, GoalSource
from usergraph.schema.goal import Goal


class Seekers(GoalSource):
    def goals(self, n: int | None, seed: int) -> list[Goal]:
        wish = "You want a recommendation that suits your taste."
        return [Goal(id=f"seeker-{seed}-{number}", description=wish) for number in range(1, (n or DEFAULT_COUNT) + 1)]
