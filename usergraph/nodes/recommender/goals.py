"""`--goals seekers`: people who want a recommendation. Their tastes come from the strategy's ratings file."""

from usergraph.inputs.goal_source import DEFAULT_COUNT, GoalSource
from usergraph.schema.goal import Goal


class Seekers(GoalSource):
    """The source of goals that only ask for a recommendation."""

    def goals(self, n: int | None, seed: int) -> list[Goal]:
        """`n` goals, or the default number, that ask for a recommendation and differ only in their ids."""
        wish = "You want a recommendation that suits your taste."
        return [Goal(id=f"seeker-{seed}-{number}", description=wish) for number in range(1, (n or DEFAULT_COUNT) + 1)]
