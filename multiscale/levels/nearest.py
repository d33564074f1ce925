"""Finding a partition with a given number of communities."""

import warnings
from collections.abc import Callable

import numpy as np

from multiscale.contracts import Detector
from multiscale.engine.ordering import Ordering
from multiscale.engine.scale_range import scale_at
from multiscale.engine.settings import whole_number
from multiscale.engine.solver import Job, Solver
from multiscale.errors import MultiscaleError
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.sweep import Sweep
from multiscale.registry import resolve
from multiscale.selection.ties import dust

HALVINGS = 10


Count = Callable[[Partition], int]


def nearest_partition(sweep: Sweep, n_communities: int) -> Partition:
    """Return a partition with this many communities or, with a warning, the closest."""
    wanted = whole_number("n_communities", n_communities, 1)
    found, count, detector = list(sweep.partitions), _counter(sweep.network), _detector(sweep)
    if wanted not in map(count, found) and detector and sweep.network:
        found += _between(sweep, detector, sweep.network, wanted, count)
    gaps = np.array([abs(count(each) - wanted) for each in found])
    closest = [found[at] for at in np.flatnonzero(gaps == gaps.min())]
    best = max(closest, key=closest.count)
    if gaps.min():
        warnings.warn(
            f"No scale of this sweep gives {wanted:,} communities. "
            f"The closest has {count(best):,}.",
            stacklevel=3,
        )
    return best


def _counter(network: Network | None) -> Count:
    """Return what counts communities as a level does: without the dust."""
    if network is None or not network.n_edges or network.n_components == 1:
        return lambda partition: partition.n_communities
    linked = np.bincount(network.components)[network.components] > 1
    components = network.components[linked]

    def count(partition: Partition) -> int:
        labels = partition.labels[linked]
        return len(np.unique(labels[~dust(labels, components)]))

    return count


def _detector(sweep: Sweep) -> Detector | None:
    if sweep.detector is not None or sweep.imported:
        return sweep.detector  # type: ignore[no-any-return]
    try:
        return resolve(sweep.method, "detector", **sweep.options)
    except MultiscaleError:  # the sweep was saved where a plugin was installed
        return None


def _between(
    sweep: Sweep, detector: Detector, network: Network, wanted: int, count: Count
) -> list[Partition]:
    """Return what the detector finds as it halves the gap in which the count passes `wanted`."""
    gaps = np.flatnonzero(np.diff([count(each) > wanted for each in sweep.partitions]))
    if not gaps.size:
        return []
    fine, coarse = sweep.positions[gaps[0] : gaps[0] + 2].tolist()
    ordering = Ordering.of(network.nodes, network)
    solver, found = Solver(detector, ordering.core(network)), []
    for _ in range(HALVINGS):
        middle = (fine + coarse) / 2
        scales = np.array([scale_at(detector.axis, middle)])
        job = Job(0, range(1), range(sweep.tries or 1), scales, sweep.seed or 0)
        (tries,) = solver.solve(job).labels
        exact = tries[[count(ordering.partition(each)) == wanted for each in tries]]
        best = solver.judge((exact if len(exact) else tries, scales, 0)).labels
        found.append(ordering.partition(best))
        if len(exact):
            break
        fine, coarse = (middle, coarse) if count(found[-1]) > wanted else (fine, middle)
    return found
