"""The selection rule as Jiao and Jin (2019) print it: the clustering that minimises F (eq. 7)."""

import attrs
import numpy as np

from multiscale.model.arrays import Floats
from multiscale.model.distances import Distances
from multiscale.model.level import Candidate
from multiscale.model.partition import Partition
from multiscale.model.sweep import Sweep
from multiscale.selection.candidates import confidence_in, describe, keep
from multiscale.selection.tree import merge_neighbours

LEAST_SHARE = 0.05


def objective(matrix: Floats, runs: list[range]) -> float:
    """Return F: the distance summed within a cluster over that between two, each on average."""
    starts, sizes = [run.start for run in runs], np.array([len(run) for run in runs])
    sums = np.add.reduceat(np.add.reduceat(matrix, starts, axis=0), starts, axis=1)
    within = float(sums.diagonal().mean())
    between = float((sums / np.outer(sizes, sizes))[np.triu_indices(len(runs), 1)].mean())
    return within / between if within else 0.0


def paper_rule(sweep: Sweep, distances: Distances) -> tuple[list[Candidate], Floats]:
    """Return a candidate for each cluster at F's minimum, and F for 2, 3, ... clusters."""
    matrix = distances.between(range(len(sweep)), range(len(sweep)))
    whole, *clusterings = reversed(list(merge_neighbours(distances)))
    curve = np.array([objective(matrix, runs) for runs in clusterings])
    # Where nothing changes there is one plateau, however it is cut.
    best = clusterings[int(np.argmin(curve))] if matrix.any() else whole
    return [_judged(sweep, describe(sweep, run, distances.medoid(run))) for run in best], curve


def _judged(sweep: Sweep, candidate: Candidate) -> Candidate:
    if reason := _triviality(sweep, candidate.partition):
        return attrs.evolve(candidate, reason=reason)
    run = range(*candidate.span)
    coverage = f"covers {len(run)} of {len(sweep)} scales"
    if len(run) < LEAST_SHARE * len(sweep):
        return attrs.evolve(candidate, reason=f"{coverage}, under {LEAST_SHARE:.0%}")
    plateau = [sweep.partitions[index].labels for index in run]
    confidence = confidence_in(candidate.partition.labels, plateau)
    if sweep.node_agreement is not None:
        confidence = (confidence + sweep.node_agreement[run].mean(axis=0, dtype=np.float64)) / 2
    return keep(candidate, coverage, confidence)


def _triviality(sweep: Sweep, partition: Partition) -> str | None:
    """Say why a partition can never be a level, if it cannot."""
    if partition.n_communities == 1:
        return "one community"
    if partition.sizes[0] == 1:
        return "every node is alone"
    if sweep.network is not None and partition == Partition(sweep.network.components, sweep.nodes):
        return "the connected components"
    return None
