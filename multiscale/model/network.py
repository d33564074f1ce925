"""The network, and the one rule by which every input becomes one."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers, Labels, Sparse, read_only

# Rounding leaves a computed similarity matrix this far from symmetric, even in float32.
SYMMETRY_TOLERANCE = 1e-6


@attrs.frozen(eq=False, repr=False)
class Network:
    """Named nodes and the edges between them.

    Get one from `read_network`, `from_edges` or `from_matrix`. All follow one rule: self-loops
    and edges of weight 0 are dropped, a repeated edge counts once with its strongest weight, and
    isolated nodes stay.

    Attributes
    ----------
    nodes
        The user's own names, in the order of the matrix.
    adjacency
        A SciPy CSR array of float64 with sorted indices and an empty diagonal. Entry (i, j) is
        the weight from i to j; it is symmetric unless `directed`.
    attributes
        Node attributes by name, one value per node, None where a node has none.
    notes
        What reading changed or chose, for `summary`.

    Examples
    --------
    >>> Network.from_edges("abc", [0, 1, 1], [1, 0, 2])
    <Network: 3 nodes, 2 edges, undirected, unweighted; 1 repeated edge merged>
    """

    nodes: tuple[Hashable, ...]
    adjacency: Sparse
    directed: bool = False
    attributes: Mapping[str, Sequence[Any]] = attrs.Factory(dict)
    notes: tuple[str, ...] = ()

    @classmethod
    def from_edges(
        cls,
        nodes: Iterable[Hashable],
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        directed: bool = False,
    ) -> "Network":
        """Build a network from edges whose ends are positions in `nodes`."""
        names = _distinct(nodes)
        tails, heads = np.asarray(sources, np.int64), np.asarray(targets, np.int64)
        values = np.ones(len(tails)) if weights is None else np.asarray(weights, np.float64)
        _require_finite(names, tails, heads, values)
        loops, zeros = tails == heads, values == 0
        if (dropped := loops | zeros).any():
            tails, heads, values = tails[~dropped], heads[~dropped], values[~dropped]
        if not directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        half = _strongest(len(names), tails, heads, values)
        changes = (
            (len(tails) - half.nnz, "repeated edge", "merged"),
            (int(loops.sum()), "self-loop", "dropped"),
            (int((zeros & ~loops).sum()), "zero-weight edge", "dropped"),
        )
        notes = tuple(f"{counted(count, noun)} {fate}" for count, noun, fate in changes if count)
        return cls(names, half if directed else half + half.T, directed, notes=notes)

    @classmethod
    def from_matrix(
        cls, matrix: Any, nodes: Iterable[Hashable] | None = None, *, directed: bool | None = None
    ) -> "Network":
        """Build a network from a square matrix. By default an asymmetric one is directed."""
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise MultiscaleError(
                f"An adjacency matrix must be square, but this one has shape {matrix.shape}. "
                "Give a list of edges as a pandas table."
            )
        if matrix.dtype.kind not in "biuf":
            raise MultiscaleError(f"An adjacency matrix holds real numbers, not {matrix.dtype}.")
        names = _distinct(range(matrix.shape[0]) if nodes is None else nodes)
        if len(names) != matrix.shape[0]:
            raise MultiscaleError(f"There are {len(names)} names for {matrix.shape[0]} nodes.")
        rows = sp.csr_array(matrix, dtype=np.float64, copy=True)
        rows.sum_duplicates()
        entries = rows.tocoo()
        _require_finite(names, entries.row, entries.col, entries.data)
        symmetric = _is_symmetric(rows)
        if directed is None:
            directed = not symmetric
        if symmetric and not directed:
            entries = sp.triu(entries)
        return cls.from_edges(names, entries.row, entries.col, entries.data, directed=directed)

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        """The number of distinct edges, or of arcs if the network is directed."""
        return int(self.adjacency.nnz) // (1 if self.directed else 2)

    @cached_property
    def weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return bool((self.adjacency.data != 1).any())

    @cached_property
    def signed(self) -> bool:
        """Whether any weight is negative."""
        return bool((self.adjacency.data < 0).any())

    @cached_property
    def components(self) -> Labels:
        """Each node's connected component, ignoring direction."""
        from scipy.sparse.csgraph import connected_components

        # In a symmetric matrix the strong components are the same, and need no transpose.
        connection = "weak" if self.directed else "strong"
        labels: Labels = connected_components(self.adjacency, connection=connection)[1]
        return read_only(labels)

    @cached_property
    def n_components(self) -> int:
        """The number of connected components, isolated nodes included."""
        return int(self.components.max(initial=-1)) + 1

    def edges(self) -> tuple[Integers, Integers, Floats]:
        """Return the sources, targets and weights of the edges, each edge once."""
        entries = self.adjacency.tocoo()
        once = slice(None) if self.directed else entries.row < entries.col
        return entries.row[once], entries.col[once], entries.data[once]

    def subnetwork(self, positions: ArrayLike) -> "Network":
        """Return the nodes at these positions, in this order, with the edges among them."""
        keep = np.asarray(positions, np.intp)
        adjacency = self.adjacency[keep][:, keep]
        adjacency.sort_indices()
        attributes = {key: [row[i] for i in keep] for key, row in self.attributes.items()}
        return Network(tuple(self.nodes[i] for i in keep), adjacency, self.directed, attributes)

    def undirected(self) -> "Network":
        """Return the network without directions. Two opposite arcs keep the stronger weight."""
        if not self.directed:
            return self
        merged = Network.from_edges(self.nodes, *self.edges())
        return attrs.evolve(self, adjacency=merged.adjacency, directed=False)

    def unweighted(self) -> "Network":
        """Return the network with every weight set to 1."""
        if not self.weighted:
            return self
        adjacency = self.adjacency.copy()
        adjacency.data[:] = 1
        return attrs.evolve(self, adjacency=adjacency)

    def summary(self) -> str:
        """Say in one line what the network holds, and what reading it changed."""
        facts = [
            counted(self.n_nodes, "node"),
            counted(self.n_edges, "arc" if self.directed else "edge"),
            "directed" if self.directed else "undirected",
            "signed" if self.signed else "weighted" if self.weighted else "unweighted",
        ]
        if self.n_components > 1:
            facts.append(counted(self.n_components, "component"))
        if isolated := int((np.bincount(self.components) == 1).sum()):
            facts.append(counted(isolated, "isolated node"))
        return "; ".join([", ".join(facts), *self.notes])

    def __repr__(self) -> str:
        return f"<Network: {self.summary()}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        same_frame = (self.nodes, self.directed) == (other.nodes, other.directed)
        return same_frame and not (self.adjacency != other.adjacency).nnz


def counted(count: int, noun: str) -> str:
    """Return "1 node" or "2,000 nodes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _distinct(nodes: Iterable[Hashable]) -> tuple[Hashable, ...]:
    names = tuple(nodes)
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise MultiscaleError(f"Two nodes are named {repeated!r}. Give each its own name.")
    return names


def _require_finite(
    names: Sequence[Hashable], tails: Integers, heads: Integers, weights: Floats
) -> None:
    for bad in np.flatnonzero(~np.isfinite(weights))[:1]:
        raise MultiscaleError(
            f"The edge from {names[tails[bad]]!r} to {names[heads[bad]]!r} has weight "
            f"{weights[bad]}. Give it a finite weight, or remove it."
        )


def _strongest(n: int, tails: Integers, heads: Integers, weights: Floats) -> Sparse:
    """Return the matrix that holds, of each edge's repeats, the weight furthest from 0."""
    index = np.int32 if max(n, 2 * len(tails)) < 2**31 else np.int64
    matrix = sp.csr_array((weights, (tails.astype(index), heads.astype(index))), shape=(n, n))
    if matrix.nnz == len(weights):
        return matrix
    # SciPy added the repeats up. Its entries are in the order of the sorted keys.
    if weights.min() == weights.max():
        matrix.data[:] = weights[0]
        return matrix
    keys = tails.astype(np.int64) * n + heads
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    high, low = (pick.reduceat(weights[order], starts) for pick in (np.maximum, np.minimum))
    matrix.data[:] = np.where(high >= -low, high, low)
    return matrix


def _is_symmetric(matrix: Sparse) -> bool:
    excess = abs(matrix - matrix.T) - SYMMETRY_TOLERANCE * abs(matrix)
    return not (excess.data > 0).any()
