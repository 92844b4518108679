"""How often the intervals hold the truth, and `compare` parts equal bots: `python benchmarks/coverage.py [DRAWS]`.

Each goal has a chance of its own, from a beta distribution about the true rate.
`alike` is the correlation of its trials.
"""

import sys
from itertools import product
from statistics import fmean

import numpy as np

from usergraph.evaluation.metrics.comparison import LEVEL
from usergraph.evaluation.metrics.statistics import paired_difference, rate

RATES = [step / 10 for step in range(1, 10)]


def simulated(goals: int, trials: int, alike: float, draws: int) -> tuple[float, float, float]:
    """The coverage of a rate's interval and of a difference's, and the share of false alarms."""
    rng, held, held_zero, alarms = np.random.default_rng(0), [], [], []
    for truth, _ in product(RATES, range(draws)):
        spread = 1 / alike - 1 if alike else 0
        chances = rng.beta(truth * spread, (1 - truth) * spread, goals) if alike else np.full(goals, truth)
        first, second = ([(won, trials) for won in rng.binomial(trials, chances).tolist()] for _ in range(2))
        one, both = rate(first), paired_difference(list(zip(first, second, strict=True)))
        held.append(one["low"] <= truth <= one["high"])
        held_zero.append(both["low"] <= 0 <= both["high"])
        alarms.append(both["p"] < LEVEL)
    return fmean(held), fmean(held_zero), fmean(alarms)


if __name__ == "__main__":
    for goals, trials, alike in product((20, 100, 1000), (1, 4), (0, 0.3, 0.6, 0.9)):
        one, both, alarms = simulated(goals, trials, alike, int(sys.argv[1]) if sys.argv[1:] else 500)
        print(f"{goals} goals, {trials} trials, alike {alike}: {one:.3f}, {both:.3f}, false alarms {alarms:.3f}")
