"""Installing ConvLab 3 into the user's cache.

The release pins libraries that are years old, so it cannot be a dependency. It is installed alone, by hash, and
given the data files that its code looks for but its package lacks.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from usergraph.schema.errors import SetupError
from usergraph.support.cache import cache_root, cached_folder
from usergraph.support.secrets import hide_in_text

VERSION = "3.0.1"
_SHA256 = "911ee742a84885542db9404d82cb9162c37aa22e38f569ba6d8735aaf8677c2b"
_FOLDER = f"convlab-{VERSION}-1"
_DOMAINS = ("attraction", "hospital", "hotel", "police", "restaurant", "train")


def convlab_root() -> Path:
    """The cache folder that holds the `convlab` package and its `data`.

    The first call installs them, and raises `SetupError` if that fails.
    """
    return cached_folder(_FOLDER, f"Installing ConvLab {VERSION}", _install)


def _install(target: Path) -> None:
    """Install the pinned ConvLab release and its data files into `target`. Raises `SetupError` if uv fails."""
    requirements = target / "requirements.txt"
    requirements.write_text(f"convlab=={VERSION} --hash=sha256:{_SHA256}\n", encoding="utf-8")
    options = [
        "--no-deps",
        "--require-hashes",
        "--no-cache",
        "--quiet",
        "--compile-bytecode",
        "--python",
        sys.executable,
    ]
    command = [find_uv_bin(), "pip", "install", *options, "--target", ".", "--requirement", requirements.name]
    done = subprocess.run(command, cwd=target, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise SetupError(
            f"ConvLab {VERSION} could not be installed. Its first use needs the network. Connect and run again, "
            f"point UV_DEFAULT_INDEX at your package mirror, or copy {cache_root() / _FOLDER} from a machine that "
            f"has it. The installer said:\n{hide_in_text(done.stderr.strip())}"
        )
    _add_data(target)


def _add_data(root: Path) -> None:
    """Create `data/multiwoz` under `root`, with the databases and the lists of each column's values."""
    data = root / "data" / "multiwoz"
    shutil.copytree(root / "convlab" / "human_eval" / "db", data / "db")
    values: dict[str, dict[str, list[str]]] = {"taxi": {}}
    for domain in _DOMAINS:
        rows = json.loads((data / "db" / f"{domain}_db.json").read_bytes())
        columns = sorted({key for row in rows for key, value in row.items() if isinstance(value, str)})
        values[domain] = {key: sorted({row[key].lower() for row in rows if key in row}) for key in columns}
    for name in ("value_dict.json", "value_set.json"):
        (data / name).write_text(json.dumps(values), encoding="utf-8")
