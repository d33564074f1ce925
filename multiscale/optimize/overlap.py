"""How far two partitions agree about each node, in time linear in the nodes."""

import numpy as np

from multiscale.optimize.compiling import kernel
from multiscale.optimize.leiden import Array


@kernel
def node_overlaps(a: Array, b: Array) -> Array:
    """Return, per node, the Jaccard index between its communities in two partitions.

    Labels are uint32, and below the number of nodes.
    """
    n = len(a)
    # The members of each community of `a` form a linked list, counted from 1 so that 0 ends it.
    head, following = np.zeros(n, np.uint32), np.empty(n, np.uint32)
    sizes, shared = np.zeros(n, np.uint32), np.zeros(n, np.uint32)
    for node in range(n):
        following[node], head[a[node]] = head[a[node]], node + 1
        sizes[b[node]] += 1
    overlaps, members = np.empty(n, np.float32), np.empty(n, np.uint32)
    for link in head:
        size = 0
        while link:
            members[size] = link - 1
            shared[b[members[size]]] += 1
            link = following[members[size]]
            size += 1
        for place in range(size):
            other = b[members[place]]
            overlaps[members[place]] = shared[other] / (size + sizes[other] - shared[other])
        for place in range(size):
            shared[b[members[place]]] = 0
    return overlaps


def mean_overlaps(labels: Array, others: list[Array]) -> Array:
    """Return each node's overlap between one partition and the others, averaged over them."""
    own = labels.astype(np.uint32)
    return sum(node_overlaps(own, other.astype(np.uint32)) for other in others) / len(others)
