"""`--strategy agenda`: ConvLab's agenda-based user simulator, as the graph understand -> decide -> phrase."""

from copy import deepcopy
from typing import Any

from langgraph.runtime import Runtime

from usergraph.graph.strategy import Builder, strategy_graph
from usergraph.multiwoz.goals import check_goal, to_convlab
from usergraph.multiwoz.names import from_corpus, to_corpus
from usergraph.multiwoz.nlu.loading import load_act_reader, read_turn
from usergraph.multiwoz.runtime import convlab, drawing_from
from usergraph.multiwoz.speech import acts_to_text
from usergraph.nodes import Context, TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.schema.act import Act


class AgendaState(TurnState, total=False):
    """A turn's state, with the acts `heard` in the bot's reply and those that the user has `decided` on."""

    heard: list[Act]
    decided: list[Act]


def agenda() -> Builder:
    """ConvLab's rule-based user, in text. It needs no model."""
    traits = Traits(
        needs_model=False, goal_source="multiwoz", goal_checks=(check_goal,), loaders=(lambda _: load_act_reader(),)
    )
    return strategy_graph(*(with_traits(step, traits) for step in (understand, decide, phrase)), state=AgendaState)


async def understand(state: AgendaState) -> dict[str, Any]:
    """A state update with `heard`: the acts in the bot's last reply, or none before the first reply."""
    if not state["history"]:
        return {"heard": []}
    earlier = [[Act(*act) for act in state["memory"].get("said", [])]]
    return {"heard": read_turn(state["history"][-1].text, "system", earlier)}


async def decide(state: AgendaState, runtime: Runtime[Context]) -> dict[str, Any]:
    """A state update with `decided`, the user's next acts by ConvLab's policy, `leaving`, `gave_up` and `memory`.

    To leave with ConvLab's goal incomplete is to give up. The memory holds that goal, the agenda and the acts.
    """
    with drawing_from(runtime.context.rng):
        user = _restore_user(state)
        decided = [from_corpus(*act) for act in user.predict([to_corpus(act) for act in state["heard"]])]
    leaving = user.is_terminated()
    return {
        "decided": decided,
        "leaving": leaving,
        "gave_up": leaving and not user.goal.task_complete(),
        "memory": {"goal": vars(user.goal), "agenda": vars(user.agenda), "said": list(map(list, decided))},
    }


async def phrase(state: AgendaState, runtime: Runtime[Context]) -> dict[str, Any]:
    """A state update with the `utterance`: the decided acts, put into words by ConvLab's templates."""
    with drawing_from(runtime.context.rng):
        text = acts_to_text(map(to_corpus, state["decided"]), "user")
    return {"utterance": text, "source": "template", "details": {"planned": state["decided"]}}


def _restore_user(state: AgendaState) -> Any:
    """ConvLab's agenda user, rebuilt from the state's `memory`, or from its goal on the first turn.

    Its constructors are skipped because they would draw a goal.
    """
    module, memory = convlab().agenda, deepcopy(state["memory"])
    user = object.__new__(module.UserPolicyAgendaMultiWoz)
    user.max_initiative, user.max_turn = 4, float("inf")
    user.reset_turn()
    user.goal = object.__new__(module.Goal)
    if memory:
        user.agenda = object.__new__(module.Agenda)
        vars(user.goal).update(memory["goal"])
        vars(user.agenda).update(memory["agenda"])
    else:
        wanted = to_convlab(state["goal"])
        user.goal.set_user_goal({**wanted, "domain_ordering": list(wanted)})
        user.agenda = module.Agenda(user.goal)
    return user
