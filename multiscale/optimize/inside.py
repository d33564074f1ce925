"""The weight inside groups of nodes, which may overlap."""

import numpy as np
import scipy.sparse as sp

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Sparse
from multiscale.optimize.compiling import Array, kernel

# Looking an edge up costs about as much as reading this many.
LOOKUP_COST = 16


def inside_weights(adjacency: Sparse, members: Sparse) -> Sparse:
    """Return a `membership` with, for each member, its weight to the rest of its group.

    Examples
    --------
    >>> from multiscale.optimize import membership
    >>> path = sp.csr_array([[0, 2, 0], [2, 0, 3], [0, 3, 0]])
    >>> inside_weights(path, membership([[0, 1], [0, 1, 2]], 3)).toarray().tolist()
    [[2.0, 2.0, 0.0], [2.0, 5.0, 3.0]]
    """
    if adjacency.shape != (members.shape[1], members.shape[1]):
        raise MultiscaleError(
            f"The groups are among {members.shape[1]} nodes, but the adjacency matrix has shape "
            f"{adjacency.shape}."
        )
    graph = adjacency if adjacency.has_sorted_indices else adjacency.sorted_indices()
    # One set of types, so that the kernel is compiled once.
    indices = graph.indptr, graph.indices, members.indptr, members.indices
    sums = _inside(graph.data.astype(float), *(each.astype(np.int64) for each in indices))
    return sp.csr_array((sums, members.indices, members.indptr), members.shape)


def densities(adjacency: Sparse, members: Sparse) -> Floats:
    """Return each group's mean weight over its ordered pairs of members.

    Examples
    --------
    >>> from multiscale.optimize import membership
    >>> path = sp.csr_array([[0, 3, 0], [3, 0, 3], [0, 3, 0]])
    >>> densities(path, membership([[0, 1], [0, 1, 2]], 3)).tolist()
    [3.0, 2.0]
    """
    sizes = np.diff(members.indptr).astype(float)
    inside = inside_weights(adjacency, members).sum(axis=1)
    return np.asarray(inside / np.maximum(1, sizes * (sizes - 1)))


@kernel
def _inside(
    weights: Array, starts: Array, neighbours: Array, group_starts: Array, members: Array
) -> Array:
    inside = np.zeros(len(members))
    group_of = np.full(len(starts) - 1, -1)
    for group in range(len(group_starts) - 1):
        own = members[group_starts[group] : group_starts[group + 1]]
        for node in own:
            group_of[node] = group
        for place, node in enumerate(own):
            first, last, total = starts[node], starts[node + 1], 0.0
            if last - first <= LOOKUP_COST * len(own):
                for edge in range(first, last):
                    total += weights[edge] * (group_of[neighbours[edge]] == group)
            else:
                # A hub may be in many small groups, and must not be read in full for each.
                for other in own:
                    edge = first + int(np.searchsorted(neighbours[first:last], other))
                    if edge < last and neighbours[edge] == other:
                        total += weights[edge]
            inside[group_starts[group] + place] = total
    return inside
