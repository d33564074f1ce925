"""From the ISIM similarity to communities: their number from its spectrum, then Ward's linkage."""

from __future__ import annotations

import ctypes
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numba.extending import get_cython_function_address

import multiscale as ms
from multiscale.optimize import kernel
from multiscale_methods.detectors.isimb_similarity import Direct, Expansion, similarity_of
from multiscale_methods.detectors.isimb_ward import ward_labels

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from multiscale import Floats, Labels

LEAST_EIGENVALUE = 0.2
# Values this close count as tied, in float32 and in float64.
TIES = {"f": 1e-7, "d": 1e-9}
TILE = 32

# SciPy's own wrappers hold the GIL.
_SYTRF = {
    code: ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 8)(
        get_cython_function_address("scipy.linalg.cython_lapack", name)
    )
    for code, name in (("f", "ssytrf"), ("d", "dsytrf"))
}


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
            labels[self._order[block]] = block.start + _cluster(similarity, scale)
        return labels


def _fingerprints(adjacency: csr_array) -> Floats:
    """Return numbers that tell nodes apart by their surroundings, to order them by."""
    values = np.ones(adjacency.shape[0])
    for _ in range(8):
        values = np.log1p(values + adjacency @ values)
    return values.astype(np.float32)


def _cluster(similarity: Direct | Expansion, alpha: float) -> Labels:
    """Cluster one component, all in one square matrix."""
    matrix = similarity.contrast(alpha)
    tie, diagonal = TIES[matrix.dtype.char], matrix.diagonal().copy()
    # The upper triangle keeps the contrast while counting overwrites the lower.
    _mirror(matrix, True)
    _add_baseline(matrix, similarity.baseline)
    n_communities = _count_eigenvalues_above(LEAST_EIGENVALUE + tie, matrix)
    if n_communities <= 1:
        return np.zeros(len(matrix), np.int32)
    _mirror(matrix, False)
    np.fill_diagonal(matrix, diagonal)
    # Double-centring would take the baseline out again.
    return ward_labels(matrix, n_communities, tie)


def _count_eigenvalues_above(threshold: float, matrix: Floats) -> int:
    """Count by the inertia of an LDLᵀ factorisation, which overwrites the lower triangle."""
    n = len(matrix)
    matrix.flat[:: n + 1] -= threshold
    pivots, work = np.empty(n, np.intc), np.empty(64 * n, matrix.dtype)
    size, room, status = (ctypes.byref(ctypes.c_int(value)) for value in (n, len(work), 0))
    factorise = _SYTRF[matrix.dtype.char]
    # LAPACK reads by columns, so it takes the lower triangle for the upper.
    factorise(b"U", size, matrix.ctypes, size, pivots.ctypes, work.ctypes, room, status)
    # A 2×2 block of D, marked by two negative pivots, has one eigenvalue of each sign.
    return int((matrix.diagonal()[pivots > 0] > 0).sum() + (pivots < 0).sum() // 2)


@kernel
def _mirror(matrix: Floats, upwards: bool) -> None:
    """Copy one triangle onto the other, in strips that stay in the cache."""
    n = len(matrix)
    for first in range(0, n, TILE):
        end = min(n, first + TILE)
        for row in range(end) if upwards else range(first, n):
            low, high = (max(first, row + 1), end) if upwards else (first, min(end, row))
            for column in range(low, high):
                matrix[np.uint64(row), np.uint64(column)] = matrix[
                    np.uint64(column), np.uint64(row)
                ]


@kernel
def _add_baseline(matrix: Floats, baseline: Floats) -> None:
    for row in range(len(matrix)):
        values, own = matrix[row], baseline[row]
        for column in range(row + 1):
            values[column] += own + baseline[column]
