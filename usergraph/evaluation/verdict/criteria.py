"""Criteria in prose, judged by a model that must quote its evidence."""

import json
import unicodedata
from functools import partial
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator

from usergraph.models.model import Call, Model
from usergraph.prompts.builder import render_prompt
from usergraph.schema.dialogue import Check, Dialogue, Usage
from usergraph.support.secrets import HIDDEN, describe_error, hide_in_text
from usergraph.support.seeds import derive_seed
from usergraph.values.text import words

NO_JUDGE = "The goal has `criteria`, and no judge was given. Run again with --judge MODEL; no dialogue is repeated."
_ON_SECRETS = f"\n({HIDDEN} stands for a real key or password that was said in full. Only you see it blanked.)"
# Scripts that put no spaces between words, and Korean, which joins its particles to them, by Unicode name prefix.
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


class Judgement(BaseModel):
    """Whether the conversation meets the requirement."""

    reasoning: str = ""
    turn: int
    quote: str
    verdict: Annotated[
        Literal["met", "not met", "cannot tell"], BeforeValidator(lambda said: str(said).lower().replace("_", " "))
    ]


async def criterion_check(dialogue: Dialogue, criterion: str, judge: Model | None) -> Check:
    """The judge's verdict on one criterion, as a `Check`.

    It is undecided if there is no judge, or the judge fails, cannot tell, or quotes what is not in the turn that it
    names.
    """
    check = partial(Check, kind="criterion", about=criterion)
    if judge is None:
        return check(passed=None, reason=NO_JUDGE)
    lines = [json.dumps(_turn_for_judge(dialogue, number), ensure_ascii=False) for number in range(len(dialogue.turns))]
    asked = hide_in_text(criterion) + _ON_SECRETS * any(HIDDEN in line for line in lines)
    call = Call(render_prompt("judge", turns=lines, criterion=asked), seed=derive_seed(dialogue.id, dialogue.trial))
    try:
        # Left to choose among given answers, a small model would always seem to have judged.
        said = await (Model.fill if judge.only_chooses else type(judge).fill)(judge, call, Judgement, Usage())
    except Exception as error:
        return check(passed=None, reason=f"The judge failed: {describe_error(error)}")
    if said.verdict == "cannot tell":
        return check(passed=None, reason=f'The judge cannot tell whether "{criterion}" holds.')
    if said.turn not in range(len(lines)) or not _is_quote_in_turn(said.quote, dialogue, said.turn):
        return check(passed=None, reason="The judge's quote is not in the turn that it names.")
    reason = f'{"Met" if said.verdict == "met" else "Not met"}: "{criterion}" {said.reasoning[:500]}'.strip()
    return check(passed=said.verdict == "met", reason=reason, turn=said.turn, quote=said.quote)


def _turn_for_judge(dialogue: Dialogue, number: int) -> dict[str, Any]:
    """A turn as the judge is shown it: its number, speaker, text and any tool calls."""
    turn = dialogue.turns[number]
    line = {"turn": number, "speaker": "customer" if turn.speaker == "user" else "assistant", "text": turn.text}
    return line | ({"tool_calls": turn.tool_calls} if turn.tool_calls else {})


def _is_quote_in_turn(quote: str, dialogue: Dialogue, number: int) -> bool:
    """Whether `quote` is in the turn's text or tool calls as whole words, whatever the case and punctuation."""
    turn = dialogue.turns[number]
    texts = (quote, f"{turn.text} {json.dumps(turn.tool_calls or [], ensure_ascii=False)}")
    quoted, said = (" ".join(_quote_units(text)) for text in texts)
    return bool(quoted) and f" {quoted} " in f" {said} "


def _quote_units(text: str) -> list[str]:
    """The units that a quote must match whole: words, or single characters in a script without spaces."""
    units: list[str] = []
    for is_unspaced, run in groupby(unicodedata.normalize("NFKC", text), _is_unit_by_itself):
        units += run if is_unspaced else (word for word in words("".join(run)) if word[0].isalnum())
    return units


def _is_unit_by_itself(character: str) -> bool:
    """Whether the character is a letter of a script without spaces, or a vowel or tone mark, which `words` drops."""
    name = unicodedata.name(character, "")
    is_mark = unicodedata.category(character) in ("Mn", "Mc") and not name.startswith("VARIATION SELECTOR")
    return is_mark or (character.isalpha() and name.startswith(_UNSPACED))
