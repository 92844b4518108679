"""How long a report of 10,000 dialogues takes to write, open and search: `python benchmarks/report_speed.py RUN`.

The dialogues are those of a run folder, repeated under new ids.
"""

import shutil
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from playwright.sync_api import sync_playwright

from usergraph import load_run
from usergraph.evaluation.metrics.comparison import Results
from usergraph.evaluation.metrics.summary import summarise
from usergraph.report.files import write_report

if __name__ == "__main__":
    run = load_run(sys.argv[1])
    many = [d.model_copy(update={"id": f"goal-{n}"}) for n, d in zip(range(10_000), cycle(run.dialogues), strict=False)]
    results = Results("many", run.record, summarise(many, {"requested": len(many)}), lambda: many)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        begun = time.perf_counter()
        write_report([results], file := Path(folder) / "report.html")
        print(f"written in {time.perf_counter() - begun:.1f} s")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(file.as_uri())
        page.wait_for_selector(".row")
        opened = time.perf_counter()
        page.fill("#search", "goal-9999")
        page.wait_for_selector("#count:text('1 of 10000')")
        print(f"{file.stat().st_size / 1e6:.1f} MB, opens in {opened - start:.2f} s")
        print(f"the first search takes {time.perf_counter() - opened:.2f} s")
        searched = time.perf_counter()
        page.fill("#search", "goal-999")
        page.wait_for_selector("#count:text('11 of 10000')")
        print(f"the next takes {time.perf_counter() - searched:.2f} s")
