"""Bringing a dialogue to the end of a history, from the latest point of it that is remembered."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from itertools import accumulate

from usergraph.interactive.history import HistoryEntry
from usergraph.interactive.simulator import Simulator
from usergraph.interactive.steps import Snapshot
from usergraph.schema.errors import SimulatorError
from usergraph.schema.goal import Goal

_MOST_SNAPSHOTS = 10_000
_OWN_TURN = b"own"


class Replayer:
    """Rebuilds a dialogue from its history, with a cache of up to 10,000 snapshots.

    The cache only saves work: a forgotten history is played again, with the same seeds.
    """

    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._lock = simulator, threading.Lock()
        self._snapshots = OrderedDict[bytes, Snapshot]()

    async def after(self, goal: Goal, trial: int, history: Sequence[HistoryEntry]) -> Snapshot:
        """The snapshot at the end of `history`.

        The strategy is run for each message of the user's that is not cached, so this may call the model.
        """
        return (await self._replay(goal, trial, history))[1]

    async def next_turn(self, goal: Goal, trial: int, history: Sequence[HistoryEntry]) -> Snapshot | None:
        """The dialogue with the user's turn after `history`, or None if it is over.

        Raises SimulatorError if the strategy fails.
        """
        key, before = await self._replay(goal, trial, history)
        if before.end_reason:
            return None
        own = await self._strategy_turn(key, before)
        if own.end_reason == "simulator_error":
            raise SimulatorError(own.state["error"])
        return self._store(_next_key(key, own.turns[-1].text), own)

    async def _replay(self, goal: Goal, trial: int, history: Sequence[HistoryEntry]) -> tuple[bytes, Snapshot]:
        """The cache key and the snapshot at the end of `history`, replayed from its longest cached beginning.

        Each new snapshot is cached.
        """
        keys = list(accumulate(history, _next_key, initial=_next_key(b"%d" % trial, goal.model_dump_json())))
        known = ((count, found) for count in reversed(range(len(keys))) if (found := self._cached(keys[count])))
        count, snapshot = next(known, None) or (0, self._store(keys[0], await self._simulator.begin(goal, trial)))
        for number, said in enumerate(history[count:], start=count):
            if isinstance(said, str):
                snapshot = snapshot.after_message(said, await self._strategy_turn(keys[number], snapshot))
            else:
                snapshot = await snapshot.after_reply(said)
            self._store(keys[number + 1], snapshot)
        return keys[-1], snapshot

    async def _strategy_turn(self, key: bytes, before: Snapshot) -> Snapshot:
        """The snapshot with the turn that the strategy itself writes after `before`, whose cache key is `key`.

        It is cached under a key of its own. A failure is not cached, since the model may be back for the next call.
        """
        own = self._cached(key + _OWN_TURN) or await before.after_user()
        return own if own.end_reason == "simulator_error" else self._store(key + _OWN_TURN, own)

    def _cached(self, key: bytes) -> Snapshot | None:
        """The cached snapshot for `key`, or None."""
        with self._lock:
            return self._snapshots.get(key)

    def _store(self, key: bytes, snapshot: Snapshot) -> Snapshot:
        """Cache `snapshot` under `key` and return it. Over the limit, the one stored longest ago is dropped."""
        with self._lock:
            self._snapshots[key] = snapshot
            self._snapshots.move_to_end(key)
            if len(self._snapshots) > _MOST_SNAPSHOTS:
                self._snapshots.popitem(last=False)
        return snapshot


def _next_key(key: bytes, said: HistoryEntry) -> bytes:
    """The cache key of a history that is one entry longer: a hash of the `key` so far and `said`."""
    text = f"user {said}" if isinstance(said, str) else f"bot {said.model_dump_json()}"
    return hashlib.sha256(key + text.encode(errors="replace")).digest()
