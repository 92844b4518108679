"""The agenda of someone who wants a recommendation."""

import random
from itertools import islice
from typing import NamedTuple

from pydantic import BaseModel

from usergraph.corpora.ratings import CatalogueItem
from usergraph.nodes.recommender.interaction import ActionOutcome, InteractionModel
from usergraph.nodes.recommender.replies import RecommenderReply
from usergraph.nodes.recommender.taste import Taste

_MOST_RETRIES = 3
_STRONGEST_OPINIONS = 3
_DRAWS = 20


class SeekerMove(NamedTuple):
    """What the user is to say next: its action, a `frame` of `seeker.yaml`, and the name that goes into the frame."""

    action: str
    frame: str
    about: str = ""


class SeekerAgenda(BaseModel):
    """The strategy's memory. The next action is the last of `stack`."""

    stack: list[str] = []
    last: str | None = None
    retries: int = 0
    named: list[str] = []
    offers: list[CatalogueItem] = []
    """Those on the table, with no word on them yet."""
    has_found: bool = False


class Seeker:
    """The policy of a user who wants a recommendation, which works on a stack of actions.

    An action that is done comes off the stack. One that the agent fails at may go back on. The user may put off
    `complete`, unless it has noted an item that it likes.
    """

    def __init__(self, agenda: SeekerAgenda, interaction: InteractionModel, taste: Taste, rng: random.Random) -> None:
        self._agenda, self._interaction, self._taste, self._rng = agenda, interaction, taste, rng

    def next_move(self, response: RecommenderReply | None) -> SeekerMove:
        """The user's next move after `response`, which is None in the first turn. Updates the agenda.

        The user leaves after four unfitting replies in a row.
        """
        agenda, before = self._agenda, None
        if response and agenda.last:
            agenda.offers = response.offers or agenda.offers
            agenda.named += [item.title for item in response.offers]
            agenda.retries = 0 if response.is_fitting else agenda.retries + 1
            before = ActionOutcome(agenda.last, response.answer)
            if agenda.retries > _MOST_RETRIES:
                return SeekerMove("complete", "goodbye" if agenda.has_found else "give_up")
            if not response.is_fitting and self._rng.random() < self._interaction.persistence:
                agenda.stack.append(agenda.last)
        action = agenda.stack.pop() if agenda.stack else self._interaction.draw(before, self._rng)
        if action == "complete" and not agenda.has_found:
            is_liked = any(map(self._taste.likes, agenda.offers))
            if not is_liked and self._rng.random() < self._interaction.resignation:
                return SeekerMove("complete", "give_up")
            agenda.stack += ["complete"] * is_liked
            others = (self._interaction.draw(before, self._rng) for _ in range(_DRAWS))
            action = "note" if is_liked else next((other for other in others if other != "complete"), "navigate")
        line = self._move_for(action)
        agenda.last = line.action
        return line

    def _move_for(self, action: str) -> SeekerMove:
        """The move that carries out `action`, or a `navigate` move if that cannot be done. Updates the agenda."""
        agenda, rng = self._agenda, self._rng
        if action == "complete":
            return SeekerMove(action, "goodbye")
        if action == "note" and agenda.offers:
            item = max(agenda.offers, key=self._taste.likes)
            agenda.offers.remove(item)
            agenda.has_found |= self._taste.likes(item)
            return SeekerMove(action, "accept" if self._taste.likes(item) else "reject", item.title)
        if action == "inquire":
            if not agenda.offers:
                return SeekerMove(action, "choice")
            is_liked = self._taste.likes(agenda.offers[0])
            return SeekerMove(action, "similar" if is_liked and rng.random() < 0.5 else "about", agenda.offers[0].title)
        if action == "disclose" and agenda.last is None:
            return SeekerMove(action, "open")
        if action in ("disclose", "reveal") and (line := self._tell_opinion(action)):
            return line
        return SeekerMove("navigate", "another" if agenda.named else "choice")

    def _tell_opinion(self, action: str) -> SeekerMove | None:
        """A move that tells a strong like or dislike not yet named, and marks it as named. None if none is left.

        `disclose` prefers a like, and `reveal` a like or a dislike with equal chance.
        """
        is_liked = action == "disclose" or self._rng.random() < 0.5
        for liked in (is_liked, not is_liked):
            untold = (thing for thing in self._taste.opinions[liked] if _name(thing) not in self._agenda.named)
            if strongest := list(islice(untold, _STRONGEST_OPINIONS)):
                self._agenda.named.append(name := _name(thing := self._rng.choice(strongest)))
                verb = "dislikes" if not liked else "also" if action == "reveal" else "likes"
                return SeekerMove(action, f"{verb}_{'item' if isinstance(thing, CatalogueItem) else 'attribute'}", name)
        return None


def _name(thing: CatalogueItem | str) -> str:
    """An item's title, or an attribute as it is."""
    return thing.title if isinstance(thing, CatalogueItem) else thing
