"""Keeping BLAS from competing with the workers, and its rounding the same for any number.

A limit is per thread under MKL and OpenMP, so every worker must set its own. It is per process
under OpenBLAS, so it must last until the last worker is done, and threadpoolctl lets only the
thread that set it lift it. A keeper thread does that.
"""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


class Keeper:
    """Holds the limit for the whole process while any thread asks for it."""

    def __init__(self) -> None:
        self._lock, self._holders, self._limits = threading.Lock(), 0, ExitStack()
        self._limited: ThreadpoolController | None = None

    @contextmanager
    def holding(self, libraries: ThreadpoolController) -> Iterator[None]:
        """Keep the libraries at one thread."""
        with self._lock:
            if not self._holders:
                self._thread = ThreadPoolExecutor(1, thread_name_prefix="multiscale-blas")
            if libraries is not self._limited:
                self._thread.submit(self._limit, libraries).result()
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limited = None
                    with self._thread:
                        self._thread.submit(self._limits.close).result()

    def _limit(self, libraries: ThreadpoolController) -> None:
        self._limits.enter_context(libraries.limit(limits=1))
        self._limited = libraries


_KEEPER = Keeper()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit the numerical libraries to one thread, for work on the calling thread."""
    libraries = _libraries(len(sys.modules))
    with _KEEPER.holding(libraries), libraries.limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _libraries(_n_modules: int) -> ThreadpoolController:
    # Looking for them takes milliseconds, and only an import can add one.
    return ThreadpoolController()
