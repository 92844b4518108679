"""The voice's training lines, and the words that they use freely."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from usergraph.values.text import words

_MOVES = Path(__file__).parent / "moves"
_TOPICS_FOR_GENERAL, _LINES_FOR_A_TOPIC = 3, 3


class Line(NamedTuple):
    """A move as the voice is given it, and one way to say it."""

    move: str
    message: str

    @property
    def topic(self) -> str:
        return self.move.partition(" | ")[0]


def written_lines() -> list[Line]:
    """The model-written lines of `moves/`."""
    rows = (row for file in sorted(_MOVES.glob("*.txt")) for row in file.read_text(encoding="utf-8").splitlines())
    return [Line(*row.split(" => ")) for row in rows if row.strip()]


def vocabulary_of(lines: Iterable[Line]) -> dict[str, list[str]]:
    """The words that messages add to their moves: under `general` those of several topics, and else by topic."""
    topics: dict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        for word in sorted({*words(line.message)} - {*words(line.move.partition(" | ")[0] + _contents(line.move))}):
            topics[word][line.topic] += word.isalpha()
    found = defaultdict(list)
    for word, counts in sorted(topics.items()):
        usual = [topic for topic, count in counts.items() if count >= _LINES_FOR_A_TOPIC]
        for topic in ["general"] if len(+counts) > _TOPICS_FOR_GENERAL else usual:
            found[topic].append(word)
    return dict(sorted(found.items()))


def _contents(move: str) -> str:
    """The move without the words for its parts, which a message may need for itself, as it does "do" and "my"."""
    return " ".join(" " + part.partition(" ")[2] for part in move.split(" | ")[1:])
