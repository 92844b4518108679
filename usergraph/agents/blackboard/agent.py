"""forget -> track (model) -> validate -> execute -> choose (model) -> respond (model)"""

from collections.abc import Sequence
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from pydantic import PositiveInt

from usergraph.agents.agent import Agent, own_model
from usergraph.agents.blackboard import responding, symbolic
from usergraph.agents.blackboard.board import Board, Symbols
from usergraph.agents.blackboard.tracking import track
from usergraph.nodes.context import Context, model_of
from usergraph.schema.database import Database
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.errors import NeedsTasks
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology

_REMEMBERED = 1000


class BlackboardBot(Agent):
    """`window` is how many tokens of the dialogue's words are kept."""

    def __init__(self, model: Any = "local", validator: bool = True, window: PositiveInt = 200) -> None:
        super().__init__(own_model(model), Symbols())
        self._database: Database = {}
        self._followed: dict[tuple[str, ...], Board] = {}

        async def forget(board: Board, runtime: Runtime[Context]) -> Board:
            return {"window": symbolic.forget(board["history"], model_of(runtime.context), window)}

        async def validate(board: Board) -> Board:
            return {
                "proposed": symbolic.validated(board["proposed"], board["service"], board["history"], self.ontology)
            }

        async def execute(board: Board) -> Board:
            return symbolic.execute(board, self.ontology, self._database)

        async def choose(board: Board, runtime: Runtime[Context]) -> Board:
            return await responding.choose(board, runtime.context, self._database)

        listening: list[Any] = [forget, track, *([validate] if validator else []), execute]
        whole: list[Any] = [*listening, choose, responding.respond]
        self._tracker, self.graph = (
            StateGraph(Board, Context).add_sequence(steps).add_edge(START, "forget").compile(name="blackboard")
            for steps in (listening, whole)
        )

    def learn(self, ontology: Ontology, database: Database) -> None:
        self.ontology, self._database = ontology, database

    def check_goal(self, goal: Goal) -> None:
        """Goals in prose give no ontology to serve."""
        if not goal.tasks:
            raise NeedsTasks(f"Goal `{goal.id}`: the blackboard needs `tasks`, to know its domains from.")

    async def track(self, turns: Sequence[Turn]) -> dict[str, Any]:
        return (await self._follow(turns))["state"]

    async def plan(self, turns: Sequence[Turn]) -> dict[str, Any]:
        board = await self._follow(turns)
        return {"intent": board["intent"], "requested": board["requested"], "call": next(iter(board["calls"]), None)}

    async def _follow(self, turns: Sequence[Turn]) -> Board:
        """The blackboard after a dialogue whose replies were somebody else's."""
        if (key := tuple(turn.text for turn in turns)) not in self._followed:
            before = (await self._follow(turns[:-2]))["memory"] if turns[2:] else Symbols()
            self._followed[key] = await self._run(self._tracker, {"history": list(turns), "memory": before}, 0, Usage())
            if len(self._followed) > _REMEMBERED:
                del self._followed[next(iter(self._followed))]
        return self._followed[key]
