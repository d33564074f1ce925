"""Listing the maximal cliques, on which CFinder and CMC build."""

from typing import Any

import numpy as np

import multiscale as ms
from multiscale.optimize import membership
from multiscale_methods.finders.graphs import Rows, as_igraph
from multiscale_methods.finders.triangles import weight_to_common_neighbours


def maximal_cliques(adjacency: Any, min_size: int, limit: int, finder: str) -> Any:
    """Return the `membership` of the maximal cliques, or refuse if there are too many."""
    # igraph's time grows with the square of the nodes, so it gets only those that may be in a
    # clique: each edge of one lies in enough triangles.
    useful = adjacency.astype(bool)
    useful.data = weight_to_common_neighbours(Rows.of(useful)) / 2 >= min_size - 2
    useful.eliminate_zeros()
    nodes = np.flatnonzero(np.diff(useful.indptr))
    cliques = as_igraph(useful[nodes][:, nodes]).maximal_cliques(
        min=min_size, max_results=limit + 1
    )
    if len(cliques) > limit:
        raise ms.MultiscaleError(
            f"{finder}: the network has more than {limit:,} maximal cliques of {min_size} nodes or "
            "more. Remove its weakest edges, raise the option max_cliques, or use a finder that "
            "lists no cliques, such as persistent."
        )
    names = nodes.tolist()
    groups = sorted(sorted(map(names.__getitem__, clique)) for clique in cliques)
    return membership(groups, adjacency.shape[0])
