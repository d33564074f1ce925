"""One sweep, from a detector and a network to a partition at each scale."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack

import attrs
import numpy as np

from multiscale.contracts import Detector
from multiscale.engine import scale_range, workers
from multiscale.engine.answers import cost
from multiscale.engine.checkpoint import Checkpoint, open_checkpoint
from multiscale.engine.fitting import fit_network, linked_part
from multiscale.engine.memory import workers_that_fit
from multiscale.engine.progress import forecast, is_shown, progress_bar
from multiscale.engine.settings import MOST_SCALES, Settings, whole_number
from multiscale.engine.solver import Job, Outcome, Solver, Traits
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Flags, Floats, Labels, read_only
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.sweep import Sweep
from multiscale.options import settings_of
from multiscale.version import __version__

# A chain of warm starts begins afresh after this many scales, whatever the number of workers.
CHAIN = 5
# Tries are cheap for a detector that can start warm. Past this many edges, they fall with size.
WARM_TRIES, COLD_TRIES, FULL_TRIES_EDGES = 16, 4, 40_000
# Starting processes takes about this long, so less work than that stays in this one.
PROCESS_START_SECONDS = 2.0
# Where a checkpoint keeps the scales that were found.
SCALES_KEY = -1


def run_sweep(detector: Detector, network: Network, settings: Settings) -> Sweep:
    """Partition the network at each scale."""
    started = time.perf_counter()
    if not network.n_nodes:
        raise MultiscaleError("The network has no nodes.")
    network, notes = fit_network(detector, network)
    axis = detector.axis
    scales = None
    if settings.scales is not None:
        scales = scale_range.ordered_scales(axis, settings.scales)
        whole_number("the number of scales", len(scales), 1, MOST_SCALES)

    # Isolated nodes stay alone under every detector, and none has to deal with them.
    core, linked = linked_part(network)
    if linked.any():
        scales, tries, outcomes = Run(Solver(detector, core), settings).complete(scales)
    else:
        scales = np.array([axis.start]) if scales is None else scales
        tries, outcomes = 1, [Outcome(np.empty(0, np.int32))] * len(scales)

    choices = _pooled(outcomes)
    partitions = {
        choice: Partition(_with_isolated(outcomes[choice].labels, linked), network.nodes)
        for choice in set(choices)
    }
    agreement = node_agreement = None
    if tries > 1:
        node_agreement = np.ones((len(scales), network.n_nodes), np.float16)
        agreement = np.empty(len(scales))
        for index, outcome in enumerate(outcomes):
            node_agreement[index, linked] = outcome.node_agreement
            agreement[index] = np.asarray(outcome.node_agreement).mean(dtype=np.float64)
    return Sweep(
        scales=scales,
        positions=[axis.position(scale) for scale in scales.tolist()],
        partitions=tuple(partitions[choice] for choice in choices),
        parameter=axis.name,
        network=network,
        method=detector.name,
        options=settings_of(detector),
        seed=settings.seed,
        tries=tries,
        agreement=None if agreement is None else read_only(agreement),
        node_agreement=None if node_agreement is None else read_only(node_agreement),
        seconds=time.perf_counter() - started,
        notes=notes,
    )


@attrs.frozen
class Run:
    """The work of a sweep, on a network without isolated nodes."""

    solver: Solver
    settings: Settings

    def complete(self, scales: Floats | None) -> tuple[Floats, int, list[Outcome]]:
        """Return the scales, the number of tries, and the outcome at each scale."""
        name, show = self.solver.detector.name, self.settings.progress
        with ExitStack() as stack:
            checkpoint = self._checkpoint(stack, scales)
            saved = checkpoint.load() if checkpoint else {}
            if SCALES_KEY in saved:
                scales = saved.pop(SCALES_KEY)["scales"]
            done = {index: Outcome(**arrays) for index, arrays in saved.items()}
            count = self._worker_count()
            pool = self._pool(stack, count)
            with progress_bar(f"{name}: preparing{self._forecast(scales)}", None, show):
                traits = pool.alone(Solver.traits, None)
                if scales is None:
                    scales = self._find_scales(pool, traits)
                    if checkpoint:
                        checkpoint.save(SCALES_KEY, {"scales": scales})
            tries = self._tries(traits)
            jobs = [
                job for job in self._jobs(scales, tries, traits) if set(job.indices) - set(done)
            ]

            steps = tries * sum(len(job.indices) for job in jobs)
            advance = stack.enter_context(progress_bar(f"{name}: sweeping", steps, show))
            for job, outcomes in self._solve(stack, pool, count, jobs, advance):
                for index, outcome in zip(job.indices, outcomes, strict=True):
                    done[index] = outcome
                    if checkpoint:
                        checkpoint.save(index, attrs.asdict(outcome))
        return scales, tries, [done[index] for index in range(len(scales))]

    def _checkpoint(self, stack: ExitStack, scales: Floats | None) -> Checkpoint | None:
        if self.settings.checkpoint is None:
            return None
        identity = {
            "method": self.solver.detector.name,
            "options": settings_of(self.solver.detector),
            "scales": self.settings.n_scales if scales is None else scales.tolist(),
            "tries": self.settings.tries,
            "seed": self.settings.seed,
            "package version": __version__,
        }
        opening = open_checkpoint(self.settings.checkpoint, self.solver.network, identity)
        return stack.enter_context(opening)

    def _forecast(self, scales: Floats | None) -> str:
        if self.settings.executor is not None or not is_shown(self.settings.progress):
            return ""
        count = self.settings.n_scales if scales is None else len(scales)
        return forecast(self.solver.detector, self.solver.network, count)

    def _worker_count(self) -> int:
        if self.settings.executor is not None:
            return 1  # The cluster's workers check their own memory.
        return workers_that_fit(self.solver.detector, self.solver.network, self.settings.workers)

    def _pool(self, stack: ExitStack, count: int) -> workers.Workers[Solver]:
        if self.settings.executor is not None:
            memory = cost(self.solver.detector, "memory", self.solver.network)
            return stack.enter_context(workers.remote(self.solver, self.settings.executor, memory))
        shares = self.solver.detector.abilities.releases_gil
        return stack.enter_context(workers.threads(self.solver, count if shares else 1))

    def _find_scales(self, pool: workers.Workers[Solver], traits: Traits) -> Floats:
        search = scale_range.Search(
            self.solver.detector.axis,
            lambda scale: pool.one(Solver.probe, (scale, self.settings.seed)),
            traits.start,
        )
        n_components = self.solver.network.n_components
        return scale_range.find_scales(search, n_components, self.settings.n_scales)

    def _tries(self, traits: Traits) -> int:
        if not self.solver.detector.abilities.random:
            return 1
        most = WARM_TRIES if traits.improves else COLD_TRIES
        affordable = round(most * math.sqrt(FULL_TRIES_EDGES / self.solver.network.n_edges))
        return self.settings.tries or max(2, min(most, affordable))

    def _jobs(self, scales: Floats, tries: int, traits: Traits) -> list[Job]:
        length, indices = CHAIN if traits.improves else 1, range(len(scales))
        return [
            Job(indices[first : first + length], scales, tries, self.settings.seed)
            for first in indices[::length]
        ]

    def _solve(
        self,
        stack: ExitStack,
        pool: workers.Workers[Solver],
        count: int,
        jobs: list[Job],
        advance: Callable[[int], None],
    ) -> Iterator[tuple[Job, list[Outcome]]]:
        """Yield finished jobs, moving to processes where threads would not help and they pay."""
        if self.settings.executor is None:
            self.solver.after_try = lambda: advance(1)
            stack.callback(setattr, self.solver, "after_try", _stop)
            if count == 1 or self.solver.detector.abilities.releases_gil:
                yield from pool.each(Solver.solve, jobs)
                return
            while jobs:
                started = time.perf_counter()
                yield from pool.each(Solver.solve, [jobs.pop()])
                if len(jobs) * (time.perf_counter() - started) > PROCESS_START_SECONDS:
                    pool = stack.enter_context(workers.processes(self.solver, count))
                    break
        for job, outcomes in pool.each(Solver.solve, jobs):
            advance(len(job.indices) * job.tries)
            yield job, outcomes


def _stop() -> None:
    raise CancelledError


def _pooled(outcomes: list[Outcome]) -> list[int]:
    """Return, for each scale, the index of the outcome that is best there."""
    if outcomes[0].qualities is None:
        return list(range(len(outcomes)))
    qualities = np.array([outcome.qualities for outcome in outcomes])
    best: list[int] = np.argmax(np.nan_to_num(qualities, nan=-np.inf), axis=0).tolist()
    return best


def _with_isolated(labels: Labels, linked: Flags) -> Labels:
    if len(labels) == len(linked):
        return labels
    everyone = np.empty(len(linked), np.int32)
    everyone[linked] = labels
    everyone[~linked] = np.arange(len(labels), len(linked))
    return everyone
