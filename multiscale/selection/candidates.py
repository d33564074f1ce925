"""Turning a run of scales into a candidate, and a candidate into a level."""

import attrs
import numpy as np

from multiscale.model.arrays import Floats, read_only
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate, Level
from multiscale.model.sweep import Sweep
from multiscale.optimize.overlap import mean_overlaps


def describe(sweep: Sweep, run: range, representative: int) -> Candidate:
    """Return the candidate for a run of scales, not yet judged."""
    ends = sweep.scales[run.start], sweep.scales[run.stop - 1]
    return Candidate(
        partition=sweep.partitions[representative],
        scale=float(sweep.scales[representative]),
        scale_range=(float(min(ends)), float(max(ends))),
        span=(run.start, run.stop),
        persistence=width(sweep.positions, run),
        at_edge=run.start == 0 or run.stop == len(sweep),
        agreement=None if sweep.agreement is None else float(sweep.agreement[run].max()),
    )


def width(positions: Floats, run: range) -> float:
    """Return a run's width on the axis. It reaches halfway to the scales on either side."""
    before, after = max(run.start - 1, 0), min(run.stop, len(positions) - 1)
    low = (positions[before] + positions[run.start]) / 2
    high = (positions[run.stop - 1] + positions[after]) / 2
    return float(high - low)


def is_testable(sweep: Sweep) -> bool:
    """Whether there are edges against which to test the sweep's partitions."""
    return sweep.network is not None and sweep.network.n_edges > 0


def triviality(sweep: Sweep, partition: Partition) -> str | None:
    """Say why a partition can never be a level, if it cannot."""
    if partition.n_communities == 1:
        return "one community"
    if partition.sizes[0] == 1:
        return "every node is alone"
    if sweep.network is not None and partition == Partition(sweep.network.components, sweep.nodes):
        return "the connected components"
    return None


def drop(candidate: Candidate, reason: str) -> Candidate:
    """Return the candidate with the reason why it is no level."""
    return attrs.evolve(candidate, reason=reason)


def keep(sweep: Sweep, candidate: Candidate, reason: str, sharpened: bool = False) -> Level:
    """Return the candidate as a level, with each node's confidence."""
    run = range(*candidate.span)
    plateau = [sweep.partitions[index].labels for index in run]
    confidence = mean_overlaps(candidate.partition.labels, plateau).astype(np.float64)
    if sweep.node_agreement is not None:
        confidence = (confidence + sweep.node_agreement[run].mean(axis=0, dtype=np.float64)) / 2
    judged = attrs.asdict(attrs.evolve(candidate, reason=reason), recurse=False)
    return Level(**judged, confidence=read_only(confidence), sharpened=sharpened)
