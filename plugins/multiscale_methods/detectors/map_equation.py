"""The two-level map equation: Infomap searches, and code lengths are computed here for pooling."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import infomap
import numpy as np

import multiscale as ms

if TYPE_CHECKING:
    from multiscale.contracts import Floats, Labels

# Infomap's chance that a directed walker jumps, and enough steps for its flow to settle.
TELEPORTATION, FLOW_STEPS = 0.15, 200
# The exact form leaves out links that carry less than this share of their weaker end's flow.
NEGLIGIBLE = 1e-7


class Linearized(ms.Scored):
    """The flow along every link grows in proportion to time, as in Infomap's `markov_time`."""

    def __init__(self, network: ms.Network) -> None:
        sources, targets, weights = network.edges()
        weights = weights / weights.max()
        self._search = Search(network.n_nodes, sources, targets, weights)
        self._directed = network.directed
        if network.directed:
            flows = _arc_flows(network.n_nodes, sources, targets, weights)
        else:
            sources, targets = np.append(sources, targets), np.append(targets, sources)
            flows = np.tile(weights / (2 * weights.sum()), 2)
        self._arcs = sources, targets, flows
        self._visits = np.bincount(targets, flows, network.n_nodes).astype(float)

    def partition(self, scale: float, rng: np.random.Generator) -> Labels:
        return self._search.run(rng, markov_time=scale, directed=self._directed)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        sources, targets, flows = self._arcs
        tails, heads = labels[sources], labels[targets]
        crossing = flows * (tails != heads)
        exits, entries = (
            np.outer(np.bincount(ends, crossing, labels.max() + 1), scales)
            for ends in (tails, heads)
        )
        return -_code_lengths(self._visits, labels, exits, entries)


class Exact(ms.Scored):
    """Ordinary Infomap on the dense flow of a walk in continuous time."""

    def __init__(self, network: ms.Network) -> None:
        from multiscale_methods.detectors.stability_walks import WALKS

        # As much stationary flow enters a community as leaves it, so its symmetric part will do.
        self._walk = WALKS["directed" if network.directed else "normalized"](network)
        self._latest: tuple[float, Search] | None = None

    def partition(self, scale: float, rng: np.random.Generator) -> Labels:
        if self._latest is None or self._latest[0] != scale:
            self._latest = None  # Frees the last links before the next are made.
            self._latest = scale, self._search(scale)
        return self._latest[1].run(rng)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        visits = self._walk.stationary
        shares = np.bincount(labels, visits)[:, None]
        exits = shares - shares**2 - self._walk.retention(labels) @ self._walk.weights(scales)
        return -_code_lengths(visits, labels, exits, exits)

    def _search(self, time: float) -> Search:
        visits = self._walk.stationary
        covariance, factor = self._walk.covariance(time)
        flow = np.outer(visits, visits) + factor * covariance
        ends = np.nonzero(np.triu(flow > NEGLIGIBLE * np.minimum.outer(visits, visits)))
        return Search(len(visits), ends[0], ends[1], flow[ends])


class Search:
    """Links that are handed to Infomap once, and searched many times."""

    def __init__(self, n_nodes: int, sources: Any, targets: Any, weights: Floats) -> None:
        self._n_nodes = n_nodes
        self._network = infomap.Network()
        self._network.add_nodes(range(n_nodes))
        self._network.add_links(np.column_stack([sources, targets, weights]))

    def run(self, rng: np.random.Generator, **options: Any) -> Labels:
        """Return the labels from one trial."""
        seed = int(rng.integers(1, 2**31))  # Infomap refuses 0.
        result = infomap.run(self._network, two_level=True, seed=seed, num_threads=1, **options)
        modules = result.multilevel_modules()  # Much quicker to read than `modules`.
        labels = np.empty(self._n_nodes, np.int32)
        labels[list(modules)] = [levels[0] for levels in modules.values()]
        return labels - 1


def _arc_flows(n_nodes: int, sources: Any, targets: Any, weights: Floats) -> Floats:
    """Return Infomap's directed flow: PageRank with jumps to arcs, which are not encoded."""
    strengths = np.bincount(sources, weights, n_nodes)
    chances, landings = weights / strengths[sources], strengths / strengths.sum()
    ranks = landings
    for _ in range(FLOW_STEPS):
        followed = (1 - TELEPORTATION) * np.bincount(targets, ranks[sources] * chances, n_nodes)
        ranks = followed + (1 - followed.sum()) * landings
    flows = ranks[sources] * chances
    return np.asarray(flows / flows.sum())


def _code_lengths(visits: Floats, labels: Labels, exits: Floats, entries: Floats) -> Floats:
    """Return the bits per step, given each community's (rows) flows at each time (columns)."""
    inside = np.bincount(labels, visits)[:, None]
    index = _plogp(entries.sum(axis=0)) - _plogp(entries).sum(axis=0)
    modules = (_plogp(exits + inside) - _plogp(exits)).sum(axis=0) - _plogp(visits).sum()
    return np.asarray(index + modules)


def _plogp(flows: Floats) -> Floats:
    return flows * np.log2(np.where(flows > 0, flows, 1))
