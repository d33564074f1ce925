"""The edges by which a partition's shape is judged: its cohesion, borders, crumbs and dust."""

from functools import cached_property

import attrs
import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from multiscale.model.arrays import Flags, Floats, Integers, Labels, Sparse
from multiscale.model.network import Network
from multiscale.model.partition import canonical, typical_size
from multiscale.optimize.objective import Objective
from multiscale.optimize.potts import block_modularity

# Fewer nodes than the first are no community. Fewer than the second are tiny, in a partition whose
# typical community is that many times larger.
LEAST_SIZE, TINY = 3, 10
# No iteration over the edges goes on for longer.
ROUNDS = 20


def tempered(weights: Floats, unit: float) -> Floats:
    """Return weights on a logarithmic scale above `unit`, so that no few edges decide all."""
    return np.copysign(np.log1p(np.abs(weights) / unit), weights)


def within(matrix: Sparse, labels: Integers) -> Sparse:
    """Return the entries whose row and column have the same label."""
    kept = np.repeat(labels, np.diff(matrix.indptr)) == labels[matrix.indices]
    inner = sp.csr_array(
        (matrix.data * kept, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape
    )
    inner.eliminate_zeros()
    return inner


def one_hot(labels: Integers) -> Sparse:
    """Return a matrix with a row per node, and a 1 in the column of its community."""
    starts = np.arange(len(labels) + 1, dtype=np.int32)
    return sp.csr_array((np.ones(len(labels)), labels, starts))


@attrs.frozen
class Ties:
    """A network's positive edges, without direction and with tempered weights."""

    matrix: Sparse
    modes: Labels | None

    @classmethod
    def of(cls, network: Network) -> "Ties | None":
        """Return the ties of a network, if it has any."""
        adjacency = network.undirected().adjacency
        # In SciPy 1.15, `maximum(0)` would leave an entry for each negative edge.
        matrix = adjacency.multiply(adjacency > 0) if network.signed else adjacency.copy()
        if not matrix.nnz:
            return None
        matrix.data = tempered(matrix.data, float(np.median(matrix.data)))
        return cls(matrix, network.modes)

    @cached_property
    def modularity(self) -> Objective:
        """The modularity of the ties."""
        whole = np.zeros(self.matrix.shape[0], np.int32)
        return block_modularity(self.matrix, whole, self.modes, directed=False)

    @cached_property
    def _edges(self) -> Sparse:
        """The ties, each of weight 1."""
        return sp.csr_array(
            (np.ones(self.matrix.nnz), self.matrix.indices, self.matrix.indptr), self.matrix.shape
        )

    def connected(self, labels: Integers) -> Labels:
        """Return the partition into the connected pieces of each community."""
        return canonical(self.modularity.connected(labels))

    def without_crumbs(self, labels: Integers) -> Labels:
        """Return connected communities, with each crumb in the one that it is most tied to.

        A crumb is too small to be a community, or is tiny and has most of its ties outside.
        """
        labels = self.connected(labels)
        while True:
            member, sizes, tiny = one_hot(labels), np.bincount(labels), _are_tiny(labels)
            small = (tiny | (sizes < LEAST_SIZE))[labels]
            links = (member[small].T.tocsr() @ self.matrix[small] @ member).tocoo()
            leaning_out = 2 * links.diagonal() < links.sum(axis=1)
            crumbs = (sizes < LEAST_SIZE) | (leaning_out & tiny)
            leaving = np.flatnonzero(crumbs[links.row] & (links.row != links.col))
            if not leaving.size:
                return labels
            # Each crumb's strongest link comes first; one to a real community before any other.
            rows, columns = links.row[leaving], links.col[leaving]
            order = np.lexsort((columns, -links.data[leaving], crumbs[columns], rows))
            first = order[np.unique(rows[order], return_index=True)[1]]
            joins = sp.coo_array((np.ones(len(first)), (rows[first], columns[first])), links.shape)
            labels = canonical(connected_components(joins)[1][labels])

    def border_locality(self, labels: Labels) -> float:
        """Return how often a walker that has crossed a border steps back by another edge.

        This is the excess over a walker anywhere else in the community that it entered. It is about
        0 where any member may know any outsider. In a continuum, neighbours share a place, and the
        walker is still at the border.
        """
        member, degrees = one_hot(labels), np.diff(self._edges.indptr)
        # Rows are the nodes entered, or their communities; columns are the communities left.
        crossing = (self._edges - within(self._edges, labels)) @ member
        between = member.T.tocsr() @ crossing
        pairs = crossing.power(2) - crossing
        back = 1 / np.maximum(degrees - 1, 1) @ pairs
        anywhere = 1 / np.bincount(labels, degrees).clip(1) @ between.power(2)
        by_community = (back - anywhere) / between.sum(axis=0).clip(1)
        return float(np.average(by_community, weights=np.bincount(labels)))

    def border_sharpness(self, labels: Labels) -> float:
        """Return the share of the largest communities' leak that is left once they are blurred.

        A gap leaks as much either way. A cut through a continuum leaks far less as a gradient.
        """
        edges, sizes = self._edges, np.bincount(labels)[:TINY]
        degrees = edges.sum(axis=1).clip(1)
        profiles = (labels[:, None] == np.arange(len(sizes))).astype(float)
        profiles -= degrees @ profiles / degrees.sum()
        leaks = []
        for _ in range(9):
            stepped = edges @ profiles / degrees[:, None]
            leaks.append(1 - degrees @ (profiles * stepped) / (degrees @ profiles**2))
            profiles = (profiles + stepped) / 2
        # A component leaks nothing, and is as sharp as can be.
        return float(np.average((leaks[-1] + 1e-9) / (leaks[0] + 1e-9), weights=sizes))


def dust(labels: Labels, components: Labels) -> Flags:
    """Return which nodes are in a component that is too small to count beside these communities."""
    flags: Flags = np.bincount(components)[components] < _least_counted(labels)
    return flags


def is_one_community(labels: Labels) -> bool:
    """Whether all but one of the communities are too small to count beside it."""
    return bool(np.count_nonzero(np.bincount(labels) >= _least_counted(labels)) < 2)


def _least_counted(labels: Labels) -> float:
    return max(LEAST_SIZE, min(TINY, typical_size(labels) / TINY))


def _are_tiny(labels: Labels) -> Flags:
    return np.bincount(labels) < typical_size(labels) / TINY
