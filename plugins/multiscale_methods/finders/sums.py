"""Sums over a graph's triangles and inside groups of its nodes."""

import numpy as np

from multiscale.optimize import kernel
from multiscale_methods.finders.graphs import Array, Rows


@kernel
def weight_to_common_neighbours(graph: Rows) -> Array:
    """Return, for each entry (u, v), the weight from u and from v to their common neighbours."""
    starts, neighbours, weights = graph
    sums = np.zeros(len(weights))
    from_u = np.zeros(len(starts) - 1)
    for u in range(len(starts) - 1):
        first, last = starts[u], starts[u + 1]
        for edge in range(first, last):
            from_u[neighbours[edge]] = weights[edge]
        for edge in range(first, last):
            v = neighbours[edge]
            # Each edge is summed once, over the shorter list, so that hubs cost little.
            if (starts[v + 1] - starts[v], np.int64(v)) > (last - first, u):
                continue
            total, back = 0.0, edge
            for other in range(starts[v], starts[v + 1]):
                weight = from_u[neighbours[other]]
                total += (weight + weights[other]) * (weight > 0)
                if neighbours[other] == u:
                    back = other
            sums[edge] = sums[back] = total
        for edge in range(first, last):
            from_u[neighbours[edge]] = 0
    return sums


@kernel
def inside_weights(graph: Rows, groups: Rows) -> Array:
    """Return, for each member of each group, the weight between it and the rest of the group."""
    starts, neighbours, weights = graph
    inside = np.zeros(len(groups.columns))
    group_of = np.zeros(len(starts) - 1, np.int64)
    for group in range(1, len(groups.starts)):
        for place in range(groups.starts[group - 1], groups.starts[group]):
            group_of[groups.columns[place]] = group
        for place in range(groups.starts[group - 1], groups.starts[group]):
            node, total = groups.columns[place], 0.0
            for edge in range(starts[node], starts[node + 1]):
                total += weights[edge] * (group_of[neighbours[edge]] == group)
            inside[place] = total
    return inside


def group_sums(groups: Rows, values: Array) -> Array:
    """Add up a value of each member, group by group. No group is empty."""
    return np.add.reduceat(values, groups.starts[:-1])


def densities(graph: Rows, groups: Rows) -> Array:
    """Return each group's mean weight over its pairs of members."""
    sizes = np.diff(groups.starts)
    return group_sums(groups, inside_weights(graph, groups)) / (sizes * (sizes - 1))
