"""A division of a network's nodes into communities."""

from collections.abc import Collection, Hashable, Sequence
from functools import cached_property

import attrs
import numpy as np
from numpy.typing import ArrayLike

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Integers, Labels, read_only


def dense_codes(labels: ArrayLike) -> Integers:
    """Return labels as small non-negative integers, fit to index an array. Gaps may remain."""
    values = np.asarray(labels)
    if values.ndim != 1:
        raise MultiscaleError(f"Labels must be one per node, not of shape {values.shape}.")
    is_integer = values.dtype.kind in "iu" and len(values)
    if is_integer and values.min() >= 0 and values.max() < len(values):
        # Unsigned labels would wrap around in their users' arithmetic.
        return values if values.dtype.kind == "i" else values.astype(np.int32)
    if values.dtype == object:
        are_groups = all(
            isinstance(v, Collection) and not isinstance(v, str | bytes | tuple) for v in values
        )
        if are_groups and len({*map(frozenset, values)}) == len(values) > 0:
            raise MultiscaleError(
                "These are groups, not a label for each node. Give them to `score`, or to "
                "`evaluate` if they overlap."
            )
        codes: dict[Hashable, int] = {}
        return np.array([codes.setdefault(value, len(codes)) for value in values], np.intp)
    return np.unique(values, return_inverse=True)[1]


def canonical(labels: ArrayLike) -> Labels:
    """Number communities from 0 by falling size, so that equal partitions have equal labels."""
    codes = dense_codes(labels)
    sizes = np.bincount(codes)
    first = np.full(len(sizes), len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    rank = np.empty(len(sizes), np.int32)
    rank[np.argsort(first - sizes * (len(codes) + 1))] = np.arange(len(sizes))
    return read_only(rank[codes])


def typical_size(labels: Integers) -> float:
    """Return the size of the median node's community."""
    return float(np.median(np.bincount(labels)[labels]))


def intersect(a: Integers, b: Integers) -> Labels:
    """Return the partition in which two nodes are together only if they are in both of these."""
    return canonical(a.astype(np.int64) * (int(b.max(initial=0)) + 1) + b)


@attrs.frozen
class _Numbered:
    """Labels that run from 0 by falling size already."""

    labels: Labels


def _by_size(labels: ArrayLike | _Numbered) -> Labels:
    return labels.labels if isinstance(labels, _Numbered) else canonical(labels)


@attrs.frozen(eq=False, repr=False)
class Partition:
    """One community for each node.

    Attributes
    ----------
    labels
        An integer array in the network's node order. Community 0 is the largest.
    nodes
        The names of the nodes.

    Examples
    --------
    >>> partition = Partition(["x", "y", "y"], (10, 20, 30))
    >>> partition.labels.tolist(), partition.communities()
    ([1, 0, 0], [{20, 30}, {10}])
    """

    labels: Labels = attrs.field(converter=_by_size)
    nodes: Sequence[Hashable] = attrs.field()

    @nodes.default
    def _positions(self) -> Sequence[Hashable]:
        return range(len(self.labels))

    @classmethod
    def numbered(cls, labels: Integers, nodes: Sequence[Hashable]) -> "Partition":
        """Return a partition in which communities of one size keep the order of their labels."""
        codes = dense_codes(labels).astype(np.int32)
        is_by_size = (np.diff(np.bincount(codes)) <= 0).all()
        return cls(_Numbered(read_only(codes)) if is_by_size else codes, nodes)

    def __attrs_post_init__(self) -> None:
        if len(self.labels) != len(self.nodes):
            raise MultiscaleError(
                f"There are {len(self.labels)} labels for {len(self.nodes)} nodes."
            )

    @cached_property
    def sizes(self) -> Integers:
        """The number of nodes in each community."""
        return read_only(np.bincount(self.labels))

    @property
    def n_communities(self) -> int:
        """The number of communities, lone nodes included."""
        return len(self.sizes)

    def communities(self) -> list[set[Hashable]]:
        """Return each community as a set of node names, largest first."""
        members: list[set[Hashable]] = [set() for _ in range(self.n_communities)]
        for node, label in zip(self.nodes, self.labels.tolist(), strict=True):
            members[label].add(node)
        return members

    def to_dict(self) -> dict[Hashable, int]:
        """Return each node's community by its name."""
        return dict(zip(self.nodes, self.labels.tolist(), strict=True))

    def __array__(self, dtype: None = None, copy: bool | None = None) -> Labels:
        return np.array(self.labels, dtype=dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        same_labels = np.array_equal(canonical(self.labels), canonical(other.labels))
        return same_labels and tuple(self.nodes) == tuple(other.nodes)

    def __repr__(self) -> str:
        return f"<Partition: {len(self.labels):,} nodes in {self.n_communities:,} communities>"
