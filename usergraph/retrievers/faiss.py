"""Demonstrations whose goals mean the same, by a FAISS index over their embedded prose."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from usergraph.models.embeddings import DEFAULT_EMBEDDINGS, embed
from usergraph.retrievers.base import ShotRetriever, prose_of
from usergraph.schema.goal import Goal
from usergraph.support.cache import cached_folder
from usergraph.support.console import progress_bar
from usergraph.transcripts.transcript import Transcript

_BATCH = 64


class FaissRetriever(ShotRetriever):
    """Retrieves the demonstrations whose goals are nearest to the query, by the cosine of their embeddings.

    The index is built when the retriever is, unless the cache has it. It is stored in FAISS's own format: LangChain's
    FAISS store would keep a pickle beside it.
    """

    embeddings: str = DEFAULT_EMBEDDINGS
    _index: Any = None

    def model_post_init(self, context: Any, /) -> None:
        """Load the index of the demonstrations' goals from the cache, building it there first if it is missing."""
        import faiss

        texts = [prose_of(shot) for shot in self.shots]

        def build(folder: Path) -> None:
            """Embed the goals in batches, showing progress, and write their index to `index.faiss` in `folder`."""
            index = faiss.IndexFlatIP(embed([""], self.embeddings).shape[1])
            with progress_bar("Goals", len(texts)) as advance:
                for start in range(0, len(texts), _BATCH):
                    index.add(vectors := embed(texts[start : start + _BATCH], self.embeddings))
                    advance(len(vectors))
            faiss.write_index(index, str(folder / "index.faiss"))

        digest = hashlib.sha256(json.dumps([self.embeddings, texts]).encode()).hexdigest()[:16]
        folder = cached_folder(f"shots-{digest}", f"Indexing {len(texts):,} demonstrations", build)
        self._index = faiss.read_index(str(folder / "index.faiss"))

    def _ranked(self, query: str, goal: Goal, seed: int) -> Iterable[Transcript]:
        """All the demonstrations, the most similar to `query` first. `goal` and `seed` are not used."""
        _, places = self._index.search(embed([query], self.embeddings), len(self.shots))
        return (self.shots[place] for place in places[0])
