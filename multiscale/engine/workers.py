"""Where work runs: on threads, in processes or on a Dask cluster, behind one interface."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, Generic, TypeVar

import attrs

from multiscale.engine.blas import one_blas_thread
from multiscale.errors import MultiscaleError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Answer = TypeVar("Answer")
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# Python sleeps through a Ctrl-C that comes just as a wait begins, so no wait is longer than this.
LONGEST_WAIT_SECONDS = 0.1


def _as_completed(futures: Iterable[Future[Answer]]) -> Iterator[Future[Answer]]:
    pending = set(futures)
    while pending:
        done, pending = wait(pending, LONGEST_WAIT_SECONDS, FIRST_COMPLETED)
        yield from done


def answers(pool: Executor, task: Callable[..., Answer], *columns: Iterable[Any]) -> list[Answer]:
    """Return what `pool.map` yields, without ever missing a Ctrl-C."""
    futures = [pool.submit(task, *row) for row in zip(*columns, strict=True)]
    results = {future: future.result() for future in _as_completed(futures)}
    return [results[future] for future in futures]


@attrs.frozen
class Workers(Generic[Shared]):
    """Runs tasks somewhere. Each is called with the object that the workers share, and an item.

    Off this process's threads, the shared object, tasks, items and answers must all pickle.
    """

    submit: Callable[[Callable[..., Any], Any], Any]
    completed: Callable[[Any], Iterator[Any]] = _as_completed

    def alone(self, task: Callable[[Shared, Item], Answer], item: Item) -> Answer:
        """Return the answer to a task that nothing runs beside, so BLAS may use every core."""
        ((_, answer),) = self._each(task, [item])
        return answer

    def one(self, task: Callable[[Shared, Item], Answer], item: Item) -> Answer:
        """Return the answer to one task, which gets one BLAS thread."""
        ((_, answer),) = self.each(task, [item])
        return answer

    def each(
        self, task: Callable[[Shared, Item], Answer], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Answer]]:
        """Yield each item with its answer, as they finish. Each task gets one BLAS thread."""
        return self._each(partial(_on_one_blas_thread, task), items)

    def _each(
        self, task: Callable[[Shared, Item], Answer], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Answer]]:
        pending = {self.submit(task, item): item for item in items}
        try:
            for future in self.completed(list(pending)):
                yield pending.pop(future), future.result()
        finally:
            for future in pending:
                future.cancel()


def _on_one_blas_thread(
    task: Callable[[Shared, Item], Answer], shared: Shared, item: Item
) -> Answer:
    with one_blas_thread():
        return task(shared, item)


@cache
def core_count() -> int:
    """Return the number of cores that this process may use, in its container too."""
    import loky

    return int(loky.cpu_count())


@contextmanager
def thread_pool(count: int) -> Iterator[Executor]:
    """Yield threads that Ctrl-C does not wait for."""
    pool = ThreadPoolExecutor(count, thread_name_prefix="multiscale")
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def threads(shared: Shared, count: int) -> Iterator[Workers[Shared]]:
    """Yield workers that share the object itself."""
    with thread_pool(count) as pool:
        yield Workers(lambda task, item: pool.submit(task, shared, item))


@contextmanager
def processes(shared: Shared, count: int) -> Iterator[Workers[Shared]]:
    """Yield workers in fresh processes, which need no ``__main__`` guard."""
    import loky

    environment = dict.fromkeys(THREAD_VARIABLES, "1")
    pool = loky.ProcessPoolExecutor(count, initializer=_adopt, initargs=(shared,), env=environment)
    try:
        yield Workers(lambda task, item: pool.submit(_run_adopted, task, item))
    except loky.BrokenProcessPool as error:
        raise MultiscaleError(
            "A worker process died, perhaps for lack of memory. Try again with one worker."
        ) from error
    finally:
        pool.shutdown(wait=True, kill_workers=True)


@contextmanager
def remote(shared: Shared, executor: Any) -> Iterator[Workers[Shared]]:
    """Yield the workers of a Dask client, or of the Dask scheduler at an address."""
    try:
        import distributed
    except ImportError as error:
        raise MultiscaleError(
            "Running on Dask needs the package `distributed`: install the extra 'dask'."
        ) from error
    if isinstance(executor, str):
        try:
            client = distributed.Client(executor, timeout="10s", set_as_default=False)
        except (OSError, ValueError) as error:
            raise MultiscaleError(f"No Dask scheduler answers at {executor}: {error}") from error
        with client, remote(shared, client) as workers:
            yield workers
        return
    if not isinstance(executor, distributed.Client):
        raise MultiscaleError(f"`executor` takes a Dask client or address, not {executor!r}.")
    # As a task's result the object reaches each worker once and, unlike scattered data,
    # outlives the workers that hold it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        handle = executor.submit(_identity, shared, pure=False)
    yield Workers(
        lambda task, item: executor.submit(task, handle, item, pure=False),
        lambda futures: iter(distributed.as_completed(futures, loop=executor.loop)),
    )


_adopted: list[Any] = []


def _adopt(shared: object) -> None:
    import signal

    # Ctrl-C is the parent's to handle; it ends these processes.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _adopted.append(shared)


def _run_adopted(task: Callable[[Shared, Item], Answer], item: Item) -> Answer:
    return task(_adopted[0], item)


def _identity(shared: Shared) -> Shared:
    return shared
