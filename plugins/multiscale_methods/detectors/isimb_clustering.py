"""From the ISIM similarity to communities: their number from its spectrum, then Ward's linkage.

SciPy's wrappers for both steps hold the GIL, so neither is used.
"""

from __future__ import annotations

import ctypes
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numba.extending import get_cython_function_address

import multiscale as ms
from multiscale.optimize import kernel
from multiscale_methods.detectors.isimb_similarity import similarity_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from multiscale.contracts import Floats, Labels

    Integers = np.typing.NDArray[np.intp]

LEAST_EIGENVALUE = 0.2
# Values this close count as tied, so that node order decides between them and rounding does not.
TIE = 1e-9

_dsytrf = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 8)(
    get_cython_function_address("scipy.linalg.cython_lapack", "dsytrf")
)


class Components:
    """Clusters each connected component on its own."""

    def __init__(self, network: ms.Network) -> None:
        adjacency = network.adjacency.copy()
        adjacency.data /= adjacency.data.max()
        self._order = np.lexsort((_fingerprints(adjacency), network.components))
        adjacency = adjacency[self._order][:, self._order]
        bounds = np.append(0, np.cumsum(np.bincount(network.components)))
        self._blocks = [slice(first, end) for first, end in pairwise(bounds)]
        self._similarities = [similarity_of(adjacency[block, block]) for block in self._blocks]

    def partition(self, scale: float, rng: np.random.Generator) -> Labels:
        labels = np.empty(len(self._order), np.int32)
        for block, similarity in zip(self._blocks, self._similarities, strict=True):
            labels[self._order[block]] = block.start + _cluster(similarity.at(scale))
        return labels


def _fingerprints(adjacency: csr_array) -> Floats:
    """Return numbers that tell nodes apart by their surroundings, to order them by."""
    values = np.ones(adjacency.shape[0])
    for _ in range(8):
        values = np.log1p(values + adjacency @ values)
    return values.astype(np.float32)


def _cluster(similarity: Floats) -> Labels:
    n = len(similarity)
    distances = np.empty(n * (n - 1) // 2)
    _fill_squared_distances(similarity, distances)
    n_communities = _count_eigenvalues_above(LEAST_EIGENVALUE + TIE, similarity)
    if n_communities <= 1:
        return np.zeros(n, np.int32)
    kept, absorbed, heights = _ward(distances, n)
    return _join(kept, absorbed, _lowest_first(heights)[: n - n_communities])


def _count_eigenvalues_above(threshold: float, matrix: Floats) -> int:
    """Count by the inertia of an LDLᵀ factorisation, which overwrites the lower triangle."""
    n = len(matrix)
    matrix.flat[:: n + 1] -= threshold
    pivots, work = np.empty(n, np.intc), np.empty(64 * n)
    size, room, status = (ctypes.byref(ctypes.c_int(value)) for value in (n, len(work), 0))
    # LAPACK reads by columns, so it takes the lower triangle for the upper.
    _dsytrf(b"U", size, matrix.ctypes, size, pivots.ctypes, work.ctypes, room, status)
    # A 2×2 block of D, marked by two negative pivots, has one eigenvalue of each sign.
    return int((matrix.diagonal()[pivots > 0] > 0).sum() + (pivots < 0).sum() // 2)


def _lowest_first(heights: Floats) -> Integers:
    """Order the merges by height. Tied ones stay in the order in which they were made."""
    order = np.argsort(heights)
    rises = np.diff(heights[order], prepend=0) > TIE * (1 + heights[order])
    return order[np.lexsort((order, np.cumsum(rises)))]


@kernel
def _fill_squared_distances(similarity: Floats, distances: Floats) -> None:
    """Double-centre S to C, and pack the lower triangle of (1 − C / max C)²."""
    n = len(similarity)
    sums = np.zeros(n)
    for row in range(n):
        total = similarity[row, row]
        for column in range(row):
            total += similarity[row, column]
            sums[column] += similarity[row, column]
        sums[row] = total
    grand_total = 0.0
    for row in range(n):
        grand_total += sums[row]
    offsets, peaks = np.empty(n), np.zeros(n)
    for row in range(n):
        offsets[row] = (sums[row] - grand_total / (2 * n)) / n
        for column in range(row + 1):
            centred = similarity[row, column] - offsets[row] - offsets[column]
            peaks[column] = max(peaks[column], centred)
    peak = 1e-300
    for column in range(n):
        peak = max(peak, peaks[column])
    for row in range(n):
        packed = distances[row * (row - 1) // 2 :]
        for column in range(row):
            centred = similarity[row, column] - offsets[row] - offsets[column]
            packed[column] = (1 - centred / peak) ** 2


@kernel
def _place(one: int, other: int) -> np.uint64:
    high = max(one, other)
    return np.uint64((high * (high - 1) >> 1) + min(one, other))


@kernel
def _ward(distances: Floats, n: int) -> tuple[Integers, Integers, Floats]:
    """Return the two nodes and the height of each merge, by the nearest-neighbour chain."""
    kept, absorbed, heights = np.empty(n - 1, np.int64), np.empty(n - 1, np.int64), np.empty(n - 1)
    alive, sizes = np.empty(n, np.int64), np.empty(n)
    for node in range(n):
        alive[node], sizes[node] = node, 1
    chain, length = np.empty(n + 1, np.int64), 0
    for merge in range(n - 1):
        if length < 2:
            chain[0], length = alive[0], 2
            chain[1] = _nearest(distances, alive[: n - merge], alive[0], alive[1])
        while True:
            tip, previous = chain[length - 1], chain[length - 2]
            chain[length] = _nearest(distances, alive[: n - merge], tip, previous)
            # Near ties can lead back to any link of the chain, not only to the last.
            link = 0
            while chain[link] != chain[length]:
                link += 1
            if link < length:
                break
            length += 1
        length -= 2
        low, high = min(tip, previous), max(tip, previous)
        height = distances[_place(low, high)]
        kept[merge], absorbed[merge], heights[merge] = low, high, height
        filled = 0
        for other in alive[: n - merge]:
            alive[filled] = other
            filled += other != high
            if other != low and other != high:
                # The update of Lance and Williams.
                distances[_place(low, other)] = (
                    (sizes[low] + sizes[other]) * distances[_place(low, other)]
                    + (sizes[high] + sizes[other]) * distances[_place(high, other)]
                    - sizes[other] * height
                ) / (sizes[low] + sizes[high] + sizes[other])
        sizes[low] += sizes[high]
    return kept, absorbed, heights


@kernel
def _nearest(distances: Floats, alive: Integers, node: int, favourite: int) -> int:
    """Return a node's nearest neighbour. A tie goes to the favourite, or else to the first."""
    nearest, to_beat = favourite, distances[_place(node, favourite)] * (1 - TIE) - TIE
    for other in alive:
        if other != node and distances[_place(node, other)] < to_beat:
            nearest, to_beat = other, distances[_place(node, other)] * (1 - TIE) - TIE
    return nearest


@kernel
def _join(kept: Integers, absorbed: Integers, merges: Integers) -> Labels:
    """Return the labels after some merges. Each joins a node to one of lower number."""
    labels = np.empty(len(kept) + 1, np.int32)
    for node in range(len(labels)):
        labels[node] = node
    for merge in merges:
        labels[absorbed[merge]] = kept[merge]
    for node in range(len(labels)):
        labels[node] = labels[labels[node]]
    return labels
