"""One sweep, from a detector and a network to a partition at each scale."""

import time
from concurrent.futures import CancelledError
from contextlib import ExitStack

import attrs
import numpy as np

from multiscale.contracts import Detector
from multiscale.engine import scale_range, workers
from multiscale.engine.answers import cost
from multiscale.engine.checkpoint import Checkpoint, open_checkpoint
from multiscale.engine.fitting import fit_network
from multiscale.engine.memory import workers_that_fit
from multiscale.engine.ordering import Ordering
from multiscale.engine.planning import COSTLY_SCALES, Plan
from multiscale.engine.progress import forecast, is_shown, progress_bar
from multiscale.engine.settings import MOST_SCALES, Settings, whole_number
from multiscale.engine.solver import Job, Outcome, Solved, Solver
from multiscale.errors import MultiscaleError
from multiscale.model.arrays import Floats, Integers, read_only
from multiscale.model.network import Network
from multiscale.model.sweep import Sweep
from multiscale.options import settings_of
from multiscale.version import __version__

# Starting processes takes about this long, so less work than that stays in this one.
PROCESS_START_SECONDS = 2.0
# Where a checkpoint keeps the scales that were found.
SCALES_KEY = -1

Pool = workers.Workers[Solver]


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

    ordering = Ordering.by_locality(network.nodes, network)
    if network.n_edges:
        solver = Solver(detector, ordering.core(network))
        scales, found, outcomes = Run(solver, settings).complete(scales)
    else:
        scales = np.array([axis.start]) if scales is None else scales
        found = [np.empty((1, 0), np.int32)] * len(scales)
        outcomes = [Outcome(np.empty(0, np.int32))] * len(scales)

    choices, tries = _pooled(outcomes), len(found[0])
    partitions = {choice: ordering.partition(outcomes[choice].labels) for choice in set(choices)}
    agreement = node_agreement = all_tries = None
    if tries > 1:
        by_node = np.array([outcome.node_agreement for outcome in outcomes])
        agreement = read_only(by_node.mean(axis=1, dtype=np.float64))
        node_agreement = read_only(ordering.spread(by_node, 1))
        # Each is freed as it is put in order.
        all_tries = tuple(read_only(ordering.labels(found.pop(0))) for _ in scales)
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
        discrete=axis.discrete,
        detector=detector,
        all_tries=all_tries,
        agreement=agreement,
        node_agreement=node_agreement,
        seconds=time.perf_counter() - started,
        notes=notes,
    )


class Ledger:
    """What a run has found so far. A checkpoint, if there is one, keeps the scales and labels."""

    def __init__(self, checkpoint: Checkpoint | None, scales: Floats | None) -> None:
        saved = checkpoint.load() if checkpoint else {}
        self.scales = saved.pop(SCALES_KEY)["scales"] if SCALES_KEY in saved else scales
        self._checkpoint = checkpoint
        self._labels = {number: arrays["labels"] for number, arrays in saved.items()}
        self._outcomes: dict[int, Outcome] = {}

    def record_scales(self, scales: Floats) -> None:
        """Keep the scales that were found."""
        self.scales = scales
        if self._checkpoint:
            self._checkpoint.save(SCALES_KEY, {"scales": scales})

    def record(self, job: Job, solved: Solved) -> None:
        """Keep a finished job."""
        self._labels[job.number] = solved.labels
        self._outcomes.update(solved.outcomes)
        if self._checkpoint:
            self._checkpoint.save(job.number, {"labels": solved.labels})

    def pending(self, jobs: list[Job]) -> list[Job]:
        """Return the jobs that are still to do."""
        return [job for job in jobs if job.number not in self._labels]

    def take_tries(self, jobs: list[Job]) -> list[Integers]:
        """Return the labels of all tries at each scale, in order, freeing each job's on the way."""
        by_scale: list[dict[int, Integers]] = [{} for _ in jobs[0].scales]
        for job in jobs:
            for index, labels in zip(job.indices, self._labels.pop(job.number), strict=True):
                by_scale[index].update(zip(job.tries, labels, strict=True))
        rows = (by_scale.pop(0) for _ in jobs[0].scales)
        return [np.array([tries[number] for number in range(len(tries))]) for tries in rows]

    def outcomes(self, pool: Pool, scales: Floats, found: list[Integers]) -> list[Outcome]:
        """Return each scale's outcome, judging the tries that no job has judged."""
        unjudged = [index for index in range(len(scales)) if index not in self._outcomes]
        judged = pool.all(Solver.judge, [(found[index], scales, index) for index in unjudged])
        self._outcomes.update(zip(unjudged, judged, strict=True))
        return [self._outcomes[index] for index in range(len(scales))]


@attrs.frozen
class Run:
    """The work of a sweep, on a network without isolated nodes."""

    solver: Solver
    settings: Settings

    def complete(self, scales: Floats | None) -> tuple[Floats, list[Integers], list[Outcome]]:
        """Return the scales and, for each, the labels of every try and their outcome."""
        with ExitStack() as stack:
            ledger = Ledger(self._checkpoint(stack, scales), scales)
            count = self._worker_count()
            pool = self._pool(stack, count)
            scales, jobs = self._prepare(pool, ledger)
            pool = self._solve(stack, pool, count, ledger.pending(jobs), ledger)
            found = ledger.take_tries(jobs)
            return scales, found, ledger.outcomes(pool, scales, found)

    def _prepare(self, pool: Pool, ledger: Ledger) -> tuple[Floats, list[Job]]:
        """Prepare the detector, and return the scales and the jobs that cover them."""
        detector, scales = self.solver.detector, ledger.scales
        title = f"{detector.name}: preparing{self._forecast(scales)}"
        with progress_bar(title, None, self.settings.progress):
            traits = pool.alone(Solver.traits, None)
            plan = Plan(self.solver.network.n_edges, traits.improves)
            if scales is None:
                scales = self._find_scales(pool, traits.start, plan.most_scales)
                ledger.record_scales(scales)
        tries = (self.settings.tries or plan.tries) if detector.abilities.random else 1
        return scales, plan.jobs(scales, tries, self.settings.seed)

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
        count = (self.settings.n_scales or COSTLY_SCALES) if scales is None else len(scales)
        return forecast(self.solver.detector, self.solver.network, count)

    def _worker_count(self) -> int:
        if self.settings.executor is not None:
            return 1  # The cluster's workers check their own memory.
        return workers_that_fit(self.solver.detector, self.solver.network, self.settings.workers)

    def _pool(self, stack: ExitStack, count: int) -> Pool:
        if self.settings.executor is not None:
            memory = cost(self.solver.detector, "memory", self.solver.network)
            return stack.enter_context(workers.remote(self.solver, self.settings.executor, memory))
        shares = self.solver.detector.abilities.releases_gil
        return stack.enter_context(workers.threads(self.solver, count if shares else 1))

    def _find_scales(self, pool: Pool, start: float, most: int) -> Floats:
        search = scale_range.Search(
            self.solver.detector.axis,
            lambda scale: pool.one(Solver.probe, (scale, self.settings.seed)),
            start,
        )
        ends = scale_range.find_range(search, self.solver.network.n_components)
        if self.settings.n_scales:
            return scale_range.spaced(search.axis, *ends, self.settings.n_scales)
        return scale_range.lattice(search.axis, *ends, most)

    def _solve(
        self, stack: ExitStack, pool: Pool, count: int, jobs: list[Job], ledger: Ledger
    ) -> Pool:
        """Run the jobs, in processes where threads would not help and they pay; return the pool."""
        detector, steps = self.solver.detector, sum(job.size for job in jobs)
        bar = progress_bar(f"{detector.name}: sweeping", steps, self.settings.progress)
        advance = stack.enter_context(bar)
        # Work in this process reports each try, and stops at the next once the run is left.
        is_here = self.settings.executor is None
        if is_here:
            self.solver.after_try = lambda: advance(1)
            stack.callback(setattr, self.solver, "after_try", _stop)
        if count > 1 and not detector.abilities.releases_gil:
            jobs = _left_for_processes(pool, jobs, ledger)
            if jobs:
                pool, is_here = stack.enter_context(workers.processes(self.solver, count)), False
        for job, solved in pool.each(Solver.solve, jobs):
            if not is_here:
                advance(job.size)
            ledger.record(job, solved)
        return pool


def _left_for_processes(pool: Pool, jobs: list[Job], ledger: Ledger) -> list[Job]:
    """Run jobs from the last, until one shows that the rest are worth starting processes for."""
    left = list(jobs)
    while left:
        job, started = left.pop(), time.perf_counter()
        ledger.record(job, pool.one(Solver.solve, job))
        if len(left) * (time.perf_counter() - started) > PROCESS_START_SECONDS:
            break
    return left


def _stop() -> None:
    raise CancelledError


def _pooled(outcomes: list[Outcome]) -> list[int]:
    """Return, for each scale, the index of the outcome that is best there."""
    if outcomes[0].qualities is None:
        return list(range(len(outcomes)))
    qualities = np.array([outcome.qualities for outcome in outcomes])
    best: list[int] = np.argmax(np.nan_to_num(qualities, nan=-np.inf), axis=0).tolist()
    return best
