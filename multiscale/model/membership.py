"""Groups of nodes as a sparse matrix."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Sparse


def membership(groups: Sequence[Collection[int]], n_nodes: int) -> Sparse:
    """Return a matrix with a row per group of node positions, and a 1 for each member.

    Examples
    --------
    >>> membership([{0, 1}, {1, 2}], 3).toarray().tolist()
    [[1, 1, 0], [0, 1, 1]]
    """
    starts = np.cumsum([0, *map(len, groups)])
    nodes = np.fromiter(chain.from_iterable(groups), np.int64, starts[-1])
    matrix = sp.csr_array((np.ones_like(nodes), nodes, starts), (len(groups), n_nodes))
    matrix.sort_indices()
    return matrix
