"""The two forms of the map equation at a Markov time, and their searches."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp
from scipy.special import entr

import multiscale as ms
from multiscale.optimize import MapEquation

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import ArrayLike

    from multiscale import Floats, Labels

# Infomap's chance that a directed walker jumps, and enough steps for its flow to settle.
TELEPORTATION, FLOW_STEPS = 0.15, 200
# The exact form leaves out links that carry less than this share of their weaker end's flow.
NEGLIGIBLE = 1e-7


class Linearized(ms.Scored):
    """The flow along every link grows in proportion to time, as in Infomap's `markov_time`."""

    offers = ("improve",)

    def __init__(self, network: ms.Network) -> None:
        weights = network.adjacency / network.adjacency.data.max()
        self._equation = MapEquation(_arc_flows(weights) if network.directed else weights)

    def partition(self, scale: float, rng: Generator) -> Labels:
        return self._equation.optimize(scale, rng)

    def improve(self, labels: ArrayLike, scale: float, rng: Generator) -> Labels:
        return self._equation.optimize(scale, rng, labels)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        return -self._equation.code_lengths(labels, scales)


class LinearizedByInfomap(ms.Scored):
    """The same form, searched by Infomap, which takes no partition to start from."""

    def __init__(self, network: ms.Network) -> None:
        self._native, self._directed = Linearized(network), network.directed
        sources, targets, weights = network.edges()
        self._infomap = Infomap(network.n_nodes, sources, targets, weights / weights.max())

    def partition(self, scale: float, rng: Generator) -> Labels:
        return self._infomap.optimize(scale, rng, directed=self._directed)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        return self._native.qualities(labels, scales)


class Exact(ms.Scored):
    """The ordinary map equation on the dense flow of a walk in continuous time."""

    def __init__(self, network: ms.Network, optimizer: str) -> None:
        from multiscale_methods.detectors.map_walks import (
            CodedWalk,
            DenseReversible,
            DenseTeleporting,
        )

        # As much stationary flow enters a community as leaves it, so its symmetric part will do.
        self._walk: CodedWalk = (
            DenseTeleporting(network) if network.directed else DenseReversible.of(network)
        )
        self._optimizer = optimizer
        # A thread makes all its tries at one scale before it goes on to another.
        self._latest = threading.local()

    def partition(self, scale: float, rng: Generator) -> Labels:
        latest = self._latest
        if getattr(latest, "time", None) != scale:
            latest.time = latest.search = None  # Frees the last links before the next are made.
            latest.search, latest.time = self._search(scale), scale
        return latest.search.optimize(1.0, rng)  # type: ignore[no-any-return]

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        visits = self._walk.stationary
        shares = np.bincount(labels, visits)[:, None]
        kept = self._walk.retention(labels) @ self._walk.weights(scales)
        exits = np.maximum(shares - shares**2 - kept, 0)
        modules = (entr(exits + shares) - 2 * entr(exits)).sum(axis=0)
        return np.asarray((entr(exits.sum(axis=0)) + modules - entr(visits).sum()) / np.log(2))

    def _search(self, time: float) -> MapEquation | Infomap:
        visits = self._walk.stationary
        covariance, factor = self._walk.covariance(time)
        flow = np.outer(visits, visits) + factor * covariance
        flow[flow <= NEGLIGIBLE * np.minimum.outer(visits, visits)] = 0
        if self._optimizer == "native":
            return MapEquation(flow)
        ends = np.nonzero(np.triu(flow))
        return Infomap(len(visits), ends[0], ends[1], flow[ends])


class Infomap:
    """Links that are handed to the infomap package once, and searched many times."""

    def __init__(self, n_nodes: int, sources: Any, targets: Any, weights: Floats) -> None:
        import infomap

        self._n_nodes = n_nodes
        self._network = infomap.Network()
        self._network.add_nodes(range(n_nodes))
        self._network.add_links(np.column_stack([sources, targets, weights]))

    def optimize(self, time: float, rng: Generator, *, directed: bool = False) -> Labels:
        """Return the labels from one trial."""
        import infomap

        modules = infomap.run(
            self._network,
            two_level=True,
            directed=directed,
            markov_time=time,
            seed=int(rng.integers(1, 2**31)),  # Infomap refuses 0.
            num_threads=1,
        ).multilevel_modules()  # Much quicker to read than `modules`.
        labels = np.empty(self._n_nodes, np.int32)
        labels[list(modules)] = [levels[0] for levels in modules.values()]
        return labels - 1


def _arc_flows(weights: sp.csr_array) -> sp.csr_array:
    """Return Infomap's directed flow: PageRank with jumps to arcs, which are not encoded."""
    strengths = weights.sum(axis=1)
    chances = sp.diags_array(1 / np.where(strengths > 0, strengths, 1)) @ weights
    ranks = landings = strengths / strengths.sum()
    backwards = chances.T
    for _ in range(FLOW_STEPS):
        followed = (1 - TELEPORTATION) * (backwards @ ranks)
        ranks = followed + (1 - followed.sum()) * landings
    return sp.diags_array(ranks) @ chances
