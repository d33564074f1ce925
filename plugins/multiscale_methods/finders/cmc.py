"""CMC (Liu, Wong and Chua 2009): AdjustCD scoring, and the clustering of its version 2 program."""

from typing import Any

import numpy as np

import multiscale as ms
from multiscale.optimize import kernel
from multiscale_methods.finders.graphs import Array, Rows, maximal_cliques, membership, named
from multiscale_methods.finders.sums import densities, weight_to_common_neighbours
from multiscale_methods.finders.weights import Confidences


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
    scores = densities(graph, Rows.of(groups)).round(12)
    groups = groups[np.lexsort((-np.diff(groups.indptr), -scores))]
    merge_at = merge_threshold if merge_threshold < 1 else np.inf
    enlarged = groups.shape[0] > 0
    while enlarged:
        survivors, enlarged = _merge_pass(
            graph, Rows.of(groups), Rows.of(groups.T), overlap_threshold, merge_at
        )
        groups = membership(survivors, network.n_nodes)
    scored = zip(groups.tolil().rows, densities(graph, Rows.of(groups)), strict=True)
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
    survivors, enlarged = [], False
    for first in range(n_groups):
        own = groups.columns[groups.starts[first] : groups.starts[first + 1]]
        uncovered = 0
        for node in own:
            uncovered += covered[node] == 0
        if absorbed[first] or (recorded[first] / len(own) >= overlap_at and uncovered <= 1):
            continue
        # The growing group: its members, each node's weight to it, each group's overlap with it.
        member, link = np.zeros(n_nodes, np.uint8), np.zeros(n_nodes)
        shared = np.zeros(n_groups, np.int32)
        size = _join(graph, index, own, member, link, shared)
        for later in range(first + 1, n_groups):
            if shared[later] == 0 or absorbed[later]:
                continue
            other = groups.columns[groups.starts[later] : groups.starts[later + 1]]
            if (
                shared[later] / len(other) >= overlap_at
                and _interconnectivity(graph, member, link, size, other, shared[later]) >= merge_at
            ):
                size += _join(graph, index, other, member, link, shared)
                absorbed[later] = 1
            else:
                recorded[later] = max(recorded[later], shared[later])
        survivors.append(member.nonzero()[0])
        for node in survivors[-1]:
            covered[node] = 1
        enlarged |= size > len(own)
    return survivors, enlarged


@kernel
def _join(graph: Rows, index: Rows, nodes: Array, member: Array, link: Array, shared: Array) -> int:
    """Add nodes to the growing group, and return how many of them are new."""
    added = 0
    for node in nodes:
        if not member[node]:
            member[node] = 1
            added += 1
            for edge in range(graph.starts[node], graph.starts[node + 1]):
                link[graph.columns[edge]] += graph.values[edge]
            for group in index.columns[index.starts[node] : index.starts[node + 1]]:
                shared[group] += 1
    return added


@kernel
def _interconnectivity(
    graph: Rows, member: Array, link: Array, size: int, other: Array, shared: int
) -> float:
    """Return the geometric mean of the densities between each group and the rest of the other."""
    if shared == size:
        return 0.0
    if shared == len(other):
        return 1.0
    from_rest_of_group = from_rest_of_other = 0.0
    for node in other:
        from_rest_of_group += link[node]
        if not member[node]:
            from_rest_of_other += link[node]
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
