"""A sweep's tries, on an axis that means the same for every detector."""

from collections.abc import Callable, Hashable, Sequence

import attrs
import numpy as np

from multiscale.engine.ordering import Ordering
from multiscale.engine.scale_range import STEP
from multiscale.model.arrays import Floats, Integers
from multiscale.model.network import Network
from multiscale.model.sweep import Sweep
from multiscale.selection.ties import Ties


@attrs.frozen
class Ladder:
    """Rungs from fine to coarse, each with the tries at one scale of a sweep.

    Attributes
    ----------
    positions
        Where each rung stands. A width of 0.7 is about a doubling of modularity's resolution.
    origins
        The index of each rung's scale in the sweep.
    """

    positions: Floats
    origins: Integers
    _tries: tuple[Integers, ...]
    _linked: Integers

    @classmethod
    def of(cls, sweep: Sweep, ordering: Ordering, ties: Ties | None) -> "Ladder":
        """Arrange the tries of a sweep."""
        tries = sweep.all_tries or tuple(each.labels[None] for each in sweep.partitions)
        positions = sweep.positions * _stretch(sweep)
        ladder = cls(positions, np.arange(len(sweep)), tries, ordering.linked)
        return ladder._by_modularity(ties) if ties and _counts_clusters(sweep) else ladder

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rung: int) -> Integers:
        """Return a row of labels for each try, over the linked nodes in order."""
        tries: Integers = self._tries[self.origins[rung]]
        return tries.take(self._linked, axis=1).astype(np.int32)

    def first_try(self, rung: int) -> Integers:
        """Return the labels of one try."""
        labels: Integers = self._tries[self.origins[rung]][0]
        return labels.take(self._linked).astype(np.int32)

    def nearest(self, position: float) -> int:
        """Return the rung that is nearest to a position."""
        return int(np.abs(self.positions - position).argmin())

    def around(self, rung: int) -> range:
        """Return a rung with its neighbours, where those are close."""
        close = np.flatnonzero(np.abs(self.positions - self.positions[rung]) < 2.5 * STEP)
        return range(max(rung - 1, close[0]), min(rung + 1, close[-1]) + 1)

    def _by_modularity(self, ties: Ties) -> "Ladder":
        """Give each resolution the scale whose partitions have the highest modularity there.

        A detector that is told the number of clusters changes at every step, so nothing lasts on
        its own axis.
        """
        terms = [[ties.modularity.terms(each) for each in self[rung]] for rung in range(len(self))]
        inside, expected = np.mean(terms, axis=1).T
        # No partition is best at a resolution above the number of nodes, or below its inverse.
        reach = np.ceil(np.log(len(self._linked)) / STEP)
        positions = STEP * np.arange(-reach, reach + 1)
        origins = np.argmax(inside - np.exp(-positions)[:, None] * expected, axis=1)
        # The ends of the sweep are best by default for ever after, which shows nothing.
        shown = np.flatnonzero((origins != origins[0]) & (origins != origins[-1]))
        if not shown.size:
            return self
        kept = slice(shown[0] - 1, shown[-1] + 2 + len(origins) * (inside[origins[-1]] > 0.999))
        return attrs.evolve(self, positions=positions[kept], origins=origins[kept])


def arranged(
    sweep: Sweep, order: Callable[[Sequence[Hashable], Network | None], Ordering]
) -> tuple[Ordering, Network | None, Ties | None, Ladder]:
    """Order a sweep's nodes, and return the network, ties and tries of the linked ones.

    A network without edges tells no more than none.
    """
    network = sweep.network if sweep.network and sweep.network.n_edges else None
    ordering = order(sweep.nodes, network)
    core = ordering.core(network) if network else None
    ties = Ties.of(core) if core else None
    return ordering, core, ties, Ladder.of(sweep, ordering, ties)


def _counts_clusters(sweep: Sweep) -> bool:
    return bool(sweep.discrete) or np.array_equal(sweep.n_communities, sweep.scales.round())


def _stretch(sweep: Sweep) -> float:
    """Return the factor that slows an axis down to modularity's pace.

    There the number of communities falls by at most a factor of e per unit. Some detectors, like
    the map equation, go from fine to coarse in a much shorter part of their axis.
    """
    counts, length = sweep.n_communities, np.ptp(sweep.positions)
    usual = float(np.log(counts.max() / counts.min()))
    return float(usual / length) if usual > length > 0 else 1.0
