"""Random walks in continuous time, in memory that grows with the edges.

F(t)[i, j] is the chance that a walker is at i now and at j a time t later, and π is where it stays
in the long run. The covariance C(t) is the symmetric part of F(t), less its limit: π_i·π_j over the
π of their component. It is dense, so a walk gives only its sums over nodes of one colour.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Protocol

import numpy as np
import scipy.sparse as sp
from scipy.fft import dct
from scipy.special import gammaln, i1e

import multiscale as ms
from multiscale.optimize import kernel
from multiscale_methods.detectors import stability_series as blocks
from multiscale_methods.detectors.stability_modes import DEPTH, FADED, no_modes, slow_modes
from multiscale_methods.detectors.stability_series import LANES

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from multiscale import Floats, Labels

# The directed walk follows an arc with this chance, and otherwise jumps to any node.
FOLLOW = 0.8
# By the time that it has faded, hardly any of what is left has taken this many steps.
STEPS = 120
# Numbers of steps that carry less than this share of the likeliest's covariance are left out.
NEGLIGIBLE = 1e-7


class Walk(Protocol):
    """A walk in its stationary state."""

    # π, the rate at which each node is left, and the parts between which no walker passes.
    stationary: Floats
    rates: Floats
    components: Labels
    # The symmetric flow along each edge in a unit of time.
    flow: sp.csr_array

    def faded(self, times: Floats) -> NDArray[np.bool_]:
        """Return whether the walk has forgotten its start at each time."""

    def pulls(self, colours: Labels, time: float) -> Floats:
        """Return the covariance of each node (rows) with each colour (columns)."""

    def retention(self, colours: Labels, times: Floats) -> Floats:
        """Return the covariance inside the colours at each time."""

    def returns(self, time: float, /) -> Floats:
        """Return a cautious estimate of each node's covariance with itself."""


class Reversible:
    """A walk along undirected edges, with C(t) = √Π·exp(−t·L)·√Π off L's ground states.

    Until the handover a polynomial in L stands for the exponential, and later the slowest modes.
    A walk that is only asked about `early` times does without those.
    """

    def __init__(
        self, flow: sp.csr_array, stationary: Floats, components: Labels, *, early: bool = False
    ) -> None:
        self.flow, self.stationary, self.components = flow, stationary, components
        self.rates = self.flow.sum(axis=1) / self.stationary
        self._roots = np.sqrt(self.stationary)
        links = _symmetrised(self.flow, self.stationary)
        self._laplacian = _laplacian(links, self)
        modes = no_modes(self._laplacian) if early else slow_modes(self._laplacian, links)
        self._mode_rates, self._handover = modes.rates, modes.handover
        self._modes = np.multiply(modes.vectors, self._roots[:, None], order="C")
        self._span = float(modes.rates[0]), modes.fastest
        # All tries at one time are made in a row, by each of a few threads.
        self.returns = lru_cache(8)(self._returns)
        squares = links.power(2)
        self._echoes = squares.sum(axis=1)
        self._rates_nearby = squares @ self.rates / np.maximum(self._echoes, 1e-300)

    def faded(self, times: Floats) -> NDArray[np.bool_]:
        return times * self._span[0] > -math.log(FADED)

    def pulls(self, colours: Labels, time: float) -> Floats:
        if time >= self._handover:
            sums = sum_rows(self._modes, colours) * _decays(time, self._mode_rates)
            return np.asarray(self._modes @ sums.T, np.float32)
        samples = _decays(time, self._sample_rates(self._degree(time) + 1))
        weights = dct(samples) / len(samples)
        weights[0] /= 2
        pulled = partial(blocks.series, self._laplacian, *self._span, weights)
        return _side_by_side(
            map(pulled, _indicators(self._laplacian, self._roots, colours)), self._roots
        )

    def retention(self, colours: Labels, times: Floats) -> Floats:
        kept, late = np.zeros(len(times)), times >= self._handover
        if late.any():
            powers = np.square(sum_rows(self._modes, colours)).sum(axis=0)
            kept[late] = _decays(times[late], self._mode_rates) @ powers
        early = ~late & ~self.faded(times)
        if early.any():
            steps = (self._degree(times[early].max()) + 1) // 2
            traces = sum(
                blocks.moments(self._laplacian, *self._span, steps, block)
                for block in _indicators(self._laplacian, self._roots, colours)
            )
            powers = dct(traces, type=3) / (2 * steps + 1)
            kept[early] = _decays(times[early], self._sample_rates(len(powers))) @ powers
        return kept

    def _returns(self, time: float) -> Floats:
        # A walker that only hops between a node and one state for all its neighbours.
        middle, half = (self.rates + self._rates_nearby) / 2, (self._rates_nearby - self.rates) / 2
        split = np.sqrt(half**2 + self._echoes) + 1e-300
        slow, fast = (_decays(time, np.maximum(middle + side, 0)) for side in (-split, split))
        hopping = (slow + fast + half / split * (slow - fast)) / 2
        # One whose rates fill a semicircle, as on a tree, but stop short of the known modes.
        radius = np.clip(self.rates - self._mode_rates[-1], 1e-9 / time, 2 * np.sqrt(self._echoes))
        spread = 2 * i1e(time * radius) / (time * radius + 1e-300)
        nearby = np.maximum(hopping, spread * _decays(time, np.maximum(self.rates - radius, 0)))
        far = np.einsum("ik,ik,k->i", self._modes, self._modes, _decays(time, self._mode_rates))
        return np.asarray(np.maximum(self.stationary * (nearby - self._laplacian.ground**2), far))

    def _degree(self, time: float) -> int:
        return math.ceil(math.sqrt(DEPTH * time * (self._span[1] - self._span[0]))) + 1

    def _sample_rates(self, count: int) -> Floats:
        """Return the Chebyshev points of the range of rates."""
        low, high = self._span
        angles: Floats = np.pi * (np.arange(count) + 0.5) / (2 * count)
        return np.asarray(low + (high - low) * np.sin(angles) ** 2)


class Teleporting:
    """The walk along arcs that takes steps M at rate 1, so that F(t) = Π·Σ Poisson(s; t)·Mˢ."""

    def __init__(self, network: ms.Network) -> None:
        n = network.n_nodes
        arcs, jumps, self.stationary = teleporting_steps(network)
        self.rates: Floats = np.ones(n)
        self.components: Labels = np.zeros(n, np.int32)
        onwards = sp.diags_array(self.stationary) @ arcs
        self.flow = (onwards + onwards.T) / 2
        self._roots = roots = np.sqrt(self.stationary)
        links = _symmetrised(onwards, self.stationary)
        self._onwards = _laplacian(links, self), jumps * roots, 1 / roots
        self._backwards = _laplacian(links.T.tocsr(), self), 1 / roots, jumps * roots
        # How much of a random block is left after each number of steps.
        block = np.random.default_rng(0).standard_normal((n, LANES), np.float32)
        left = np.zeros(STEPS)
        for step in range(STEPS):
            block[np.abs(block) < 1e-25] = 0  # Processors crawl on subnormal numbers.
            left[step] = np.abs(block).max()
            block = blocks.powers(*self._onwards, np.array([0.0, 1.0]), block)[0]
        self._left = left / left[0]

    def faded(self, times: Floats) -> NDArray[np.bool_]:
        return np.asarray(_poisson(times) @ self._left < FADED)

    def pulls(self, colours: Labels, time: float) -> Floats:
        (chances,) = self._chances(np.array([time]))
        pulled = (
            blocks.powers(*self._onwards, chances / 2, block)[0]
            + blocks.powers(*self._backwards, chances / 2, block)[0]
            for block in _indicators(self._onwards[0], self._roots, colours)
        )
        return _side_by_side(pulled, self._roots)

    def retention(self, colours: Labels, times: Floats) -> Floats:
        chances = self._chances(times)
        return chances @ sum(
            blocks.powers(*self._onwards, chances[0], block)[1]
            for block in _indicators(self._onwards[0], self._roots, colours)
        )

    def returns(self, time: float) -> Floats:
        return self.stationary * math.exp(-time) * (1 - self.stationary)

    def _chances(self, times: Floats) -> Floats:
        """Return the chance of each number of steps (columns) that matters at any of the times."""
        chances = _poisson(times) * ~self.faded(times)[:, None]
        terms = chances * self._left
        matters = (terms > NEGLIGIBLE * terms.max(axis=1, keepdims=True)).any(axis=0)
        return chances[:, : np.flatnonzero(matters).max(initial=1) + 1]


def teleporting_steps(network: ms.Network) -> tuple[sp.csr_array, Floats, Floats]:
    """Return the chance of following each arc, of jumping from each node to a given one, and π."""
    n, arcs = network.n_nodes, FOLLOW * network.adjacency
    arcs.data /= np.repeat(network.adjacency.sum(axis=1), np.diff(arcs.indptr))
    jumps, stationary, backwards = (1 - arcs.sum(axis=1)) / n, np.full(n, 1 / n), arcs.T
    for _ in range(2 * STEPS):
        stationary = backwards @ stationary + stationary @ jumps
    return arcs, jumps, stationary


def sum_rows(matrix: Floats, labels: Labels) -> Floats:
    """Return the sum of the rows of each community."""
    sums = np.zeros((labels.max() + 1, matrix.shape[1]))
    _add_rows(matrix, labels.astype(np.int32, copy=False), sums)
    return sums


@kernel
def _add_rows(rows: Floats, labels: Labels, sums: Floats) -> None:
    for node in range(len(labels)):
        total, row = sums[labels[node]], rows[node]
        for term in range(len(row)):
            total[term] += row[term]


def _symmetrised(flow: sp.csr_array, stationary: Floats) -> sp.csr_array:
    """Return flow_ij / √(π_i·π_j), in which form a step back in time is the transpose."""
    scaling = sp.diags_array(1 / np.sqrt(stationary))
    return scaling @ flow @ scaling


def _laplacian(links: sp.csr_array, walk: Walk) -> blocks.Laplacian:
    totals = np.bincount(walk.components, walk.stationary)
    return blocks.Laplacian(
        links.indptr.astype(np.uint32),
        links.indices.astype(np.uint32),
        links.data.astype(np.float32),
        walk.rates,
        walk.components.astype(np.uint32),
        np.sqrt(walk.stationary / totals[walk.components]),
        len(totals),
    )


def _indicators(laplacian: blocks.Laplacian, roots: Floats, colours: Labels) -> Iterator[Floats]:
    for first in range(0, colours.max() + 1, LANES):
        yield blocks.indicators(laplacian, roots, colours, first)


def _side_by_side(pulled: Iterable[Floats], roots: Floats) -> Floats:
    pulls = np.hstack(list(pulled))
    pulls *= roots.astype(np.float32)[:, None]
    return pulls


def _decays(times: Floats | float, rates: Floats) -> Floats:
    # The cap spares exp its slow path, on which results underflow.
    return np.exp(-np.minimum(np.multiply.outer(times, rates), 60))


def _poisson(times: Floats) -> Floats:
    steps, times = np.arange(STEPS), times[:, None]
    return np.asarray(np.exp(steps * np.log(times) - times - gammaln(steps + 1)))
