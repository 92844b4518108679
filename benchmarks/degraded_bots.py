"""Five bots that mishear more and more, on the same 500 goals: `python benchmarks/degraded_bots.py SEED`."""

import json
import sys

from faulty import BY_TEMPLATE, Mishears, bot_with

from usergraph import load_goals, simulate

if __name__ == "__main__":
    seed = int(sys.argv[1])
    goals = load_goals(n=500, seed=seed)
    for chance in (0.0, 0.05, 0.1, 0.2, 0.4):
        planned = [goal.model_copy(update={"variables": {"chance": chance}}) for goal in goals]
        summary = simulate(
            strategy=BY_TEMPLATE, system=bot_with(Mishears), goals=planned, reader="rules", seed=seed
        ).summary
        figures = {key: summary[key] for key in ("success", "blame", "turns")}
        print(json.dumps({"chance": chance, **figures, "convlab": summary["scores"]["convlab"]["success"]}), flush=True)
