"""A detector bound to one network: the work that a thread, process or remote worker does."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike

from multiscale.contracts import Detector
from multiscale.engine.memory import workers_that_fit
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers, Labels
from multiscale.model.network import Network
from multiscale.model.partition import canonical, dense_codes, intersect
from multiscale.optimize.overlap import mean_overlaps

# Each use of the seed draws from a stream of its own.
TRY_STREAM, PROBE_STREAM, NULL_STREAM, SHARPENING_STREAM = range(4)


@attrs.frozen
class Traits:
    """What the engine needs to know of a prepared detector."""

    start: float
    improves: bool


@attrs.frozen
class Job:
    """Consecutive scales, each try of which sets out from that try's last partition."""

    indices: range
    scales: Floats
    tries: int
    seed: int


@attrs.frozen
class Outcome:
    """The best try at one scale, its quality at every scale, and how far the others agree."""

    labels: Labels
    qualities: Floats | None = None
    node_agreement: Floats | None = None


class Solver:
    """Prepares the detector once per process, on first use, and runs it.

    Only the detector and the network travel when it is pickled.
    """

    def __init__(self, detector: Detector, network: Network) -> None:
        self.detector, self.network = detector, network
        # Set by whoever shares this process: called after each try, and may raise to stop the job.
        self.after_try: Callable[[], None] = lambda: None
        self._lock = threading.RLock()
        self._prepared: Any = None

    def __reduce__(self) -> tuple[type, tuple[Detector, Network]]:
        return Solver, (self.detector, self.network)

    @property
    def prepared(self) -> Any:
        """The work that all scales share."""
        with self._lock:
            if self._prepared is None:
                workers_that_fit(self.detector, self.network, 1)
                self._prepared = self.detector.prepare(self.network)
            return self._prepared

    def traits(self, _: None) -> Traits:
        """Prepare, and say what the prepared detector offers."""
        start = getattr(self.prepared, "start", self.detector.axis.start)
        return Traits(float(start), hasattr(self.prepared, "improve"))

    def probe(self, request: tuple[float, int]) -> Integers:
        """Return the sizes of the communities in one try at a scale, largest first."""
        scale, seed = request
        # A rough answer will do, and improving on single nodes is the quicker way to one.
        alone = np.arange(self.network.n_nodes, dtype=np.int32)
        start = alone if hasattr(self.prepared, "improve") else None
        with self._turn():
            labels = self._try(scale, np.random.default_rng([seed, PROBE_STREAM]), start)
        return np.bincount(canonical(labels))

    def solve(self, job: Job) -> list[Outcome]:
        """Return the outcome at each of the job's scales."""
        outcomes = []
        latest: list[Any] = [None] * job.tries
        with self._turn():
            for index in job.indices:
                for number, finer in enumerate(latest):
                    rng = np.random.default_rng([job.seed, TRY_STREAM, index, number])
                    latest[number] = self._try(float(job.scales[index]), rng, finer)
                    self.after_try()
                outcomes.append(self._best(latest, job.scales, index))
        return outcomes

    def _turn(self) -> AbstractContextManager[object]:
        # Only a detector that asks for threads has promised to be safe under them.
        return nullcontext() if self.detector.abilities.releases_gil else self._lock

    def _try(self, scale: float, rng: np.random.Generator, finer: Integers | None) -> Integers:
        if finer is None:
            return self._checked(self.prepared.partition(scale, rng))
        return self._checked(self.prepared.improve(finer.copy(), scale, rng))

    def _checked(self, answer: ArrayLike) -> Integers:
        """Return a detector's labels, with no community spanning two components."""
        given = np.array(answer)
        if given.shape != (self.network.n_nodes,):
            raise MultiscaleError(
                f"The detector {self.detector.name!r} must return one label for each of "
                f"{self.network.n_nodes} nodes, but returned shape {given.shape}."
            )
        labels = dense_codes(given).astype(np.int32, copy=False)
        if self.network.n_components == 1:
            return labels
        components = self.network.components
        home = np.empty_like(components)
        home[labels] = components
        return labels if np.array_equal(home[labels], components) else intersect(labels, components)

    def _best(self, tries: list[Integers], scales: Floats, index: int) -> Outcome:
        qualities = None
        if hasattr(self.prepared, "qualities"):
            distinct = {labels.tobytes(): number for number, labels in enumerate(tries)}.values()
            scores = {number: self.prepared.qualities(tries[number], scales) for number in distinct}
            best = max(scores, key=lambda number: scores[number][index])
            qualities = scores[best]
        elif hasattr(self.prepared, "quality"):
            score = self.prepared.quality
            best = int(np.argmax([score(labels, float(scales[index])) for labels in tries]))
            qualities = np.array([score(tries[best], scale) for scale in scales.tolist()])
        else:
            best = int(np.argmax([mean_overlaps(labels, tries).mean() for labels in tries]))
        others = tries[:best] + tries[best + 1 :]
        agreement = mean_overlaps(tries[best], others).astype(np.float16) if others else None
        return Outcome(canonical(tries[best]), qualities, agreement)
