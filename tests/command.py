"""Running the `usergraph` command in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from usergraph.cli.main import main

COMMAND = str(Path(sys.executable).with_name("usergraph"))
ENVIRONMENT = {"PYTHONPATH": str(Path(__file__).parent), "PYTHONDONTWRITEBYTECODE": "1"}
SECONDS = 600

forks = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload(
    ["usergraph.cli.main", "usergraph.runs.runner", "usergraph.models.openai", "scipy.special"]
)


def usergraph(*arguments, cwd=None, env=None, **options):
    """Imports take most of a short command's time, so it is forked from a process that has done them.

    With `env` or options of `subprocess.run`, it starts anew: libraries read their variables as they are imported.
    """
    command = [COMMAND, *map(str, arguments)]
    if env or options:
        options |= {"env": os.environ | ENVIRONMENT | (env or {}), "timeout": SECONDS}
        return subprocess.run(command, capture_output=True, text=True, cwd=cwd, **options)
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = forks.Process(target=_forked, args=[command, cwd or Path.cwd(), dict(os.environ), outputs])
        process.start()
        process.join(SECONDS)
        process.kill()
        return subprocess.CompletedProcess(command, process.exitcode, *map(Path.read_text, outputs))


def _forked(command, cwd, environment, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = command
    main()
