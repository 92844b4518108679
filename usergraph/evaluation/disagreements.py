"""Where a second reader's view of a dialogue differs from the stored one."""

from collections.abc import Iterator

from usergraph.schema.dialogue import Dialogue, Turn


def disagreements(stored: Dialogue, again: Dialogue) -> Iterator[str]:
    """A line for a verdict or a party that differs, and one for each reply of which the two give other outcomes."""
    name = f"{stored.id}[{stored.trial}]" if stored.trial else stored.id
    if _verdict(stored) != _verdict(again):
        yield f"{name}: {_verdict(stored)} -> {_verdict(again)}"
    for number, (before, now) in enumerate(zip(stored.turns, again.turns, strict=True)):
        if before.reading and now.reading and _outcomes(before) != _outcomes(now):
            quote = next(outcome.quote for outcome in (*now.reading.outcomes, *before.reading.outcomes))
            yield f'{name}, turn {number}: {_outcomes(before)} -> {_outcomes(now)}: "{" ".join(quote.split())[:100]}"'


def _verdict(dialogue: Dialogue) -> str:
    return f"failed ({dialogue.blame.party})" if dialogue.blame else "passed" if dialogue.success else "not scored"


def _outcomes(turn: Turn) -> str:
    statuses = {outcome.status.replace("_", " ") for outcome in turn.reading.outcomes} if turn.reading else set()
    return ", ".join(sorted(statuses)) or "nothing"
