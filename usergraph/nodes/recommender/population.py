"""The people whom the user is drawn from, and the verdict and scores of a dialogue with one of them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from usergraph.corpora.ratings import CatalogueItem, read_items, read_ratings
from usergraph.inputs.transcript_files import read_recorded
from usergraph.nodes.recommender.interaction import ACTIONS, InteractionModel, action_outcomes
from usergraph.nodes.recommender.replies import RecommenderReply, parse_recommender_reply
from usergraph.nodes.recommender.taste import Taste
from usergraph.reading.titles import Titles
from usergraph.schema.dialogue import Check, Dialogue
from usergraph.schema.errors import InputError
from usergraph.schema.goal import Goal
from usergraph.support.seeds import derive_seed

_FULL_REWARD, _UNHANDLED_PENALTY = 20, 4


class RecommenderOptions(BaseModel):
    """The recommender's options: its files and two models. `items` defaults to `movies.csv` beside `ratings`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    dialogues: str | Path | None = None
    ratings: str | Path | None = None
    items: str | Path | None = None
    interaction: Literal["cir6", "qrfa"] = "cir6"
    preferences: Literal["pkg", "single"] = "pkg"


class Population:
    """The people in a ratings file, with the interaction model and the titles. Calling it scores a dialogue.

    Nothing is read until it is needed, so that the strategy can be listed and drawn without its files.
    """

    def __init__(self, sources: RecommenderOptions) -> None:
        """Note the paths of the dialogues, ratings and items in `files`, without reading them."""
        self._sources, self._tastes = sources, dict[str, Taste]()
        items = sources.items or (sources.ratings and Path(sources.ratings).with_name("movies.csv"))
        self.files = tuple(str(name) for name in (sources.dialogues, sources.ratings, items) if name)

    @cached_property
    def interaction(self) -> InteractionModel:
        """The interaction model learned from the dialogues' file. Raises InputError if no turn has a known label."""
        if not (
            learnt := [
                found for each in read_recorded(self._path(0), "train")[0] if (found := action_outcomes(each.turns))
            ]
        ):
            raise InputError(f"{self._path(0)} has no user's turn labelled with one of: {', '.join(ACTIONS)}.")
        return InteractionModel(learnt, self._sources.interaction)

    @cached_property
    def titles(self) -> Titles:
        """The finder of the items' titles and attributes in text."""
        return Titles(self._items.values())

    @cached_property
    def _items(self) -> dict[str, CatalogueItem]:
        """The items by id, read from their file. Raises InputError if it is missing."""
        if not (self._sources.items or self._path(2).exists()):
            raise InputError(f"There is no {self._path(2)}. Name the file of items with --set strategy.items=FILE.")
        return read_items(self._path(2))

    @cached_property
    def _ratings_by_person(self) -> dict[str, dict[CatalogueItem, float]]:
        """Each person's rating of each item, read from the ratings' file. People with too few are left out."""
        return read_ratings(self._path(1), self._items)

    def _path(self, place: int) -> Path:
        """The path of the dialogues (0), ratings (1) or items (2). Raises InputError unless the first two are set."""
        if not (self._sources.dialogues and self._sources.ratings):
            raise InputError("recommender needs --set strategy.dialogues=FILE and --set strategy.ratings=FILE.")
        return Path(self.files[place]).expanduser()

    def check_goal(self, goal: Goal) -> None:
        """Read the files and find the goal's person now, so that a problem raises InputError before any dialogue."""
        _ = self.interaction, self.taste(goal)

    def taste(self, goal: Goal) -> Taste:
        """The taste of the person in the goal's fact `user`, or else of one picked by the goal's id.

        Raises InputError if the ratings have no such person.
        """
        person = (
            goal.facts.get("user")
            or sorted(self._ratings_by_person)[derive_seed(goal.id) % len(self._ratings_by_person)]
        )
        if person not in self._ratings_by_person:
            raise InputError(f"Goal `{goal.id}`: {self.files[1]} has no user `{person}` with enough ratings.")
        if person not in self._tastes:
            self._tastes[person] = Taste(person, self._ratings_by_person[person], self._sources.preferences)
        return self._tastes[person]

    def __call__(self, dialogue: Dialogue) -> dict[str, Any]:
        """The scores `reward`, `success_rate` (fitting replies per user turn) and `liked` (share of offers).

        The reward is 20, less 1 for each user turn and 4 for each action that never got a fitting reply. It is at least
        0, and is 0 after a system error. `liked` is None if nothing was offered.
        """
        replies, taste = list(self._replies(dialogue)), self.taste(dialogue.goal)
        turns, offers = sum(turn.speaker == "user" for turn in dialogue.turns), _offers(replies)
        unhandled = {action for action, _ in replies} - {action for action, reply in replies if reply.is_fitting}
        return {
            "reward": max(_FULL_REWARD - _UNHANDLED_PENALTY * len(unhandled) - turns, 0)
            * (dialogue.end_reason != "system_error"),
            "success_rate": sum(reply.is_fitting for _, reply in replies) / max(turns, 1),
            "liked": sum(map(taste.likes, offers)) / len(offers) if offers else None,
        }

    def recommendation(self, dialogue: Dialogue) -> Check:
        """A check that passes if the bot offered at least one item that the user likes."""
        offers = _offers(self._replies(dialogue))
        liked = next(filter(self.taste(dialogue.goal).likes, offers), None)
        offered = f"{liked.title}, which" if liked else "nothing that"
        reason = f"The bot recommended {offered} the user likes."
        reason = reason if offers else "The bot offered no title that is known from the items' file."
        return Check(kind="recommendation", passed=liked is not None, reason=reason)

    def _replies(self, dialogue: Dialogue) -> Iterator[tuple[str, RecommenderReply]]:
        """Yield the user's action and the parsed reply, for each turn of the bot's that answers an action."""
        named, action = set[str](), None
        for turn in dialogue.turns:
            if turn.speaker == "user":
                action = (turn.details or {}).get("action")
            elif action:
                yield action, parse_recommender_reply(turn.text, action, named, self.titles)
            named |= {item.title for item in self.titles.read(turn.text)[0]}


def _offers(replies: Iterable[tuple[str, RecommenderReply]]) -> list[CatalogueItem]:
    """All the items that the replies offer, in order."""
    return [item for _, reply in replies for item in reply.offers]
