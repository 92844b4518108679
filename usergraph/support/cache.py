"""The user's cache: things that take a while to make and are made once."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from usergraph.schema.errors import SetupError
from usergraph.support.console import show_activity


def cache_root() -> Path:
    """The absolute path of the cache: `USERGRAPH_CACHE`, or else the platform's cache folder for usergraph."""
    return Path(os.environ.get("USERGRAPH_CACHE") or user_cache_path("usergraph")).absolute()


def cached_folder(name: str, doing: str, build: Callable[[Path], None]) -> Path:
    """The path of the cache's folder `name`. If it is not there yet, `build` fills a temporary folder that becomes it.

    The text `doing` is shown meanwhile. The folder appears by one rename, under a lock that dies with its process, so
    it is whole or absent whatever else starts or is killed. Raises `SetupError` if the cache cannot be written.
    """
    folder = cache_root() / name
    if folder.is_dir():
        return folder
    lock = FileLock(folder.with_name(f"{name}.lock"))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            with show_activity(f"Waiting for another process: {doing}"):
                lock.acquire()
        if not folder.is_dir():
            for leftover in folder.parent.glob(f"{name}.partial-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            # Named for the process, since an installer that outlived a killed one may still be writing to the last.
            partial = folder.with_name(f"{name}.partial-{os.getpid()}")
            partial.mkdir()
            with show_activity(f"{doing} (once)"):
                build(partial)
            partial.rename(folder)
    except OSError as error:
        raise SetupError(f"Cannot write the cache at {folder}: {error}. Set USERGRAPH_CACHE to move it.") from error
    finally:
        lock.release()
    return folder
