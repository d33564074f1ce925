"""Polynomials of a sparse matrix, applied to a block of vectors at once.

A block is a float32 array with a row for each node and `LANES` columns. A row is then one line of
the processor's cache, and one vector instruction adds it to another.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from multiscale.optimize import kernel

if TYPE_CHECKING:
    from multiscale import Floats, Labels

LANES = 16
# Products are summed in float32 over this many entries, and in float64 beyond.
CHUNK = 2048


class Laplacian(NamedTuple):
    """The matrix diag(rates) − links, with its links in CSR form.

    In each component, `ground` is the unit vector that it takes to 0.
    """

    starts: Labels
    neighbours: Labels
    links: Floats
    rates: Floats
    components: Labels
    ground: Floats
    n_components: int


@kernel
def series(laplacian: Laplacian, low: float, high: float, weights: Floats, block: Floats) -> Floats:
    """Return Σ weights[k]·T_k(X)·block, where X has the rates from low to high at 1 to −1."""
    newer, older = np.zeros_like(block), np.zeros_like(block)
    for node in range(len(block)):
        _add_row(newer, node, weights[-1], block, node)
    # Clenshaw's recurrence.
    for degree in range(len(weights) - 2, -1, -1):
        _step(laplacian, low, high, 2.0 if degree else 1.0, newer, older, weights[degree], block)
        newer, older = older, newer
    return centre(laplacian, newer)


@kernel
def moments(laplacian: Laplacian, low: float, high: float, steps: int, block: Floats) -> Floats:
    """Return the trace of blockᵀ·T_k(X)·block for k up to twice the steps. It spoils the block."""
    traces, newer, older = np.empty(2 * steps + 1), block, np.zeros_like(block)
    traces[0] = _dot(block, block)
    for step in range(steps):
        _step(laplacian, low, high, 2.0 if step else 1.0, newer, older, 0.0, newer)
        newer, older = older, newer
        across = _dot(newer, older)
        traces[2 * step + 1] = 2 * across - traces[1] if step else across
        traces[2 * step + 2] = 2 * _dot(newer, newer) - traces[0]
    return traces


@kernel
def powers(
    laplacian: Laplacian, takeoffs: Floats, landings: Floats, weights: Floats, block: Floats
) -> tuple[Floats, Floats]:
    """Return Σ weights[k]·Xᵏ·block, and the trace of blockᵀ·Xᵏ·block for each k.

    X is the links plus takeoffs·landingsᵀ. The Laplacian's rates must be 1.
    """
    total, traces, newer = np.zeros_like(block), np.empty(len(weights)), block
    for power in range(len(weights)):
        traces[power] = _dot(block, newer)
        older, newer, jumping = newer, np.zeros_like(block), np.zeros((1, LANES), np.float32)
        _step(laplacian, 0.0, 2.0, 1.0, older, newer, 0.0, older)
        for node in range(len(block)):
            _add_row(total, node, weights[power], older, node)
            _add_row(jumping, 0, landings[node], older, node)
        for node in range(len(block)):
            _add_row(newer, node, takeoffs[node], jumping, 0)
        centre(laplacian, newer)
    return total, traces


@kernel
def centre(laplacian: Laplacian, block: Floats) -> Floats:
    """Remove from a block, in place, its part along each component's ground state."""
    components, ground = laplacian.components, laplacian.ground
    # The second time removes what the first left by rounding its long sums.
    for _ in range(2):
        along = np.zeros((laplacian.n_components, LANES), np.float32)
        for node in range(len(block)):
            _add_row(along, components[node], ground[node], block, node)
        for node in range(len(block)):
            _add_row(block, node, -ground[node], along, components[node])
    return block


@kernel
def indicators(laplacian: Laplacian, heights: Floats, colours: Labels, first: int) -> Floats:
    """Return the centred block whose columns hold the heights of each colour from `first` on."""
    block = np.zeros((len(colours), LANES), np.float32)
    for node in range(len(colours)):
        if first <= colours[node] < first + LANES:
            block[node, colours[node] - first] = heights[node]
    return centre(laplacian, block)


@kernel
def _step(
    laplacian: Laplacian,
    low: float,
    high: float,
    factor: float,
    newer: Floats,
    older: Floats,
    weight: float,
    block: Floats,
) -> None:
    """Overwrite `older` with factor·X·newer − older + weight·block."""
    starts, neighbours, links, rates = laplacian[:4]
    gain, middle = 2 * factor / (high - low), (high + low) / 2
    total = np.zeros((1, LANES), np.float32)
    for node in range(len(newer)):
        for lane in range(LANES):
            total[0, lane] = 0
        for edge in range(starts[node], starts[node + 1]):
            _add_row(total, 0, links[edge], newer, neighbours[edge])
        _add_row(total, 0, middle - rates[node], newer, node)
        _add_row(older, node, -2.0, older, node)
        _add_row(older, node, gain, total, 0)
        _add_row(older, node, weight, block, node)


@kernel
def _dot(one: Floats, other: Floats) -> float:
    one, other, total = one.ravel(), other.ravel(), 0.0
    for first in range(0, len(one), CHUNK):
        total += np.dot(one[first : first + CHUNK], other[first : first + CHUNK])
    return total


def _add_row_in_llvm(_: Any, target: Any, row: Any, weight: Any, source: Any, other: Any) -> Any:
    """``target[row] += weight * source[other]``, which numba would compile lane by lane."""
    vector, index = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def address(place: int) -> Any:
            array = context.make_array(signature.args[place])(context, builder, values[place])
            return builder.gep(
                builder.bitcast(array.data, vector.as_pointer()), [values[place + 1]]
            )

        single = builder.insert_element(vector(None), values[2], index(0))
        spread = builder.shuffle_vector(single, single, ir.VectorType(index, LANES)(None))
        product = builder.fmul(spread, builder.load(address(3), align=4))
        builder.store(builder.fadd(builder.load(address(0), align=4), product), address(0), align=4)

    block = types.Array(types.float32, 2, "C")
    return types.void(block, types.intp, types.float32, block, types.intp), generate


_add_row: Any = intrinsic(_add_row_in_llvm)
