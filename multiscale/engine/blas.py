"""Keeping BLAS from competing with the workers, and its rounding the same for any number."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_holders: list[int] = []
_originals: dict[str, tuple[Any, int]] = {}


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit the numerical libraries to one thread, for work on the calling thread.

    The limit is per thread under MKL and OpenMP, so every worker sets it. It is per process under
    OpenBLAS, so only the last to leave lifts it.
    """
    with _lock:
        _holders.append(threading.get_ident())
        for library in _libraries(len(sys.modules)):
            _originals.setdefault(library.filepath, (library, library.num_threads))
            library.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            _holders.remove(threading.get_ident())
            while _originals and not _holders:
                library, count = _originals.popitem()[1]
                library.set_num_threads(count)


@lru_cache(maxsize=1)
def _libraries(_n_modules: int) -> list[Any]:
    # Looking for them takes milliseconds, and only an import can add one.
    return list(ThreadpoolController().lib_controllers)
