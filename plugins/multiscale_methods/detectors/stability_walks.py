"""Random walks in continuous time, for Markov Stability and the exact map equation.

F(t)[i, j] is the chance that a walker is at i now and at j a time t later, and π is where it stays
in the long run. A walk works with the covariance F(t) − ππᵀ, which keeps its precision as it fades.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

import attrs
import numpy as np

import multiscale as ms
from multiscale.optimize import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from multiscale.contracts import Floats, Labels

# A walk has forgotten its start once this share of the covariance is left.
FADED = 1e-8
# The directed walk follows an arc with this chance, and otherwise jumps to any node.
FOLLOW = 0.8
# After this many steps it has certainly faded.
STEPS = int(np.log(FADED) / np.log(FOLLOW)) + 1


class Walk(Protocol):
    """A walk in its stationary state."""

    @property
    def stationary(self) -> Floats:
        """The distribution π."""

    def covariance(self, time: float) -> tuple[Floats, float]:
        """Return the symmetric part of F(t) − ππᵀ, as a float32 matrix times a factor.

        The factor is 0 once the walk has faded, and otherwise what is left of its slowest mode.
        """

    def retention(self, labels: Labels) -> Floats:
        """Return each term of the covariance (columns), summed inside each community (rows)."""

    def weights(self, times: Floats) -> Floats:
        """Return the weight of each term (rows) at each time (columns); 0 once it has faded."""


@attrs.frozen(eq=False)
class Reversible:
    """A walk whose covariance is the sum of mode·modeᵀ·exp(−rate·t), slowest first."""

    stationary: Floats
    rates: Floats
    modes: Floats

    @classmethod
    def from_laplacian(cls, laplacian: Floats, stationary: Floats) -> Reversible:
        """Diagonalise a symmetric generator that has √π in its kernel. It is overwritten."""
        roots = np.sqrt(stationary)
        # Lifted above every other rate, the stationary mode comes last and is left out.
        laplacian += np.outer(3 * laplacian.diagonal().max() * roots, roots)
        rates, vectors = np.linalg.eigh(laplacian)
        rates[rates < 1e-14 * rates[-1]] = 0
        return cls(stationary, rates[:-1], np.multiply(vectors[:, :-1], roots[:, None], order="C"))

    def covariance(self, time: float) -> tuple[Floats, float]:
        decays = np.exp(-time * (self.rates - self.rates[0]))
        decays = decays[decays > FADED]
        factors = self.modes[:, : len(decays)].astype(np.float32)
        factors *= np.sqrt(decays).astype(np.float32)
        # Products of tiny entries would be subnormal numbers, on which processors crawl.
        factors[np.abs(factors) < 1e-15] = 0
        return factors @ factors.T, float(self.weights(np.array([time]))[0, 0])

    def retention(self, labels: Labels) -> Floats:
        sums = sum_rows(self.modes, labels)
        return np.square(sums, out=sums)

    def weights(self, times: Floats) -> Floats:
        # The cap spares exp its slow path, on which results underflow.
        decays = np.exp(-np.minimum(np.outer(self.rates, times), 100))
        return np.where(decays[0] >= FADED, decays, 0)


def normalized(network: ms.Network) -> Reversible:
    """Return the walk that leaves every node at rate 1."""
    strengths = network.adjacency.sum(axis=1)
    roots = np.sqrt(strengths)
    laplacian = network.adjacency.toarray() / -roots / roots[:, None]
    np.fill_diagonal(laplacian, 1)
    return Reversible.from_laplacian(laplacian, strengths / strengths.sum())


def combinatorial(network: ms.Network) -> Reversible:
    """Return the walk that leaves a node at a rate in proportion to its strength."""
    strengths = network.adjacency.sum(axis=1)
    laplacian = network.adjacency.toarray() / -strengths.mean()
    np.fill_diagonal(laplacian, strengths / strengths.mean())
    return Reversible.from_laplacian(laplacian, np.full(len(strengths), 1 / len(strengths)))


class Teleporting:
    """The walk along arcs that takes steps M at rate 1, so that F(t) = Π·Σ Poisson(s; t)·Mˢ.

    M may have no eigenbasis. Its covariance after each number of steps is kept instead.
    """

    def __init__(self, network: ms.Network) -> None:
        n = network.n_nodes
        arcs = FOLLOW * transitions(network.adjacency)
        jumps = (1 - arcs.sum(axis=1)) / n
        self.stationary: Floats = np.full(n, 1 / n)
        for _ in range(2 * STEPS):
            self.stationary = self.stationary @ arcs + self.stationary @ jumps
        self._lower = np.tri(n, dtype=bool)
        self._by_step = np.zeros((n * (n + 1) // 2, STEPS), np.float32)
        self._left = np.zeros(STEPS)
        excess = np.eye(n) - self.stationary
        for step in range(STEPS):
            self._left[step] = np.abs(excess).sum(axis=1).max() / 2
            if self._left[step] < FADED**2:
                break
            flow = self.stationary[:, None] * excess
            self._by_step[:, step] = (flow + flow.T)[self._lower] / 2
            excess = arcs @ excess + np.outer(jumps, excess.sum(axis=0))

    def covariance(self, time: float) -> tuple[Floats, float]:
        chances = self.weights(np.array([time]))[:, 0]
        left = float(self._left @ chances)
        matrix = np.zeros(self._lower.shape, np.float32)
        if left:
            packed = self._by_step @ (chances / left).astype(np.float32)
            matrix[self._lower] = matrix.T[self._lower] = packed
        return matrix, left

    def retention(self, labels: Labels) -> Floats:
        sums = np.zeros((labels.max() + 1, STEPS))
        _sum_inside(self._by_step, labels.astype(np.int32), sums)
        return sums

    def weights(self, times: Floats) -> Floats:
        from scipy.special import gammaln

        steps = np.arange(STEPS)[:, None]
        poisson = np.exp(steps * np.log(times) - times - gammaln(steps + 1))
        return np.where((poisson > FADED**2) & (self._left @ poisson >= FADED), poisson, 0)


WALKS: dict[str, Callable[[ms.Network], Walk]] = {
    "normalized": normalized,
    "combinatorial": combinatorial,
    "directed": Teleporting,
}


def transitions(adjacency: csr_array) -> csr_array:
    """Return the chance of following each arc out of its source."""
    chances = adjacency.copy()
    chances.data /= np.repeat(adjacency.sum(axis=1), np.diff(adjacency.indptr))
    return chances


def sum_rows(matrix: Floats, labels: Labels) -> Floats:
    """Return the sum of the rows of each community."""
    sums = np.zeros((labels.max() + 1, matrix.shape[1]), matrix.dtype)
    _add_rows(matrix, labels.astype(np.int32), sums)
    return sums


@kernel
def _add_rows(rows: Floats, labels: Labels, sums: Floats) -> None:
    for node in range(len(labels)):
        total, row = sums[labels[node]], rows[node]
        for term in range(len(row)):
            total[term] += row[term]


@kernel
def _sum_inside(by_pair: Floats, labels: Labels, sums: Floats) -> None:
    """Add up the rows of a packed lower triangle over the ordered pairs in each community."""
    for node in range(len(labels)):
        total = sums[labels[node]]
        for other in range(node + 1):
            if labels[other] == labels[node]:
                row, count = by_pair[node * (node + 1) // 2 + other], 1 + (other != node)
                for term in range(len(row)):
                    total[term] += count * row[term]
