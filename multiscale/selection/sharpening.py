"""Mending a level whose communities differ too much in size for any one scale to hold them all.

At one resolution the large communities split before the small ones part. Here each community is
given the resolution that fits it, and the partition is optimised again until it settles.
"""

import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Labels
from multiscale.model.network import Network
from multiscale.model.partition import canonical, intersect
from multiscale.optimize.objective import Objective
from multiscale.selection.significance import fitted_resolution

SHARPENING_STREAM = 3
ROUNDS, FRESH_TRIES = 4, 2
# A resolution fitted to a community overrates it, and unchecked would split it by chance.
RESTRAINT = 0.8
# A community's density is drawn towards the mean, as if it had this many more edge ends at that.
PRIOR_ENDS = 10


def sharpen(network: Network, labels: Labels, parents: Labels, seed: int) -> Labels:
    """Return the partition re-optimised inside its parents, at a resolution for each community."""
    entries = network.undirected().adjacency.tocoo()
    kept = parents[entries.row] == parents[entries.col]
    tails, heads = entries.row[kept], entries.col[kept]
    weights = entries.data[kept] / entries.data[kept].mean()
    flow = sp.csr_array((weights, (tails, heads)), shape=entries.shape)
    strengths, total = flow.sum(axis=1), weights.sum()
    masses = strengths / np.sqrt(np.maximum(np.bincount(parents, strengths), 1e-300))[parents]

    rng = np.random.default_rng([seed, SHARPENING_STREAM])
    labels = intersect(labels, parents)
    for _ in range(ROUNDS):
        expected = np.bincount(labels, masses) ** 2
        inside = np.bincount(
            labels[tails], weights * (labels[tails] == labels[heads]), len(expected)
        )
        if min(inside.sum(), total - inside.sum(), total - expected.sum()) < 1:
            break
        densities = (inside + PRIOR_ENDS) / (expected + PRIOR_ENDS * expected.sum() / inside.sum())
        between = (total - inside.sum()) / (total - expected.sum())
        resolutions = RESTRAINT * fitted_resolution(densities, between)
        objective = Objective(flow, masses * np.sqrt(resolutions[labels]))
        starts = [labels, *[None] * FRESH_TRIES]
        tries = [objective.optimize(1, rng, start, iterations=2) for start in starts]
        best = canonical(tries[np.argmax([objective.qualities(each, 1) for each in tries])])
        if np.array_equal(best, labels):
            break
        labels = best
    return labels
