"""A run's figures, gathered one dialogue at a time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from usergraph.schema.dialogue import UNFINISHED, Dialogue, Usage, was_answered

_Z = 1.959964


def summarise(dialogues: Iterable[Dialogue], requested: int) -> dict[str, Any]:
    """The contents of `summary.json`. Each mean comes with `n`, the number of dialogues behind it."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    end_reasons: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    blame: Counter[str] = Counter()
    outcomes: list[tuple[str, bool]] = []
    clean: list[tuple[str, bool]] = []
    usage, answered, user_turns = Usage(), 0, 0
    turns = []
    for dialogue in dialogues:
        end_reasons[dialogue.end_reason] += 1
        errors.update(filter(None, [dialogue.error, dialogue.unscored_reason]))
        answered += was_answered(dialogue)
        for turn in dialogue.turns:
            user_turns += turn.speaker == "user"
            usage.add(turn.tokens or Usage())
        if dialogue.end_reason in UNFINISHED:
            continue
        if dialogue.success is not None:
            outcomes.append((dialogue.id, dialogue.success))
            clean += [] if dialogue.slips else outcomes[-1:]
            blame.update([dialogue.blame.party] if dialogue.blame else [])
        turns.append(len(dialogue.turns))
        for scorer, scores in dialogue.scores.items():
            for name, value in scores.items():
                if value is None or isinstance(value, int | float):
                    values[scorer][name] += [] if value is None else [value]
            if "success" in scores:
                values[scorer]["successful_turns"] += [len(dialogue.turns)] if scores["success"] else []
    return {
        "requested": requested,
        "scored": len(outcomes),
        "answered": answered,
        "success": _rate(outcomes),
        "success_without_slips": _rate(clean),
        "end_reasons": dict(sorted(end_reasons.items())),
        "errors": dict(errors.most_common(5)),
        "blame": dict(blame.most_common()),
        "turns": _mean(turns),
        "scores": {scorer: {name: _mean(xs) for name, xs in named.items()} for scorer, named in values.items()},
        "usage": {**usage.model_dump(), "user_turns": user_turns},
    }


def _mean(values: Iterable[float]) -> dict[str, float | None]:
    values = list(values)
    return {"mean": math.fsum(values) / len(values) if values else None, "n": len(values)}


def _rate(outcomes: list[tuple[str, bool]]) -> dict[str, float | None]:
    """With Wilson's 95% interval. Trials of one goal are not independent, so it counts goals, which errs wide."""
    if not outcomes:
        return {"rate": None, "low": None, "high": None, "n": 0}
    rate, goals = sum(success for _, success in outcomes) / len(outcomes), len({goal for goal, _ in outcomes})
    pull = _Z**2 / goals
    centre, spread = rate + pull / 2, math.sqrt(pull * (rate * (1 - rate) + pull / 4))
    low, high = max((centre - spread) / (1 + pull), 0), min((centre + spread) / (1 + pull), 1)
    return {"rate": rate, "low": round(low, 6), "high": round(high, 6), "n": len(outcomes)}
