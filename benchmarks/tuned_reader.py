"""A reader tuned on 50 dialogues with a bot, against `local` on 100 others, both held against the bot's log.

`python benchmarks/tuned_reader.py OUT BOT openai:NAME --set reader.base_url=URL`. The large model reads the 50. Half of
each set has a bug, and the bot's own scripted customer plays the user.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from verdicts import LEFT, dialogues_of, errors_in, print_rates, scored

from usergraph.cli.options import parse_set


def measure(bot: str, played: list[dict[str, Any]], folder: Path, reader: str, options: dict[str, Any]) -> None:
    hits, totals = Counter[str](), Counter[str]()
    flags = {"reader": reader, "concurrency": 50, "options": options}
    for known, dialogue in zip(played, scored(bot, played, folder, flags), strict=True):
        measures = errors_in(known["truth"], dialogue)
        measures["errors"] = not measures.pop("agrees with the log") or measures["wrong blame"]
        hits.update(name for name, is_hit in measures.items() if is_hit)
        totals.update(measures.keys())
    print(f"== {folder.name}")
    print_rates(hits, totals)


def main(out: Path, bot: str, model: str, set_: Annotated[list[str] | None, typer.Option("--set")] = None) -> None:
    taught, tested = ([d for d in dialogues_of(bot, n, seed) if d["truth"] != LEFT] for n, seed in ((25, 1), (50, 2)))
    measure(bot, taught, out / "teacher", model, parse_set(set_))
    command = [Path(sys.executable).with_name("usergraph"), "train", "reader", out / "teacher" / "run"]
    subprocess.run([*command, "--out", out / "adapter"], check=True)
    measure(bot, tested, out / "local", "local", {})
    measure(bot, tested, out / "tuned", "local", {"reader.adapter": str(out / "adapter")})


if __name__ == "__main__":
    typer.run(main)
