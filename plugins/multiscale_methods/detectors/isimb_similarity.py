"""The ISIM similarity of a connected network: S = (P + Pᵀ) / 2, with P = (1 − α)·(I − αW)⁻¹·SPV.

As α nears 1, every row of P nears the mean of SPV's rows under the walk's stationary distribution.
That part of S, `baseline[i] + baseline[j]`, would drown the rest in rounding, so it is kept apart.
What remains is called the contrast.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.polynomial.chebyshev import chebfit, chebpts1
from scipy.linalg import lu_factor, lu_solve
from scipy.sparse import eye_array
from scipy.sparse.linalg import SuperLU, splu

from multiscale.optimize import kernel
from multiscale_methods.detectors import isimb_modes
from multiscale_methods.detectors.isimb_closeness import Hops, is_dense, weighted_closeness

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from multiscale import Floats

# Up to this many nodes, solving for each α in float64 is quick. Larger matrices are float32.
SMALL = 300
# Each takes 2n² bytes.
TERMS = 5
POLYNOMIAL_ERROR = 1e-5
# Modes divide by the roots of the strengths, which magnifies rounding if they span more than this.
WIDEST_STRENGTHS = 1e10
# A matrix with fewer entries than this share is quicker to work with as a sparse one.
SPARSE = 0.05


class ComponentWalk:
    """What the similarity is made of: the walk W and the closeness SPV."""

    def __init__(self, adjacency: csr_array) -> None:
        self.n = n = adjacency.shape[0]
        self.dtype: type[np.floating] = np.float64 if n <= SMALL else np.float32
        rows = weighted_closeness(adjacency, self.dtype) if is_dense(adjacency) else Hops(adjacency)
        self._closeness = rows[:] if n <= SMALL else rows
        strengths = adjacency.sum(axis=1)
        self.stationary: Floats = strengths / strengths.sum()
        steps = adjacency.copy()
        steps.data /= np.repeat(strengths, np.diff(steps.indptr))
        self.is_sparse = n > SMALL and steps.nnz < SPARSE * n * n
        self.steps = steps if self.is_sparse else steps.toarray()
        # Complete once `columns` has run through.
        self.baseline = np.zeros(n)

    def columns(self, width: int) -> Iterator[tuple[slice, Floats]]:
        """Yield SPV less its stationary mean, some columns at a time."""
        for block in _blocks(self.n, width):
            rows = self._closeness[block]
            means = rows @ self.stationary
            self.baseline[block] = means / 2
            yield block, np.subtract(rows.T, means, order="C")


def bytes_needed(nodes: Floats, entries: Floats) -> tuple[int, int]:
    """Return the memory that components of these sizes keep, and that each α in progress adds."""
    pairs = nodes**2
    is_sparse = (nodes > SMALL) & (entries < SPARSE * pairs)
    kept = np.where(is_sparse, 2 * TERMS, 2 * TERMS + 16) * pairs + 40 * entries + 1000 * nodes
    # One component is clustered at a time.
    return int(kept.sum()), int(np.max(np.where(nodes > SMALL, 4, 24) * pairs + 600 * nodes))


def similarity_of(adjacency: csr_array) -> Direct | Expansion:
    """Return the similarity as a function of α, by the quicker route that is accurate."""
    walk = ComponentWalk(adjacency)
    if walk.n > SMALL and walk.stationary.max() < WIDEST_STRENGTHS * walk.stationary.min():
        modes = isimb_modes.slow_modes(walk.steps, walk.stationary)
        if modes.edge > isimb_modes.LEAST_GAP:
            return Expansion(walk, modes)
    return Direct(walk)


class Direct:
    """The similarity by one linear solve for each α."""

    def __init__(self, walk: ComponentWalk) -> None:
        self._walk, self.baseline = walk, walk.baseline
        # Walks are slow where cuts are narrow, and there the factors mostly stay sparse.
        self._stays_sparse = walk.is_sparse and self._sparse_factors(0.5).nnz < SPARSE * walk.n**2
        # There is memory for only one set of large, dense factors.
        self._turn = nullcontext() if self._stays_sparse or walk.n <= SMALL else threading.Lock()

    def contrast(self, alpha: float) -> Floats:
        """Return a square matrix whose lower triangle is the contrast."""
        with self._turn:
            matrix = self._solved(alpha)
        _add_transpose(matrix)
        return matrix

    def _solved(self, alpha: float) -> Floats:
        solve = self._solver(alpha)
        matrix = np.empty((self._walk.n, self._walk.n), self._walk.dtype)
        for block, columns in self._walk.columns(32 if self._stays_sparse else 128):
            matrix[:, block] = (1 - alpha) / 2 * solve(columns)
        return matrix

    def _solver(self, alpha: float) -> Callable[[Floats], Floats]:
        if self._stays_sparse:
            return partial(SuperLU.solve, self._sparse_factors(alpha))
        system = -alpha * self._walk.steps
        system = system.toarray() if self._walk.is_sparse else system
        system.flat[:: len(system) + 1] += 1
        # LAPACK reads by columns, so it is the transpose that it can factorise in place.
        factors = lu_factor(system.T, overwrite_a=True, check_finite=False)
        return partial(lu_solve, factors, trans=1, check_finite=False)

    def _sparse_factors(self, alpha: float) -> SuperLU:
        system = eye_array(self._walk.n) - alpha * self._walk.steps
        # The diagonal dominates, so no pivoting need disturb the order that keeps them sparse.
        return splu(system.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})


class Expansion:
    """The similarity at any α for much less than a matrix product.

    P weighs each mode of the walk by its response, (1 − α) / (1 − αλ). The slowest modes are summed
    anew at each α. Over all the others, the response is a mix of a few fixed shapes whatever α is,
    so each shape is multiplied out once, as a polynomial of W.
    """

    def __init__(self, walk: ComponentWalk, modes: isimb_modes.SlowModes) -> None:
        degree = max(TERMS, isimb_modes.degree(modes.edge, 1 / POLYNOMIAL_ERROR))
        points = chebpts1(degree + 1)
        self._slow_gaps, self._fast_gaps = modes.gaps, isimb_modes.gaps_at(points, modes.edge)
        self._shapes = _shapes(self._fast_gaps)
        coefficients = chebfit(points, self._shapes.T, degree).astype(np.float32)

        # Each slow mode adds the product of two rows to P: its vector, and how much SPV has of it.
        self._slow = np.empty((2, len(modes.gaps), walk.n), np.float32)
        self._slow[0] = modes.vectors.T
        self._terms = np.zeros((TERMS, walk.n * (walk.n + 1) // 2), np.float32)
        steps, projection = walk.steps.astype(np.float32), modes.vectors.T * walk.stationary
        for block, columns in walk.columns(64):
            self._slow[1, :, block] = slow = projection @ columns
            fast = (columns - modes.vectors @ slow).astype(np.float32)
            polynomials = isimb_modes.chebyshev(steps, modes.edge, fast)
            products = np.zeros((TERMS, fast.size), np.float32)
            for weights, polynomial in zip(coefficients, polynomials, strict=False):
                _add_to_each(products, weights, polynomial.ravel())
            for product, term in zip(products, self._terms, strict=True):
                _fold(product.reshape(fast.shape), block.start, term)
        self.baseline = walk.baseline

    def contrast(self, alpha: float) -> Floats:
        """Return a square matrix whose lower triangle is the contrast."""
        n = len(self.baseline)
        halves = (_response(alpha, self._slow_gaps[:, None]) / 2).astype(np.float32)
        weights = (self._shapes @ _response(alpha, self._fast_gaps) / 2).astype(np.float32)
        matrix = np.empty((n, n), np.float32)
        for block in _blocks(n, 256):
            rows = np.concatenate(halves * self._slow[::-1, :, block]).T
            columns = self._slow.reshape(-1, n)[:, : block.stop]
            np.matmul(rows, columns, out=matrix[block, : block.stop])
            _add_terms(matrix[block], block.start, weights, self._terms)
        return matrix


def _blocks(n: int, width: int) -> list[slice]:
    return [slice(first, min(n, first + width)) for first in range(0, n, width)]


def _response(alpha: float | Floats, gaps: Floats) -> Floats:
    """Return (1 − α) / (1 − αλ) from the gaps 1 − λ, without cancellation as α nears 1."""
    return (1 - alpha) / (1 - alpha + alpha * gaps)


def _shapes(gaps: Floats) -> Floats:
    """Return the orthonormal rows that best span the response at every α."""
    alphas = 1 - np.geomspace(1, gaps.min() / 100, 100)
    responses = _response(alphas[:, None], gaps)
    responses /= np.linalg.norm(responses, axis=1, keepdims=True)
    return np.linalg.svd(responses, full_matrices=False)[2][:TERMS]


@kernel
def _add_transpose(matrix: Floats) -> None:
    for row in range(len(matrix)):
        for column in range(row + 1):
            matrix[row, column] += matrix[column, row]


@kernel
def _add_to_each(totals: Floats, weights: Floats, values: Floats) -> None:
    for term in range(len(totals)):
        total, weight = totals[term], weights[term]
        for place in range(len(values)):
            total[place] += weight * values[place]


@kernel
def _fold(columns: Floats, first: int, packed: Floats) -> None:
    """Add some columns of a matrix, and their transpose, to a packed lower triangle."""
    n, width = columns.shape
    for row in range(first, n):
        target = packed[row * (row + 1) // 2 + first :]
        for offset in range(min(width, row + 1 - first)):
            target[offset] += columns[row, offset]
    for column in range(first, first + width):
        target, values = packed[column * (column + 1) // 2 :], columns[:, column - first]
        for row in range(column + 1):
            target[row] += values[row]


@kernel
def _add_terms(rows: Floats, first: int, weights: Floats, terms: Floats) -> None:
    for row in range(first, first + len(rows)):
        target = rows[row - first]
        for term in range(len(terms)):
            weight, values = weights[term], terms[term, row * (row + 1) // 2 :]
            for column in range(row + 1):
                target[column] += weight * values[column]
