"""Rates, means and differences, with 95% intervals. The trials of one goal are a cluster: they are not independent."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

_Z = 1.959964
_MOST_EXACT = 400
# Any number of trials up to six, and ten and twelve, gives differences that are whole numbers of these.
_STEPS = 60

Cluster = tuple[float, float]
"""A total, and the number of things that it is the total of."""
Figure = dict[str, Any]


def rate(clusters: Collection[Cluster]) -> Figure:
    """The pooled `rate`, the `low` and `high` of its 95% interval, and `n`. The first three are None without data.

    The interval is Wilson's at the effective sample size, which lies between the number of goals and of dialogues. Each
    cluster is a (successes, trials) pair, such as one goal's.
    """
    if not (n := sum(size for _, size in clusters)):
        return {"rate": None, "low": None, "high": None, "n": 0}
    share = math.fsum(total for total, _ in clusters) / n
    variance = _variance(clusters, share, n)
    effective = share * (1 - share) / variance if variance else n if 0 < share < 1 and len(clusters) > 1 else 0
    # A variance from few goals is itself unsure (Korn and Graubard 1998).
    effective *= (_Z / _t_quantile(len(clusters) - 1)) ** 2 if 1 < len(clusters) < n else 1
    pull = _Z**2 / min(max(effective, len(clusters)), n)
    centre, spread = share + pull / 2, math.sqrt(pull * (max(share * (1 - share), 0) + pull / 4))
    low, high = max((centre - spread) / (1 + pull), 0), min((centre + spread) / (1 + pull), 1)
    return {"rate": share, "low": round(low, 6), "high": round(high, 6), "n": round(n)}


def mean(clusters: Collection[Cluster], *, is_share: bool = False) -> Figure:
    """The pooled `mean`, the `low` and `high` of its 95% interval, and `n`.

    The interval is Student's, and None for one cluster. If `is_share`, the values lie from 0 to 1, and the interval is
    that of a rate, which is valid for few values too. Each cluster is a (sum, count) pair.
    """
    if is_share or not clusters:
        return {("mean" if key == "rate" else key): value for key, value in rate(clusters).items()}
    n = sum(size for _, size in clusters)
    centre = math.fsum(total for total, _ in clusters) / n
    if len(clusters) < 2:
        return {"mean": centre, "low": None, "high": None, "n": round(n)}
    spread = _t_quantile(len(clusters) - 1) * math.sqrt(_variance(clusters, centre, n))
    return {"mean": centre, "low": round(centre - spread, 6), "high": round(centre + spread, 6), "n": round(n)}


def pass_k(goals: Collection[Cluster]) -> dict[int, Figure]:
    """By k, the chance that k trials of a goal all succeed (Yao et al. 2024), over the goals that have as many.

    Empty if no goal has more than one trial. Each goal is a (successes, trials) pair, and each figure a `rate` whose
    `n` counts goals.
    """
    most, found = round(max((trials for _, trials in goals), default=0)), {}
    for k in range(1, most + 1) if most > 1 else ():
        chances = [math.comb(round(won), k) / math.comb(round(trials), k) for won, trials in goals if trials >= k]
        found[k] = rate([(chance * most / k, most / k) for chance in chances]) | {"n": len(chances)}
    return found


def paired_difference(pairs: Sequence[tuple[Cluster, Cluster]]) -> Figure:
    """The mean over goals of the second rate less the first, as `difference`, with `low`, `high`, `p` and `n`.

    Each of `pairs` is one goal's (successes, trials) in the two runs, and there must be at least one. The 95% interval
    is Wald's with Agresti and Min's two added pairs, which are scaled to the number of trials.
    """
    changes = [after[0] / after[1] - before[0] / before[1] for before, after in pairs]
    trials = sum(min(before[1], after[1]) for before, after in pairs) / len(pairs)
    n, total = len(changes) + 2, math.fsum(changes)
    spread = _Z * math.sqrt(math.fsum(change**2 for change in changes) + 1 / trials - total**2 / n) / n
    low, high = round(max(total / n - spread, -1), 6), round(min(total / n + spread, 1), 6)
    return {"difference": total / len(changes), "low": low, "high": high, "p": _p_value(changes), "n": len(changes)}


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values after Holm's adjustment, in the same order.

    It keeps the chance of any false alarm among them within the level.
    """
    adjusted, highest = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[place] = highest = min(max(highest, p_values[place] * (len(p_values) - rank)), 1)
    return adjusted


def _p_value(changes: Sequence[float]) -> float:
    """The two-sided p-value of a sign-flip test of the changes. With one trial, that is McNemar's exact test.

    Beyond 400 changes that are not zero, it is a normal approximation.
    """
    import numpy as np

    if not (steps := [step for change in changes if (step := round(change * _STEPS))]):
        return 1.0
    if len(steps) > _MOST_EXACT:
        return math.erfc(abs(sum(steps)) / math.sqrt(2 * sum(step**2 for step in steps)))
    unit = math.gcd(*steps)
    sizes = [abs(step) // unit for step in steps]
    chances = np.zeros(sum(sizes) + 1)
    chances[0] = 1
    for size in sizes:
        chances = (chances + np.roll(chances, size)) / 2
    gained = sum(step for step in steps if step > 0) // unit
    return min(2 * float(chances[: min(gained, sum(sizes) - gained) + 1].sum()), 1.0)


def _variance(clusters: Collection[Cluster], centre: float, n: float) -> float:
    """The cluster-robust variance of `centre`, the mean of `n` values. Zero for fewer than two clusters."""
    squares = math.fsum((total - centre * size) ** 2 for total, size in clusters)
    return squares / n**2 * len(clusters) / (len(clusters) - 1) if len(clusters) > 1 else 0.0


def import_scipy() -> None:
    """Do the slow import that intervals need, for a caller that has time to spare now."""
    _t_quantile(1)


@cache
def _t_quantile(degrees: int) -> float:
    """The 97.5th percentile of Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))
