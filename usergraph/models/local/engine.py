"""Serving many requests from one network: each joins the batch when it arrives and leaves when it is done."""

import contextlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import torch
from rapidfuzz.distance import Prefix
from torch import Tensor

from usergraph.models.local.sampling import ContrastiveSearch, Penalty
from usergraph.models.local.sequence import Network, Sequence

# Each thread that uses torch gets a team of OpenMP threads, and once there are more of those than cores they sleep
# between operations, which costs two thirds of the speed. So all of torch's arithmetic is done on this one.
torch_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="usergraph-model")

_MAX_BATCH_SIZE = 32
_CACHE_BYTES = 2_000_000_000


@dataclass(eq=False)
class GenerationRequest:
    """A request to continue `prompt`, whose new tokens arrive in the future `written`.

    `choose` picks a token from the logits, and `is_done` says when to stop; both get the tokens written so far.
    A `penalty` changes the logits first. A `search` takes the place of `choose`.
    """

    prompt: list[int]
    max_tokens: int
    choose: Callable[[Tensor, list[int]], int]
    is_done: Callable[[list[int]], bool]
    written: Future[list[int]] = field(default_factory=Future)
    penalty: Penalty | None = None
    search: ContrastiveSearch | None = None


class BatchScheduler:
    """Runs requests on one network by continuous batching.

    Finished sequences are kept while memory allows, so that a dialogue's next turn reads only what is new.
    """

    def __init__(self, network: Network) -> None:
        self._network = network
        self._most_tokens = _CACHE_BYTES // network.bytes_per_token
        self._waiting: deque[GenerationRequest] = deque()
        self._active: dict[GenerationRequest, Sequence] = {}
        self._finished: list[Sequence] = []

    def submit(self, request: GenerationRequest) -> Future[list[int]]:
        """Queue `request`, from any thread, and return the future of its new tokens."""
        torch_thread.submit(self._enqueue, request)
        return request.written

    def _enqueue(self, request: GenerationRequest) -> None:
        """Add `request` to the waiting ones, and schedule `_serve` if the scheduler was idle."""
        if not self._waiting and not self._active:
            torch_thread.submit(self._serve)
        self._waiting.append(request)

    @torch.inference_mode()
    def _serve(self) -> None:
        """Admit a request, run one step, and schedule itself again while there is work.

        An error fails all active requests. One step at a time lets other models have their turn on the thread.
        """
        try:
            self._admit()
            self._decode_step()
        except Exception as error:
            for request in self._active:
                with contextlib.suppress(InvalidStateError):
                    request.written.set_exception(error)
            self._active.clear()
        if self._waiting or self._active:
            torch_thread.submit(self._serve)

    def _admit(self) -> None:
        """Move the first waiting request into the batch if there is room, reusing the longest cached prefix.

        None is admitted while a prompt is being read, since the next may begin the same way. Finished sequences are
        evicted, oldest first, to make room. An empty batch takes a request of any size.
        """
        reading = any(sequence.seen < len(request.prompt) for request, sequence in self._active.items())
        if not self._waiting or reading or len(self._active) >= _MAX_BATCH_SIZE:
            return
        capacity = len(self._waiting[0].prompt) + self._waiting[0].max_tokens
        in_use = capacity + sum(sequence.capacity for sequence in self._active.values())
        if self._active and in_use > self._most_tokens:
            return
        request = self._waiting.popleft()
        sequence = Sequence(list(request.prompt), capacity, states=[] if request.search else None)
        # A search needs the hidden state of every token, which a shared prefix lacks.
        donors = [] if request.search else [*self._active.values(), *self._finished]
        self._active[request] = sequence
        shared = {d: Prefix.similarity(d.tokens[: d.seen], request.prompt[:-1]) for d in donors}
        if any(shared.values()):
            donor = max(shared, key=shared.__getitem__)
            self._network.share_prefix(sequence, donor, shared[donor])
            if donor in self._finished and shared[donor] > 0.8 * donor.seen:
                self._finished.remove(donor)
        while self._finished and in_use + sum(kept.capacity for kept in self._finished) > self._most_tokens:
            del self._finished[0]

    def _decode_step(self) -> None:
        """Run one forward pass, add a token to each fully read sequence, and resolve the finished requests.

        Cancelled requests are dropped first.
        """
        self._active = {request: s for request, s in self._active.items() if not request.written.cancelled()}
        if not self._active:
            return
        batch = list(self._active.items())
        logits = self._network.advance([sequence for _, sequence in batch]).float().cpu()
        for (request, sequence), row in zip(batch, logits, strict=True):
            if sequence.seen < len(sequence.tokens):
                continue
            sequence.tokens.append(self._next_token(request, sequence, row))
            written = sequence.tokens[len(request.prompt) :]
            if len(written) >= request.max_tokens or request.is_done(written):
                sequence.states = None
                self._finished.append(self._active.pop(request))
                with contextlib.suppress(InvalidStateError):
                    request.written.set_result(written)

    def _next_token(self, request: GenerationRequest, sequence: Sequence, logits: Tensor) -> int:
        """The sequence's next token, after any repetition penalty: by contrastive search or `choose`."""
        written = sequence.tokens[len(request.prompt) :]
        if request.penalty:
            logits = request.penalty.penalise(logits, written)
        if not (request.search and sequence.states):
            return request.choose(logits, written)
        return request.search.choose(logits, torch.cat(sequence.states), partial(self._network.look_ahead, sequence))
