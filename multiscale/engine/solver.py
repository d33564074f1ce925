"""A detector bound to one network: the work that a thread, process or remote worker does."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import attrs
import numpy as np

from multiscale.contracts import Detector
from multiscale.engine.answers import CheckedPrepared
from multiscale.engine.memory import workers_that_fit
from multiscale.model.arrays import Floats, Integers, Labels
from multiscale.model.network import Network
from multiscale.model.partition import canonical, intersect
from multiscale.optimize.overlap import mean_overlaps

# Each use of the seed draws from a stream of its own.
TRY_STREAM, PROBE_STREAM, NULL_STREAM, SHARPENING_STREAM, CONSENSUS_STREAM = range(5)


@attrs.frozen
class Traits:
    """What the engine needs to know of a prepared detector."""

    start: float
    improves: bool


@attrs.frozen
class Job:
    """Some tries at consecutive scales. Each sets out from its partition at the scale before."""

    number: int
    indices: range
    tries: range
    scales: Floats
    seed: int
    has_every_try: bool = False

    @property
    def size(self) -> int:
        """How many runs of the detector it takes."""
        return len(self.indices) * len(self.tries)


@attrs.frozen
class Outcome:
    """The best try at one scale, its quality at every scale, and how far the others agree."""

    labels: Labels
    qualities: Floats | None = None
    node_agreement: Floats | None = None


@attrs.frozen
class Solved:
    """The labels of a job's tries at each scale and, if it has every try, their outcomes."""

    labels: Integers
    outcomes: dict[int, Outcome]


class Solver:
    """Prepares the detector once per process, on first use, and runs it.

    Only the detector and the network travel when it is pickled.
    """

    def __init__(self, detector: Detector, network: Network) -> None:
        self.detector, self.network = detector, network
        # Set by whoever shares this process: called after each try, and may raise to stop the job.
        self.after_try: Callable[[], None] = lambda: None
        self._lock = threading.RLock()
        self._prepared: CheckedPrepared | None = None

    def __reduce__(self) -> tuple[type, tuple[Detector, Network]]:
        return Solver, (self.detector, self.network)

    @property
    def prepared(self) -> CheckedPrepared:
        """The work that all scales share."""
        with self._lock:
            if self._prepared is None:
                workers_that_fit(self.detector, self.network, 1)
                self._prepared = CheckedPrepared(self.detector, self.network)
            return self._prepared

    def traits(self, _: None) -> Traits:
        """Prepare, and say what the prepared detector offers."""
        return Traits(self.prepared.start, self.prepared.improves)

    def probe(self, request: tuple[float, int]) -> Integers:
        """Return the sizes of the communities in one try at a scale, largest first."""
        scale, seed = request
        # A rough answer will do, and improving on single nodes is the quicker way to one.
        alone = np.arange(self.network.n_nodes, dtype=np.int32)
        start = alone if self.prepared.improves else None
        with self._turn():
            labels = self._try(scale, np.random.default_rng([seed, PROBE_STREAM]), start)
        return np.bincount(canonical(labels))

    def solve(self, job: Job) -> Solved:
        """Make a job's tries."""
        found = np.empty((len(job.indices), len(job.tries), self.network.n_nodes), np.int32)
        with self._turn():
            for row, index in enumerate(job.indices):
                for column, number in enumerate(job.tries):
                    rng = np.random.default_rng([job.seed, TRY_STREAM, index, number])
                    finer = found[row - 1, column] if row else None
                    found[row, column] = self._try(float(job.scales[index]), rng, finer)
                    self.after_try()
        complete = enumerate(job.indices if job.has_every_try else ())
        outcomes = {index: self.judge((found[row], job.scales, index)) for row, index in complete}
        return Solved(found.astype(np.min_scalar_type(found.max())), outcomes)

    def judge(self, request: tuple[Integers, Floats, int]) -> Outcome:
        """Return the outcome of all the tries at the scale with this index."""
        tries, scales, index = request
        with self._turn():
            return self._best(list(tries.astype(np.int32)), scales, index)

    def _turn(self) -> AbstractContextManager[object]:
        # Only a detector that asks for threads has promised to be safe under them.
        return nullcontext() if self.detector.abilities.releases_gil else self._lock

    def _try(self, scale: float, rng: np.random.Generator, finer: Labels | None) -> Labels:
        if finer is None:
            return self._within_components(self.prepared.partition(scale, rng))
        return self._within_components(self.prepared.improve(finer, scale, rng))

    def _within_components(self, labels: Labels) -> Labels:
        """Return the labels with no community spanning two components."""
        if self.network.n_components == 1:
            return labels
        components = self.network.components
        home = np.empty_like(components)
        home[labels] = components
        return labels if np.array_equal(home[labels], components) else intersect(labels, components)

    def _best(self, tries: list[Labels], scales: Floats, index: int) -> Outcome:
        qualities = None
        if self.prepared.scored:
            score, here = self.prepared.qualities, scales[[index]]
            distinct = [*{labels.tobytes(): number for number, labels in enumerate(tries)}.values()]
            best = distinct[0]
            if len(distinct) > 1:
                best = distinct[int(np.argmax([score(tries[each], here) for each in distinct]))]
            qualities = score(tries[best], scales)
        else:
            best = int(np.argmax([mean_overlaps(labels, tries).mean() for labels in tries]))
        others = tries[:best] + tries[best + 1 :]
        agreement = mean_overlaps(tries[best], others).astype(np.float16) if others else None
        return Outcome(canonical(tries[best]), qualities, agreement)
