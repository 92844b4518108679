"""ConvLab's templates, from acts to text."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

from usergraph.multiwoz.runtime import convlab
from usergraph.schema.dialogue import Speaker
from usergraph.support.detokenise import detokenise

Mode = Literal["manual", "auto_manual"]


@cache
def _template_nlg(speaker: Speaker, mode: Mode) -> Any:
    """ConvLab's `TemplateNLG` for the speaker and mode, built once."""
    return convlab().templates.TemplateNLG(is_user=speaker == "user", mode=mode)


def acts_to_text(acts: Iterable[list[str]], speaker: Speaker, mode: Mode = "manual") -> str:
    """The text that ConvLab's templates give for `acts`, in the corpus's spelling. Call it within `drawing_from`."""
    return detokenise(_template_nlg(speaker, mode).generate(list(acts))).replace("!.", "!")
