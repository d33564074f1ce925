"""Turning a run of scales into a candidate, and a candidate into a level."""

from collections.abc import Iterable

import attrs
import numpy as np

from multiscale.model.arrays import Floats, Integers, read_only
from multiscale.model.level import Candidate, Level
from multiscale.model.sweep import Sweep, borders
from multiscale.optimize.overlap import mean_overlaps


def describe(sweep: Sweep, run: range, representative: int) -> Candidate:
    """Return the candidate for a run of scales, not yet judged."""
    ends = sweep.scales[run.start], sweep.scales[run.stop - 1]
    return Candidate(
        partition=sweep.partitions[representative],
        scale=float(sweep.scales[representative]),
        scale_range=(float(min(ends)), float(max(ends))),
        span=(run.start, run.stop),
        persistence=float(np.ptp(borders(sweep.positions)[[run.start, run.stop]])),
        at_edge=run.start == 0 or run.stop == len(sweep),
        agreement=None if sweep.agreement is None else float(sweep.agreement[run].max()),
    )


def confidence_in(labels: Integers, others: Iterable[Integers]) -> Floats:
    """Return how firmly each node belongs to its community, given other partitions."""
    confidence: Floats = mean_overlaps(labels, list(others)).astype(np.float64)
    return confidence


def keep(candidate: Candidate, reason: str, confidence: Floats, sharpened: bool = False) -> Level:
    """Return the candidate as a level."""
    fields = attrs.asdict(attrs.evolve(candidate, reason=reason), recurse=False)
    return Level(**fields, confidence=read_only(confidence), sharpened=sharpened)
