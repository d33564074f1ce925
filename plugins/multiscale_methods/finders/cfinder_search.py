"""Clique percolation (Palla et al. 2005), over maximal cliques."""

import numpy as np
import scipy.sparse as sp

import multiscale as ms
from multiscale.optimize import kernel
from multiscale_methods.finders.cliques import maximal_cliques
from multiscale_methods.finders.graphs import Array, Rows, named

# The search gives up after this many steps for each clique that the limit allows.
STEPS_PER_CLIQUE = 10_000


def find(
    network: ms.Network, *, k: int, edge_threshold: float | None, max_cliques: int
) -> list[ms.Complex]:
    """Return the unions of k-cliques that reach each other through k − 1 shared nodes."""
    adjacency = network.adjacency.copy()
    if edge_threshold is not None:
        adjacency.data[adjacency.data < edge_threshold] = 0
        adjacency.eliminate_zeros()
    cliques = maximal_cliques(adjacency, k, max_cliques, "cfinder")
    labels = _percolate(Rows.of(cliques), Rows.of(cliques.T), k, STEPS_PER_CLIQUE * max_cliques)
    if not labels.all():
        raise ms.MultiscaleError(
            f"cfinder: the network's {len(labels):,} maximal cliques overlap too much to compare "
            f"in {STEPS_PER_CLIQUE:,} × max_cliques steps. Lower k, remove the weakest edges, or "
            "raise the option max_cliques."
        )
    clique, node = cliques.nonzero()
    unions = sp.coo_array(
        (np.ones(len(node), bool), (labels[clique] - 1, node)),
        shape=(labels.max(initial=0), network.n_nodes),
    )
    return [named(network, members) for members in unions.tolil().rows]


@kernel
def _percolate(cliques: Rows, index: Rows, k: int, steps: int) -> Array:
    """Label cliques from 1, breadth first; some stay 0 if `steps` run out.

    `index` lists each node's cliques, and is used up.
    """
    n = len(cliques.starts) - 1
    labels, queue = np.zeros(n, np.int32), np.empty(n, np.uint32)
    shared, touched = np.zeros(n, np.int32), np.empty(n + 1, np.uint32)
    ends = index.starts[1:].copy()
    count = head = tail = 0
    for first in range(n):
        if labels[first]:
            continue
        count += 1
        labels[first], queue[tail] = count, first
        tail += 1
        while head < tail:
            clique, n_touched = queue[head], 0
            head += 1
            for node in cliques.columns[cliques.starts[clique] : cliques.starts[clique + 1]]:
                # Cliques that were reached leave the index, so that later searches are short.
                kept = index.starts[node]
                steps -= ends[node] - kept
                for other in index.columns[kept : ends[node]]:
                    if labels[other]:
                        continue
                    index.columns[kept], touched[n_touched] = other, other
                    kept += 1
                    n_touched += shared[other] == 0
                    shared[other] += 1
                    if shared[other] == k - 1:
                        labels[other], queue[tail] = count, other
                        tail += 1
                ends[node] = kept
            for other in touched[:n_touched]:
                shared[other] = 0
            if steps < 0:
                return labels
    return labels
