"""Maximising Markov Stability with the Leiden optimiser."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

import attrs
import numpy as np
import scipy.sparse as sp

import multiscale as ms
from multiscale.optimize import Objective, kernel
from multiscale_methods.detectors.stability_walks import FADED, Walk, sum_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from multiscale.contracts import Floats, Labels
    from multiscale_methods.detectors.potts import Optimizer

# Flows below this share of the null are left out when groups are merged.
NEGLIGIBLE = 0.01
# Sums are float32. A move must gain more than their rounding, and passes are limited all the same.
ROUNDING, MOST_PASSES = 1e-5, 50


@attrs.frozen
class Linearized(ms.Scored):
    """Stability to first order in t, which is 1 − t plus t times modularity at resolution 1 / t."""

    modularity: Objective
    optimizer: Optimizer

    def partition(self, scale: float, rng: np.random.Generator) -> Labels:
        return self.modularity.optimize(1 / scale, rng, optimizer=self.optimizer)

    def improve(self, labels: ArrayLike, scale: float, rng: np.random.Generator) -> Labels:
        return self.modularity.optimize(1 / scale, rng, labels, optimizer=self.optimizer)

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        return 1 - scales + scales * self.modularity.qualities(labels, 1 / scales)


class Continuous(ms.Scored):
    """Stability of a walk in continuous time.

    Its flow is dense, and reading all of it at every move would be slow. So single nodes move only
    along the network's edges, by exact gains, and Leiden merges the groups that they form.
    """

    def __init__(self, network: ms.Network, walk: Walk, optimizer: Optimizer) -> None:
        edges = network.undirected().adjacency
        self._edges = edges.indptr.astype(np.int32), edges.indices.astype(np.int32)
        self._walk, self._optimizer = walk, optimizer
        # A thread makes all its tries at one scale before it goes on to another.
        self._latest = threading.local()

    def partition(self, scale: float, rng: np.random.Generator) -> Labels:
        covariance, left = self._covariance(scale)
        labels = np.arange(len(covariance), dtype=np.int32)
        if not left:
            return np.zeros_like(labels)
        if self._optimizer == "native":
            groups = self._moved(covariance, labels, rng)
            labels = self._moved(covariance, self._merged(covariance, groups, rng), rng)
        else:
            labels = self._merged(covariance, labels, rng)
        return _connected_parts(*self._edges, labels) - 1

    def qualities(self, labels: Labels, scales: Floats) -> Floats:
        weights = self._walk.weights(scales)
        # Once the walk has faded all partitions score 0, and the tie goes to the coarsest.
        tie_break = FADED * labels.max() / len(labels) * ~weights.any(axis=0)
        return np.asarray(self._walk.retention(labels).sum(axis=0) @ weights - tie_break)

    def _covariance(self, time: float) -> tuple[Floats, float]:
        if getattr(self._latest, "time", None) != time:
            self._latest.time = self._latest.covariance = None
            self._latest.covariance, self._latest.time = self._walk.covariance(time), time
        return self._latest.covariance  # type: ignore[no-any-return]

    def _moved(self, covariance: Floats, labels: Labels, rng: np.random.Generator) -> Labels:
        order = rng.permutation(len(labels)).astype(np.int32)
        _move(*self._edges, covariance, sum_rows(covariance, labels), labels, order)
        return np.unique(labels, return_inverse=True)[1].astype(np.int32)

    def _merged(self, covariance: Floats, groups: Labels, rng: np.random.Generator) -> Labels:
        masses = np.bincount(groups, self._walk.stationary).astype(float)
        flow = _flow_between(sum_rows(covariance, groups), groups, masses)
        objective = Objective(sp.csr_array(flow, shape=(len(masses), len(masses))), masses)
        return objective.optimize(1.0, rng, optimizer=self._optimizer)[groups]


@kernel
def _move(
    starts: Labels,
    neighbours: Labels,
    covariance: Floats,
    pulls: Floats,
    labels: Labels,
    order: Labels,
) -> None:
    """Move nodes to a neighbour's community while any gains. `pulls` sums each community's rows."""
    for _ in range(MOST_PASSES):
        settled = True
        for node in order:
            own = best = labels[node]
            row = covariance[node]
            to_beat = pulls[own, node] - row[node] + ROUNDING * (abs(pulls[own, node]) + row[node])
            for other in neighbours[starts[node] : starts[node + 1]]:
                label = labels[other]
                if label != own and pulls[label, node] > to_beat:
                    best, to_beat = label, pulls[label, node]
            if best != own:
                labels[node], settled = best, False
                left, joined = pulls[own], pulls[best]
                for column in range(len(row)):
                    left[column] -= row[column]
                for column in range(len(row)):
                    joined[column] += row[column]
        if settled:
            return


@kernel
def _flow_between(pulls: Floats, groups: Labels, masses: Floats) -> tuple[Floats, Labels, Labels]:
    """Return the CSR arrays of the covariance plus the null between groups, with no diagonal."""
    k = len(masses)
    flows, columns = np.empty(k * k, np.float32), np.empty(k * k, np.int32)
    starts, between, filled = np.zeros(k + 1, np.int32), np.zeros(k), 0
    for group in range(k):
        for node in range(len(groups)):
            between[np.uint32(groups[node])] += pulls[group, node]
        for other in range(k):
            null = masses[group] * masses[other]
            flow, between[other] = between[other] + null, 0
            flows[np.uint64(filled)], columns[np.uint64(filled)] = flow, other
            filled += (abs(flow) > NEGLIGIBLE * null) & (other != group)
        starts[group + 1] = filled
    return flows[:filled], columns[:filled], starts


@kernel
def _connected_parts(starts: Labels, neighbours: Labels, labels: Labels) -> Labels:
    """Split each community into the parts that the network's own edges connect."""
    parts, stack, count = np.zeros(len(labels), np.int32), np.empty(len(labels), np.int32), 0
    for first in range(len(labels)):
        if parts[first]:
            continue
        count += 1
        parts[first], stack[0], height = count, first, 1
        while height:
            height -= 1
            node = stack[height]
            for other in neighbours[starts[node] : starts[node + 1]]:
                if labels[other] == labels[node] and not parts[other]:
                    parts[other], stack[height] = count, other
                    height += 1
    return parts
