"""What a recommender's reply does, and whether that fits the action that it answers."""

import re
from collections.abc import Collection
from typing import NamedTuple

from usergraph.corpora.ratings import CatalogueItem
from usergraph.nodes.recommender.interaction import Answer
from usergraph.reading.titles import TITLE, Titles
from usergraph.reading.utterances import stance_of
from usergraph.values.text import words


class RecommenderReply(NamedTuple):
    """A recommender's reply as parsed: its kind, the items that it offers, and whether it fits the user's action."""

    answer: Answer
    offers: list[CatalogueItem]
    """The items that nobody had named before, and that it does not say it lacks."""
    is_fitting: bool


def parse_recommender_reply(text: str, action: str, named: Collection[str], titles: Titles) -> RecommenderReply:
    """The reply's kind, its offers of items whose titles are not in `named`, and whether it fits the user's `action`.

    An offer or a question fits `disclose` and `reveal`; an item or an attribute `inquire`; an offer `navigate`;
    anything the other actions. A reply of the kind "fail", which offers nothing and is empty or finds nothing, fits
    none.
    """
    items, attributes, rest = titles.read(text)
    said, clauses = " ".join(words(rest)), re.split(r"[.!?;]|\bbut\b", rest)
    lacking = [stance_of(c).comes_up_empty for c in clauses for _ in range(c.count(TITLE))]
    offers = list(
        {item: 0 for item, lacks in zip(items, lacking, strict=True) if not lacks and item.title not in named}
    )
    if not offers and (not (said or items) or stance_of(rest).comes_up_empty):
        return RecommenderReply("fail", [], False)
    is_asking = "?" in said
    fits = {
        "disclose": offers or is_asking,
        "reveal": offers or is_asking,
        "inquire": items or attributes,
        "navigate": offers,
    }
    return RecommenderReply("request" if is_asking and not offers else "answer", offers, bool(fits.get(action, True)))
