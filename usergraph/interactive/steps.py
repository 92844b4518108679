"""The dialogue graph's nodes, run one at a time on a state that the caller keeps."""

from collections.abc import Awaitable, Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from langgraph.graph import START, StateGraph
from langgraph.types import Command

from usergraph.graph.dialogue import dialogue_nodes
from usergraph.graph.state import DialogueContext, DialogueState, Originals
from usergraph.graph.strategy import Compiled, template_strategy
from usergraph.reading.reader import with_readings
from usergraph.schema.dialogue import Dialogue, EndReason, Turn
from usergraph.schema.goal import Goal
from usergraph.support.secrets import without_secrets
from usergraph.systems.bot import Bot, BotReply, Session

NodeName = Literal["begin", "user", "system", "evaluate"]


class StepState(DialogueState, total=False):
    """A dialogue's state, with the name of the one node to run."""

    node: NodeName


class GivenBot(Bot):
    """Stands for the caller's bot. It has the settings of the bot that it is `like`, and one reply."""

    def __init__(self, like: Bot, reply: BotReply | None = None) -> None:
        """Copy `opens` and `acts_by_tools` from `like`, and keep the `reply` to give."""
        self.opens, self.acts_by_tools, self._reply = like.opens, like.acts_by_tools, reply

    async def reply(self, message: str | None, session: Session) -> BotReply:
        """The reply that this bot was made with, whatever the message."""
        assert self._reply
        return self._reply


def build_step_graph(default: DialogueContext) -> Compiled:
    """A graph that runs the one node of a dialogue that its input names, and gives the whole state."""

    def without_routing(node: Callable[..., Awaitable[Any]]) -> Any:
        """`node` wrapped so that it only updates the state, and routes to no other node."""

        async def run(state: StepState) -> Any:
            """Run the node and return its update, without the routing if it returns a `Command`."""
            return result.update if isinstance(result := await node(state), Command) else result

        return run

    async def named(state: StepState) -> NodeName:
        """Route to the node that the state's `node` names."""
        return state["node"]

    graph = StateGraph(StepState)
    for node in dialogue_nodes(default):
        graph.add_node(node.__name__, without_routing(node))
    return graph.add_conditional_edges(START, named).compile(checkpointer=False, name="dialogue_step")


@dataclass(frozen=True)
class Snapshot:
    """A dialogue between two turns. It never changes, so any number of dialogues may go on from it."""

    graph: Compiled
    context: DialogueContext
    state: DialogueState

    @classmethod
    async def begin(cls, graph: Compiled, context: DialogueContext, goal: Goal, trial: int) -> Self:
        """The dialogue before its first turn."""
        given: DialogueState = {"goal": without_secrets(goal), "trial": trial}
        return await cls(graph, replace(context, goal=goal), given)._run_node("begin")

    @property
    def turns(self) -> list[Turn]:
        return self.state["turns"]

    @property
    def end_reason(self) -> EndReason | None:
        """Why the dialogue is over or, after a turn of the user's, will be over once the bot has replied."""
        return self.state["end_reason"]

    async def after_user(self) -> Self:
        """A new snapshot with the strategy's next turn or, if the strategy failed, the `end_reason` `simulator_error`.

        After a failure or a goodbye, the strategy's memory is the one from before the turn.
        """
        after = await self._with_state({"memory": deepcopy(self.state["memory"])})._run_node("user")
        # A history may go on after a goodbye, and no strategy is written to speak once it has left.
        return after._with_state({"memory": self.state["memory"]}) if after.end_reason else after

    async def after_reply(self, reply: BotReply) -> Self:
        """A new snapshot with `reply` added as the bot's turn."""
        return await replace(self, context=replace(self.context, bot=GivenBot(self.context.bot, reply)))._run_node(
            "system"
        )

    def after_message(self, text: str, own: Self) -> Self:
        """The snapshot with `text` as the user's next turn. `own` is the snapshot after the strategy's own turn there.

        If the strategy wrote the same text, that is `own` itself. Otherwise it has no end reason, and a strategy that
        needs readings loses its memory, to catch up from the turns.
        """
        has_spoken = len(own.turns) > len(self.turns)
        if has_spoken and own.turns[-1].text == text:
            return own
        strategy = template_strategy() if self.state["goal"].script else self.context.strategy
        # A strategy that reads the turns catches up with them when it has no memory. Any other has only its memory of
        # the replies to go by.
        memory = {} if strategy.traits.needs_readings else own.state["memory"]
        turns = [*(own.turns[:-1] if has_spoken else self.turns), Turn(speaker="user", text=text)]
        return own._with_state({"turns": turns, "memory": memory, "end_reason": None, "error": None})

    async def scored(self) -> Dialogue:
        """The dialogue with its verdict. It has no timings, since the bot's are not known."""
        ended = await self._with_state({"end_reason": self.end_reason or await self._infer_end_reason()})._run_node(
            "evaluate"
        )
        assert ended.state["dialogue"]
        return ended.state["dialogue"].model_copy(update={"seconds": 0.0, "turn_seconds": []}, deep=True)

    async def _infer_end_reason(self) -> EndReason:
        """The end reason for a dialogue that has none: `user_done` or `max_turns`.

        It is `user_done` if the user's last turn was given by the caller, and reads as a goodbye.
        """
        said = [number for number, turn in enumerate(self.turns) if turn.speaker == "user"]
        if not said or self.turns[said[-1]].source:
            return "max_turns"
        originals = self.context.originals[self.state["session_id"]]
        try:
            read = await with_readings(
                originals.restore(self.turns), originals.goal, self.context.ontology, self.context.scoring.reader
            )
        except Exception:
            return "max_turns"  # Scoring reads again, and says why the reader failed.
        reading = read[said[-1]].reading
        return "user_done" if reading and reading.has("leaving") else "max_turns"

    def _with_state(self, update: DialogueState) -> Self:
        """A copy of the snapshot with `update` merged into its state."""
        return replace(self, state=self.state | update)

    async def _run_node(self, node: NodeName) -> Self:
        """A new snapshot after running the one `node`, on a copy of the context so that this one is not changed."""
        originals = {key: Originals(each.goal, dict(each.turns)) for key, each in self.context.originals.items()}
        context = replace(self.context, sessions=dict(self.context.sessions), originals=originals)
        state: Any = await self.graph.ainvoke({**self.state, "node": node}, context=context)
        return replace(self, context=context, state=state)
