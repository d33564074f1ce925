"""A second opinion on a sweep that cannot show its own robustness.

One try at each scale agrees with itself, whatever the network. And a few scales show no curve.
So the network is swept again with modularity, where the partitions lie.
"""

import attrs
import numpy as np

from multiscale.engine.workers import Workers
from multiscale.selection.curve import GAP, Curve, measure_rung
from multiscale.selection.evidence import Evidence
from multiscale.selection.ladder import Ladder
from multiscale.selection.peak import FIRM, Peak
from multiscale.selection.significance import resolution_of
from multiscale.selection.ties import Ties


def cross_checked(
    peaks: list[Peak], ties: Ties, evidence: Evidence, pool: Workers[Evidence], *, alone: bool
) -> list[Peak]:
    """Return the peaks, no more robust than modularity's tries are where they are most like them.

    Peaks that stand `alone`, without a curve, take that likeness as their own robustness.
    """
    terms = [ties.modularity.terms(peak.labels) for peak in peaks]
    fitted = [-np.log(resolution_of(*each)) for each in terms if 0 < each[1] < min(each[0], 0.999)]
    if not fitted:
        return peaks
    # A level with communities inside its own holds far below its fitted resolution.
    positions = GAP * np.arange(round(min(fitted) / GAP) - 3, round(max(fitted) / GAP) + 10)
    tries = pool.all(Evidence.fresh_tries, positions.tolist())
    ladder = Ladder(positions, np.arange(len(tries)), tuple(tries), np.arange(tries[0].shape[1]))
    rungs = [measure_rung(ladder, at, evidence.likeness, ties) for at in range(len(ladder))]
    curve = Curve.of(positions, rungs)

    def checked(peak: Peak) -> Peak:
        alike = np.array([np.mean([evidence.likeness(peak.labels, b) for b in a]) for a in tries])
        control = Peak.on(curve, int(np.argmax(alike * np.sqrt(curve.robustness))), peak.labels)
        # The most alike rung may lie at the end of a long plateau.
        control.endurance = float(curve.endurance[alike >= FIRM * alike.max()].max(initial=0))
        if alone:
            robustness = min(control.robustness, max(float(alike[control.rung]), 0.0))
            return attrs.evolve(control, rung=peak.rung, robustness=robustness)
        robustness = min(peak.robustness, control.robustness)
        return attrs.evolve(peak, robustness=robustness, endurance=control.endurance)

    return [checked(peak) for peak in peaks]
