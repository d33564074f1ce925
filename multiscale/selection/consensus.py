"""The partition that many tries agree on."""

import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Integers, Labels
from multiscale.model.partition import canonical, intersect
from multiscale.optimize.objective import Objective
from multiscale.selection.ties import TINY, one_hot

# Nodes belong together if this share of the tries says so. Under a half, since a node that is torn
# between several communities should still join one.
QUORUM = 0.3
# Pairs of pieces that may be compared, beyond one for each node.
BUDGET = 50_000


def consensus(tries: Integers, rng: np.random.Generator) -> Labels:
    """Return the partition that keeps together the pairs which the tries keep together."""
    pieces = _pieces(tries)
    member = one_hot(pieces).T.tocsr()
    overlaps = sp.hstack([member @ one_hot(labels) for labels in tries], format="csr")
    # A few stray nodes would link each piece to most others, and decide nothing.
    sizes = np.bincount(pieces)
    overlaps.data[overlaps.data < np.repeat(sizes, np.diff(overlaps.indptr)) / TINY] = 0
    overlaps.eliminate_zeros()
    objective = Objective(overlaps @ overlaps.T / len(tries), sizes)
    found = [objective.optimize(QUORUM, rng) for _ in range(3)]
    return canonical(max(found, key=lambda labels: objective.qualities(labels, QUORUM))[pieces])


def _pieces(tries: Integers) -> Labels:
    """Return sets of nodes that stay together, in as many of the tries as can be afforded."""
    middle = tries[len(tries) // 2]
    coarsest = max(tries, key=lambda labels: np.square(np.bincount(labels)).sum())
    pieces = canonical(middle)
    for labels in tries:
        finer = intersect(pieces, labels)
        home = np.empty(finer.max() + 1, np.intp)
        home[finer] = coarsest
        if np.square(np.bincount(home)).sum() > BUDGET + len(middle):
            break
        pieces = finer
    return pieces
