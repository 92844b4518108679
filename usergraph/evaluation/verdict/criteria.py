"""Criteria in prose, judged by a model that must quote its evidence."""

import json
import unicodedata
from functools import partial
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator

from usergraph.models.model import Call, Model
from usergraph.prompts.builder import fill
from usergraph.schema.dialogue import Check, Dialogue, Usage
from usergraph.support.secrets import HIDDEN, describe_error, hide_in_text
from usergraph.support.seeds import derive_seed
from usergraph.values.text import words

NO_JUDGE = "The goal has `criteria`, and no judge was given. Run again with --judge MODEL; no dialogue is repeated."
_ON_SECRETS = f"\n({HIDDEN} stands for a real key or password that was said in full. Only you see it blanked.)"
# Scripts that put no spaces between words, and Korean, which joins its particles to them. As Unicode's names begin.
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
    check = partial(Check, kind="criterion", about=criterion)
    if judge is None:
        return check(passed=None, reason=NO_JUDGE)
    lines = [json.dumps(_line(dialogue, number), ensure_ascii=False) for number in range(len(dialogue.turns))]
    asked = hide_in_text(criterion) + _ON_SECRETS * any(HIDDEN in line for line in lines)
    call = Call(fill("judge", turns=lines, criterion=asked), seed=derive_seed(dialogue.id, dialogue.trial))
    try:
        # Left to choose among given answers, a small model would always seem to have judged.
        said = await (Model.fill if judge.only_chooses else type(judge).fill)(judge, call, Judgement, Usage())
    except Exception as error:
        return check(passed=None, reason=f"The judge failed: {describe_error(error)}")
    if said.verdict == "cannot tell":
        return check(passed=None, reason=f'The judge cannot tell whether "{criterion}" holds.')
    if said.turn not in range(len(lines)) or not _is_in(said.quote, dialogue, said.turn):
        return check(passed=None, reason="The judge's quote is not in the turn that it names.")
    reason = f'{"Met" if said.verdict == "met" else "Not met"}: "{criterion}" {said.reasoning[:500]}'.strip()
    return check(passed=said.verdict == "met", reason=reason, turn=said.turn, quote=said.quote)


def _line(dialogue: Dialogue, number: int) -> dict[str, Any]:
    turn = dialogue.turns[number]
    line = {"turn": number, "speaker": "customer" if turn.speaker == "user" else "assistant", "text": turn.text}
    return line | ({"tool_calls": turn.tool_calls} if turn.tool_calls else {})


def _is_in(quote: str, dialogue: Dialogue, number: int) -> bool:
    turn = dialogue.turns[number]
    texts = (quote, f"{turn.text} {json.dumps(turn.tool_calls or [], ensure_ascii=False)}")
    quoted, said = (" ".join(_units(text)) for text in texts)
    return bool(quoted) and f" {quoted} " in f" {said} "


def _units(text: str) -> list[str]:
    """What a quote must match whole: words, or single characters where a script does not mark its words."""
    units: list[str] = []
    for is_unspaced, run in groupby(unicodedata.normalize("NFKC", text), _stands_alone):
        units += run if is_unspaced else (word for word in words("".join(run)) if word[0].isalnum())
    return units


def _stands_alone(character: str) -> bool:
    """Whether it is a letter of such a script, or a vowel or tone mark, which `words` would drop."""
    name = unicodedata.name(character, "")
    is_mark = unicodedata.category(character) in ("Mn", "Mc") and not name.startswith("VARIATION SELECTOR")
    return is_mark or (character.isalpha() and name.startswith(_UNSPACED))
