"""ClusterONE (Nepusz, Yu and Paccanaro 2012), step for step as version 1.2 of its program."""

import math
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

import multiscale as ms
from multiscale_methods.finders.clusterone_growth import Scratch, grow
from multiscale_methods.finders.graphs import Array, Rows, as_igraph, membership, named
from multiscale_methods.finders.sums import inside_weights, weight_to_common_neighbours
from multiscale_methods.finders.weights import Confidences

SIZE_FOR_FLUFF = 5
# In the rank test, weights closer than this are tied.
TIE = 1e-7


def find(
    network: ms.Network,
    *,
    min_size: int,
    min_density: float | None,
    penalty: float,
    max_overlap: float,
    haircut: float,
    fluff: bool,
    k_core: int,
    weight_unit: float | None,
) -> list[ms.Complex]:
    """Return the groups, each scored by its cohesiveness and with its p-value."""
    adjacency = Confidences.of(network, weight_unit).adjacency
    graph, strengths = Rows.of(adjacency), adjacency @ np.ones(network.n_nodes)
    if min_density is None:
        min_density = _automatic_density(adjacency)
    scratch, used = Scratch.for_nodes(network.n_nodes), np.zeros(network.n_nodes, bool)
    groups = []
    for seed in np.argsort(-np.diff(graph.starts), kind="stable").tolist():
        if used[seed] or not strengths[seed]:
            continue
        members, within = grow(graph, strengths, seed, penalty, min_density, scratch)
        if haircut or fluff:
            members = _trimmed(adjacency, members, haircut)
            members = _fluffed(adjacency, members) if fluff else members
            within = adjacency[members][:, members].sum() / 2
        size = len(members)
        if size < min_size or within / max(1, math.comb(size, 2)) < min_density:
            continue
        if not k_core or max(as_igraph(adjacency[members][:, members]).coreness()) >= k_core:
            groups.append(members.tolist())
            used[members] = used[seed] = True

    merged = Rows.of(membership(_merged(groups, max_overlap), network.n_nodes))
    inside = inside_weights(graph, merged)
    outside = strengths[merged.columns] - inside
    return [
        named(
            network,
            merged.columns[span].tolist(),
            score=_cohesiveness(inside[span], outside[span], penalty),
            p_value=_p_value(inside[span], outside[span]),
        )
        for span in map(slice, merged.starts, merged.starts[1:])
    ]


def _automatic_density(adjacency: Any) -> float:
    if adjacency.data.min() < adjacency.data.max():
        return 0.3
    degrees = np.diff(adjacency.indptr).astype(float)
    closed_paths = weight_to_common_neighbours(Rows.of(adjacency > 0)).sum() / 2
    return 0.6 if closed_paths < 0.1 * (degrees @ (degrees - 1)) else 0.5


def _trimmed(adjacency: Any, members: Array, haircut: float) -> Array:
    members = np.sort(members)
    while True:
        inside = adjacency[members][:, members].sum(axis=1)
        if inside.min() >= haircut * inside.mean() - TIE:
            return members
        members = np.delete(members, inside.argmin())


def _fluffed(adjacency: Any, members: Array) -> Array:
    if len(members) < SIZE_FOR_FLUFF:
        return members
    neighbours, links = np.unique(adjacency[members].indices, return_counts=True)
    return np.union1d(members, neighbours[links >= 2 * len(members) // 3])


def _merged(groups: list[list[int]], max_overlap: float) -> list[set[int]]:
    pairs = ms.Overlaps.between(groups, groups)
    close = pairs.omega >= max_overlap
    links = pairs.shared[close], (pairs.rows[close], pairs.columns[close])
    count, labels = connected_components(sp.csr_array(links, shape=(len(groups), len(groups))))
    unions: list[set[int]] = [set() for _ in range(count)]
    for label, group in zip(labels, groups, strict=True):
        unions[label].update(group)
    return unions


def _cohesiveness(inside: Array, outside: Array, penalty: float) -> float:
    within = inside.sum() / 2
    return float(within / (within + outside.sum() + penalty * len(inside)))


def _p_value(inside: Array, outside: Array) -> float:
    """Test that inside weights exceed outside ones: Mann–Whitney, by the normal approximation."""
    n = len(inside)
    values = np.concatenate([inside, outside])
    order = values.argsort()
    ordered = values[order]
    run = np.concatenate([[0], (ordered[1:] - ordered[:-1] > TIE).cumsum()])
    ties = np.bincount(run).astype(float)
    ranks = (ties.cumsum() - (ties - 1) / 2)[run]
    u = ranks[order < n].sum() - n * (n + 1) / 2
    variance = n * n / 12 * (2 * n + 1 - (ties**3 - ties).sum() / (2 * n * (2 * n - 1)))
    if len(ties) == 1:
        return 1.0
    return math.erfc((u - n * n / 2 - 0.5) / math.sqrt(2 * variance)) / 2
