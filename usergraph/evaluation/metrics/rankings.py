"""Whether simulators, and people, put the same bots in the same order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from usergraph.evaluation.metrics.comparison import Results
from usergraph.schema.errors import InputError
from usergraph.support.validation import suggest_name


def ranking_agreement(runs: Sequence[Results], human: Mapping[str, float]) -> list[dict[str, Any]]:
    """How alike each pair of judges (simulators, or people) ranks the bots, for pairs that share at least two.

    Each entry has the judges under `between`, and their `_correlations`. A simulator ranks by success rate. `human`
    holds people's scores by the name of a run or of a bot. Raises InputError for a name that fits no single one.
    """
    rates: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run in (run for run in runs if run.summary["scored"]):
        rates[run.simulator][run.bot].append(run.summary["success"]["rate"])
    bots = {name.lower(): run.bot for run in runs for name in (run.bot, run.name)}
    for name, score in human.items():
        given = name.lower().replace("\\", "/").rstrip("/")
        alike = {bot for known, bot in bots.items() if f"/{given}".endswith(f"/{known}") or known.endswith(f"/{given}")}
        if given not in bots and len(alike) != 1:
            raise InputError(f"--human: `{name}` is neither one run nor one bot. {suggest_name(name, bots)}")
        rates["people"][bots.get(given) or alike.pop()].append(score)
    judges = {judge: {bot: fmean(values) for bot, values in scores.items()} for judge, scores in rates.items()}
    return [
        {"between": [first, second], **_correlations(judges[first], judges[second], shared)}
        for first, second in combinations(judges, 2)
        if len(shared := [bot for bot in judges[first] if bot in judges[second]]) > 1
    ]


def _correlations(first: Mapping[str, float], second: Mapping[str, float], bots: list[str]) -> dict[str, Any]:
    """Two judges' orders and scores of `bots`, the pairs that they agree on, and three correlations.

    The correlations are None if a judge scores all bots alike.
    """
    from scipy import stats

    x, y = ([scores[bot] for bot in bots] for scores in (first, second))
    tests = {"kendall": stats.kendalltau, "spearman": stats.spearmanr, "pearson": stats.pearsonr}
    is_ranked = len(set(x)) > 1 and len(set(y)) > 1
    pairs = list(combinations(range(len(bots)), 2))
    return {
        "orders": [sorted(bots, key=lambda bot: -scores[bot]) for scores in (first, second)],
        "scores": [{bot: scores[bot] for bot in bots} for scores in (first, second)],
        "pairs": len(pairs),
        "pairs_agreed": sum((x[i] - x[j]) * (y[i] - y[j]) > 0 for i, j in pairs),
        **{name: round(float(test(x, y).statistic), 6) if is_ranked else None for name, test in tests.items()},
    }
