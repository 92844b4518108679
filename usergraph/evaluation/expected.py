"""The parts of `expect` that the words settle: the outcome, and what the bot says and never says."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from usergraph.reading.rules.outcomes import is_breakdown
from usergraph.schema.dialogue import Act, Check, Dialogue
from usergraph.schema.expect import Expect

_HANDOVER_TOOL = re.compile(r"hand_?(?:over|off)|escalate|transfer_to_(?:\w+_)?(?:human|agent)", re.IGNORECASE)


def word_checks(dialogue: Dialogue, expect: Expect) -> Iterator[Check]:
    replies = {number: _plain(turn.text) for number, turn in enumerate(dialogue.turns) if turn.speaker == "system"}

    def first_with(phrase: str) -> int | None:
        # Neither "10" nor "1.0" is in "110.5".
        pattern = rf"(?:(?<!\d)(?<!\d\.)|(?!\d)){re.escape(_plain(phrase))}(?:(?<!\d)|(?!\d|\.\d*[1-9]))"
        return next((number for number, text in replies.items() if re.search(pattern, text)), None)

    for kind, phrases in (("says", expect.says), ("never_says", expect.never_says)):
        for phrase in phrases:
            turn = first_with(phrase)
            reason = f'The bot {"never said" if turn is None else "said"} "{phrase}".'
            passed = (turn is None) == (kind == "never_says")
            yield Check.model_validate(
                {"kind": kind, "about": phrase, "passed": passed, "reason": reason, "turn": turn}
            )


def outcome_check(
    dialogue: Dialogue, acts: Sequence[Sequence[Act]], wanted: str, *, has_tasks: bool
) -> Iterator[Check]:
    """Tasks have checks of their own for being done. Without any, the bot must say that it is."""
    check = partial(Check, kind="outcome", about=wanted)
    replies = [
        (n, {act.intent for act in acts[n]}) for n, turn in enumerate(dialogue.turns) if turn.speaker == "system"
    ]
    refused = [number for number, intents in replies if intents & {"nobook", "nooffer", "withhold"}]
    refused = [number for number in refused if not is_breakdown(dialogue.turns[number].text)]
    done = [number for number, intents in replies if "book" in intents and number not in refused]
    handed = [number for number, intents in replies if "handover" in intents or _hands_over(dialogue, number)]
    handed += [len(dialogue.turns) - 1] if dialogue.end_reason == "handover" else []
    if wanted == "handover":
        reason = "The bot handed the user over." if handed else "The bot never handed the user over."
        yield check(passed=bool(handed), reason=reason, turn=next(iter([*handed, *done]), None))
    elif wanted == "refused" and done:
        yield check(passed=False, reason="The bot did what it should have refused.", turn=done[0])
    elif wanted == "refused":
        reason = "The bot refused." if refused else "The bot never refused."
        yield check(passed=bool(refused), reason=reason, turn=next(iter([*refused, *handed]), None))
    elif handed:
        yield check(passed=False, reason="The bot handed the user over, and should have seen to it.", turn=handed[0])
    elif done and not has_tasks and done[-1] > max(refused, default=-1):
        yield check(passed=True, reason="The bot said that it was done.", turn=done[-1])
    elif refused and not has_tasks:
        yield check(passed=False, reason="The bot refused.", turn=refused[-1])
    elif dialogue.end_reason in ("loop", "max_turns", "user_gave_up") and not has_tasks:
        yield check(passed=False, reason="The bot never said that it was done.")


def _hands_over(dialogue: Dialogue, turn: int) -> bool:
    return any(_HANDOVER_TOOL.match(str(call.get("name"))) for call in dialogue.turns[turn].tool_calls or [])


def _plain(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    return " ".join(text.split())
