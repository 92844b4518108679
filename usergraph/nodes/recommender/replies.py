"""What a recommender's reply does, and whether that fits the action that it answers."""

from collections.abc import Collection
from typing import NamedTuple

from usergraph.corpora.ratings import Item
from usergraph.language.rules import english
from usergraph.language.text import words
from usergraph.language.titles import Titles
from usergraph.nodes.recommender.interaction import Answer


class Response(NamedTuple):
    answer: Answer
    offers: list[Item]
    """The items that nobody had named before."""
    is_fitting: bool


def read_reply(text: str, action: str, named: Collection[str], titles: Titles) -> Response:
    """To a preference, an offer or a question fits; to an inquiry, an item or an attribute; to navigation, a new item.

    To a note or a goodbye, anything fits but a failure.
    """
    items, attributes, rest = titles.read(text)
    said, offers = " ".join(words(rest)), [item for item in items if item.title not in named]
    signs = (english.NOT_UNDERSTOOD, english.OUT_OF_ORDER, english.NO_MATCH, english.NOT_KNOWN)
    if not offers and (not said or any(sign.search(said) for sign in signs)):
        return Response("fail", [], False)
    is_asking = "?" in said
    fits = {
        "disclose": offers or is_asking,
        "reveal": offers or is_asking,
        "inquire": items or attributes,
        "navigate": offers,
    }
    return Response("request" if is_asking and not offers else "answer", offers, bool(fits.get(action, True)))
