"""What several finders ask of a graph: its igraph form, its cliques, its triangles."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

import multiscale as ms

Array = Any


class Rows(NamedTuple):
    """A sparse matrix as kernels take it. Row i is ``starts[i]:starts[i + 1]`` of the others."""

    starts: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, matrix: Any) -> "Rows":
        """Fix the types, so that each kernel is compiled once."""
        rows = sp.csr_array(matrix)
        rows.sort_indices()
        return cls(
            rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data.astype(float)
        )


def named(network: ms.Network, positions: Iterable[Any], **facts: Any) -> ms.Complex:
    """Return the complex of the nodes at these positions."""
    return ms.Complex([network.nodes[position] for position in positions], **facts)


def membership(groups: Sequence[Any], n_nodes: int) -> Any:
    """Return a matrix with a row per group of node positions, and a 1 for each member."""
    starts = np.cumsum([0, *map(len, groups)])
    nodes = np.fromiter(chain.from_iterable(groups), np.int32, starts[-1])
    matrix = sp.csr_array((np.ones(len(nodes), np.int8), nodes, starts), (len(groups), n_nodes))
    matrix.sort_indices()
    return matrix


def as_igraph(adjacency: Any) -> Any:
    """Return the graph of a symmetric matrix, without its weights."""
    import igraph

    edges = sp.triu(adjacency, format="coo")
    return igraph.Graph(adjacency.shape[0], np.column_stack([edges.row, edges.col]).tolist())


def maximal_cliques(adjacency: Any, min_size: int, limit: int, finder: str) -> Any:
    """Return the `membership` of the maximal cliques, or refuse if there are too many."""
    cliques = as_igraph(adjacency).maximal_cliques(min=min_size, max_results=limit + 1)
    if len(cliques) > limit:
        raise ms.MultiscaleError(
            f"{finder}: the network has more than {limit:,} maximal cliques of {min_size} nodes or "
            "more. Remove its weakest edges, raise the option max_cliques, or use a finder that "
            "lists no cliques, such as persistent."
        )
    return membership(sorted(map(sorted, cliques)), adjacency.shape[0])
