"""ConvLab's templates, from acts to text."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

from usergraph.multiwoz.runtime import convlab
from usergraph.schema.dialogue import Speaker
from usergraph.support.detokenise import detokenise

Mode = Literal["manual", "auto_manual"]


@cache
def _templates(speaker: Speaker, mode: Mode) -> Any:
    return convlab().templates.TemplateNLG(is_user=speaker == "user", mode=mode)


def say(acts: Iterable[list[str]], speaker: Speaker, mode: Mode = "manual") -> str:
    """`acts` are in the corpus's spelling. Call this within `drawing_from`."""
    return detokenise(_templates(speaker, mode).generate(list(acts))).replace("!.", "!")
