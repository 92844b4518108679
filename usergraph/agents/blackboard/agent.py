"""`--system blackboard`, as the graph forget -> track -> validate -> execute -> choose -> respond."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from pydantic import PositiveInt

from usergraph.agents.agent import Agent, build_agent_model
from usergraph.agents.blackboard import notation, responding, symbolic, tracking, tuned
from usergraph.agents.blackboard.board import Board, Symbols
from usergraph.nodes.base.context import Context, model_of
from usergraph.schema.database import Database, Row
from usergraph.schema.dialogue import Turn, Usage
from usergraph.schema.errors import InputError, NeedsTasks
from usergraph.schema.goal import Goal
from usergraph.schema.ontology import Ontology

_MOST_CACHED_BOARDS, _PROMPTED_WINDOW = 1000, 200


class BlackboardBot(Agent):
    """The blackboard bot: a prompted or tuned model, with symbolic modules between its steps.

    `window` is how many tokens of the dialogue's words are kept. `adapter` is from `usergraph train blackboard`.
    """

    def __init__(
        self,
        model: Any = "local",
        validator: bool = True,
        window: PositiveInt | None = None,
        adapter: Path | None = None,
    ) -> None:
        """Build the model, the graph of a whole turn, and a shorter graph that only tracks the state."""
        super().__init__(build_agent_model(_tuned_model_options(model, adapter) if adapter else model), Symbols())
        self._database: Database = {}
        self._boards: dict[tuple[str, ...], Board] = {}
        tokens = window or (notation.HISTORY_TOKENS if adapter else _PROMPTED_WINDOW)

        async def forget(board: Board, runtime: Runtime[Context]) -> Board:
            """A board update with the `window`: the latest turns that fit the token limit."""
            return {"window": symbolic.recent_turns(board["history"], model_of(runtime.context), tokens)}

        async def validate(board: Board) -> Board:
            """A board update that cuts `proposed`, the tracker's new values, to those that the dialogue supports."""
            said = board["proposed"], board["service"], board["history"]
            return {"proposed": symbolic.supported_values(*said, self.ontology, accepts=board.get("accepts", False))}

        async def execute(board: Board, runtime: Runtime[Context]) -> Board:
            """A board update with the new state and calls: chosen by code, or by the model if it is tuned."""
            if not adapter:
                return symbolic.execute_by_rules(board, self.ontology, self._database)
            if "recorded" in board:
                return await tuned.execute_by_model(
                    board, runtime.context, lambda _, name, __: board["recorded"].get(name, [])
                )
            serve = partial(symbolic.rows_for, ontology=self.ontology, database=self._database)
            return await tuned.execute_by_model(board, runtime.context, serve)

        async def choose(board: Board, runtime: Runtime[Context]) -> Board:
            """A board update with the `draft` of the action that the model picks."""
            return await responding.choose_action(board, runtime.context, self._database)

        listening: list[Any] = [forget, (tuned if adapter else tracking).track, *[validate] * validator, execute]
        whole: list[Any] = [*listening, *([tuned.respond] if adapter else [choose, responding.respond])]
        self._tracker, self.graph = (
            StateGraph(Board, Context).add_sequence(steps).add_edge(START, "forget").compile(name="blackboard")
            for steps in (listening, whole)
        )
        # The prompted model names no acts, so it has none to be scored.
        self.answer_with_results = self._answer_with_results if adapter else None

    def learn(self, ontology: Ontology, database: Database) -> None:
        """Keep the ontology and the database that the bot is to serve."""
        self.ontology, self._database = ontology, database

    def check_goal(self, goal: Goal) -> None:
        """Raise `NeedsTasks` if the goal has no tasks, since prose gives no ontology to serve."""
        if not goal.tasks:
            raise NeedsTasks(f"Goal `{goal.id}`: the blackboard needs `tasks`, to know its domains from.")

    async def track(self, turns: Sequence[Turn]) -> dict[str, Any]:
        """The bot's state as `{service: {slot: value}}` after `turns`, which end with the user's."""
        return (await self._board_after(turns))["state"]

    async def plan(self, turns: Sequence[Turn]) -> dict[str, Any]:
        """A dict of what the bot makes of the user's turn that ends `turns`: its `intent`, `requested` and `call`.

        `requested` lists slots. `call` is the turn's first call as `{name, arguments}`, or None if it makes none.
        """
        board = await self._board_after(turns)
        return {"intent": board["intent"], "requested": board["requested"], "call": next(iter(board["calls"]), None)}

    async def _answer_with_results(self, turns: Sequence[Turn], results: Mapping[str, list[Row]]) -> Turn:
        """The bot's reply to `turns`, with its acts. A corpus's `results` by method replace the database."""
        before = (await self._board_after(turns[:-2]))["memory"] if turns[2:] else Symbols()
        board = await self._run(self.graph, {"history": list(turns), "memory": before, "recorded": results}, 0, Usage())
        self._cache_board(turns, board)
        return Turn(speaker="system", text=board["reply"], acts=board["acts"])

    async def _board_after(self, turns: Sequence[Turn]) -> Board:
        """The board after tracking each user turn of `turns`, whose replies may be another bot's. It is cached."""
        if (key := tuple(turn.text for turn in turns)) not in self._boards:
            before = (await self._board_after(turns[:-2]))["memory"] if turns[2:] else Symbols()
            self._cache_board(
                turns, await self._run(self._tracker, {"history": list(turns), "memory": before}, 0, Usage())
            )
        return self._boards[key]

    def _cache_board(self, turns: Sequence[Turn], board: Board) -> None:
        """Cache the board under the texts of `turns`, and drop the oldest entry if the cache is over its limit."""
        self._boards[tuple(turn.text for turn in turns)] = board
        if len(self._boards) > _MOST_CACHED_BOARDS:
            del self._boards[next(iter(self._boards))]


def _tuned_model_options(model: Any, adapter: Path) -> dict[str, Any]:
    """The options that load `adapter` on the model that it was trained on, or on the copy that `model` names.

    Raises `InputError` if that is not a local `hf:` model.
    """
    from usergraph.models.local.adapters import base_model_of

    options = dict(model) if isinstance(model, Mapping) else {"name": model}
    name = f"hf:{base_model_of(adapter.expanduser())}" if options.get("name", "local") == "local" else options["name"]
    if not (isinstance(name, str) and name.lower().startswith("hf:")):
        raise InputError("system.adapter is for a model that runs here. Leave system.model out.")
    return options | {"name": name, "adapter": str(adapter.expanduser()), "chat_template": False}
