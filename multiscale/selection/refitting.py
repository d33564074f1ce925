"""Where to sharpen: inside a level whose communities mix as those of a block model do."""

from itertools import combinations

import attrs
import numpy as np

from multiscale.engine.workers import Workers
from multiscale.model.arrays import Integers, Labels
from multiscale.model.partition import intersect, typical_size
from multiscale.optimize.overlap import adjusted_rand
from multiscale.selection.curve import Curve
from multiscale.selection.evidence import Evidence
from multiscale.selection.peak import FIRM, ROBUST, SAME, Peak
from multiscale.selection.significance import REPEATS
from multiscale.selection.ties import LEAST_SIZE, Ties

# A block model suits borders that are less local than this.
MIXED_BORDERS = 0.02


@attrs.frozen
class Refitter:
    """Fits block models from several tries, and trusts one that they all lead to."""

    evidence: Evidence
    ties: Ties
    pool: Workers[Evidence]

    def sharpened(self, peaks: list[Peak], curve: Curve) -> list[Peak]:
        """Refit the peaks inside each level of blocks, and look for one hidden in the finest."""
        parent = None
        for peak in reversed([each for each in peaks if each.objection in (None, "unsteady")]):
            if parent and self._is_blocks(parent):
                fitted = self._fitted(list(self.evidence.ladder.around(peak.rung)), parent.labels)
                if fitted is not None and _is_mended(peak.labels, fitted):
                    peak.labels, peak.sharpened, peak.objection = fitted, True, None
            parent = parent if peak.objection else peak
        hidden = self._hidden(parent, curve) if parent and self._is_blocks(parent) else None
        return sorted([*peaks, hidden], key=lambda peak: peak.rung) if hidden else peaks

    def _hidden(self, parent: Peak, curve: Curve) -> Peak | None:
        """Fit from the rungs at which the parent has begun to break up, but not yet crumbled."""
        ladder, finer = self.evidence.ladder, range(parent.rung)
        likeness = np.array([adjusted_rand(ladder.first_try(at), parent.labels) for at in finer])
        rungs = np.flatnonzero((likeness > 1 - SAME) & (likeness < ROBUST)).tolist()
        fitted = self._fitted(rungs, parent.labels) if rungs else None
        if fitted is None:
            return None
        rung = max(finer, key=lambda at: adjusted_rand(ladder.first_try(at), fitted))
        return attrs.evolve(Peak.on(curve, rung, fitted), sharpened=True)

    def _is_blocks(self, peak: Peak) -> bool:
        return peak.robustness >= FIRM and self.ties.border_locality(peak.labels) <= MIXED_BORDERS

    def _fitted(self, rungs: list[int], parents: Labels) -> Labels | None:
        """Return the block model that tries at these rungs lead to, if all lead to the same."""
        starts = [
            (n, rungs[(2 * n + 1) * len(rungs) // (2 * REPEATS)], parents) for n in range(REPEATS)
        ]
        fits: list[Labels] = []
        # Half of the fits are enough to give up on.
        for batch, needed in ((starts[1::2], ROBUST), (starts[::2], SAME)):
            fits += self.pool.all(Evidence.fit, batch)
            agreement = np.mean([_likeness_inside(*two, parents) for two in combinations(fits, 2)])
            labels = self.evidence.agreed(np.array(fits))
            is_block_like = self.ties.border_locality(labels) <= MIXED_BORDERS
            if agreement < needed or not is_block_like or typical_size(labels) < LEAST_SIZE:
                return None
        return self.ties.without_crumbs(labels)


def _is_mended(labels: Labels, fitted: Labels) -> bool:
    """Whether a fit is a version of these labels, and differs by more than a few nodes."""
    likeness = adjusted_rand(labels, fitted)
    return likeness > ROBUST and bool(likeness < FIRM or labels.max() != fitted.max())


def _likeness_inside(a: Labels, b: Labels, parents: Labels) -> float:
    """Return the adjusted Rand index among the pairs of nodes that share a parent."""
    first, second, both, possible = map(_pairs, (a, b, intersect(a, b), parents))
    expected = first * second / possible
    room = (first + second) / 2 - expected
    return (both - expected) / room if room > 0 else 0.0


def _pairs(labels: Integers) -> float:
    sizes = np.bincount(labels)
    return float((sizes * (sizes - 1)).sum())
