"""The default rule: the robust peaks that beat chance, given the levels on either side."""

from itertools import combinations

import attrs

from multiscale.engine.workers import Workers
from multiscale.model.arrays import Labels
from multiscale.model.partition import canonical, typical_size
from multiscale.model.verdicts import FEW_SCALES
from multiscale.optimize.overlap import adjusted_rand
from multiscale.selection.control import cross_checked
from multiscale.selection.curve import Curve
from multiscale.selection.evidence import Evidence
from multiscale.selection.mergers import merger_p_value
from multiscale.selection.null import Null
from multiscale.selection.peak import FIRM, ROBUST, SAME, Peak
from multiscale.selection.refitting import Refitter
from multiscale.selection.significance import Tester
from multiscale.selection.ties import LEAST_SIZE, Ties, is_one_community

# Borders more local than the first may be cuts through a continuum. They mark a gap if their
# sharpness, times their endurance, reaches the second.
LOCAL_BORDERS, LEAST_GAP = 0.125, 0.31


@attrs.frozen
class Rule:
    """The steps from tries to levels."""

    evidence: Evidence
    pool: Workers[Evidence]
    significance: float

    def apply(self) -> tuple[Curve, list[Peak]]:
        """Return the curve, and its peaks from fine to coarse, each with its verdict."""
        evidence, ladder, ties = self.evidence, self.evidence.ladder, self.evidence.ties
        curve = Curve.of(ladder.positions, self.pool.all(Evidence.measures, range(len(ladder))))
        is_short = len(ladder) < FEW_SCALES and ties is not None
        rungs = list(range(len(ladder))) if is_short else curve.peaks(FIRM)
        windows = [[rung] if is_short else ladder.around(rung) for rung in rungs]
        found = zip(rungs, self.pool.all(Evidence.agreed_at, windows), strict=True)
        peaks = [Peak.on(curve, rung, labels) for rung, labels in found]
        if ties and (is_short or len(ladder[0]) == 1):
            peaks = cross_checked(peaks, ties, evidence, self.pool, alone=is_short)
        for peak in peaks:
            peak.objection = self._objection(peak)
        self._drop_repeats(peaks)
        if ties and not is_short and not evidence.signed:
            peaks = Refitter(evidence, ties, self.pool).sharpened(peaks, curve)
            self._drop_repeats(peaks)
        if evidence.null is not None:
            self._test(_standing(peaks), evidence.null)
        return curve, peaks

    def _objection(self, peak: Peak) -> str | None:
        """Say why a peak is not worth testing. If it is, clear it of crumbs."""
        ties, size = self.evidence.ties, typical_size(peak.labels)
        if size < LEAST_SIZE:
            return "tiny"
        if ties:
            peak.labels = ties.without_crumbs(peak.labels)
        if is_one_community(peak.labels):
            return "trivial"
        # A node's few nearest neighbours stay with it in any network, so small groups need more.
        if peak.robustness < min(FIRM, ROBUST + (1 - ROBUST) * LEAST_SIZE / size):
            return "unsteady"
        return "continuum" if ties and _cuts_a_continuum(peak, ties) else None

    def _drop_repeats(self, peaks: list[Peak]) -> None:
        ranked = sorted(_standing(peaks), key=lambda peak: (not peak.sharpened, -peak.appeal))
        for better, worse in combinations(ranked, 2):
            # A passing stage beside a level must differ from it more than a lasting one need.
            same = ROBUST + (SAME - ROBUST) * worse.endurance
            if not better.objection and self.evidence.likeness(better.labels, worse.labels) >= same:
                worse.objection = "repeat"

    def _test(self, levels: list[Peak], null: Null) -> None:
        """Drop the least appealing level that fails given its neighbours, until none does."""
        tester = Tester(
            null,
            self.significance,
            self.evidence.seed,
            lambda draws: self.pool.all(Evidence.optimum, draws),
        )
        arcs, modes = null.arcs(), null.modes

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


def _cuts_a_continuum(peak: Peak, ties: Ties) -> bool:
    """Whether the borders are local, and either shift with the scale or mark no gap."""
    if ties.border_locality(peak.labels) <= LOCAL_BORDERS:
        return False
    return peak.endurance * ties.border_sharpness(peak.labels) < LEAST_GAP


def _standing(peaks: list[Peak]) -> list[Peak]:
    return [peak for peak in peaks if not peak.objection]
