"""ConvLab's templates, from acts to text."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from usergraph.multiwoz.runtime import convlab
from usergraph.schema.dialogue import Speaker
from usergraph.support.detokenise import detokenise


@cache
def _templates(speaker: Speaker) -> Any:
    return convlab().templates.TemplateNLG(is_user=speaker == "user", mode="manual")


def say(acts: Iterable[list[str]], speaker: Speaker) -> str:
    """`acts` are in the corpus's spelling. Call this within `drawing_from`."""
    return detokenise(_templates(speaker).generate(list(acts))).replace("!.", "!")
