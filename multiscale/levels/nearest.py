"""Finding a partition with a given number of communities."""

import warnings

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

HALVINGS = 10


def nearest_partition(sweep: Sweep, n_communities: int) -> Partition:
    """Return a partition with this many communities or, with a warning, the closest."""
    wanted = whole_number("n_communities", n_communities, 1)
    found = list(sweep.partitions)
    detector = _detector(sweep)
    if wanted not in sweep.n_communities and detector and sweep.network:
        found += _between(sweep, detector, sweep.network, wanted)
    gap = min(abs(each.n_communities - wanted) for each in found)
    closest = [each for each in found if abs(each.n_communities - wanted) == gap]
    best = max(closest, key=closest.count)
    if gap:
        warnings.warn(
            f"No scale of this sweep gives {wanted:,} communities. "
            f"The closest has {best.n_communities:,}.",
            stacklevel=3,
        )
    return best


def _detector(sweep: Sweep) -> Detector | None:
    if sweep.detector is not None or sweep.imported:
        return sweep.detector  # type: ignore[no-any-return]
    try:
        return resolve(sweep.method, "detector", **sweep.options)
    except MultiscaleError:  # the sweep was saved where a plugin was installed
        return None


def _between(sweep: Sweep, detector: Detector, network: Network, wanted: int) -> list[Partition]:
    """Return what the detector finds as it halves the gap in which the count passes `wanted`."""
    gaps = np.flatnonzero(np.diff(sweep.n_communities > wanted))
    if not gaps.size:
        return []
    fine, coarse = sweep.positions[gaps[0] : gaps[0] + 2].tolist()
    ordering = Ordering.of(network.nodes, network)
    solver, found = Solver(detector, ordering.core(network)), []
    for _ in range(HALVINGS):
        middle = (fine + coarse) / 2
        scales = np.array([scale_at(detector.axis, middle)])
        (tries,) = solver.solve(Job(0, range(1), range(sweep.tries or 1), scales, sweep.seed or 0))
        exact = tries[[len(np.unique(each)) + len(ordering.isolated) == wanted for each in tries]]
        best = solver.judge((exact if len(exact) else tries, scales, 0)).labels
        found.append(ordering.partition(best))
        if len(exact):
            break
        fine, coarse = (middle, coarse) if found[-1].n_communities > wanted else (fine, middle)
    return found
