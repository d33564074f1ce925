"""How numba kernels are compiled, cached and announced."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

# Inside a kernel, numba infers the types.
Array = Any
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


def _prefetch(_: Any, array: Any, row: Any) -> Any:
    """Ask the processor for a row of an array ahead of its use."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0])
        stride = builder.extract_value(data.strides, 0)
        start = builder.bitcast(data.data, cgutils.voidptr_t)
        address = builder.gep(start, [builder.mul(stride, values[1])])
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        call = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(call, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return numba.void(array, numba.intp), generate


prefetch: Any = intrinsic(_prefetch)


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
    return _compiled(function)


def inlined(function: Function) -> Function:
    """Compile a kernel into its callers, for one that is called once for every node."""
    return _compiled(function, inline=True)


def _compiled(function: Function, *, inline: bool = False) -> Function:
    compiled: Any = numba.njit(nogil=True, error_model="numpy", forceinline=inline)(function)
    # With no source file or no folder to write to, it is compiled in each process instead.
    with suppress(RuntimeError):
        compiled.enable_caching()
    ANNOUNCER.kernels.add(compiled)
    return cast(Function, compiled)
