"""Where to sharpen: where communities mix as those of a block model do."""

from itertools import combinations

import attrs
import numpy as np

from multiscale.engine.workers import Workers
from multiscale.model.arrays import Integers, Labels
from multiscale.model.partition import intersect, typical_size
from multiscale.optimize.overlap import adjusted_rand
from multiscale.selection.curve import Curve
from multiscale.selection.evidence import REPEATS, Evidence
from multiscale.selection.peak import FIRM, ROBUST, SAME, Peak
from multiscale.selection.ties import LEAST_SIZE, Ties

# A block model suits borders that are less local than this.
MIXED_BORDERS = 0.01


@attrs.frozen
class Refitter:
    """Fits block models from several tries, and trusts one that they all lead to."""

    evidence: Evidence
    ties: Ties
    pool: Workers[Evidence]

    def sharpened(self, peaks: list[Peak], curve: Curve) -> list[Peak]:
        """Refit the finest peak and those inside a level of blocks, and look for a hidden one."""
        hopeful = [each for each in peaks if each.objection in (None, "unsteady", "continuum")]
        finest = next((each for each in hopeful if each.objection != "unsteady"), None)
        parent = None
        for peak in reversed(hopeful):
            rungs, fitted = list(self.evidence.ladder.around(peak.rung)), None
            if parent and self._is_blocks(parent):
                fitted = self._fitted(rungs, parent.labels, SAME)
            elif peak is finest:
                fitted = self._fitted_alone(rungs, peak)
            if fitted is not None and _is_mended(peak, fitted):
                peak.labels, peak.sharpened, peak.objection = fitted, True, None
            parent = parent if peak.objection else peak
        hidden = self._hidden(parent, curve) if parent and self._is_blocks(parent) else None
        return sorted([*peaks, hidden], key=lambda peak: peak.rung) if hidden else peaks

    def _fitted_alone(self, rungs: list[int], peak: Peak) -> Labels | None:
        """Fit with no parent to show that blocks suit the network, and so ask more of the fit."""
        is_consensus = len(self.evidence.ladder[peak.rung]) > 1
        if is_consensus and self.ties.border_locality(peak.labels) <= MIXED_BORDERS:
            return None  # Misplaced nodes would have made its borders local.
        fitted = self._fitted(rungs, self.evidence.components, (1 + FIRM) / 2)
        return None if fitted is None or fitted.max() < SAME * peak.labels.max() else fitted

    def _hidden(self, parent: Peak, curve: Curve) -> Peak | None:
        """Fit from the rungs at which the parent has begun to break up, but not yet crumbled."""
        ladder, finer = self.evidence.ladder, range(parent.rung)
        likeness = np.array([adjusted_rand(ladder.first_try(at), parent.labels) for at in finer])
        rungs = np.flatnonzero((likeness > 1 - ROBUST) & (likeness < SAME)).tolist()
        fitted = self._fitted(rungs, parent.labels, SAME) if rungs else None
        if fitted is None:
            return None
        rung = max(finer, key=lambda at: adjusted_rand(ladder.first_try(at), fitted))
        return attrs.evolve(Peak.on(curve, rung, fitted), sharpened=True)

    def _is_blocks(self, peak: Peak) -> bool:
        return peak.robustness >= FIRM and self.ties.border_locality(peak.labels) <= MIXED_BORDERS

    def _fitted(self, rungs: list[int], parents: Labels, least: float) -> Labels | None:
        """Return the block model that tries at these rungs lead to, if all lead to the same."""
        starts = [
            (n, rungs[(2 * n + 1) * len(rungs) // (2 * REPEATS)], parents) for n in range(REPEATS)
        ]
        fits: list[Labels] = []
        # Half of the fits are enough to give up on.
        for batch, needed in ((starts[1::2], ROBUST), (starts[::2], least)):
            fits += self.pool.all(Evidence.fit, batch)
            agreement = np.mean([_likeness_inside(*two, parents) for two in combinations(fits, 2)])
            labels = self.evidence.agreed(np.array(fits))
            is_block_like = self.ties.border_locality(labels) <= MIXED_BORDERS
            if agreement < needed or not is_block_like or typical_size(labels) < LEAST_SIZE:
                return None
        return self.ties.without_crumbs(labels)


def _is_mended(peak: Peak, fitted: Labels) -> bool:
    """Whether a fit is a version of the peak, and changes more than a few of its nodes."""
    likeness = adjusted_rand(peak.labels, fitted)
    matters = likeness < FIRM or peak.labels.max() != fitted.max() or peak.objection
    return likeness > ROBUST and bool(matters)


def _likeness_inside(a: Labels, b: Labels, parents: Labels) -> float:
    """Return the adjusted Rand index among the pairs of nodes that share a parent."""
    first, second, both, possible = map(_pairs, (a, b, intersect(a, b), parents))
    expected = first * second / possible
    room = (first + second) / 2 - expected
    return (both - expected) / room if room > 0 else 0.0


def _pairs(labels: Integers) -> float:
    sizes = np.bincount(labels)
    return float((sizes * (sizes - 1)).sum())
