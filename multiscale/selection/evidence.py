"""What the default rule works from, and the steps that its workers take."""

from collections.abc import Sequence

import attrs
import numpy as np

from multiscale.contracts import Metric
from multiscale.engine.answers import measure
from multiscale.engine.solver import CONSENSUS_STREAM, SHARPENING_STREAM
from multiscale.model.arrays import Integers, Labels
from multiscale.optimize.overlap import adjusted_rand
from multiscale.selection.consensus import consensus
from multiscale.selection.curve import GAP, Measures, measure_rung
from multiscale.selection.ladder import Ladder
from multiscale.selection.null import Null
from multiscale.selection.sharpening import sharpen
from multiscale.selection.significance import Draw
from multiscale.selection.ties import Ties

# How many fresh tries, or fits of a block model, are set beside each other.
REPEATS = 4


@attrs.frozen
class Evidence:
    """The tries and, where the network is known, its ties, components and null.

    All are over the linked nodes, in an `Ordering`.
    """

    ladder: Ladder
    ties: Ties | None
    null: Null | None
    components: Labels
    signed: bool
    metric: Metric
    seed: int

    def likeness(self, a: Integers, b: Integers) -> float:
        """Return 1 for equal partitions, and about 0 for unrelated ones."""
        if self.metric.name == "ari":
            return adjusted_rand(a, b)
        equal = float(self.metric.kind == "similarity")
        distance = measure(self.metric, a, b) - equal
        by_chance = measure(self.metric, a, np.random.default_rng(0).permutation(b)) - equal
        return 1 - distance / by_chance if by_chance else 0.0

    def measures(self, rung: int) -> Measures:
        """Measure one rung for the curve."""
        return measure_rung(self.ladder, rung, self.likeness, self.ties)

    def tries(self, rungs: Sequence[int]) -> Integers:
        """Return the labels of every try at these rungs."""
        return np.concatenate([self.ladder[rung] for rung in rungs])

    def agreed(self, tries: Integers) -> Labels:
        """Return the consensus of some tries."""
        return consensus(tries, np.random.default_rng([self.seed, CONSENSUS_STREAM]))

    def agreed_at(self, rungs: Sequence[int]) -> Labels:
        """Return the consensus of the tries at these rungs."""
        return self.agreed(self.tries(rungs))

    def fresh_tries(self, position: float) -> Integers:
        """Return the labels of some optimisations of modularity, at a position on its axis."""
        assert self.ties is not None
        rng = np.random.default_rng([self.seed, CONSENSUS_STREAM, round(position / GAP) % 2**32])
        optimize = self.ties.modularity.optimize
        return np.array([optimize(np.exp(-position), rng) for _ in range(REPEATS)])

    def fit(self, request: tuple[int, int, Labels]) -> Labels:
        """Return the block model that one try at a rung leads to, inside the parents."""
        assert self.ties is not None
        number, rung, parents = request
        tries = self.ladder[rung]
        rng = np.random.default_rng([self.seed, SHARPENING_STREAM, number])
        return sharpen(self.ties, tries[number % len(tries)], parents, rng)

    def optimum(self, draw: Draw) -> float:
        """Return the best modularity found in one rewiring."""
        assert self.null is not None
        return draw.optimum(self.null)
