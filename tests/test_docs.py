"""Each page's `sh` and `python` blocks run in order, in an empty folder. A block with a title is a file.

So do those of the first release, in `stored/docs-1`, unless today's page begins with the very same.
In a tutorial, a `text` block quotes the output of the block before it.
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
# These play many dialogues and are not about reading, so they are spared the default reader's minute.
BY_RULES = ("ci.md", "composing.md", "ontologies.md", "python.md", "recommenders.md", "strategies.md")
RUNNERS = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"]}


def blocks(page):
    languages = [*RUNNERS, "text"] if page.name.startswith("tutorial-") else RUNNERS
    return [block for block in BLOCK.findall(page.read_text()) if block[0] in languages or block[1]]


def first_missing_line(quoted, output):
    """The first quoted line that the output lacks, or has out of order. Spacing does not count, and `...` is a gap."""
    remaining = (line.split() for line in output.splitlines())
    return next((line for line in quoted.splitlines() if line != "..." and line.split() not in remaining), None)


def is_run_today(released):
    today = next((blocks(page) for page in PAGES if page.name == released.name), [])
    return today[: len(blocks(released))] == blocks(released)


RELEASED = [page for page in sorted((ROOT / "tests" / "stored" / "docs-1").glob("*.md")) if not is_run_today(page)]


@pytest.mark.parametrize("page", [*filter(blocks, PAGES), *RELEASED], ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "USERGRAPH_READER": "rules" if page.name in BY_RULES else ""}
    environment["COLUMNS"] = "80"
    printed = tmp_path / "output.txt"
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    with ExitStack() as servers:
        for language, title, code in blocks(page):
            if title:
                (tmp_path / title).write_text(code)
                continue
            if language == "text":
                assert first_missing_line(code, printed.read_text()) is None, printed.read_text()
                continue
            with printed.open("w") as output:
                options = {"cwd": tmp_path, "env": environment, "stdout": output, "stderr": output}
                process = subprocess.Popen([*RUNNERS[language], code], start_new_session=True, **options)
            servers.callback(stop_group, process.pid)
            assert process.wait() == 0, f"{code}\n{printed.read_text()}"


@pytest.mark.parametrize(
    ("quoted", "missing"),
    [("a 1\n...\n  c   3", None), ("a 1\nb 7", "b 7"), ("c 3\na 1", "a 1"), ("b", "b")],
)
def test_quoted_output_is_matched_in_whole_lines_and_in_order(quoted, missing):
    assert first_missing_line(quoted, "a  1\nb  2\nc  3\n") == missing


def stop_group(leader):
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def test_the_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name}: {anchor}"
