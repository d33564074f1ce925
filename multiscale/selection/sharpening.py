"""Mending a level whose communities differ too much in size for any one scale to hold them all.

At one resolution the large communities split before the small ones part. So each community is
fitted a density of its own, as in a degree-corrected block model. Optimising at the matching
resolutions finds the splits and mergers. Then doubtful nodes are shared between communities, which
dissolves the fragments that hard labels fit to noise.
"""

import attrs
import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components

from multiscale.engine.solver import SHARPENING_STREAM
from multiscale.model.arrays import Floats, Integers, Labels, Sparse
from multiscale.model.network import Network
from multiscale.model.partition import canonical, intersect
from multiscale.optimize.leiden import Graph
from multiscale.optimize.objective import Objective
from multiscale.selection.significance import fitted_resolution
from multiscale.selection.softening import SLOTS, update_shares

ROUNDS, FRESH_TRIES = 2, 1
# Soft rounds fall from the most to the fewest, so that they read about this many matrix entries.
MOST_SOFT_ROUNDS, FEWEST_SOFT_ROUNDS, SOFT_BUDGET = 30, 6, 6_000_000
# Densities fitted to a partition overrate it. Resolutions and evidence are cut to these shares.
RESTRAINT, TRUST = 0.9, 0.82
# A community's density is drawn towards the mean, as if it had this many more edge ends at that.
PRIOR_ENDS = 10


def sharpen(network: Network, labels: Labels, parents: Labels, seed: int) -> Labels:
    """Return the partition fitted anew inside its parents, with every community connected."""
    flow = _within(network.undirected().adjacency, parents)
    labels = intersect(labels, parents)
    if not flow.nnz:
        return labels
    flow.data /= flow.data.mean()
    strengths = flow.sum(axis=1)
    masses = strengths / np.sqrt(np.maximum(np.bincount(parents, strengths), 1e-300))[parents]
    model = BlockModel(flow, masses)
    labels = model.soften(
        model.reoptimise(labels, np.random.default_rng([seed, SHARPENING_STREAM]))
    )
    return canonical(connected_components(_within(flow, labels), directed=False)[1])


@attrs.frozen
class BlockModel:
    """The edges inside the parents, and masses whose products are what chance expects."""

    flow: Sparse
    masses: Floats

    def densities(self, inside: Floats, totals: ArrayLike) -> tuple[Floats, float] | None:
        """Return the density in each community and that between them, relative to chance.

        They follow from each community's inner flow and mass, unless one side has no edges.
        """
        expected, whole = np.square(totals), self.flow.data.sum()
        if min(inside.sum(), whole - inside.sum(), whole - expected.sum()) < 1:
            return None
        within = (inside + PRIOR_ENDS) / (expected + PRIOR_ENDS * expected.sum() / inside.sum())
        return within, (whole - inside.sum()) / (whole - expected.sum())

    def reoptimise(self, labels: Labels, rng: np.random.Generator) -> Labels:
        """Alternate between fitting each community a resolution and optimising at those."""
        for _ in range(ROUNDS):
            fit = self.densities(self._inside(labels), np.bincount(labels, self.masses))
            if fit is None:
                break
            resolutions = RESTRAINT * fitted_resolution(*fit)
            objective = Objective(self.flow, self.masses * np.sqrt(resolutions[labels]))
            starts = [labels, *[None] * FRESH_TRIES]
            tries = [objective.optimize(1, rng, start) for start in starts]
            labels = canonical(tries[np.argmax([objective.qualities(each, 1) for each in tries])])
        return labels

    def soften(self, labels: Labels) -> Labels:
        """Return each node's likeliest community, once the shares of all nodes have settled."""
        choices, shares = np.tile(labels[:, None], SLOTS), np.zeros((len(labels), SLOTS))
        shares[:, 0] = 1
        edges = self.flow.indptr.astype(np.uint32), self.flow.indices.astype(np.uint32)
        graph, inside = Graph(*edges, self.flow.data, self.masses), self._inside(labels)
        for _ in range(np.clip(SOFT_BUDGET // self.flow.nnz, FEWEST_SOFT_ROUNDS, MOST_SOFT_ROUNDS)):
            held = (shares * self.masses[:, None]).ravel()
            fit = self.densities(inside, np.bincount(choices.ravel(), held, len(inside)))
            if fit is None:
                break
            within, between = np.maximum(*fit), fit[1]
            evidence = TRUST * np.log(within / between), TRUST * (within - between)
            inside = update_shares(graph, choices, shares, *evidence)
        return canonical(choices[:, 0])

    def _inside(self, labels: Labels) -> Floats:
        return np.bincount(labels, _within(self.flow, labels).sum(axis=1)).astype(float)


def _within(matrix: Sparse, labels: Integers) -> Sparse:
    """Return the entries whose row and column have the same label."""
    kept = np.repeat(labels, np.diff(matrix.indptr)) == labels[matrix.indices]
    starts = np.append(0, np.cumsum(kept))[matrix.indptr]
    return sp.csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)
