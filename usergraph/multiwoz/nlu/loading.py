"""Loading and running the NLU for MultiWOZ, which is trained on first use from ConvLab's templates."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from usergraph.multiwoz.nlu.reader import ActReader
from usergraph.multiwoz.nlu.training import NluClassifiers, train_classifiers
from usergraph.multiwoz.ontology import ontology
from usergraph.multiwoz.templates import Template, nlu_examples, templates
from usergraph.schema.act import Act
from usergraph.schema.dialogue import Speaker, Turn
from usergraph.support.cache import cached_folder

SPEAKERS: tuple[Speaker, ...] = ("user", "system")


def train_speaker(source: list[Template], speaker: Speaker) -> NluClassifiers:
    """The classifiers for one speaker, trained on examples made from the templates in `source`."""
    return train_classifiers(nlu_examples(source, speaker), ontology())


@cache
def load_act_reader() -> ActReader:
    """The `ActReader` for both speakers, loaded once. If the cache lacks its weights, they are trained and saved."""

    def build(folder: Path) -> None:
        """Train each speaker's classifiers, and save them under `folder`."""
        for speaker in SPEAKERS:
            train_speaker(templates(speaker), speaker).save(folder / speaker)

    words = ontology()
    folder = cached_folder(f"nlu-{_training_code_hash()}", "Training the language understanding", build)
    return ActReader(words, {speaker: NluClassifiers.load(folder / speaker) for speaker in SPEAKERS})


def read_turn(text: str, speaker: Speaker, earlier: Sequence[Sequence[Act]]) -> list[Act]:
    """The acts of one turn, each once. `earlier` holds the acts of the turns before it.

    A reference from the bot is put as ConvLab puts it: a `book` act, and the reference as an `inform`.
    """
    acts = []
    for act in load_act_reader().read(text, speaker, earlier):
        if speaker == "system" and act.slot == "ref" and act.value:
            acts += [Act("book", act.domain), act._replace(intent="inform")]
        else:
            acts.append(act)
    return list(dict.fromkeys(acts))


def read_dialogue(turns: Sequence[Turn]) -> list[list[Act]]:
    """The acts of each turn, read from its text with the earlier turns as context."""
    acts: list[list[Act]] = []
    for turn in turns:
        acts.append(read_turn(turn.text, turn.speaker, acts))
    return acts


def _training_code_hash() -> str:
    """A hash of the source files that determine the weights, so that an upgrade never reads stale ones."""
    package = Path(__file__).parents[2]
    names = [
        *(f"multiwoz/nlu/{name}" for name in ("classifier", "features", "training")),
        *(f"multiwoz/{name}" for name in ("names", "ontology", "templates")),
        *(f"values/{name}" for name in ("mentions", "shapes", "text")),
        "support/detokenise",
    ]
    files = [package / f"{name}.py" for name in names]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
