"""Where work runs: on threads, in processes or on a Dask cluster, behind one interface."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache
from typing import Any, TypeVar

import attrs
from threadpoolctl import ThreadpoolController

from multiscale.engine.solver import Solver
from multiscale.errors import MultiscaleError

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
class Workers:
    """Runs methods of a solver somewhere."""

    submit: Callable[[Callable[..., Any], Any], Any]
    completed: Callable[[Any], Iterator[Any]] = _as_completed

    def one(self, task: Callable[[Solver, Item], Answer], item: Item) -> Answer:
        """Return the answer to one task."""
        ((_, answer),) = self.each(task, [item])
        return answer

    def each(
        self, task: Callable[[Solver, Item], Answer], items: Sequence[Item]
    ) -> Iterator[tuple[Item, Answer]]:
        """Yield each item with its answer, as they finish."""
        pending = {self.submit(task, item): item for item in items}
        try:
            for future in self.completed(list(pending)):
                yield pending.pop(future), future.result()
        finally:
            for future in pending:
                future.cancel()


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


def one_blas_thread() -> AbstractContextManager[object]:
    """Keep BLAS from competing with the workers, and its rounding the same for any number."""
    limiter: AbstractContextManager[object] = _blas(len(sys.modules)).limit(limits=1)
    return limiter


@lru_cache(maxsize=1)
def _blas(_n_modules: int) -> ThreadpoolController:
    # Looking for the libraries takes milliseconds, and only an import can add one.
    return ThreadpoolController()


@contextmanager
def threads(solver: Solver, count: int) -> Iterator[Workers]:
    """Yield workers that share the solver."""
    with thread_pool(count) as pool:
        yield Workers(lambda task, item: pool.submit(task, solver, item))


@contextmanager
def processes(solver: Solver, count: int) -> Iterator[Workers]:
    """Yield workers in fresh processes, which need no ``__main__`` guard."""
    import loky

    environment = dict.fromkeys(THREAD_VARIABLES, "1")
    pool = loky.ProcessPoolExecutor(count, initializer=_adopt, initargs=(solver,), env=environment)
    try:
        yield Workers(lambda task, item: pool.submit(_run_adopted, task, item))
    except loky.BrokenProcessPool as error:
        raise MultiscaleError(
            f"A process running {solver.detector.name} died, perhaps for lack of memory. "
            "Try again with one worker."
        ) from error
    finally:
        pool.shutdown(wait=True, kill_workers=True)


@contextmanager
def remote(solver: Solver, executor: Any) -> Iterator[Workers]:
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
        with client, remote(solver, client) as workers:
            yield workers
        return
    if not isinstance(executor, distributed.Client):
        raise MultiscaleError(f"`executor` takes a Dask client or address, not {executor!r}.")
    # As a task's result the solver reaches each worker once and, unlike scattered data,
    # outlives the workers that hold it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = executor.submit(_identity, solver, pure=False)
    yield Workers(
        lambda task, item: executor.submit(task, shared, item, pure=False),
        lambda futures: iter(distributed.as_completed(futures, loop=executor.loop)),
    )


_adopted: list[Solver] = []


def _adopt(solver: Solver) -> None:
    import signal

    # Ctrl-C is the parent's to handle; it ends these processes.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _adopted.append(solver)


def _run_adopted(task: Callable[[Solver, Item], Answer], item: Item) -> Answer:
    return task(_adopted[0], item)


def _identity(solver: Solver) -> Solver:
    return solver
