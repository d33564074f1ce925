"""A graph as the kernels take it, and what they measure and build from its communities.

Indices are unsigned, which spares numba a check for negative ones.
"""

from typing import NamedTuple

import numpy as np

from multiscale.optimize.compiling import Array, kernel, prefetch

# More nodes outgrow the last cache, and only then does it pay to ask for them in advance.
CACHED = 400_000
# 2⁶⁴ over the golden ratio. A product with it spreads near numbers far apart.
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Graph(NamedTuple):
    """A symmetric flow without its diagonal, and the null's masses."""

    starts: Array
    neighbours: Array
    flows: Array
    masses: Array


@kernel
def is_symmetric(graph: Graph) -> bool:
    """Whether each flow is met by an equal one back, but for rounding.

    Each pair of nodes gets a scrambled factor, of opposite sign each way, so that the sum of a
    symmetric flow cancels. That takes one pass, and no transpose.
    """
    starts, neighbours, flows, masses = graph
    balance = squares = 0.0
    for node in range(len(masses)):
        for edge in range(starts[node], starts[node + 1]):
            one, other = np.uint64(node), np.uint64(neighbours[edge])
            key = (min(one, other) << np.uint64(32) | max(one, other)) * SCRAMBLE
            key = (key ^ key >> np.uint64(32)) * SCRAMBLE
            term = np.float64(flows[edge]) * np.int64(key)
            balance += term if one < other else -term
            squares += term * term
    return bool(balance * balance <= 1e-12 * squares)


@kernel
def inside_flow(graph: Graph, labels: Array) -> float:
    """Return the flow between nodes of one community, each pair counted both ways."""
    starts, neighbours, flows, _ = graph
    total = 0.0
    for node in range(len(labels)):
        own = labels[node]
        for edge in range(starts[node], starts[node + 1]):
            total += flows[edge] * (labels[neighbours[edge]] == own)
    return total


@kernel
def connected_pieces(graph: Graph, labels: Array) -> Array:
    """Split each community into the pieces that edges connect, numbered as they first appear."""
    starts, neighbours, _, _ = graph
    n, count = len(labels), 0
    pieces, queue, fresh = np.empty(n, np.int32), np.empty(n + 1, np.uint32), np.ones(n, np.uint8)
    for first in range(n):
        if not fresh[first]:
            continue
        fresh[first], queue[0], head, tail = 0, first, np.uint64(0), np.uint64(1)
        while head < tail:
            node, head = queue[head], head + np.uint64(1)
            pieces[node] = count
            for edge in range(starts[node], starts[node + np.uint64(1)]):
                # Written without branches, which the processor could not predict.
                other = queue[tail] = neighbours[edge]
                joins = fresh[other] & np.uint8(labels[other] == labels[first])
                fresh[other] ^= joins
                tail += np.uint64(joins)
        count += 1
    return pieces


@kernel
def aggregate(graph: Graph, groups: Array, n_groups: int) -> Graph:
    """Collapse each group to one node."""
    starts, neighbours, flows, masses = graph
    n, rank = masses.shape
    # The nodes sorted by group. Group g ends at ends[g + 1].
    ends, members = np.zeros(n_groups + 2, np.uint32), np.empty(n, np.uint32)
    new_masses = np.zeros((n_groups, rank))
    for node in range(n):
        ends[groups[node] + 2] += 1
        for k in range(rank):
            new_masses[groups[node], k] += masses[node, k]
    for group in range(n_groups):
        ends[group + 2] += ends[group + 1]
    for node in range(n):
        members[ends[groups[node] + 1]] = node
        ends[groups[node] + 1] += 1

    new_starts = np.zeros(n_groups + 1, np.uint32)
    room = np.int64(starts[n]) + 1
    new_neighbours, new_flows = np.empty(room, np.uint32), np.empty(room, np.float32)
    link, filled = np.zeros(n_groups, np.float32), np.uint64(0)
    for group in range(n_groups):
        first, end = filled, filled
        for turn in range(ends[group], ends[group + 1]):
            member = members[turn]
            if n > CACHED and turn + 4 < n:
                fetch_neighbours(graph, members[turn + 4], groups)
            for edge in range(starts[member], starts[member + np.uint64(1)]):
                other = groups[neighbours[edge]]
                new_neighbours[end] = other
                end += np.uint64(link[other] == 0)
                link[other] += flows[edge]
        link[group] = 0
        for place in range(first, end):
            other = new_neighbours[place]
            new_neighbours[filled], new_flows[filled] = other, link[other]
            filled += np.uint64(link[other] != 0)
            link[other] = 0
        new_starts[group + 1] = filled
    return Graph(new_starts, new_neighbours, new_flows, new_masses)


@kernel
def fetch_neighbours(graph: Graph, node: int, values: Array) -> None:
    """Ask memory for the values of a node's neighbours."""
    for edge in range(graph.starts[node], graph.starts[node + np.uint64(1)]):
        prefetch(values, graph.neighbours[edge])
