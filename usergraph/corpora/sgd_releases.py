"""A split of Schema-Guided Dialogue with its schemas, as a folder or a zip of one."""

import json
import zipfile
from pathlib import Path
from typing import Any

from usergraph.files.archives import MOST_CORPUS_BYTES
from usergraph.schema.errors import InputError
from usergraph.support.secrets import describe_error


def read_sgd_release(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Each service's schema by its name, and the raw dialogues, from a folder or a zip of one SGD split.

    Raises `InputError` if it is unreadable, too large, or not exactly one split.
    """
    try:
        if path.is_dir():
            if not (path / "schema.json").exists() and (split := min(path.glob("*/schema.json"), default=None)):
                raise InputError(f"{path} has no schema.json of its own. Name a split, such as {split.parent}.")
            return _parse_split({file.name: file.read_bytes() for file in path.glob("*.json")})
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".json")]
            if sum(member.file_size for member in members) > MOST_CORPUS_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {MOST_CORPUS_BYTES // 1_000_000} MB.")
            if sum(Path(member.filename).name == "schema.json" for member in members) > 1:
                raise InputError(f"{path} holds several splits. Unpack it, and name the folder of one.")
            return _parse_split({Path(member.filename).name: archive.read(member) for member in members})
    except (OSError, zipfile.BadZipFile, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} should be a folder or a zip with schema.json and dialogues_*.json, as in the Schema-Guided "
            f"Dialogue corpus. {describe_error(error)}"
        ) from error


def _parse_split(files: dict[str, bytes]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Each service's schema by its name, and the dialogues of every `dialogues_*` file, from files' bytes by name."""
    schemas = {service["service_name"]: service for service in json.loads(files["schema.json"])}
    parts = (json.loads(files[name]) for name in sorted(files) if name.startswith("dialogues_"))
    return schemas, [dialogue for part in parts for dialogue in part]
