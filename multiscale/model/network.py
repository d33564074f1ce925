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
from multiscale.model.modes import MODE_NAMES, nodes_of_modes
from multiscale.model.repeats import FATES, is_symmetric, merge_repeats
from multiscale.model.wording import counted


@attrs.frozen(eq=False, repr=False)
class Network:
    """Named nodes and the edges between them.

    Get one from `read_network`, `from_edges` or `from_matrix`. All follow one rule: self-loops
    and edges of weight 0 are dropped, and isolated nodes stay. Repeated edges add up, but a list
    in which every edge has its equal mirror is undirected and written both ways, and is not
    doubled.

    A two-mode network, from `from_two_modes` or `with_modes`, has two kinds of node, and every
    edge joins one of each. Its matrix is still square, over the nodes of both modes. While no
    name occurs in both modes, `nodes` are the user's own names. If one does, as user 1 and item 1,
    every node is the pair of its mode's name and its own: ``("user", 1)``, or ``user:1`` as text.
    So `nodes` are always distinct and can key a mapping, and `names` with `modes` always give what
    the user wrote.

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
    modes
        Each node's mode, 0 or 1, in a two-mode network; otherwise None.
    mode_names
        What the two modes are called, such as the titles of an edge list's columns; otherwise None.
    file_name
        The name of the file that it was read from, without the folder; otherwise None.
    layout
        An x and a y for each node, where the input had them, as an AnnData's UMAP; otherwise None.

    Examples
    --------
    >>> Network.from_edges("abc", [0, 0, 1], [1, 1, 2])
    <Network: 3 nodes, 2 edges, undirected, weighted; 1 repeated edge added up>
    """

    nodes: tuple[Hashable, ...]
    adjacency: Sparse
    directed: bool = False
    attributes: Mapping[str, Sequence[Any]] = attrs.Factory(dict)
    notes: tuple[str, ...] = ()
    modes: Labels | None = None
    mode_names: tuple[str, str] | None = None
    file_name: str | None = None
    layout: Floats | None = None

    @classmethod
    def from_edges(
        cls,
        nodes: Iterable[Hashable],
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        directed: bool = False,
        repeats: str | None = None,
    ) -> "Network":
        """Build a network from edges whose ends are positions in `nodes`.

        `repeats` overrules the rule for repeated edges: "sum", "max" (furthest from 0), "mean",
        or "once", which gives every edge the weight 1.
        """
        names = _distinct(nodes)
        index: Any = np.int32 if max(len(names), 2 * np.size(sources)) < 2**31 else np.int64
        tails, heads = np.asarray(sources, index), np.asarray(targets, index)
        values = np.ones(len(tails), bool) if weights is None else np.asarray(weights, np.float64)
        loops = tails == heads
        # A weight of 0 counts in a mean.
        zeros = ~loops & (values == 0) & (repeats != "mean")
        if (dropped := loops | zeros).any():
            tails, heads, values = tails[~dropped], heads[~dropped], values[~dropped]
        _require_finite(names, tails, heads, values)
        half, n_merged, notes = merge_repeats(len(names), tails, heads, values, directed, repeats)
        if not np.isfinite(half.data).all():
            raise MultiscaleError("Repeated edges add up to infinity. Scale the weights down.")
        changes = (
            (n_merged, "repeated edge", FATES[repeats]),
            (int(loops.sum()), "self-loop", "dropped"),
            (int(zeros.sum() + (half.data == 0).sum()), "zero-weight edge", "dropped"),
        )
        half.eliminate_zeros()
        told = [f"{counted(count, noun)} {fate}" for count, noun, fate in changes if count]
        return cls(names, half if directed else half + half.T, directed, notes=(*told, *notes))

    @classmethod
    def from_two_modes(
        cls,
        first: Iterable[Hashable],
        second: Iterable[Hashable],
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        mode_names: tuple[str, str] = MODE_NAMES,
        directed: bool = False,
        repeats: str | None = None,
    ) -> "Network":
        """Build a two-mode network from edges that run from positions in `first` to `second`.

        Examples
        --------
        >>> rated = Network.from_two_modes([1, 2], [1], [0, 1], [0, 0], mode_names=("user", "item"))
        >>> rated.nodes, rated.names, rated.modes.tolist()
        ((('user', 1), ('user', 2), ('item', 1)), (1, 2, 1), [0, 0, 1])
        """
        rows, columns = tuple(first), tuple(second)
        modes = np.repeat([0, 1], [len(rows), len(columns)])
        nodes = nodes_of_modes(rows + columns, modes, mode_names)
        heads = np.asarray(targets, np.int64) + len(rows)
        network = cls.from_edges(nodes, sources, heads, weights, directed=directed, repeats=repeats)
        return network.with_modes(modes, mode_names)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        nodes: Iterable[Hashable] | None = None,
        *,
        directed: bool | None = None,
        repeats: str | None = None,
    ) -> "Network":
        """Build a network from a square matrix. By default an asymmetric one is directed.

        If it is taken as undirected, the stronger of two opposite entries stays, unless `repeats`
        says otherwise.
        """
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
        # A diagonal may hold anything: NaN, or the infinite z of a correlation of 1.
        rows.data[(entries.row == entries.col) & ~np.isfinite(entries.data)] = 0
        rows.eliminate_zeros()
        entries = rows.tocoo()
        _require_finite(names, entries.row, entries.col, entries.data)
        symmetric = is_symmetric(rows)
        if directed is None:
            directed = not symmetric
        if symmetric and not directed:
            entries = sp.triu(entries)
        edges = entries.row, entries.col, entries.data
        return cls.from_edges(names, *edges, directed=directed, repeats=repeats or "max")

    @cached_property
    def names(self) -> tuple[Hashable, ...]:
        """The user's own names: `nodes`, less the names of their modes where those were added."""
        if self.modes is None or self.mode_names is None:
            return self.nodes
        own = tuple(
            node[1]
            for node, mode in zip(self.nodes, self.modes.tolist(), strict=True)
            if isinstance(node, tuple) and len(node) == 2 and node[0] == self.mode_names[mode]
        )
        return own if len(own) == self.n_nodes else self.nodes

    def mode_column(self) -> dict[str, list[str]]:
        """Return the name of each node's mode as a table's column ``mode``; none for one mode."""
        if self.modes is None or self.mode_names is None:
            return {}
        return {"mode": [self.mode_names[mode] for mode in self.modes.tolist()]}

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
        listed = keep.tolist()
        attributes = {key: [row[i] for i in listed] for key, row in self.attributes.items()}
        modes = None if self.modes is None else read_only(self.modes[keep])
        nodes = tuple(map(self.nodes.__getitem__, listed))
        part = Network(nodes, adjacency, self.directed, attributes, (), modes, self.mode_names)
        return part if self.layout is None else attrs.evolve(part, layout=self.layout[keep])

    def with_modes(self, modes: ArrayLike, names: tuple[str, str] = MODE_NAMES) -> "Network":
        """Return the network with each node's mode, 0 or 1. Every edge must join the two."""
        given = np.asarray(modes)
        if given.shape != (self.n_nodes,) or not np.isin(given, (0, 1)).all():
            raise MultiscaleError(f"Give each of the {self.n_nodes:,} nodes the mode 0 or 1.")
        kinds = read_only(given.astype(np.int32))
        tails, heads, _ = self.edges()
        within = np.flatnonzero(kinds[tails] == kinds[heads])
        if within.size:
            tail, head = self.nodes[tails[within[0]]], self.nodes[heads[within[0]]]
            raise MultiscaleError(
                f"The edge from {tail!r} to {head!r} joins two nodes of one mode. Remove it, or "
                "give two_mode=False (--one-mode)."
            )
        return attrs.evolve(self, modes=kinds, mode_names=names)

    def undirected(self, repeats: str = "max") -> "Network":
        """Return the network without directions. By default opposite arcs keep the stronger."""
        if not self.directed:
            return self
        merged = Network.from_edges(self.nodes, *self.edges(), repeats=repeats)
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
        if self.modes is not None and self.mode_names is not None:
            sizes = zip(np.bincount(self.modes, minlength=2), self.mode_names, strict=True)
            facts.append(f"two-mode ({' and '.join(f'{n:,} {name!r}' for n, name in sizes)})")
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
        mine, theirs = (None if n.modes is None else n.modes.tolist() for n in (self, other))
        return same_frame and mine == theirs and not (self.adjacency != other.adjacency).nnz


def _distinct(nodes: Iterable[Hashable]) -> tuple[Hashable, ...]:
    names = tuple(nodes)
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise MultiscaleError(f"Two nodes are named {repeated!r}. Give each its own name.")
    return names


def _require_finite(
    names: Sequence[Hashable], tails: Integers, heads: Integers, weights: Floats
) -> None:
    if not (finite := np.isfinite(weights)).all():
        bad = np.argmin(finite)
        raise MultiscaleError(
            f"The edge from {names[tails[bad]]!r} to {names[heads[bad]]!r} has weight "
            f"{weights[bad]}. Give it a finite weight, or remove it."
        )
