"""Work on a Dask cluster, which by itself waits for ever for what its workers cannot do."""

import logging
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import distributed
from distributed.client import FutureCancelledError

from multiscale.errors import MultiscaleError, UnsuitedError

# Seconds without a worker before that is said, and before the wait is given up.
QUIET_SECONDS, PATIENT_SECONDS = 2, 30
POLL_SECONDS, CHECK_SECONDS = 0.005, 0.5
# Past this share of its limit, a worker moves what it holds to disk, and soon stops taking work.
USABLE_SHARE = 0.7
# An idle worker takes up to this. What it holds beyond that may be about to be freed.
IDLE_BYTES = 250e6

Worker = dict[str, Any]


class Hosted:
    """The shared object on one worker, which runs only as many tasks at once as fit in memory."""

    def __init__(self, shared: object, memory: tuple[float, float]) -> None:
        self.shared, self.memory = shared, memory
        self._running, self._change = 0, threading.Condition()

    def __reduce__(self) -> tuple[type, tuple[object, tuple[float, float]]]:
        return Hosted, (self.shared, self.memory)

    def run(self, task: Callable[[Any, Any], Any], item: object) -> Any:
        """Return the task's answer, once there is room for it."""
        room = _room(distributed.get_worker().memory_manager.memory_limit, IDLE_BYTES)
        kept, each = self.memory
        with self._change:
            self._change.wait_for(
                lambda: not (self._running and each) or kept + (self._running + 1) * each <= room
            )
            self._running += 1
        try:
            return task(self.shared, item)
        finally:
            with self._change:
                self._running -= 1
                self._change.notify()


class Cluster:
    """Gives tasks to the workers that have room for them, and notices when there are none."""

    def __init__(self, client: Any, shared: object, memory: tuple[float, float]) -> None:
        self._client, self._needed = client, sum(memory)
        self._last_able, self._has_warned = time.monotonic(), False
        self._able()
        # As a task's result the object reaches each worker once and, unlike scattered data,
        # outlives the workers that hold it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self.hosted = client.submit(_identity, Hosted(shared, memory), pure=False)
        # An adaptive cluster starts its first worker only now that there is a task.
        while not self._able():
            time.sleep(CHECK_SECONDS)
        workers = self._workers()
        roomy = [worker["name"] for worker in workers if self._needed <= _room_of(worker)]
        # Naming them would shut out workers that join later, so it is done only where needed.
        self._names = roomy if len(roomy) < len(workers) else None

    def submit(self, task: Callable[[Any, Any], Any], item: object) -> Any:
        """Return the future of a task's answer."""
        arguments = self.hosted, task, item
        return self._client.submit(Hosted.run, *arguments, pure=False, workers=self._names)

    def completed(self, futures: Iterable[Any]) -> Iterator[Any]:
        """Yield the futures as they finish."""
        pending, checked = list(futures), time.monotonic()
        self._last_able = checked
        while pending:
            done = {future for future in pending if future.status not in ("pending", "lost")}
            pending = [future for future in pending if future not in done]
            yield from done
            if not done:
                time.sleep(POLL_SECONDS)
            if pending and time.monotonic() - checked > CHECK_SECONDS:
                self._able()
                checked = time.monotonic()

    def _workers(self) -> list[Worker]:
        return list(self._client.scheduler_info(n_workers=-1)["workers"].values())

    def _able(self) -> bool:
        """Whether any worker can go on. Refuse if none ever could, or none has for too long."""
        workers = self._workers()
        roomy = [worker for worker in workers if self._needed <= _room_of(worker)]
        if workers and not roomy:
            raise _too_large(self._needed, max(workers, key=_room_of))
        if any(map(_is_working, roomy)):
            self._last_able = time.monotonic()
            return True
        self._report(
            "Every Dask worker has paused for lack of memory: raise their `memory_limit`."
            if workers
            else f"The Dask scheduler at {self._client.scheduler.address} has no workers. "
            "Start some or, if they are in a queue, first call `client.wait_for_workers(1)`."
        )
        return False

    def _report(self, trouble: str) -> None:
        waited = time.monotonic() - self._last_able
        is_adaptive = getattr(self._client.cluster, "_adaptive", None) is not None
        if waited > PATIENT_SECONDS and not is_adaptive:
            raise MultiscaleError(trouble)
        if waited > QUIET_SECONDS and not self._has_warned:
            self._has_warned = True
            logging.getLogger("multiscale").warning("Waiting: no Dask worker is taking work.")


@contextmanager
def connected(executor: object, shared: object, memory: tuple[float, float]) -> Iterator[Cluster]:
    """Yield the cluster behind a Dask client, or behind a scheduler's address."""
    with ExitStack() as stack:
        client = stack.enter_context(_client(executor)) if isinstance(executor, str) else executor
        if not isinstance(client, distributed.Client):
            raise MultiscaleError(f"`executor` takes a Dask client or address, not {executor!r}.")
        try:
            cluster = Cluster(client, shared, memory)
            stack.callback(cluster.hosted.release)
            yield cluster
        except distributed.KilledWorker as error:
            raise MultiscaleError(
                "Every Dask worker that took this work died, perhaps for lack of memory: "
                "raise their `memory_limit`."
            ) from error
        except FutureCancelledError as error:
            raise MultiscaleError(f"Dask gave up the work: {error.reason}.") from error


def _client(address: str) -> Any:
    try:
        return distributed.Client(address, timeout="10s", set_as_default=False)
    except (OSError, ValueError) as error:
        raise MultiscaleError(f"No Dask scheduler answers at {address}: {error}") from error


def _room(limit: float | None, used: float) -> float:
    return max(0, USABLE_SHARE * limit - min(used, IDLE_BYTES)) if limit else float("inf")


def _room_of(worker: Worker) -> float:
    return _room(worker["memory_limit"], worker["metrics"].get("memory", 0))


def _is_working(worker: Worker) -> bool:
    executing = worker["metrics"].get("task_counts", {}).get("executing", 0)
    return bool(worker["status"] == "running" or executing)


def _too_large(needed: float, largest: Worker) -> UnsuitedError:
    return UnsuitedError(
        f"This work needs about {needed / 1e9:,.2f} GB of memory on each Dask worker. The largest "
        f"has a `memory_limit` of {largest['memory_limit'] / 1e9:,.2f} GB, which leaves "
        f"{_room_of(largest) / 1e9:,.2f} GB to work in. Raise the limit, or use the method 'rb'."
    )


def _identity(hosted: Hosted) -> Hosted:
    return hosted
