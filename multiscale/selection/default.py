"""The default rule: the robust peaks that beat chance, given the levels on either side."""

from itertools import combinations

import attrs
import numpy as np

from multiscale.engine.workers import Workers
from multiscale.model.arrays import Integers, Labels
from multiscale.model.partition import canonical, intersect, typical_size
from multiscale.model.verdicts import FEW_SCALES
from multiscale.optimize.overlap import adjusted_rand
from multiscale.selection.curve import Curve, cohesion
from multiscale.selection.evidence import Evidence
from multiscale.selection.mergers import merger_p_value
from multiscale.selection.significance import Tester
from multiscale.selection.ties import LEAST_SIZE

# The least robustness of a level, and that at which it is beyond doubt.
ROBUST, FIRM = 0.6, 0.93
# Where chance alone puts this share of the ties inside, there is one community and a fringe.
LOPSIDED = 0.85
# Partitions this alike are versions of one.
SAME = 0.8
# A block model suits borders less local than the first. Those more local than the second may be
# mere cuts through a continuum.
MIXED_BORDERS, LOCAL_BORDERS = 0.02, 0.125
FITS = 6


@attrs.define(eq=False)
class Peak:
    """A partition on its way to a verdict. `objection` is a key of the verdicts' `OBJECTIONS`."""

    rung: int
    labels: Labels
    robustness: float
    endurance: float
    appeal: float
    sharpened: bool = False
    p_value: float | None = None
    conditional: bool | None = None
    objection: str | None = None

    @classmethod
    def on(cls, curve: Curve, rung: int, labels: Labels) -> "Peak":
        """Return a partition with the curve's values at its rung."""
        values = curve.robustness[rung], curve.endurance[rung], curve.appeal[rung]
        return cls(rung, labels, *map(float, values))  # type: ignore[arg-type]


@attrs.frozen
class Rule:
    """The steps from tries to levels."""

    evidence: Evidence
    pool: Workers[Evidence]
    significance: float

    def apply(self) -> tuple[Curve, list[Peak]]:
        """Return the curve, and its peaks from fine to coarse, each with its verdict."""
        ladder = self.evidence.ladder
        curve = Curve.of(ladder.positions, self.pool.all(Evidence.read, range(len(ladder))))
        is_short = len(ladder) < FEW_SCALES and self.evidence.ties is not None
        peaks = self._each_rung(curve) if is_short else self._peaks(curve)
        for peak in peaks:
            peak.objection = self._objection(peak)
        self._drop_repeats(peaks)
        if not is_short and self.evidence.ties and not self.evidence.signed:
            peaks = self._sharpened(peaks, curve)
            self._drop_repeats(peaks)
        if self.evidence.null is not None:
            self._test(_standing(peaks))
        return curve, peaks

    def _peaks(self, curve: Curve) -> list[Peak]:
        rungs = curve.peaks()
        return [
            Peak.on(curve, rung, labels)
            for rung, labels in zip(rungs, self.pool.all(Evidence.at_peak, rungs), strict=True)
        ]

    def _each_rung(self, curve: Curve) -> list[Peak]:
        """Take every partition of a sweep that is too short for a curve, and seek it afresh."""
        found = [self.evidence.agreed(self.evidence.ladder[at]) for at in range(len(curve.merit))]
        peaks = []
        for rung, robustness in enumerate(self.pool.all(Evidence.found_again, found)):
            inside, expected = cohesion(found[rung], self.evidence.ties)
            appeal = robustness * (inside - expected)
            peaks.append(Peak(rung, found[rung], robustness, robustness**2, appeal))
        return peaks

    def _objection(self, peak: Peak) -> str | None:
        """Say why a peak is not worth testing. If it is, clear it of crumbs."""
        ties, size = self.evidence.ties, typical_size(peak.labels)
        if size < LEAST_SIZE:
            return "tiny"
        if ties:
            peak.labels = ties.without_crumbs(peak.labels)
        if cohesion(peak.labels, ties)[1] > LOPSIDED:
            return "trivial"
        # A node's few nearest neighbours stay with it in any network, so small groups need more.
        if peak.robustness < min(FIRM, ROBUST + (1 - ROBUST) * LEAST_SIZE / size):
            return "unsteady"
        # A cut through a continuum shifts as the scale changes; one along a real gap stays.
        if ties and peak.endurance < SAME and ties.border_locality(peak.labels) > LOCAL_BORDERS:
            return "continuum"
        return None

    def _drop_repeats(self, peaks: list[Peak]) -> None:
        ranked = sorted(_standing(peaks), key=lambda peak: (not peak.sharpened, -peak.appeal))
        for better, worse in combinations(ranked, 2):
            if not better.objection and self.evidence.likeness(better.labels, worse.labels) >= SAME:
                worse.objection = "repeat"

    def _sharpened(self, peaks: list[Peak], curve: Curve) -> list[Peak]:
        """Refit the peaks inside each level of blocks, and look for one hidden in the finest."""
        parent = None
        for peak in reversed([each for each in peaks if each.objection in (None, "unsteady")]):
            if parent and self._is_blocks(parent):
                fitted = self._fitted(list(self.evidence.ladder.around(peak.rung)), parent.labels)
                if fitted is not None and _is_mended(peak.labels, fitted):
                    peak.labels, peak.sharpened, peak.objection = fitted, True, None
            parent = parent if peak.objection else peak
        if parent is None or not self._is_blocks(parent):
            return peaks
        # Where the parent has begun to break up, but has not yet crumbled.
        ladder = self.evidence.ladder
        likeness = np.array(
            [adjusted_rand(ladder[at][0], parent.labels) for at in range(parent.rung)]
        )
        rungs = np.flatnonzero((likeness > 1 - SAME) & (likeness < ROBUST)).tolist()
        fitted = self._fitted(rungs, parent.labels) if rungs else None
        if fitted is None:
            return peaks
        rung = max(range(parent.rung), key=lambda at: adjusted_rand(ladder[at][0], fitted))
        hidden = attrs.evolve(Peak.on(curve, rung, fitted), sharpened=True)
        return sorted([*peaks, hidden], key=lambda peak: peak.rung)

    def _is_blocks(self, peak: Peak) -> bool:
        """Whether a level is firm, and its communities mix as those of a block model do."""
        ties = self.evidence.ties
        assert ties is not None
        return peak.robustness >= FIRM and ties.border_locality(peak.labels) <= MIXED_BORDERS

    def _fitted(self, rungs: list[int], parents: Labels) -> Labels | None:
        """Return the block model that tries at these rungs lead to, if all lead to the same."""
        ties = self.evidence.ties
        assert ties is not None
        starts = [(n, rungs[n * len(rungs) // FITS], parents) for n in range(FITS)]
        fits: list[Labels] = []
        # Two fits are enough to give up on.
        for batch, needed in ((starts[2::3], ROBUST), (starts[::3] + starts[1::3], SAME)):
            fits += self.pool.all(Evidence.fit, batch)
            agreement = np.mean([_likeness_inside(*two, parents) for two in combinations(fits, 2)])
            labels = self.evidence.agreed(np.array(fits))
            is_block_like = ties.border_locality(labels) <= MIXED_BORDERS
            if agreement < needed or not is_block_like or typical_size(labels) < LEAST_SIZE:
                return None
        return ties.without_crumbs(labels)

    def _test(self, levels: list[Peak]) -> None:
        """Drop the least appealing level that fails given its neighbours, until none does."""
        assert self.evidence.null is not None
        tester = Tester(
            self.evidence.null,
            self.significance,
            self.evidence.seed,
            lambda draws: self.pool.all(Evidence.optimum, draws),
        )
        arcs, modes = self.evidence.null.arcs(), self.evidence.null.modes

        def passes(peak: Peak) -> bool:
            padded = [None, *levels, None]
            finer, coarser = padded[levels.index(peak)], padded[levels.index(peak) + 2]
            parents = coarser.labels if coarser else self._root(peak.labels)
            as_merger = (
                merger_p_value(arcs, peak.labels, finer.labels, parents, modes) if finer else 0.0
            )
            # A lesser level does not overrule the best, which is then tested without it.
            peak.conditional = as_merger <= self.significance or peak is not ranked[-1]
            peak.p_value = as_merger if peak.conditional else 0.0
            if peak.p_value <= self.significance:
                peak.p_value = max(peak.p_value, tester(peak.labels, parents))
            return peak.p_value <= self.significance

        ranked = sorted(levels, key=lambda peak: peak.appeal)
        while failed := next((peak for peak in ranked if not passes(peak)), None):
            failed.objection = "chance"
            levels.remove(failed)
            ranked.remove(failed)

    def _root(self, labels: Labels) -> Labels:
        """Return the components or, for a partition that is those, the whole network."""
        components = self.evidence.components
        return canonical(components * (adjusted_rand(labels, components) < SAME))


def _standing(peaks: list[Peak]) -> list[Peak]:
    return [peak for peak in peaks if not peak.objection]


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
