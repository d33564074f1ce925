"""How numba kernels are compiled, cached and announced."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


class Announcer(event.Listener):
    """Explains the pause, once, when a kernel is not in the cache."""

    def __init__(self) -> None:
        self.kernels: set[object] = set()
        self.announced = False

    def on_start(self, compilation: Any) -> None:
        if not self.announced and compilation.data["dispatcher"] in self.kernels:
            self.announced = True
            logging.getLogger("multiscale").warning(
                "Compiling multiscale's fast code. This takes a few seconds, the first time only."
            )

    def on_end(self, compilation: Any) -> None:
        """Nothing to add."""


ANNOUNCER = Announcer()
event.register("numba:compile", ANNOUNCER)


def kernel(function: Function) -> Function:
    """Compile a function with numba, so that it runs without the GIL and is cached on disk.

    Where the install folder is read-only, numba caches in the user's cache folder.

    Examples
    --------
    >>> @kernel
    ... def double(x):
    ...     return 2 * x
    >>> double(21)
    42
    """
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    # With no source file or no folder to write to, it is compiled in each process instead.
    with suppress(RuntimeError):
        compiled.enable_caching()
    ANNOUNCER.kernels.add(compiled)
    return cast(Function, compiled)
