"""Mending a level whose communities differ too much in size for any one scale to hold them all.

At one resolution the large communities split before the small ones part. So each community is
fitted a density of its own, as in a degree-corrected block model. Optimising at the matching
resolutions finds the splits and mergers. Then doubtful nodes are shared between communities, which
dissolves the fragments that hard labels fit to noise.
"""

import attrs
import numpy as np
from numpy.typing import ArrayLike

from multiscale.model.arrays import Floats, Labels, Sparse
from multiscale.model.partition import canonical, intersect
from multiscale.optimize.graph import Graph
from multiscale.optimize.objective import Objective
from multiscale.selection.significance import fitted_resolution
from multiscale.selection.softening import SLOTS, update_shares
from multiscale.selection.ties import ROUNDS, Ties, within

# Densities fitted to a partition overrate it. Resolutions and evidence are cut to this share.
TRUST = 0.87


def sharpen(ties: Ties, labels: Labels, parents: Labels, rng: np.random.Generator) -> Labels:
    """Return the partition fitted anew inside its parents."""
    flow, labels = within(ties.matrix, parents), intersect(labels, parents)
    if not flow.nnz:
        return labels
    flow.data /= flow.data.mean()
    strengths = flow.sum(axis=1)
    masses = strengths / np.sqrt(np.maximum(np.bincount(parents, strengths), 1e-300))[parents]
    model = BlockModel(flow, masses)
    return model.soften(model.reoptimise(labels, rng))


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
        # Each density is drawn towards the mean, as if its community had one more node at that.
        prior = whole / len(self.masses)
        inner = (inside + prior) / (expected + prior * expected.sum() / inside.sum())
        return inner, (whole - inside.sum()) / (whole - expected.sum())

    def reoptimise(self, labels: Labels, rng: np.random.Generator) -> Labels:
        """Alternate between fitting each community a resolution and optimising at those."""
        for _ in range(2):
            fit = self.densities(self._inside(labels), np.bincount(labels, self.masses))
            if fit is None:
                break
            resolutions = TRUST * fitted_resolution(*fit)
            objective = Objective(self.flow, self.masses * np.sqrt(resolutions[labels]))
            tries = [objective.optimize(1, rng, start) for start in (labels, None)]
            labels = canonical(tries[np.argmax([objective.qualities(each, 1) for each in tries])])
        return labels

    def soften(self, labels: Labels) -> Labels:
        """Return each node's likeliest community, once the shares of all nodes have settled."""
        choices, shares = np.tile(labels[:, None], SLOTS), np.zeros((len(labels), SLOTS))
        shares[:, 0] = 1
        edges = self.flow.indptr.astype(np.uint32), self.flow.indices.astype(np.uint32)
        graph, inside = Graph(*edges, self.flow.data, self.masses), self._inside(labels)
        for _ in range(ROUNDS):
            held = (shares * self.masses[:, None]).ravel()
            fit = self.densities(inside, np.bincount(choices.ravel(), held, len(inside)))
            if fit is None:
                break
            inner, between = np.maximum(*fit), fit[1]
            evidence = TRUST * np.log(inner / between), TRUST * (inner - between)
            before, inside = inside, update_shares(graph, choices, shares, *evidence)
            if np.abs(inside - before).sum() < 1e-3 * inside.sum():
                break
        return canonical(choices[:, 0])

    def _inside(self, labels: Labels) -> Floats:
        return np.bincount(labels, within(self.flow, labels).sum(axis=1)).astype(float)
