"""What several finders ask of a graph: its rows for kernels, and its igraph form."""

from collections.abc import Iterable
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


def as_igraph(adjacency: Any) -> Any:
    """Return the graph of a symmetric matrix, without its weights."""
    import igraph

    edges = sp.triu(adjacency, format="coo")
    return igraph.Graph(adjacency.shape[0], np.column_stack([edges.row, edges.col]).tolist())
