"""`--engine ray`: one worker on each node, with the model loaded once. Only this process writes the run folder."""

import asyncio
import logging
import os
import signal
import tempfile
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from usergraph.preparation.prepared_run import PreparedRun
from usergraph.preparation.settings import Settings
from usergraph.reading.specs import LOCAL
from usergraph.runs.engines.bundle import Bundle
from usergraph.runs.engines.local import Engine, HangUp, LocalEngine, share_rate_limit, unplayed_dialogue
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import SetupError
from usergraph.schema.goal import Goal
from usergraph.support.console import print_notice, show_activity
from usergraph.support.secrets import describe_error
from usergraph.systems.hooks import AccountLocks, HookedBot
from usergraph.tracing.tracer import TRACED, Tracing

_MOST_DEATHS = 3
_SHUTDOWN_SECONDS = 30


class Worker:
    """A Ray actor that plays dialogues. Ray runs its methods on one event loop, and builds it anew if it dies."""

    def __init__(self, references: list[Any], record: Mapping[str, Any], count: int) -> None:
        """Unpack the bundle `references[0]` into a temporary folder, and load a local engine from it.

        `count` is the number of workers, which share `--rpm` equally.
        """
        import ray

        bundle: Bundle = ray.get(references[0])
        self._folder, self._playing = tempfile.TemporaryDirectory(prefix="usergraph-"), set[asyncio.Task[Dialogue]]()
        context = bundle.unpack(Path(self._folder.name))
        share_rate_limit(context, record["settings"]["rpm"], count)
        self._player = LocalEngine(context, Tracing(record))

    async def is_ready(self) -> bool:
        """True. The caller awaits it to learn that the worker has started."""
        return True

    async def play(self, goal: str, trial: int) -> str:
        """Play one trial of a goal that is given as JSON, and return the scored dialogue as JSON."""
        self._playing.add(task := asyncio.create_task(self._player.play(Goal.model_validate_json(goal), trial)))
        task.add_done_callback(self._playing.discard)
        return (await task).model_dump_json()

    async def stop(self) -> None:
        """Cancel the running dialogues, close their sessions and delete the temporary folder."""
        for task in self._playing:
            task.cancel()
        await self._player.stop()
        self._folder.cleanup()


class RayEngine(Engine):
    """The engine that plays dialogues on Ray workers."""

    def __init__(self, settings: Settings, prepared: PreparedRun, record: Mapping[str, Any]) -> None:
        self._settings, self._prepared, self._record = settings, prepared, record
        self._load = Counter[Any]()
        self._accounts = AccountLocks()
        self._gone: list[Any] = []
        self._owns_ray = False

    async def start(self) -> None:
        """Connect to Ray, start the workers and wait until all are ready. Raises `SetupError` if Ray fails."""
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        bundle = Bundle.of(self._settings, self._prepared)
        try:
            with show_activity("Starting the workers on Ray"):
                self._connect()
                # Ray needs the bundle again for each restart, and frees it once nothing refers to it.
                places, self._bundle = self._worker_placements(), ray.put(bundle)
                for node, cores in places:
                    options: dict[str, Any] = {"num_cpus": 0, "max_restarts": -1, "max_concurrency": 100_000}
                    options["scheduling_strategy"] = NodeAffinitySchedulingStrategy(node, soft=False)
                    options["runtime_env"] = {"env_vars": {"OMP_NUM_THREADS": str(cores)}}
                    record = {key: self._record[key] for key in TRACED}
                    self._load[ray.remote(Worker).options(**options).remote([self._bundle], record, len(places))] = 0
                await asyncio.gather(*(worker.is_ready.remote() for worker in self._load))
        except (ray.exceptions.RayError, OSError, RuntimeError, ValueError) as error:
            raise SetupError(f"Ray could not start the run: {_last_line(error)}") from error

    async def play(self, goal: Goal, trial: int, on_hang_up: HangUp = None) -> Dialogue:
        """The scored dialogue, played on the least busy worker. `on_hang_up` is never called.

        A dialogue whose worker dies starts again, in a new session. After three deaths, or with no worker left, the
        result is an empty dialogue with a `simulator_error`.
        """
        from ray.exceptions import ActorUnavailableError, ActorUnschedulableError, RayActorError

        async with self._accounts.lock(goal.variables if isinstance(self._prepared.context.bot, HookedBot) else {}):
            failed: list[Any] = []
            while len(failed) < _MOST_DEATHS and (alive := [each for each in self._load if each not in self._gone]):
                worker, is_ready = min(alive, key=lambda each: (failed.count(each), self._load[each])), False
                self._load[worker] += 1
                try:
                    # This call waits for a restart to finish. It is safe to retry, and `play` is not.
                    is_ready = await worker.is_ready.options(max_task_retries=-1).remote()
                    return Dialogue.model_validate_json(await worker.play.remote(goal.model_dump_json(), trial))
                except (RayActorError, ActorUnschedulableError) as error:
                    if is_ready:
                        failed.append(worker)
                    elif isinstance(error, ActorUnavailableError):
                        await asyncio.sleep(1)
                    elif worker not in self._gone:
                        self._gone.append(worker)
                        print_notice(f"A worker is gone for good, and the rest carry on: {_last_line(error)}")
                finally:
                    self._load[worker] -= 1
        return unplayed_dialogue(
            goal, trial, f"Its worker died {_MOST_DEATHS} times." if alive else "No worker is left."
        )

    async def stop(self) -> None:
        """Give the workers 30 seconds to stop, then kill them, and shut Ray down if this engine initialised it."""
        import ray

        with suppress(TimeoutError):
            async with asyncio.timeout(_SHUTDOWN_SECONDS):
                await asyncio.gather(*(worker.stop.remote() for worker in self._load), return_exceptions=True)
        for worker in self._load:
            ray.kill(worker)
        if self._owns_ray:
            ray.shutdown()

    def _connect(self) -> None:
        """Unless Ray is initialised, connect to RAY_ADDRESS or start a local cluster. Keep our SIGTERM handler."""
        import ray

        if not ray.is_initialized():
            self._owns_ray, address = True, os.environ.get("RAY_ADDRESS")
            local: dict[str, Any] = {} if address else {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
            on_sigterm = signal.getsignal(signal.SIGTERM)
            ray.init(address or "local", log_to_driver=False, logging_level=logging.ERROR, **local)
            with suppress(ValueError):  # Off the main thread, Ray has not replaced the handler either.
                signal.signal(signal.SIGTERM, on_sigterm)

    def _worker_placements(self) -> list[tuple[str, int]]:
        """(Node id, cores) for each worker. With a local model or reader it takes a whole node, and otherwise a core.

        `--workers` sets their number, and if that is more than fit, places repeat. `--concurrency` caps it. Raises
        `SetupError` if no node has a CPU.
        """
        import ray

        nodes = [(n["NodeID"], int(n["Resources"].get("CPU", 0))) for n in ray.nodes() if n["Alive"]]
        if not (nodes := [(node, cores) for node, cores in nodes if cores]):
            raise SetupError("The Ray cluster has no node with a CPU.")
        model, most = self._prepared.context.model, max(cores for _, cores in nodes)
        is_heavy = (model is not None and model.limiter is None) or self._settings.reader.target == LOCAL
        places = nodes if is_heavy else [(node, 1) for core in range(most) for node, cores in nodes if core < cores]
        count = min(self._settings.workers or len(places), self._settings.concurrency)
        if count < len(nodes) and not self._settings.workers:
            print_notice(f"Only {count} of the {len(nodes)} nodes are used. Raise --concurrency.")
        return (places * count)[:count]


def _last_line(error: Exception) -> str:
    """The last line of the error's message, with secrets hidden, after the prefix "RuntimeError: "."""
    return describe_error(RuntimeError(str(error).strip().rpartition("\n")[2]))
