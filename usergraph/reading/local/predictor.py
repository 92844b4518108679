"""Running the network on replies, in batches across dialogues, and gathering its scores by reply."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from queue import SimpleQueue

import torch

from usergraph.models.local.engine import torch_thread
from usergraph.reading.local.encoding import Query, Window
from usergraph.reading.local.labels import Prediction
from usergraph.reading.local.network import load_trained
from usergraph.support.console import show_activity

_TOKENS_A_BATCH = 1200
_MOST_PADDING = 1.25
_REMEMBERED = 5000


class Predictor:
    """Runs the network on the torch thread, batching the queries of all dialogues and caching the predictions."""

    def __init__(self, adapter: Path) -> None:
        """Load the network with `adapter` on the torch thread, and wait until that is done."""
        with show_activity("Loading the reader"):
            self._network, self._encoder = torch_thread.submit(load_trained, adapter).result()
        self._waiting: SimpleQueue[tuple[Query, Future[list[Prediction]]]] = SimpleQueue()
        self._known: dict[Query, list[Prediction]] = {}

    async def predict(self, queries: Sequence[Query]) -> list[list[Prediction]]:
        """For each query, a prediction for each window of its reply."""
        futures = [Future[list[Prediction]]() for _ in queries]
        for pair in zip(queries, futures, strict=True):
            self._waiting.put(pair)
        torch_thread.submit(self._serve_waiting)
        return list(await asyncio.gather(*map(asyncio.wrap_future, futures)))

    def _serve_waiting(self) -> None:
        """Resolve the future of each waiting query with its predictions. An error is set on all of them."""
        taken = [self._waiting.get() for _ in range(self._waiting.qsize())]
        taken = [(query, future) for query, future in taken if future.set_running_or_notify_cancel()]
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        try:
            self._known |= self._predict_in_batches(
                [q for q in dict.fromkeys(q for q, _ in taken) if q not in self._known]
            )
        except Exception as error:
            for _, future in taken:
                future.set_exception(error)
        else:
            for query, future in taken:
                future.set_result(self._known[query])

    def _predict_in_batches(self, queries: Sequence[Query]) -> dict[Query, list[Prediction]]:
        """Each query's predictions, one a window, from running windows of similar length together."""
        windows = {query: self._encoder.windows(query) for query in queries}
        waiting = sorted((w for each in windows.values() for w in each), key=lambda w: len(w.ids))
        done: dict[int, Prediction] = {}
        while waiting:
            longest = len(waiting[-1].ids)
            batch = [w for w in waiting[-max(_TOKENS_A_BATCH // longest, 1) :] if len(w.ids) * _MOST_PADDING >= longest]
            done |= dict(zip(map(id, batch), self._predict_batch(batch), strict=True))
            del waiting[-len(batch) :]
        return {query: [done[id(window)] for window in each] for query, each in windows.items()}

    @torch.inference_mode()
    def _predict_batch(self, batch: Sequence[Window]) -> list[Prediction]:
        """A prediction for each window of `batch`, from one pass of the network."""
        scores, predictions = self._network(batch), []
        for row, window in enumerate(batch):
            tokens = [at for at, offset in enumerate(window.offsets, start=window.first) if offset]
            parts = (
                scores.outcome[row].softmax(-1),
                scores.evidence[row, tokens].sigmoid(),
                scores.question[row, tokens].softmax(-1),
                scores.asked[row, : len(window.slots)].sigmoid(),
                scores.role[row, : len(window.slots)][:, tokens].softmax(-1),
            )
            predictions.append(Prediction(list(filter(None, window.offsets)), *(part.numpy() for part in parts)))
        return predictions


@cache
def predictor_for(adapter: Path) -> Predictor:
    """The predictor for `adapter`, which is loaded once and shared by all runs."""
    return Predictor(adapter)
