"""The tool-call verdict against tau-bench's stored rewards: `python benchmarks/tau_verdict.py RUNS.json.gz`."""

import sys
from collections import Counter
from pathlib import Path

from usergraph.files.archives import read_data_file
from usergraph.preparation.settings import make_settings
from usergraph.runs.rescoring import Rescoring
from usergraph.support.threads import run_coroutine

if __name__ == "__main__":
    path = Path(sys.argv[1])
    rewards = {(str(run["task_id"]), run["trial"]): run["reward"] == 1 for run in read_data_file(path)}
    dialogues = run_coroutine(Rescoring.checked(path, None, None, make_settings({})).execute(None, False)).dialogues
    for name, kinds in (
        ("Tool calls", {"tool_call", "other_calls"}),
        ("With what must be said", {"tool_call", "other_calls", "says"}),
    ):
        pairs = Counter((rewards[d.id, d.trial], all(c.passed for c in d.checks if c.kind in kinds)) for d in dialogues)
        print(
            f"{name}: agrees on {pairs[True, True] + pairs[False, False]} of {len(dialogues)}; "
            f"fails {pairs[True, False]} that were rewarded, and passes {pairs[False, True]} that were not"
        )
