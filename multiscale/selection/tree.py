"""Hierarchical clustering of a sweep's partitions that joins only neighbouring scales (eq. 8)."""

from collections.abc import Iterator

import numpy as np

from multiscale.model.distances import Distances


def merge_neighbours(distances: Distances) -> Iterator[list[range]]:
    """Yield each clustering by average linkage, from single scales to one run of them all."""
    runs = [range(index, index + 1) for index in range(len(distances))]

    def gap(left: int) -> float:
        return float(distances.between(runs[left], runs[left + 1]).mean())

    gaps = [gap(left) for left in range(len(runs) - 1)]
    while gaps:
        left = int(np.argmin(gaps))
        yield list(runs)
        del gaps[left]
        runs[left : left + 2] = [range(runs[left].start, runs[left + 1].stop)]
        for changed in range(max(0, left - 1), min(left + 1, len(gaps))):
            gaps[changed] = gap(changed)
    yield runs
