"""People's diversity in MultiWOZ's `val.json.zip`: `python benchmarks/diversity.py FILE [TABLE]`.

With a second path, it writes the table that runs are held against, `usergraph/evaluation/metrics/people.json`.
"""

import json
import random
import sys
from pathlib import Path
from statistics import fmean

from usergraph import Dialogue
from usergraph.evaluation.metrics.diversity import SAMPLE, UtteranceSample, lexical_diversity
from usergraph.inputs.transcript_files import read_recorded

SIZES = (10, 25, 50, 100, 200, 400, 800, 1600, 3200, 6400, 12800, 25600, 51200, 100_000)

if __name__ == "__main__":
    transcripts, rng = read_recorded(Path(sys.argv[1]), "validation")[0], random.Random(0)
    samples = [
        lexical_diversity(
            turn.text for each in rng.sample(transcripts, SAMPLE) for turn in each.turns if turn.speaker == "user"
        )
        for _ in range(30)
    ]
    print(json.dumps({name: round(fmean(sample[name] or 0 for sample in samples), 3) for name in samples[0]}))
    if len(sys.argv) > 2:
        sampler = UtteranceSample()
        for each in transcripts:
            sampler.add(Dialogue(id=each.goal.id, goal=each.goal, turns=each.turns, end_reason="user_done"))
        rows = [json.dumps(sampler.measures_at_size(size, draws=max(30, 20_000 // size))) for size in SIZES]
        Path(sys.argv[2]).write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")
