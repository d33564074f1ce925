"""How much work a sweep does, and how that is cut into jobs. Neither depends on the workers."""

import attrs

from multiscale.engine.solver import Job
from multiscale.model.arrays import Floats

# A chain of warm starts has at most this many scales.
CHAIN = 5
# Tries are cheap for a detector that can start warm. Past this many edges, they fall with size.
QUICK_TRIES, SLOW_TRIES, FULL_TRIES_EDGES = 24, 8, 32_000
# The most scales in an automatic range: where all the quick tries are affordable, and elsewhere.
CHEAP_SCALES, COSTLY_SCALES = 128, 64


@attrs.frozen
class Plan:
    """The work for a network of so many edges, and a detector that may start warm."""

    n_edges: int
    improves: bool

    @property
    def most_scales(self) -> int:
        """About the most scales in an automatic range."""
        return CHEAP_SCALES if self.improves and not self._is_large else COSTLY_SCALES

    @property
    def tries(self) -> int:
        """The default number of tries of a random detector."""
        most = QUICK_TRIES if self.improves else SLOW_TRIES
        return max(2, min(most, round(most * (FULL_TRIES_EDGES / self.n_edges) ** 0.6)))

    def jobs(self, scales: Floats, tries: int, seed: int) -> list[Job]:
        """Divide the work into chains.

        Tries improve along a chain. So they begin theirs at evenly spaced scales, or every scale at
        which they begin would look less robust than its neighbours.
        """
        # Fresh starts give steadier levels, so chains serve only where the work must be cut.
        longest = CHAIN if self.improves and tries < QUICK_TRIES else 1
        n_offsets = min(longest, tries)
        spacing = longest // n_offsets
        length = spacing * n_offsets
        # Tries that take long are a job each, so that many threads can share them.
        n_groups = tries if self.improves and self._is_large else n_offsets
        work = [
            (range(max(first, 0), min(first + length, len(scales))), range(group, tries, n_groups))
            for group in range(n_groups)
            for first in range(-spacing * (group % n_offsets), len(scales), length)
        ]
        return [Job(number, *each, scales, seed, n_groups == 1) for number, each in enumerate(work)]

    @property
    def _is_large(self) -> bool:
        return self.n_edges > FULL_TRIES_EDGES
