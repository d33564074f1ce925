"""Following communities across the partitions of a sweep.

A community changes a little from scale to scale. Each exact set of nodes is a version of it.
"""

from collections.abc import Iterable

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Floats, Integers, Sparse


@attrs.frozen(eq=False)
class Versions:
    """The distinct sets of nodes that are a community in some of several partitions.

    Attributes
    ----------
    members
        A `membership` with a row for each version, in the order of their first appearance.
    counts
        How many of the partitions have each version.
    origins
        The index of the first partition that has it.

    Examples
    --------
    >>> found = Versions.of(np.array([[0, 0, 1, 1, 2], [0, 0, 1, 1, 1]]), min_size=2)
    >>> found.members.toarray().tolist(), found.counts.tolist()
    ([[1, 1, 0, 0, 0], [0, 0, 1, 1, 0], [0, 0, 1, 1, 1]], [2, 1, 1])
    """

    members: Sparse
    counts: Integers
    origins: Integers

    @classmethod
    def of(cls, partitions: Iterable[Integers], min_size: int) -> "Versions":
        """Collect the communities of one or more partitions, each given as labels from 0."""
        # A version is the bytes of its members' positions, with its origin and its count.
        seen: dict[bytes, list[int]] = {}
        for origin, labels in enumerate(partitions):
            sizes = np.bincount(labels)
            nodes = _by_label(labels).astype(np.int32)
            large = sizes >= min_size
            for end, size in zip(
                sizes.cumsum()[large].tolist(), sizes[large].tolist(), strict=True
            ):
                seen.setdefault(nodes[end - size : end].tobytes(), [origin, 0])[1] += 1
        nodes = np.frombuffer(bytearray().join(seen), np.int32)
        starts = np.cumsum([0, *map(len, seen)]) // nodes.itemsize
        starts = starts.astype(np.int32 if len(nodes) < 2**31 else np.int64)
        members = sp.csr_array((np.ones_like(nodes), nodes, starts), (len(seen), len(labels)))
        origins, counts = np.array([*seen.values()], np.intp).reshape(-1, 2).T
        return cls(members, counts, origins)


def representatives(rivals: Sparse, merits: Floats) -> Integers:
    """Take versions by falling merit, and let each stand for its rivals that are still free.

    Parameters
    ----------
    rivals
        A symmetric CSR array, with an entry for each two versions that exclude each other.
    merits
        One for each version. Of equals, the first is taken first.

    Returns
    -------
    ndarray
        For each version, the one that stands for it. Those that were taken stand for themselves.

    Examples
    --------
    >>> chain = sp.csr_array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    >>> representatives(chain, np.array([3.0, 2.0, 1.0])).tolist()
    [0, 0, 2]
    """
    chosen = np.full(len(merits), -1)
    for best in np.argsort(-merits, kind="stable").tolist():
        if chosen[best] < 0:
            others = rivals.indices[rivals.indptr[best] : rivals.indptr[best + 1]]
            chosen[others[chosen[others] < 0]] = chosen[best] = best
    return chosen


def _by_label(labels: Integers) -> Integers:
    """Return the nodes in the order of their labels. A counting sort does it in linear time."""
    by_node = sp.csr_array((np.ones(len(labels), bool), labels, np.arange(len(labels) + 1)))
    return np.asarray(by_node.tocsc().indices)
