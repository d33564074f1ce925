"""Which versions of communities are so alike that they count as one."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from multiscale.optimize import kernel
from multiscale_methods.finders.graphs import Array


def similar(members: Any, least_jaccard: float) -> Any:
    """Return a sparse matrix with a 1 for every two rows of a `membership` that are this alike."""
    holders = members.T.tocsr()
    arrays = members.indptr, members.indices, holders.indptr, holders.indices
    starts, nodes, holder_starts, holding = (each.astype(np.int64) for each in arrays)
    ends, columns = _similar(starts, nodes, holder_starts, holding, float(least_jaccard))
    return sp.csr_array((np.ones(len(columns)), columns, ends)).sorted_indices()


@kernel
def _similar(
    starts: Array, nodes: Array, holder_starts: Array, holders: Array, least_jaccard: float
) -> tuple[Array, Array]:
    # Where no community lasts, every node is in many versions. The pairs that share a node are
    # then too many to hold, so each version's are counted and dropped in turn.
    n = len(starts) - 1
    shared, touched = np.zeros(n, np.int32), np.empty(n + 1, np.int64)
    ends, columns = np.zeros(n + 1, np.int64), []
    for version in range(n):
        n_touched = 0
        for node in nodes[starts[version] : starts[version + 1]]:
            for other in holders[holder_starts[node] : holder_starts[node + 1]]:
                touched[n_touched] = other
                n_touched += shared[other] == 0
                shared[other] += 1
        size = starts[version + 1] - starts[version]
        for other in touched[:n_touched]:
            common, shared[other] = shared[other], 0
            # The first test follows from the second, and spares most pairs a look at their size.
            if common / size >= least_jaccard:
                union = size + starts[other + 1] - starts[other] - common
                if common / union >= least_jaccard:
                    columns.append(other)
        ends[version + 1] = len(columns)
    return ends, np.array(columns)
