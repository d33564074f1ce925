"""ISIMB's closeness SPV of a connected network: 1 / shortest distance, and 0 on the diagonal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from multiscale.optimize import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from multiscale import Floats, Labels

# Where more than this share of pairs is linked, nearly all are within two hops of each other.
DENSE = 0.25
MIDDLES = 16


def is_dense(adjacency: csr_array) -> bool:
    """Whether hop counts say so little that distances must come from the weights."""
    n = adjacency.shape[0]
    return bool(adjacency.nnz - np.count_nonzero(adjacency.diagonal()) > DENSE * n * (n - 1))


class Hops:
    """Closeness by the number of hops, found anew on request so that it takes no memory."""

    def __init__(self, adjacency: csr_array) -> None:
        self._starts = adjacency.indptr.astype(np.int32)
        self._neighbours = adjacency.indices.astype(np.int32)

    def __getitem__(self, rows: slice) -> Floats:
        first, end, _ = rows.indices(len(self._starts) - 1)
        return _inverse_hops(self._starts, self._neighbours, first, end)


def weighted_closeness(adjacency: csr_array, dtype: type[np.floating]) -> Floats:
    """Return the closeness where an edge is as long as it is weak, beside its ends' strongest.

    No edge is shorter than a hop, and with equal weights each is exactly one.
    """
    lengths: Floats = adjacency.toarray()
    np.fill_diagonal(lengths, 0)
    roots = np.sqrt(lengths.max(axis=1))
    with np.errstate(divide="ignore", over="ignore"):
        np.divide(roots, lengths, out=lengths)
        lengths *= roots[:, None]
        lengths = lengths.astype(dtype, copy=False)
    np.fill_diagonal(lengths, 0)
    _shorten(lengths)
    np.fill_diagonal(lengths, np.inf)
    return np.reciprocal(lengths, out=lengths)


@kernel
def _shorten(lengths: Floats) -> None:
    """Turn lengths of at least 1 into shortest distances, after Floyd and Warshall."""
    n = len(lengths)
    longest = np.zeros(n)
    for row in range(n):
        for column in range(n):
            longest[row] = max(longest[row], lengths[row, column])
    # A few middles at a time, their own rows first, so that those stay in the cache.
    for first in range(0, n, MIDDLES):
        end = min(n, first + MIDDLES)
        for middle in range(first, end):
            for row in range(first, end):
                _go_through(lengths[row], lengths[middle], middle, longest[row])
        for row in range(n):
            for middle in range(first, end):
                _go_through(lengths[row], lengths[middle], middle, longest[row])


@kernel
def _go_through(known: Floats, onward: Floats, middle: int, longest: float) -> None:
    step = known[middle]
    if step + 1 < longest:
        for column in range(len(known)):
            known[column] = min(known[column], step + onward[column])


@kernel
def _inverse_hops(starts: Labels, neighbours: Labels, first: int, end: int) -> Floats:
    """Return some rows of 1 / hop distance, by a breadth-first search from each."""
    n = len(starts) - 1
    closeness = np.zeros((end - first, n))
    queue, hops = np.empty(n, np.int32), np.empty(n, np.int32)
    for source in range(first, end):
        hops[:] = -1
        queue[0], hops[source] = source, 0
        head, tail = 0, 1
        while head < tail < n:
            node = queue[head]
            head += 1
            for other in neighbours[starts[node] : starts[node + 1]]:
                if hops[other] < 0:
                    hops[other] = hops[node] + 1
                    closeness[source - first, other] = 1 / hops[other]
                    queue[tail] = other
                    tail += 1
    return closeness
