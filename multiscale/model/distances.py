"""The distances between the partitions of a sweep."""

from collections.abc import Callable, Sequence

import numpy as np

from multiscale.model.arrays import Floats, Labels
from multiscale.model.partition import Partition


class Distances:
    """Distances between a sweep's partitions, each measured once and only when asked for."""

    def __init__(
        self, partitions: Sequence[Partition], measure: Callable[[Labels, Labels], float]
    ) -> None:
        numbers: dict[bytes, int] = {}
        self._numbers = [
            numbers.setdefault(partition.labels.tobytes(), index)
            for index, partition in enumerate(partitions)
        ]
        self._partitions, self.measure = partitions, measure
        self._known: dict[tuple[int, int], float] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def __call__(self, i: int, j: int) -> float:
        low, high = sorted((self._numbers[i], self._numbers[j]))
        if low == high:
            return 0.0
        if (low, high) not in self._known:
            first, second = self._partitions[low].labels, self._partitions[high].labels
            self._known[low, high] = self.measure(first, second)
        return self._known[low, high]

    def between(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        """Return the distances between two sets of scales."""
        return np.array([[self(i, j) for j in columns] for i in rows])

    def medoid(self, run: Sequence[int]) -> int:
        """Return the scale whose partition is closest to the others; of equals, the middle one."""
        totals = self.between(run, run).sum(axis=1)
        closest = np.flatnonzero(totals <= totals.min() + 1e-12)
        return run[int(closest[len(closest) // 2])]
