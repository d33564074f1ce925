"""Markov clustering (van Dongen 2000), around the steps of the markov_clustering package.

The package's own loop is not used. Its self-loops depend on the unit of the weights, it holds the
whole unpruned square of the matrix, and it is silent when the flow does not settle.
"""

from itertools import pairwise
from typing import Any

import markov_clustering as steps
import numpy as np
import scipy.sparse as sp

import multiscale as ms
from multiscale.optimize import kernel
from multiscale_methods.finders.graphs import Array, Rows, named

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
    """Expand, inflate and prune."""
    n = flow.shape[0]
    pattern, most_entries = flow.astype(bool), np.ones(n)
    for _ in range(expansion - 1):
        most_entries = np.minimum(n, most_entries @ pattern)
    firsts = np.unique(most_entries.cumsum() // BLOCK_ENTRIES, return_index=True)[1]
    columns, blocks = _largest_first(flow), []
    for first, last in pairwise([*firsts, n]):
        block = flow[:, first:last]
        for _ in range(expansion - 2):
            block = flow @ block
        blocks.append(_last_step(columns, block, inflation, pruning))
    return sp.hstack(blocks, format="csc")


def _largest_first(flow: Any) -> Rows:
    """Return the columns of the flow, each with its entries in falling order."""
    starts, nodes, values = Rows.of(flow.T)
    order = np.lexsort((-values, np.repeat(np.arange(len(starts) - 1), np.diff(starts))))
    return Rows(starts, nodes[order], values[order])


def _last_step(flow: Rows, block: Any, inflation: float, pruning: float) -> Any:
    """Return the product of the flow and some columns, inflated and pruned."""
    walkers, n = Rows.of(block.T), block.shape[0]
    # A column's hub is the node in it from which the flow spreads widest.
    reached = walkers.columns.astype(np.int64)
    hubs = np.maximum.reduceat(np.diff(flow.starts)[reached] * n + reached, walkers.starts[:-1]) % n
    order = np.argsort(hubs, kind="stable")
    starts, nodes, values = _spread(flow, walkers, hubs, order, float(inflation), float(pruning))
    return sp.csc_matrix((values, nodes, starts), block.shape)[:, np.argsort(order)]


@kernel
def _spread(
    flow: Rows, walkers: Rows, hubs: Array, order: Array, inflation: float, pruning: float
) -> tuple[Array, Array, Array]:
    """Return the CSC arrays of the new columns, in `order`, which has those of a hub together.

    All neighbours of a hub reach each other through it, mostly by flows that pruning drops. So
    the hub's column is read in full only once, and of the nodes that a column reaches through
    its hub alone, just those that stay are visited.
    """
    n = len(flow.starts) - 1
    sums, from_hub, touched = np.zeros(n), np.zeros(n), np.empty(n + 1, np.int64)
    hub_powers, powers, seen = np.zeros(n), np.zeros(n), np.full(n, -1)
    starts, nodes, values = np.zeros(len(order) + 1, np.int64), [], []
    hub, hub_edges, hub_total = -1, range(0), 0.0
    for place, column in enumerate(order):
        if hubs[column] != hub:
            for edge in hub_edges:
                from_hub[flow.columns[edge]] = hub_powers[flow.columns[edge]] = 0
            hub, hub_total = hubs[column], 0.0
            hub_edges = range(flow.starts[hub], flow.starts[hub + 1])
            for edge in hub_edges:
                node = flow.columns[edge]
                from_hub[node], hub_powers[node] = flow.values[edge], flow.values[edge] ** inflation
                hub_total += hub_powers[node]

        n_touched, to_hub = 0, 0.0
        for entry in range(walkers.starts[column], walkers.starts[column + 1]):
            middle, share = walkers.columns[entry], walkers.values[entry]
            if middle == hub:
                to_hub = share
                continue
            for edge in range(flow.starts[middle], flow.starts[middle + 1]):
                node = touched[n_touched] = flow.columns[edge]
                n_touched += seen[node] != column
                seen[node] = column
                sums[node] += share * flow.values[edge]

        hub_factor = to_hub**inflation
        total, largest = hub_factor * hub_total, 0.0
        for node in touched[:n_touched]:
            powers[node], sums[node] = (sums[node] + to_hub * from_hub[node]) ** inflation, 0
            total += powers[node] - hub_factor * hub_powers[node]
            largest = max(largest, powers[node])
        largest = max(largest, hub_factor * hub_powers[flow.columns[flow.starts[hub]]])
        least = min(largest, pruning * total)  # A column's largest entry always stays.
        for edge in hub_edges:
            node = flow.columns[edge]
            if hub_factor * hub_powers[node] < least:
                break
            if seen[node] != column:
                touched[n_touched], powers[node] = node, hub_factor * hub_powers[node]
                n_touched += 1
        for node in touched[:n_touched]:
            if powers[node] >= least and powers[node] > 0:
                nodes.append(node)
                values.append(powers[node] / total)
        starts[place + 1] = len(nodes)
    return starts, np.array(nodes), np.array(values)
