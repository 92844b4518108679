"""The lists of wordings in `text/`."""

from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML


@cache
def wordings(name: str = "moves") -> dict[str, Any]:
    """The contents of `text/NAME.yaml`."""
    loaded: dict[str, Any] = YAML(typ="safe", pure=True).load(Path(__file__).parent / "text" / f"{name}.yaml")
    return loaded
