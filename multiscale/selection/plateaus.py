"""Finding the runs of scales over which a partition holds, and weeding out the hopeless ones."""

from collections.abc import Callable

import attrs
import numpy as np

from multiscale.model.result import Candidate
from multiscale.model.sweep import Sweep
from multiscale.selection.candidates import describe, is_testable, triviality, width
from multiscale.selection.tree import Distances

# Partitions this close are versions of one.
TOLERANCE = 0.2
# The least strength of a plateau: little where a test follows, more where persistence is all.
LEAST_STRENGTH, LEAST_UNTESTED_STRENGTH = 0.2, 0.5
# A shorter sweep cannot show persistence, so each of its scales is tested.
FEW_SCALES = 12
LEAST_AGREEMENT = 0.6
# How fast the logarithm of the number of communities may fall along an unstretched axis.
FASTEST_PACE = 1.0
# A plateau is ragged if it is weaker than the first, and no partition in it lasts for the second.
RAGGED_STRENGTH, RAGGED_WIDTH = 1.0, 0.5


@attrs.frozen
class Plateau:
    """A candidate, with what is needed to rank it.

    `strength` is its persistence, with each scale counted less the further its partition is from
    the one at `centre`, on the stretched axis. Whether it is `ragged` is judged on the detector's
    own, since stretching makes a passing stage between two levels look firm.
    """

    candidate: Candidate
    centre: int
    strength: float
    ragged: bool


def find_plateaus(sweep: Sweep, distances: Distances) -> list[Plateau]:
    """Divide the sweep into plateaus, strongest first, each around its most central partition."""
    cells = np.array([width(sweep.positions, range(i, i + 1)) for i in range(len(sweep))])
    stretch = _stretch(sweep, cells.sum())
    taken = np.zeros(len(sweep), bool)

    def measure(centre: int) -> tuple[range, float]:
        run = _run_around(
            centre, len(sweep), lambda i: not taken[i] and distances(centre, i) <= TOLERANCE
        )
        closeness = 1 - (distances.between([centre], run)[0] / TOLERANCE) ** 2
        return run, float(cells[run] @ closeness)

    appeal = np.array([measure(centre)[1] for centre in range(len(sweep))])
    if sweep.agreement is not None:
        appeal *= sweep.agreement
    plateaus = []
    for centre in np.argsort(-appeal, kind="stable").tolist():
        if taken[centre]:
            continue
        run, strength = measure(centre)
        taken[run] = True
        if len(run) > 1 or (len(sweep) < FEW_SCALES and is_testable(sweep)):
            middle = distances.medoid(run)
            steady = float(cells[run] @ (distances.between([middle], run)[0] == 0))
            ragged = strength < RAGGED_STRENGTH and steady < RAGGED_WIDTH
            candidate = describe(sweep, run, middle)
            plateaus.append(Plateau(candidate, middle, strength * stretch, ragged))
    return sorted(plateaus, key=lambda plateau: -plateau.strength)


def objection(sweep: Sweep, plateau: Plateau) -> str | None:
    """Say why a plateau is not worth testing, if it is not."""
    candidate = plateau.candidate
    if reason := triviality(sweep, candidate.partition):
        return reason
    sizes = candidate.partition.sizes
    components = np.empty(0) if sweep.network is None else np.bincount(sweep.network.components)
    # Nodes in tiny components had no choice.
    if sizes[sizes < 3].sum() - components[components < 3].sum() > sizes[sizes >= 3].sum():
        return "most nodes are alone or in pairs"
    if not is_testable(sweep):
        return "too short" if plateau.strength < LEAST_UNTESTED_STRENGTH else None
    if plateau.strength < LEAST_STRENGTH and len(sweep) >= FEW_SCALES:
        return "too short"
    # Unrelated partitions into few communities overlap well by chance alone.
    chance = float(np.square(sizes / sizes.sum()).sum())
    needed = chance + LEAST_AGREEMENT * (1 - chance)
    if candidate.agreement is not None and candidate.agreement < needed:
        return f"independent tries disagree (agreement {candidate.agreement:.2f} < {needed:.2f})"
    return None


def _stretch(sweep: Sweep, length: float) -> float:
    """Return the factor that brings an axis of this length to the usual pace.

    Some detectors, like the map equation, go from fine to coarse in a short part of their axis,
    so all their plateaus are narrow.
    """
    counts = sweep.n_communities
    usual = float(np.log(counts.max() / counts.min())) / FASTEST_PACE
    return usual / length if usual > length > 0 else 1.0


def _run_around(centre: int, n_scales: int, belongs: Callable[[int], bool]) -> range:
    start, stop = centre, centre + 1
    while start > 0 and belongs(start - 1):
        start -= 1
    while stop < n_scales and belongs(stop):
        stop += 1
    return range(start, stop)
