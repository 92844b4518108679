"""ConvLab's agenda user against its bot, in text, on 200 goals: `python benchmarks/agenda_speed.py`.

The time covers drawing the goals, the dialogues, scoring and storing, in one process, once everything is loaded.
"""

import json
import tempfile
import time

from usergraph import simulate

if __name__ == "__main__":
    simulate(strategy="agenda", n=1, seed=1)
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        summary = simulate(strategy="agenda", n=200, out=out).summary
        rate = round(summary["scored"] / (time.perf_counter() - start), 1)
    print(json.dumps({"dialogues_a_second": rate, **summary}, indent=1))
