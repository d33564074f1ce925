"""Sums over a graph's triangles."""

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
