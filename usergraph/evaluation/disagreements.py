"""Where a second reader's view of a dialogue differs from the stored one."""

from collections.abc import Iterator

from usergraph.schema.dialogue import Dialogue, Turn


def disagreements(stored: Dialogue, again: Dialogue) -> Iterator[str]:
    """Lines that describe how two scorings of a dialogue differ: in verdict or blame, and in each reply's outcomes."""
    name = f"{stored.id}[{stored.trial}]" if stored.trial else stored.id
    if _verdict_label(stored) != _verdict_label(again):
        yield f"{name}: {_verdict_label(stored)} -> {_verdict_label(again)}"
    for number, (before, now) in enumerate(zip(stored.turns, again.turns, strict=True)):
        if before.reading and now.reading and _statuses(before) != _statuses(now):
            quote = next(outcome.quote for outcome in (*now.reading.outcomes, *before.reading.outcomes))
            yield f'{name}, turn {number}: {_statuses(before)} -> {_statuses(now)}: "{" ".join(quote.split())[:100]}"'


def _verdict_label(dialogue: Dialogue) -> str:
    """ "failed (PARTY)", "passed" or "not scored"."""
    return f"failed ({dialogue.blame.party})" if dialogue.blame else "passed" if dialogue.success else "not scored"


def _statuses(turn: Turn) -> str:
    """The statuses of the turn's outcomes, sorted and joined by commas, or "nothing"."""
    statuses = {outcome.status.replace("_", " ") for outcome in turn.reading.outcomes} if turn.reading else set()
    return ", ".join(sorted(statuses)) or "nothing"
