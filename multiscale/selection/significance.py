"""Testing a partition against networks that are rewired inside the next coarser level."""

import math
from collections.abc import Callable

import attrs
import numpy as np
from scipy.special import exprel, stdtr

from multiscale.engine.solver import NULL_STREAM
from multiscale.model.arrays import Floats, Labels
from multiscale.model.partition import intersect
from multiscale.selection.null import Null
from multiscale.selection.ties import tempered

# A test goes on to the next number of draws while it is close. The first is only for networks of
# so many edges, where a draw is slow and varies little.
DRAWS, MANY_EDGES = (2, 4, 16, 64), 2_000_000


@attrs.frozen
class Draw:
    """One rewiring to make, and the resolution at which to find its best partition."""

    parents: Labels
    resolution: float
    seed: int
    number: int

    def optimum(self, null: Null) -> float:
        """Return the best modularity found."""
        rng = np.random.default_rng([self.seed, NULL_STREAM, self.number])
        objective = null.inside(self.parents).draw(rng).objective()
        return float(objective.qualities(objective.optimize(self.resolution, rng), self.resolution))


@attrs.define
class Tester:
    """Tests partitions of one network against its null, and remembers the p-values."""

    null: Null
    significance: float
    seed: int
    run: Callable[[list[Draw]], list[float]]
    _known: dict[bytes, float] = attrs.Factory(dict)

    def __call__(self, labels: Labels, parents: Labels) -> float:
        """Return the p-value of how the labels divide the parents."""
        key = labels.tobytes() + parents.tobytes()
        if key not in self._known:
            self._known[key] = self._test(intersect(labels, parents), parents)
        return self._known[key]

    def _test(self, labels: Labels, parents: Labels) -> float:
        real = self.null.inside(parents)
        if len(real.pairs) < 2:
            return 1.0
        inside, expected = real.objective().terms(labels)
        weights = tempered(real.pairs.forward, self.null.unit)
        # The number of equal edges that would carry as much information as these weights.
        size = float(np.abs(weights).sum() ** 2 / np.square(weights).sum())
        resolution = 1.0
        if min(weights.min(), real.pairs.backward.min()) >= 0:
            if inside <= 0 or expected >= 1 - 1e-6:
                return 1.0
            resolution = resolution_of(min(inside, 1 - 0.5 / len(weights)), expected)
        observed = inside - resolution * expected
        # Where the best random partition is nearly always the trivial one, a few draws show no
        # spread. It is taken as at least a quarter of the noise in counting the edges inside.
        share = min(max(inside, 0.0), 1.0)
        least_spread = 0.25 * math.sqrt((share * (1 - share) + 1 / size) / size)

        optima: list[float] = []
        for count in DRAWS if len(weights) > MANY_EDGES else DRAWS[1:]:
            draws = [Draw(parents, resolution, self.seed, n) for n in range(len(optima), count)]
            optima += self.run(draws)
            p_value = _tail(observed, np.array(optima), least_spread)
            # A p-value's logarithm is uncertain by about this share.
            doubt = count**-0.5
            least, most = self.significance ** (1 + doubt), self.significance ** (1 - 1.5 * doubt)
            if not least < p_value < most:
                break
        return p_value


def resolution_of(inside: float, expected: float) -> float:
    """Return the fitted resolution, given the share of edges inside and the share by chance."""
    return float(fitted_resolution(inside / expected, max(1 - inside, 1e-9) / (1 - expected)))


def fitted_resolution(inside: Floats | float, outside: float) -> Floats:
    """Return the resolution at which modularity is a block model's likelihood (Newman 2016).

    The arguments are the edge densities within and between communities, relative to chance.
    """
    log_ratio = np.log(inside / outside)
    # The logarithmic mean, in a form that holds where the two are equal.
    mean: Floats = outside * exprel(log_ratio)
    return mean


def _tail(observed: float, draws: Floats, least_spread: float) -> float:
    """Place a value in the Student's t distribution that predicts one more draw."""
    spread = max(float(draws.std(ddof=1)), least_spread) * math.sqrt(1 + 1 / len(draws))
    return float(stdtr(len(draws) - 1, (float(draws.mean()) - observed) / spread))
