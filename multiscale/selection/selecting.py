"""One selection, from a sweep to its verdict, by either rule."""

import time

from multiscale.contracts import Metric
from multiscale.engine.answers import measure
from multiscale.engine.workers import thread_pool
from multiscale.model.arrays import Labels, read_only
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.selection.candidates import is_testable
from multiscale.selection.default import default_rule
from multiscale.selection.paper import paper_rule
from multiscale.selection.significance import Tester
from multiscale.selection.tree import Distances

DEFAULT_METRICS = {"default": "ari", "paper": "nvi"}
UNTESTED = "Without the network, levels were selected by persistence alone, with no test."


def run_selection(sweep: Sweep, rule: str, metric: Metric, seed: int, workers: int) -> Result:
    """Judge the plateaus of a sweep."""
    started = time.perf_counter()

    def distance(a: Labels, b: Labels) -> float:
        value = measure(metric, a, b)
        return value if metric.kind == "distance" else 1 - value

    distances, curve = Distances(sweep.partitions, distance), None
    if rule == "paper":
        candidates, curve = paper_rule(sweep, distances)
    else:
        with thread_pool(workers) as pool:
            network = sweep.network
            tester = Tester(network, seed, pool) if network and is_testable(sweep) else None
            candidates = default_rule(sweep, distances, tester, seed)
    kept = any(candidate.kept for candidate in candidates)
    untested = rule != "paper" and not is_testable(sweep) and (kept or sweep.network is None)
    return Result(
        sweep=sweep,
        candidates=tuple(candidates),
        rule=rule,
        metric=metric.name,
        seed=seed,
        f_curve=None if curve is None else read_only(curve),
        seconds=time.perf_counter() - started,
        notes=(UNTESTED,) if untested else (),
    )
