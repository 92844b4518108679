"""Each page's `sh` and `python` blocks run in order, in an empty folder. A block with a title is a file.

So do those of the first release, in `stored/docs-1`, unless today's page begins with the very same.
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
    return [block for block in BLOCK.findall(page.read_text()) if block[0] in RUNNERS or block[1]]


def is_run_today(released):
    today = next((blocks(page) for page in PAGES if page.name == released.name), [])
    return today[: len(blocks(released))] == blocks(released)


RELEASED = [page for page in sorted((ROOT / "tests" / "stored" / "docs-1").glob("*.md")) if not is_run_today(page)]


@pytest.mark.parametrize("page", [*filter(blocks, PAGES), *RELEASED], ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "USERGRAPH_READER": "rules" if page.name in BY_RULES else ""}
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    with ExitStack() as servers:
        for language, title, code in blocks(page):
            if title:
                (tmp_path / title).write_text(code)
                continue
            with (tmp_path / "output.txt").open("w") as output:
                options = {"cwd": tmp_path, "env": environment, "stdout": output, "stderr": output}
                process = subprocess.Popen([*RUNNERS[language], code], start_new_session=True, **options)
            servers.callback(stop_group, process.pid)
            assert process.wait() == 0, f"{code}\n{(tmp_path / 'output.txt').read_text()}"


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
