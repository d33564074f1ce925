"""Random walks in continuous time as dense matrices, for the exact map equation.

F(t)[i, j] is the chance that a walker is at i now and at j a time t later, and π is where it stays
in the long run. A walk works with the covariance F(t) − ππᵀ, which keeps its precision as it fades.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

import attrs
import numpy as np

import multiscale as ms
from multiscale.optimize import kernel
from multiscale_methods.detectors.stability_modes import FADED
from multiscale_methods.detectors.stability_walks import FOLLOW, sum_rows, teleporting_steps

if TYPE_CHECKING:
    from multiscale import Floats, Labels

# After this many steps the teleporting walk has certainly faded.
STEPS = int(np.log(FADED) / np.log(FOLLOW)) + 1


class CodedWalk(Protocol):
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
class DenseReversible:
    """A walk whose covariance is the sum of mode·modeᵀ·exp(−rate·t), slowest first."""

    stationary: Floats
    rates: Floats
    modes: Floats

    @classmethod
    def of(cls, network: ms.Network) -> DenseReversible:
        """Diagonalise the walk that leaves every node at rate 1."""
        strengths = network.adjacency.sum(axis=1)
        laplacian = network.adjacency.toarray() / -np.sqrt(strengths) / np.sqrt(strengths)[:, None]
        np.fill_diagonal(laplacian, 1)
        stationary = strengths / strengths.sum()
        roots = np.sqrt(stationary)
        # Lifted above every other rate, the stationary mode comes last and is left out.
        laplacian += np.outer(3 * roots, roots)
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


class DenseTeleporting:
    """The walk along arcs that takes steps M at rate 1, so that F(t) = Π·Σ Poisson(s; t)·Mˢ.

    M may have no eigenbasis. Its covariance after each number of steps is kept instead.
    """

    def __init__(self, network: ms.Network) -> None:
        n = network.n_nodes
        arcs, jumps, self.stationary = teleporting_steps(network)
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
