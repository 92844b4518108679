"""Dialogues from any source, told apart by their shape."""

import json
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from usergraph.corpora.documents import read_document
from usergraph.corpora.multiwoz import read_original, read_unified
from usergraph.corpora.own_transcripts import read_own
from usergraph.corpora.run_folder import DIALOGUES, RECORD, read_dialogues
from usergraph.corpora.sgd import read_sgd
from usergraph.corpora.transcript import Transcript
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError, SetupError
from usergraph.support.secrets import describe_error

HUB_CORPUS = "ConvLab/multiwoz21"
MOST_BYTES = 1_000_000_000
_SOURCES = "MultiWOZ in either format (.json or .zip), an SGD file or folder, a run folder, or transcripts of your own"


def read_transcripts(source: str) -> list[Transcript]:
    path = _from_hub() if source == HUB_CORPUS and not Path(source).exists() else Path(source).expanduser()
    folder = path.parent if path.name == DIALOGUES else path
    if (folder / RECORD).exists():
        found = [Transcript(d.goal, d.turns) for d in read_dialogues(folder) if _succeeded(d)]
        if not found:
            raise InputError(f"No dialogue of the run in {folder} succeeded, so it has none to show.")
        return found
    files = sorted(path.glob("dialogues_*.json")) if path.is_dir() else [path]
    found = [transcript for file in files for transcript in _read_file(file)]
    if not found:
        raise InputError(f"{path} holds no dialogues. It should be {_SOURCES}.")
    return found


def _succeeded(dialogue: Dialogue) -> bool:
    verdicts = [scores["success"] for scores in dialogue.scores.values() if "success" in scores]
    return bool(verdicts) and all(verdicts) if dialogue.success is None else dialogue.success


def _read_file(path: Path) -> list[Transcript]:
    data = _unzipped(path) if path.suffix.lower() == ".zip" else read_document(path, MOST_BYTES)
    try:
        return list(_by_shape(data, str(path)))
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path} is not {_SOURCES}. {describe_error(error)}") from error


def _by_shape(data: Any, where: str) -> Iterable[Transcript]:
    first = next(iter(data.values() if isinstance(data, dict) else data or ()), None)
    keys = first.keys() if isinstance(first, dict) else set()
    if isinstance(data, dict):
        return read_original(data) if "log" in keys else read_own([data], where)
    if {"services", "turns"} <= keys:
        return read_sgd(data)
    return read_unified(data) if {"dataset", "turns"} <= keys else read_own(data or [], where)


def _unzipped(path: Path) -> Any:
    """The largest JSON file in the archive, which holds the dialogues in every release of MultiWOZ."""
    try:
        with zipfile.ZipFile(path) as archive:
            member = max((m for m in archive.infolist() if m.filename.endswith(".json")), key=lambda m: m.file_size)
            if member.file_size > MOST_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {MOST_BYTES // 1_000_000} MB.")
            return json.loads(archive.read(member))
    except (OSError, zipfile.BadZipFile, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot read {path} as a zip of JSON: {describe_error(error)}") from error


def _from_hub() -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(HUB_CORPUS, "data.zip", repo_type="dataset"))
    except Exception as error:
        raise SetupError(
            f"The default demonstrations, {HUB_CORPUS} on the Hugging Face hub, cannot be reached "
            f"({type(error).__name__}). Give --set strategy.shots=PATH: {_SOURCES}."
        ) from error
