"""The recommender user's three nodes: understand, decide and phrase."""

from typing import Any

from langgraph.runtime import Runtime

from usergraph.nodes.base.context import Context
from usergraph.nodes.base.rewording import reworded
from usergraph.nodes.base.state import Node, TurnState
from usergraph.nodes.base.traits import Traits, with_traits
from usergraph.nodes.recommender.population import Population
from usergraph.nodes.recommender.replies import RecommenderReply, parse_recommender_reply
from usergraph.nodes.recommender.seeker import Seeker, SeekerAgenda, SeekerMove
from usergraph.prompts.wordings import wordings
from usergraph.reading.utterances import stance_of

_TRIES = 2


class SeekerState(TurnState, total=False):
    """A turn's state, with the bot's parsed reply and the move that the user is to make."""

    response: RecommenderReply | None
    line: SeekerMove


def seeker_nodes(population: Population, *, by_model: bool) -> tuple[Node, Node, Node]:
    """The nodes understand, decide and phrase, for a user from `population`. Without `by_model`, templates speak."""

    async def understand(state: SeekerState) -> dict[str, Any]:
        """Return the bot's last reply, parsed, as `response`. It is None before the user's first action."""
        agenda = SeekerAgenda.model_validate(state["memory"])
        reply = state["history"][-1].text if agenda.last else ""
        return {
            "response": parse_recommender_reply(reply, agenda.last, agenda.named, population.titles)
            if agenda.last
            else None
        }

    async def decide(state: SeekerState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the user's next move as `line`, the updated agenda as `memory`, and whether it leaves or gives up."""
        agenda = SeekerAgenda.model_validate(state["memory"])
        seeker = Seeker(agenda, population.interaction, population.taste(state["goal"]), runtime.context.rng)
        line = seeker.next_move(state["response"])
        return {
            "line": line,
            "memory": agenda.model_dump(mode="json"),
            "leaving": line.frame == "goodbye",
            "gave_up": line.frame == "give_up",
            "details": {"action": line.action},
        }

    async def phrase(state: SeekerState, runtime: Runtime[Context]) -> dict[str, Any]:
        """Return the `utterance` for `line`: the model's rewording if it keeps the meaning, or else a template.

        The model has two tries, with `by_model`. The template is the one that has been said least.
        """
        line, context = state["line"], runtime.context
        examples = [frame.replace("{it}", line.about) for frame in wordings("seeker")[line.frame]]
        context.rng.shuffle(examples)
        reply = state["history"][-1].text if state["history"] else ""
        for attempt in range(_TRIES * by_model):
            text, raw = await reworded(examples, reply, state["persona"] or "", context)
            if meaning_of(text) == meaning_of(examples[0]) and stance_of(text).wishes:
                return {"utterance": text, "raw": raw, "source": "retry" if attempt else "model"}
        said = [turn.text for turn in state["history"]]
        return {"utterance": min(examples, key=said.count), "source": "template"}

    def meaning_of(text: str) -> object:
        """The text's items and attributes, and whether it dislikes, says goodbye or speaks as the bot.

        A rewording may change none of these.
        """
        items, attributes, rest = population.titles.read(text)
        stance = stance_of(rest)
        return items, attributes, stance.dislikes, stance.is_closing, stance.is_serving

    traits = Traits(needs_model=False, files=population.files, scorers={"recommender": population})
    return (
        with_traits(understand, traits),
        with_traits(decide, traits),
        with_traits(phrase, Traits(needs_model=by_model)),
    )
