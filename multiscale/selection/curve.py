"""The robustness curve, and its peaks."""

from collections.abc import Callable

import attrs
import numpy as np

from multiscale.model.arrays import Floats, Integers
from multiscale.selection.ladder import Ladder
from multiscale.selection.ties import Ties

Likeness = Callable[[Integers, Integers], float]

# Robustness compares tries that are this far apart on the axis, twice as far, and at one scale.
# Three times as far shows which levels last longest.
GAP = 0.3
GAPS = GAP * np.arange(4)
# How far a peak must rise above its surroundings, as a share of the highest.
PROMINENCE = 0.06


@attrs.frozen
class Measures:
    """How like one rung's tries are to those 0 to 3 gaps coarser, and how much they hold together.

    `inside` is the share of the ties within communities, and `expected` the share by chance.
    """

    likeness: Floats
    midpoints: Floats
    inside: float
    expected: float


def measure_rung(ladder: Ladder, rung: int, likeness: Likeness, ties: Ties | None) -> Measures:
    """Measure one rung. A gap that the sweep cannot show gets NaN."""
    tries, here = ladder[rung], ladder.positions[rung]
    values, midpoints = np.full((2, len(GAPS)), np.nan)
    for at, gap in enumerate(GAPS):
        other = max(ladder.nearest(here + gap), rung + (gap > 0))
        beyond = here + gap > ladder.positions[-1] + GAP / 2
        if beyond or other == len(ladder) or (other == rung and len(tries) == 1):
            continue
        # A try is never compared with itself, since it may have set out from its finer partition.
        others, count = ladder[other], len(tries)
        shifts = range(1, min(count, 1 + count // 4, 5)) or [1]
        pairs = [(tries[i], others[(i + shift) % count]) for i in range(count) for shift in shifts]
        values[at] = np.mean([likeness(*pair) for pair in pairs])
        midpoints[at] = (here + ladder.positions[other]) / 2
    terms = [cohesion(labels, ties) for labels in tries]
    return Measures(values, midpoints, *np.mean(terms, axis=0))


def cohesion(labels: Integers, ties: Ties | None) -> tuple[float, float]:
    """Return the share of the ties that lie within communities, and the share by chance."""
    if ties is None:
        return 1.0, float(np.square(np.bincount(labels) / len(labels)).sum())
    return ties.modularity.terms(labels)


@attrs.frozen
class Curve:
    """Values for each rung.

    Attributes
    ----------
    robustness
        The mean likeness of independent tries, at one scale and up to two gaps apart.
    endurance
        The same, three gaps apart.
    merit
        The likeness of tries one to three gaps apart, weighed by the ties that they hold inside.
        Tiny pieces and one giant community are steady in any network, and have none.
    appeal
        What the best level has most of: endurance, ties inside, and balance.
    """

    positions: Floats
    robustness: Floats
    endurance: Floats
    merit: Floats
    appeal: Floats

    @classmethod
    def of(cls, positions: Floats, rungs: list[Measures]) -> "Curve":
        """Put the measures of all rungs together."""
        values = np.array([each.likeness for each in rungs]).T
        midpoints = np.array([each.midpoints for each in rungs]).T
        by_gap = [
            np.interp(positions, where[known], row[known])
            for row, where, known in zip(values, midpoints, ~np.isnan(values), strict=True)
            if known.any()
        ] or [np.ones(len(positions))]
        inside, expected = np.array([(each.inside, each.expected) for each in rungs]).T
        spread = np.maximum(1 - expected, 1e-9)
        held = np.maximum(inside - expected, 0) / spread
        robustness = np.mean(by_gap[:-1] or by_gap, axis=0).clip(0, 1)
        lasting = np.mean(by_gap[-3:], axis=0)
        endurance = _smoothed(positions, by_gap[-1]).clip(0)
        return cls(
            positions,
            _smoothed(positions, robustness),
            endurance,
            _smoothed(positions, lasting * held * spread**0.25),
            endurance**2 * held**1.5 * spread,
        )

    def peaks(self, firm: float) -> list[int]:
        """Return the rung in the middle of each prominent peak of merit.

        Small, tight groups hold too few ties to show in the merit. So well before its first peak,
        a peak of robustness itself counts too, if it is `firm`.
        """
        peaks = self._middles(self.merit / max(self.merit.max(), 1e-9), PROMINENCE)
        finer = self.positions < self.positions[peaks].min(initial=np.inf) - GAPS[-1]
        summits = self._middles(self.robustness, 2 * PROMINENCE)
        return [rung for rung in summits if finer[rung] and self.robustness[rung] >= firm] + peaks

    def _middles(self, values: Floats, prominence: float) -> list[int]:
        found = []
        for top, height in enumerate(values):
            # The hill reaches as far as the first real fall on either side.
            low = np.flatnonzero(values < height - prominence)
            hill = slice(
                low[low < top].max(initial=-1) + 1, low[low > top].min(initial=len(values))
            )
            if height > prominence and hill.start + values[hill].argmax() == top:
                weights = values[hill] - height + prominence
                middle = np.average(self.positions[hill], weights=weights)
                found.append(int(np.abs(self.positions - middle).argmin()))
        return found


def _smoothed(positions: Floats, values: Floats) -> Floats:
    weights = np.exp(-0.5 * ((positions[:, None] - positions) / (GAP / 3)) ** 2)
    smooth: Floats = (weights * values).sum(axis=1) / weights.sum(axis=1)
    return smooth
