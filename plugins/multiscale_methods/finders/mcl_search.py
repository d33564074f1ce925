"""Markov clustering (van Dongen 2000), from the steps of the markov_clustering package.

The package's own loop is not used. Its self-loops depend on the unit of the weights, it holds the
whole unpruned square of the matrix, and it is silent when the flow does not settle.
"""

from itertools import pairwise
from typing import Any

import markov_clustering as steps
import numpy as np
import scipy.sparse as sp

import multiscale as ms
from multiscale_methods.finders.graphs import named

# Columns are expanded in blocks that can fill about this many entries.
BLOCK_ENTRIES = 5_000_000


def find(
    network: ms.Network,
    *,
    inflation: float,
    expansion: int,
    pruning: float,
    iterations: int,
    min_size: int,
) -> list[ms.Complex]:
    """Return the basins of the settled flow. No node is in two."""
    flow = _walk(network.adjacency)
    for _ in range(iterations):
        previous, flow = flow, _iterate(flow, expansion, inflation, pruning)
        if steps.converged(flow, previous):
            break
    else:
        raise ms.MultiscaleError(
            f"mcl: the flow did not settle in {iterations} iterations. "
            "Raise the option iterations, or inflation."
        )
    found, taken = [], set[int]()
    for cluster in steps.get_clusters(flow.tocsr()):
        members = set(cluster) - taken
        taken |= members
        if len(members) >= min_size:
            found.append(named(network, members))
    return found


def _walk(adjacency: Any) -> Any:
    """Give each node a loop as heavy as its heaviest edge, as the original program does."""
    weights = adjacency / adjacency.data.max()
    loops = weights.max(axis=1).toarray().ravel()
    # The package knows sparse matrices, but not sparse arrays.
    looped = sp.csc_matrix(weights + sp.diags_array(np.where(loops > 0, loops, 1.0)))
    return steps.normalize(looped)


def _iterate(flow: Any, expansion: int, inflation: float, pruning: float) -> Any:
    n = flow.shape[0]
    pattern, most_entries = flow.astype(bool), np.ones(n)
    for _ in range(expansion):
        most_entries = np.minimum(n, most_entries @ pattern)
    firsts = np.unique(most_entries.cumsum() // BLOCK_ENTRIES, return_index=True)[1]
    blocks = []
    for first, last in pairwise([*firsts, n]):
        block = flow[:, first:last]
        for _ in range(expansion - 1):
            block = flow @ block
        blocks.append(_pruned(steps.inflate(block, inflation).tocsc(), pruning))
    return sp.hstack(blocks, format="csc")


def _pruned(block: Any, threshold: float) -> Any:
    """Drop the entries below a threshold, but never a column's largest."""
    largest = np.maximum.reduceat(block.data, block.indptr[:-1])
    block.data[block.data < np.repeat(np.minimum(largest, threshold), np.diff(block.indptr))] = 0
    block.eliminate_zeros()
    return block.copy()  # A copy gives back the room of the dropped entries.
