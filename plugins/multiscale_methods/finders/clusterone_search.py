"""ClusterONE (Nepusz, Yu and Paccanaro 2012), step for step as version 1.2 of its program."""

import math
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

import multiscale as ms
from multiscale.optimize import inside_weights, membership
from multiscale_methods.finders.clusterone_growth import Pruned, Scratch, grow
from multiscale_methods.finders.graphs import Array, Rows, as_igraph, named
from multiscale_methods.finders.triangles import weight_to_common_neighbours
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
    pruned, groups, tried = Pruned.of(adjacency), [], set()
    for seed in np.argsort(-np.diff(graph.starts), kind="stable").tolist():
        if used[seed] or not strengths[seed]:
            continue
        # Seeds with the same edges, such as a hub's leaves, all fail if one does.
        span = slice(*graph.starts[seed : seed + 2])
        edges = graph.columns[span].tobytes(), graph.values[span].tobytes()
        if edges in tried:
            continue
        tried.add(edges)
        members, within = grow(graph, pruned, strengths, seed, penalty, min_density, scratch)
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
            tried.remove(edges)

    merged = membership(_merged(groups, max_overlap), network.n_nodes)
    inside = inside_weights(adjacency, merged).data
    outside = strengths[merged.indices] - inside
    return [
        named(
            network,
            merged.indices[span].tolist(),
            score=_cohesiveness(inside[span], outside[span], penalty),
            p_value=_p_value(inside[span], outside[span]),
        )
        for span in map(slice, merged.indptr, merged.indptr[1:])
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
    """Unite the groups that are linked by chains of close overlaps."""
    # Groups of one size that differ only in members of their own, as around a hub, overlap all
    # others alike. They are compared as one kind.
    uses = Counter(chain.from_iterable(groups))
    kinds: dict[tuple[int, frozenset[int]], int] = {}
    keys = [(len(group), frozenset(node for node in group if uses[node] > 1)) for group in groups]
    kind_of = [kinds.setdefault(key, len(kinds)) for key in keys]
    sizes, shareable = np.array([size for size, _ in kinds]), [nodes for _, nodes in kinds]
    pairs = ms.Overlaps.between(shareable, shareable)
    close = pairs.shared**2 / (sizes[pairs.rows] * sizes[pairs.columns]) >= max_overlap
    links = pairs.shared[close], (pairs.rows[close], pairs.columns[close])
    labels = connected_components(sp.csr_array(links, shape=(len(kinds), len(kinds))))[1]
    linked = set(pairs.rows[close].tolist())
    unions: dict[int, set[int]] = {}
    for at, (kind, group) in enumerate(zip(kind_of, groups, strict=True)):
        label = labels[kind] if kind in linked else len(kinds) + at
        unions.setdefault(label, set()).update(group)
    return list(unions.values())


def _cohesiveness(inside: Array, outside: Array, penalty: float) -> float:
    within = inside.sum() / 2
    return float(within / (within + outside.sum() + penalty * len(inside)))


def _p_value(inside: Array, outside: Array) -> float:
    """Test that inside weights exceed outside ones: Mann–Whitney, by the normal approximation.

    SciPy's `mannwhitneyu` gives the same, but its import alone outlasts the whole search.
    """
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
