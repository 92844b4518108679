"""Reading transcripts from a corpus, a run folder or a user's own file."""

import os
from pathlib import Path

from usergraph.corpora.shapes import CorpusFormat, detect_corpus_format, read_corpus
from usergraph.files.archives import read_data_file, report_format_errors
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError, SetupError
from usergraph.stored.run_folder import DIALOGUES, RECORD, read_dialogues
from usergraph.transcripts.own import read_own_transcripts
from usergraph.transcripts.transcript import Transcript

HUB_CORPUS = "ConvLab/multiwoz21"
_SOURCES = "MultiWOZ in either format (.json or .zip), an SGD file or folder, a run folder, or transcripts of your own"


def read_transcripts(source: str) -> list[Transcript]:
    """The transcripts to use as demonstrations: a file's, a corpus's training split, or a run's successful dialogues.

    `HUB_CORPUS` is downloaded, and raises `SetupError` if it cannot be. Raises `InputError` if there are none.
    """
    path = _download_hub_corpus() if source == HUB_CORPUS and not Path(source).exists() else Path(source).expanduser()
    folder = path.parent if path.name == DIALOGUES else path
    if (folder / RECORD).exists():
        found = [Transcript(d.goal, d.turns) for d in read_dialogues(folder) if _succeeded(d)]
        if not found:
            raise InputError(f"No dialogue of the run in {folder} succeeded, so it has none to show.")
        return found
    return read_recorded(path, "train")[0]


def read_recorded(path: Path, split: str) -> tuple[list[Transcript], CorpusFormat | None]:
    """The transcripts at `path`, and their corpus's format, or None if they are a user's own.

    Of a file with several splits, `split` is read. Raises `InputError` if it is malformed or has no dialogues.
    """
    data = read_data_file(path)
    with report_format_errors(path, _SOURCES):
        found = list(
            read_corpus(data, str(path), split) if detect_corpus_format(data) else read_own_transcripts(data, str(path))
        )
    if not found:
        raise InputError(f"{path} holds no dialogues. It should be {_SOURCES}.")
    return found, detect_corpus_format(data)


def _succeeded(dialogue: Dialogue) -> bool:
    """Whether the dialogue succeeded: by its verdict or, without one, by all the `success` scores, if it has any."""
    verdicts = [scores["success"] for scores in dialogue.scores.values() if "success" in scores]
    return bool(verdicts) and all(verdicts) if dialogue.success is None else dialogue.success


def _download_hub_corpus() -> Path:
    """The local path of MultiWOZ's zip, fetched from the Hugging Face hub. Raises `SetupError` if that fails."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(HUB_CORPUS, "data.zip", repo_type="dataset"))
    except Exception as error:
        raise SetupError(
            f"The default demonstrations, {HUB_CORPUS} on the Hugging Face hub, cannot be reached "
            f"({type(error).__name__}). Give --set strategy.shots=PATH: {_SOURCES}."
        ) from error
