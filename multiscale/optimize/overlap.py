"""How far two partitions agree, about each node and in all, in time linear in the nodes."""

import numpy as np

from multiscale.optimize.compiling import Array, kernel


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


@kernel
def adjusted_rand(a: Array, b: Array) -> float:
    """Return the adjusted Rand index between two arrays of small, non-negative labels.

    It is 0 where both are one community, or both leave every node alone.
    """
    n, width = len(a), b.max() + 1
    # A counting sort lists the labels in `b` of each community of `a`.
    starts, sizes = np.zeros(a.max() + 3, np.int64), np.zeros(width, np.int64)
    first = second = both = 0
    for node in range(n):
        first += starts[a[node] + 2]
        second += sizes[b[node]]
        starts[a[node] + 2] += 1
        sizes[b[node]] += 1
    for label in range(2, len(starts)):
        starts[label] += starts[label - 1]
    listed, shared = np.empty(n, np.uint32), np.zeros(width, np.int64)
    for node in range(n):
        listed[starts[a[node] + 1]] = b[node]
        starts[a[node] + 1] += 1
    for label in range(len(starts) - 2):
        for place in range(starts[label], starts[label + 1]):
            both += shared[listed[place]]
            shared[listed[place]] += 1
        for place in range(starts[label], starts[label + 1]):
            shared[listed[place]] = 0
    expected = first * (second / (n * (n - 1) / 2))
    room = (first + second) / 2 - expected
    return (both - expected) / room if room > 0 else 0.0


def mean_overlaps(labels: Array, others: list[Array]) -> Array:
    """Return each node's overlap between one partition and the others, averaged over them."""
    own = labels.astype(np.uint32)
    return sum(node_overlaps(own, other.astype(np.uint32)) for other in others) / len(others)
