"""Where work runs: on threads, in processes or on a Dask cluster, behind one interface."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, partial
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

import attrs

from multiscale.engine.blas import one_blas_thread
from multiscale.errors import MultiscaleError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Answer = TypeVar("Answer")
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
    cancel: Callable[[Any], object] = lambda future: future.cancel()

    def alone(self, task: Callable[[Shared, Item], Answer], item: Item) -> Answer:
        """Return the answer to a task that nothing runs beside, so BLAS may use every core."""
        ((_, answer),) = self._each(task, [item])
        return answer

    def one(self, task: Callable[[Shared, Item], Answer], item: Item) -> Answer:
        """Return the answer to one task, which gets one BLAS thread."""
        ((_, answer),) = self.each(task, [item])
        return answer

    def start(self, task: Callable[[Shared, Item], Answer], item: Item) -> Callable[[], Answer]:
        """Begin a task, which gets one BLAS thread, and return what waits for its answer."""
        future = self.submit(partial(_on_one_blas_thread, task), item)
        return lambda: next(self.completed([future])).result()

    def all(self, task: Callable[[Shared, Item], Answer], items: Sequence[Item]) -> list[Answer]:
        """Return the answers to `each` in the order of the items."""
        listed = list(items)
        found = {id(item): answer for item, answer in self.each(task, listed)}
        return [found[id(item)] for item in listed]

    def each(
        self, task: Callable[[Shared, Item], Answer], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Answer]]:
        """Yield each item with its answer, as they finish. Each task gets one BLAS thread."""
        # Holding the limit here too saves lifting it between tasks.
        with one_blas_thread():
            yield from self._each(partial(_on_one_blas_thread, task), items)

    def _each(
        self, task: Callable[[Shared, Item], Answer], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Answer]]:
        pending = {self.submit(task, item): item for item in items}
        try:
            for future in self.completed(list(pending)):
                yield pending.pop(future), future.result()
        finally:
            for future in pending:
                self.cancel(future)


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
def thread_pool(count: int, *, finish: bool = False) -> Iterator[Executor]:
    """Yield threads that Ctrl-C does not wait for.

    Tasks that have not begun are dropped at the end. With `finish`, the others are waited for.
    """
    pool = ThreadPoolExecutor(count, thread_name_prefix="multiscale")
    try:
        yield pool
    except KeyboardInterrupt:
        finish = False
        raise
    finally:
        pool.shutdown(wait=finish, cancel_futures=True)


@contextmanager
def threads(shared: Shared, count: int, *, finish: bool = False) -> Iterator[Workers[Shared]]:
    """Yield workers that share the object itself. `finish` is as in `thread_pool`."""
    with thread_pool(count, finish=finish) as pool:
        yield Workers(lambda task, item: pool.submit(task, shared, item))


@contextmanager
def processes(shared: Shared, count: int) -> Iterator[Workers[Shared]]:
    """Yield workers in fresh processes, which need no ``__main__`` guard."""
    from multiscale.engine import children

    with children.started(shared, count) as submit:
        # Ending the processes drops their tasks, and loky trips over any that were cancelled.
        yield Workers(submit, cancel=lambda future: None)


@contextmanager
def remote(
    shared: Shared, executor: object, memory: tuple[float, float] | None = None
) -> Iterator[Workers[Shared]]:
    """Yield the workers of a Dask client, or of the Dask scheduler at an address.

    `memory` is the bytes that a worker needs for the shared object, and for each task in progress.
    """
    if find_spec("distributed") is None:
        raise MultiscaleError(
            "Running on Dask needs the package `distributed`: install the extra 'dask'."
        )
    from multiscale.engine.cluster import connected

    with connected(executor, shared, memory or (0, 0)) as cluster:
        yield Workers(cluster.submit, cluster.completed)
