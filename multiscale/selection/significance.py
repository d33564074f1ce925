"""Testing a partition against randomised networks, given the levels on either side of it."""

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from itertools import islice

import attrs
import numpy as np
from scipy.special import exprel, stdtr

from multiscale.engine.solver import NULL_STREAM
from multiscale.engine.workers import answers
from multiscale.model.arrays import Floats, Labels
from multiscale.model.contingency import Contingency
from multiscale.model.network import Network
from multiscale.model.partition import intersect
from multiscale.selection.null import Null, Pairs

# How many rewirings run side by side.
CHAINS = 2
# Rewirings double until the verdict is clear, up to a number that falls with the network's size.
LEAST_DRAWS, MOST_DRAWS, EDGE_BUDGET = 4, 64, 2_000_000
CLEARLY_SIGNIFICANT, CLEARLY_NOT = 2e-4, 0.25


@attrs.frozen
class Verdict:
    """The chance of a partition this good, and how far it is above the average random one."""

    p_value: float
    excess: float


class Tester:
    """Tests partitions of one network, and remembers the verdicts."""

    def __init__(self, network: Network, seed: int, pool: Executor) -> None:
        self._network, self._seed, self._pool = network, seed, pool
        self._pairs = Pairs.of(network)
        self._verdicts: dict[tuple[bytes, ...], Verdict] = {}

    def __call__(self, labels: Labels, finer: Labels | None, coarser: Labels | None) -> Verdict:
        """Test how the labels group the finer communities, inside the coarser ones."""
        key = tuple(b"" if each is None else each.tobytes() for each in (labels, finer, coarser))
        if key not in self._verdicts:
            parents = self._network.components if coarser is None else coarser
            alone = np.arange(len(labels), dtype=np.int32)
            groups = alone if finer is None else intersect(finer, parents)
            self._verdicts[key] = self._test(intersect(labels, parents), groups, parents)
        return self._verdicts[key]

    def _test(self, labels: Labels, groups: Labels, parents: Labels) -> Verdict:
        null = Null.of(self._pairs, groups, parents)
        if len(null.pairs) < 2:
            return Verdict(1.0, 0.0)
        inside, expected = null.objective().terms(_majority(groups, labels))
        resolution = 1.0
        if not self._network.signed:
            if inside <= 0 or expected >= 1 - 1e-6:
                return Verdict(1.0, 0.0)
            outside = max(1 - inside, 0.5 / len(null.pairs))
            resolution = float(fitted_resolution(inside / expected, outside / (1 - expected)))
        observed = inside - resolution * expected
        # Where the best random partition is nearly always the trivial one, a few draws show no
        # spread. It is taken as at least a quarter of the noise in counting the edges inside.
        share = min(max(inside, 0.0), 1.0)
        least_spread = 0.25 * math.sqrt((share * (1 - share) + 1 / null.size) / null.size)

        chains = [
            _optima(
                null.copy(), np.random.default_rng([self._seed, NULL_STREAM, chain]), resolution
            )
            for chain in range(CHAINS)
        ]
        most = min(MOST_DRAWS, EDGE_BUDGET / len(null.pairs))
        draws: list[float] = []
        while True:
            count = max(1, len(draws) // CHAINS)
            for batch in answers(self._pool, _take, chains, [count] * CHAINS):
                draws += batch
            verdict = _compare(observed, np.array(draws), least_spread)
            clear = not CLEARLY_SIGNIFICANT < verdict.p_value < CLEARLY_NOT
            if verdict.excess < 0 or (len(draws) >= LEAST_DRAWS and (clear or len(draws) >= most)):
                return verdict


def fitted_resolution(inside: Floats | float, outside: float) -> Floats:
    """Return the resolution at which modularity is a block model's likelihood (Newman 2016).

    The arguments are the edge densities within and between communities, relative to chance.
    """
    log_ratio = np.log(inside / outside)
    # The logarithmic mean, in a form that holds where the two are equal.
    mean: Floats = outside * exprel(log_ratio)
    return mean


def _optima(null: Null, rng: np.random.Generator, resolution: float) -> Iterator[float]:
    """Yield the best modularity found on one rewiring after another."""
    null.randomise(rng)  # One more at first, so that nothing is left of the real edges.
    while True:
        null.randomise(rng)
        objective = null.objective()
        yield float(objective.qualities(objective.optimize(resolution, rng), resolution))


def _take(chain: Iterator[float], count: int) -> list[float]:
    return list(islice(chain, count))


def _compare(observed: float, draws: Floats, least_spread: float) -> Verdict:
    """Place a value in the Student's t distribution that predicts one more draw."""
    excess = observed - float(draws.mean())
    spread = max(float(draws.std(ddof=1)), least_spread) * math.sqrt(1 + 1 / len(draws))
    return Verdict(float(stdtr(len(draws) - 1, -excess / spread)), excess)


def _majority(groups: Labels, labels: Labels) -> Labels:
    """Return, for each group, the label that most of its nodes have."""
    table = Contingency.between(groups, labels)
    order = np.lexsort((-table.counts, table.rows))
    firsts = np.unique(table.rows[order], return_index=True)[1]
    return table.columns[order[firsts]].astype(np.int32)
