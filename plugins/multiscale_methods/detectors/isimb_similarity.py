"""The ISIM similarity of a connected network, at any α for much less than a matrix product.

With the walk W = L·diag(λ)·L⁻¹, the propagated closeness is P = (1 − α)·L·diag(g)·R, where
g = 1 / (1 − αλ) and R = L⁻¹·SPV. The slowest modes are summed anew at each α. Over all the others,
g is a mix of about ten fixed shapes whatever α is, so each shape is multiplied out once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from multiscale.optimize import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from multiscale.contracts import Floats, Labels

SLOW_MODES = 96
# Shapes weaker than this, next to the strongest, are dropped.
ACCURACY = 1e-10
# Shapes weaker than this reach that accuracy in float32, at half the time and memory.
WEAK = 1e-3
ROWS_AT_ONCE = 256
# L divides by the roots of the strengths, which magnifies rounding if they span more than this.
WIDEST_STRENGTHS = 1e10


def similarity_of(adjacency: csr_array) -> Spectral | Direct:
    """Return S = (P + Pᵀ) / 2 as a function of α, where P = (1 − α)·(I − αW)⁻¹·SPV."""
    strengths = adjacency.sum(axis=1)
    is_graded = strengths.max() > WIDEST_STRENGTHS * strengths.min()
    return Direct(adjacency) if is_graded else Spectral(adjacency)


class Direct:
    """The similarity by one linear solve for each α: slower, but accurate for any weights."""

    def __init__(self, adjacency: csr_array) -> None:
        self._walk = adjacency.toarray() / adjacency.sum(axis=1)[:, None]
        self._closeness = _closeness(adjacency)

    def at(self, alpha: float) -> Floats:
        """Return S."""
        system = np.eye(len(self._walk)) - alpha * self._walk
        propagated = np.linalg.solve(system, self._closeness)
        return (1 - alpha) / 2 * np.add(propagated, propagated.T, order="C")


class Spectral:
    """The similarity from the modes of the walk."""

    def __init__(self, adjacency: csr_array) -> None:
        gaps, left, right = _modes(adjacency)
        slow, fast = slice(SLOW_MODES), slice(SLOW_MODES, None)
        self._gaps = gaps
        self._left, self._right = left[:, slow].copy(), right[slow].copy()
        self._shapes, n_strong = _shapes(gaps[fast])
        self._strong = _terms(left[:, fast], self._shapes[:n_strong], right[fast])
        left, right = left.astype(np.float32), right.astype(np.float32)
        self._weak = _terms(left[:, fast], self._shapes[n_strong:], right[fast])

    def at(self, alpha: float) -> Floats:
        """Return a square matrix whose lower triangle is S's. The rest is not set."""
        halves = (1 - alpha) * _response(alpha, self._gaps) / 2
        left = self._left * halves[:SLOW_MODES]
        rows, columns = np.hstack([left, self._right.T]), np.vstack([self._right, left.T])
        matrix = np.empty((len(left), len(left)))
        for first in range(0, len(left), ROWS_AT_ONCE):
            end = first + ROWS_AT_ONCE
            np.matmul(rows[first:end], columns[:, :end], out=matrix[first:end, :end])
        _add_terms(matrix, self._shapes @ halves[SLOW_MODES:], self._strong, self._weak)
        return matrix


def _response(alpha: float | Floats, gaps: Floats) -> Floats:
    """Return 1 / (1 − αλ) from the gaps 1 − λ, without cancellation as α nears 1."""
    return 1 / (1 - alpha + alpha * gaps)


def _modes(adjacency: csr_array) -> tuple[Floats, Floats, Floats]:
    """Return the gaps 1 − λ in rising order, L and R."""
    adjacency = adjacency / adjacency.data.max()  # Keeps L and R within float32's range.
    roots = np.sqrt(adjacency.sum(axis=1))[:, None]
    negated, vectors = np.linalg.eigh(adjacency.toarray() / -roots / roots.T)
    gaps = np.maximum(1 + negated, 0)
    gaps[0] = 0
    closeness = _closeness(adjacency)
    closeness *= roots
    return gaps, vectors / roots, vectors.T @ closeness


def _shapes(gaps: Floats) -> tuple[Floats, int]:
    """Return orthonormal rows that span the response at every α, and how many are strong."""
    if not len(gaps):
        return np.empty((0, 0)), 0
    alphas = 1 - np.geomspace(1, 1e-12, 200)
    responses = _response(alphas[:, None], gaps)
    responses /= np.linalg.norm(responses, axis=1, keepdims=True)
    _, strengths, shapes = np.linalg.svd(responses, full_matrices=False)
    strengths /= strengths[0]
    return shapes[strengths > ACCURACY], int((strengths > WEAK).sum())


def _terms(left: Floats, shapes: Floats, right: Floats) -> Floats:
    """Return, for each shape, the packed lower triangle of L·diag(shape)·R plus its transpose."""
    n = len(left)
    terms = np.empty((len(shapes), n * (n + 1) // 2), left.dtype)
    for shape, term in zip(shapes.astype(left.dtype), terms, strict=True):
        _fold((left * shape) @ right, term)
    return terms


def _closeness(adjacency: csr_array) -> Floats:
    """Return SPV."""
    return _inverse_hops(adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32))


@kernel
def _fold(matrix: Floats, packed: Floats) -> None:
    place = 0
    for row in range(len(matrix)):
        for column in range(row + 1):
            packed[place] = matrix[row, column] + matrix[column, row]
            place += 1


@kernel
def _add_terms(matrix: Floats, weights: Floats, strong: Floats, weak: Floats) -> None:
    for row in range(len(matrix)):
        target, first = matrix[row], row * (row + 1) // 2
        for term in range(len(strong)):
            weight, values = weights[term], strong[term, first:]
            for column in range(row + 1):
                target[column] += weight * values[column]
        for term in range(len(weak)):
            weight, singles = weights[len(strong) + term], weak[term, first:]
            for column in range(row + 1):
                target[column] += weight * singles[column]


@kernel
def _inverse_hops(starts: Labels, neighbours: Labels) -> Floats:
    """Return 1 / hop distance, by a breadth-first search from every node."""
    n = len(starts) - 1
    closeness = np.zeros((n, n))
    queue, hops = np.empty(n, np.int32), np.empty(n, np.int32)
    for source in range(n):
        hops[:] = -1
        queue[0], hops[source] = source, 0
        head, tail = 0, 1
        while head < tail < n:
            node = queue[head]
            head += 1
            for other in neighbours[starts[node] : starts[node + 1]]:
                if hops[other] < 0:
                    hops[other] = hops[node] + 1
                    closeness[source, other] = 1 / hops[other]
                    queue[tail] = other
                    tail += 1
    return closeness
