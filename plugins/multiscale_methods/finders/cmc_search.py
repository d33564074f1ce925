"""CMC (Liu, Wong and Chua 2009): AdjustCD scoring, and the clustering of its version 2 program."""

from typing import Any, NamedTuple

import numpy as np

import multiscale as ms
from multiscale.optimize import densities, kernel, membership
from multiscale_methods.finders.cliques import maximal_cliques
from multiscale_methods.finders.graphs import Array, Rows, named
from multiscale_methods.finders.triangles import weight_to_common_neighbours
from multiscale_methods.finders.weights import Confidences

# Groups are scanned in blocks of this many, and a block that nothing overlaps is skipped.
BLOCK = 256


class Growing(NamedTuple):
    """The group that is absorbing others."""

    member: Array
    link: Array  # each node's weight to the group
    shared: Array  # each other group's overlap with it
    touched: Array  # whether any group of a block overlaps it
    nodes: Array  # its members, as they joined


def find(
    network: ms.Network,
    *,
    min_size: int,
    overlap_threshold: float,
    merge_threshold: float,
    rounds: int,
    weight_unit: float | None,
    max_cliques: int,
) -> list[ms.Complex]:
    """Return the merged cliques, each scored by its weighted density."""
    adjacency = (
        adjust_cd(network, rounds) if rounds else Confidences.of(network, weight_unit).adjacency
    )
    graph = Rows.of(adjacency)
    groups = maximal_cliques(adjacency, max(2, min_size), max_cliques, "cmc")
    # Rounded, so that the order of a sum does not break a tie.
    scores = densities(adjacency, groups).round(12)
    groups = groups[np.lexsort((-np.diff(groups.indptr), -scores))]
    merge_at = merge_threshold if merge_threshold < 1 else np.inf
    enlarged = groups.shape[0] > 0
    while enlarged:
        survivors, enlarged = _merge_pass(
            graph, Rows.of(groups), Rows.of(groups.T), overlap_threshold, merge_at
        )
        groups = membership(survivors, network.n_nodes)
    scored = zip(groups.tolil().rows, densities(adjacency, groups), strict=True)
    return [named(network, members, score=score) for members, score in scored]


def adjust_cd(network: ms.Network, rounds: int) -> Any:
    """Score each edge by its ends' common neighbours. An edge in no triangle is dropped."""
    scores = network.unweighted().adjacency.copy()
    for _ in range(rounds):
        strengths = scores.sum(axis=1)
        floored = np.maximum(strengths, strengths.mean())
        u, v = scores.nonzero()
        scores.data = weight_to_common_neighbours(Rows.of(scores)) / (floored[u] + floored[v])
        scores.eliminate_zeros()
    return scores


@kernel
def _merge_pass(
    graph: Rows, groups: Rows, index: Rows, overlap_at: float, merge_at: float
) -> tuple[list[Array], bool]:
    """Go down the groups once. Return the survivors, and whether any of them grew."""
    n_groups, n_nodes = len(groups.starts) - 1, len(graph.starts) - 1
    absorbed, covered = np.zeros(n_groups, np.uint8), np.zeros(n_nodes, np.uint8)
    recorded = np.zeros(n_groups, np.int32)
    growing = Growing(
        np.zeros(n_nodes, np.uint8),
        np.zeros(n_nodes),
        np.zeros(n_groups, np.int32),
        np.zeros(n_groups // BLOCK + 1, np.uint8),
        np.empty(n_nodes, np.int64),
    )
    shared = growing.shared
    survivors, enlarged = [], False
    for first in range(n_groups):
        own = groups.columns[groups.starts[first] : groups.starts[first + 1]]
        uncovered = 0
        for node in own:
            uncovered += covered[node] == 0
        if absorbed[first] or (recorded[first] / len(own) >= overlap_at and uncovered <= 1):
            continue
        size = _join(graph, index, growing, 0, own)
        for block in range(first // BLOCK, len(growing.touched)):
            if not growing.touched[block]:
                continue
            for later in range(max(first + 1, block * BLOCK), min(n_groups, (block + 1) * BLOCK)):
                if shared[later] == 0 or absorbed[later]:
                    continue
                other = groups.columns[groups.starts[later] : groups.starts[later + 1]]
                if (
                    shared[later] / len(other) >= overlap_at
                    and _interconnectivity(graph, growing, size, other, shared[later]) >= merge_at
                ):
                    size = _join(graph, index, growing, size, other)
                    absorbed[later] = 1
                else:
                    recorded[later] = max(recorded[later], shared[later])
        survivors.append(growing.nodes[:size].copy())
        enlarged |= size > len(own)
        for node in survivors[-1]:
            covered[node] = 1
            _leave(graph, index, growing, node)
    return survivors, enlarged


@kernel
def _join(graph: Rows, index: Rows, growing: Growing, size: int, nodes: Array) -> int:
    """Add nodes to the growing group, and return its new size."""
    for node in nodes:
        if not growing.member[node]:
            growing.member[node], growing.nodes[size] = 1, node
            size += 1
            for edge in range(graph.starts[node], graph.starts[node + 1]):
                growing.link[graph.columns[edge]] += graph.values[edge]
            for group in index.columns[index.starts[node] : index.starts[node + 1]]:
                growing.shared[group] += 1
                growing.touched[group // BLOCK] = 1
    return size


@kernel
def _leave(graph: Rows, index: Rows, growing: Growing, node: int) -> None:
    """Reset all that a member changed, for the next group."""
    growing.member[node] = 0
    for edge in range(graph.starts[node], graph.starts[node + 1]):
        growing.link[graph.columns[edge]] = 0
    for group in index.columns[index.starts[node] : index.starts[node + 1]]:
        growing.shared[group] = growing.touched[group // BLOCK] = 0


@kernel
def _interconnectivity(
    graph: Rows, growing: Growing, size: int, other: Array, shared: int
) -> float:
    """Return the geometric mean of the densities between each group and the rest of the other."""
    if shared == size:
        return 0.0
    if shared == len(other):
        return 1.0
    from_rest_of_group = from_rest_of_other = 0.0
    for node in other:
        from_rest_of_group += growing.link[node]
        if not growing.member[node]:
            from_rest_of_other += growing.link[node]
            continue
        # Both lists are sorted, so one walk finds the shared node's edges into `other`.
        edge, end = graph.starts[node], graph.starts[node + 1]
        for target in other:
            while edge < end and graph.columns[edge] < target:
                edge += 1
            if edge < end and graph.columns[edge] == target:
                from_rest_of_group -= graph.values[edge]
    one_way = max(0.0, from_rest_of_group) / ((size - shared) * len(other))
    other_way = from_rest_of_other / ((len(other) - shared) * size)
    return float(np.sqrt(one_way * other_way))
