"""A run's figures, gathered one dialogue at a time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from usergraph.schema.dialogue import UNFINISHED, Dialogue, Usage


def summarise(dialogues: Iterable[Dialogue], requested: int) -> dict[str, Any]:
    """The contents of `summary.json`. Each mean comes with `n`, the number of dialogues behind it."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    end_reasons: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    usage, answered, scored, user_turns = Usage(), 0, 0, 0
    turns = []
    for dialogue in dialogues:
        end_reasons[dialogue.end_reason] += 1
        errors.update(filter(None, [dialogue.error, dialogue.unscored_reason]))
        answered += any(turn.speaker == "system" for turn in dialogue.turns)
        for turn in dialogue.turns:
            user_turns += turn.speaker == "user"
            usage.add(turn.tokens or Usage())
        if dialogue.end_reason in UNFINISHED or dialogue.unscored_reason:
            continue
        scored += 1
        turns.append(len(dialogue.turns))
        for scorer, scores in dialogue.scores.items():
            for name, value in scores.items():
                if value is None or isinstance(value, int | float):
                    values[scorer][name] += [] if value is None else [value]
            if "success" in scores:
                values[scorer]["successful_turns"] += [len(dialogue.turns)] if scores["success"] else []
    return {
        "requested": requested,
        "scored": scored,
        "answered": answered,
        "success": {"rate": None, "low": None, "high": None},
        "end_reasons": dict(sorted(end_reasons.items())),
        "errors": dict(errors.most_common(5)),
        "blame": {},
        "turns": _mean(turns),
        "scores": {scorer: {name: _mean(xs) for name, xs in named.items()} for scorer, named in values.items()},
        "usage": {**usage.model_dump(), "user_turns": user_turns},
    }


def _mean(values: Iterable[float]) -> dict[str, float | None]:
    values = list(values)
    return {"mean": math.fsum(values) / len(values) if values else None, "n": len(values)}
