"""From groups that nearly nest to a tree."""

import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Flags, Floats, Integers, Sparse
from multiscale.optimize.following import representatives

# Groups with this Jaccard index are versions of one.
SAME = 0.85
# The share of a group that may be on the wrong side of another's border.
STRAY = 0.2


def distinct(groups: Sparse, merits: Floats) -> Integers:
    """Return the best version of each community."""
    pairs, smaller, larger = _pairs(groups)
    return _best(pairs, _are_same(pairs.data, smaller, larger, groups.shape[1]), merits)


def compatible(groups: Sparse, merits: Floats) -> Integers:
    """Take groups by falling merit, if each is inside, around or apart from those before it."""
    pairs, smaller, larger = _pairs(groups)
    crossing = ~_are_nested(pairs.data, smaller, larger) & (pairs.data > STRAY * smaller)
    return _best(pairs, crossing | _are_same(pairs.data, smaller, larger, groups.shape[1]), merits)


def nested(groups: Sparse) -> tuple[Sparse, Integers]:
    """Return compatible groups made to nest exactly, and each one's parent, or −1.

    A node belongs to the smallest group that claims it, and to all of that group's ancestors.
    """
    count, sizes = groups.shape[0], np.diff(groups.indptr)
    pairs, smaller, larger = _pairs(groups)
    inside = (sizes[pairs.row] < sizes[pairs.col]) & _are_nested(pairs.data, smaller, larger)
    parents = _smallest(pairs.row[inside], pairs.col[inside], sizes, count)
    claims = groups.tocoo()
    owners = _smallest(claims.col, claims.row, sizes, groups.shape[1])
    members, nodes = sp.csr_array(groups.shape, dtype=np.int32), np.arange(groups.shape[1])
    while (placed := owners >= 0).any():
        nodes, owners = nodes[placed], owners[placed]
        members += sp.csr_array((np.ones(len(nodes), np.int32), (owners, nodes)), groups.shape)
        owners = parents[owners]
    return members, parents


def _pairs(groups: Sparse) -> tuple[sp.coo_array, Integers, Integers]:
    """Return the nodes shared by every two groups that overlap, and the two's sizes."""
    pairs, sizes = (groups @ groups.T).tocoo(), np.diff(groups.indptr)
    one, other = sizes[pairs.row], sizes[pairs.col]
    return pairs, np.minimum(one, other), np.maximum(one, other)


def _are_nested(shared: Integers, smaller: Integers, larger: Integers) -> Flags:
    return np.asarray(smaller - shared <= STRAY * np.minimum(smaller, larger - shared))


def _are_same(shared: Integers, smaller: Integers, larger: Integers, n_nodes: int) -> Flags:
    union = smaller + larger - shared
    alike = np.minimum(shared, n_nodes - union)  # as in `support`
    return np.asarray(alike >= SAME * (alike + union - shared))


def _best(pairs: sp.coo_array, are_rivals: Flags, merits: Floats) -> Integers:
    ends = pairs.row[are_rivals], pairs.col[are_rivals]
    return np.unique(
        representatives(sp.csr_array((are_rivals[are_rivals], ends), pairs.shape), merits)
    )


def _smallest(holders: Integers, groups: Integers, sizes: Integers, count: int) -> Integers:
    """Return, for each of `count` holders, the smallest group that is paired with it, or −1."""
    by_size = np.argsort(sizes, kind="stable")
    ranks = np.full(count, len(sizes))
    np.minimum.at(ranks, holders, np.argsort(by_size)[groups])
    return np.asarray(np.append(by_size, -1)[ranks])
