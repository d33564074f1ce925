"""One selection, from a sweep to its result, by either rule."""

import time
from typing import Any

import attrs
import numpy as np

from multiscale.contracts import Metric
from multiscale.engine import workers
from multiscale.engine.answers import measure
from multiscale.engine.ordering import Ordering
from multiscale.model.arrays import Labels, read_only
from multiscale.model.distances import Distances
from multiscale.model.level import Candidate
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.model.verdicts import OBJECTIONS
from multiscale.selection.candidates import confidence_in, describe, keep
from multiscale.selection.default import Rule
from multiscale.selection.evidence import Evidence
from multiscale.selection.ladder import arranged
from multiscale.selection.null import Null
from multiscale.selection.paper import paper_rule
from multiscale.selection.peak import SAME, Peak
from multiscale.selection.ties import dust

DEFAULT_METRICS = {"default": "ari", "paper": "nvi"}
UNTESTED = "Without the network, levels were selected by robustness alone, with no test."


def run_selection(
    sweep: Sweep,
    rule: str,
    metric: Metric,
    significance: float,
    seed: int,
    n_workers: int,
    executor: Any,
) -> Result:
    """Judge a sweep."""
    started = time.perf_counter()
    result = Result(sweep=sweep, candidates=(), rule=rule, metric=metric.name, seed=seed)
    if rule == "paper":
        result = _by_paper(result, metric)
    else:
        result = _by_default(result, metric, significance, n_workers, executor)
    return attrs.evolve(result, seconds=time.perf_counter() - started)


def _by_paper(result: Result, metric: Metric) -> Result:
    def distance(a: Labels, b: Labels) -> float:
        value = measure(metric, a, b)
        return value if metric.kind == "distance" else 1 - value

    candidates, curve = paper_rule(result.sweep, Distances(result.sweep.partitions, distance))
    return attrs.evolve(
        result,
        candidates=tuple(candidates),
        best_number=_greatest([each.persistence for each in candidates if each.kept]),
        f_curve=read_only(curve),
    )


def _by_default(
    result: Result, metric: Metric, significance: float, n_workers: int, executor: Any
) -> Result:
    sweep = result.sweep
    ordering, core, ties, ladder = arranged(sweep, Ordering.by_locality)
    evidence = Evidence(
        ladder=ladder,
        ties=ties,
        null=Null.of(core) if core else None,
        components=core.components if core else np.zeros(len(sweep.nodes), np.int32),
        signed=bool(core and core.signed),
        metric=metric,
        seed=result.seed,
    )
    local = workers.threads(evidence, n_workers)
    with local if executor is None else workers.remote(evidence, executor) as pool:
        curve, peaks = Rule(evidence, pool, significance).apply()
    robustness = np.zeros(len(sweep))
    np.maximum.at(robustness, ladder.origins, curve.robustness)
    appeals = [peak.appeal for peak in peaks if not peak.objection]
    return attrs.evolve(
        result,
        candidates=tuple(_candidate(sweep, evidence, ordering, peak) for peak in peaks),
        significance=significance,
        best_number=_greatest(appeals),
        robustness_curve=read_only(robustness),
        notes=(UNTESTED,) if not core and (appeals or sweep.network is None) else (),
    )


def _candidate(sweep: Sweep, evidence: Evidence, ordering: Ordering, peak: Peak) -> Candidate:
    """Return a peak in the user's own nodes and scales."""

    def holds(index: int) -> bool:
        own = sweep.partitions[index].labels[ordering.linked]
        return evidence.likeness(peak.labels, own) >= SAME

    centre = start = stop = int(evidence.ladder.origins[peak.rung])
    while start > 0 and holds(start - 1):
        start -= 1
    while stop + 1 < len(sweep) and holds(stop + 1):
        stop += 1
    candidate = attrs.evolve(
        describe(sweep, range(start, stop + 1), centre),
        partition=ordering.partition(peak.labels),
        robustness=peak.robustness,
        p_value=peak.p_value,
        conditional=peak.conditional,
        dust=read_only(ordering.spread(dust(peak.labels, evidence.components), True)),
        objection=peak.objection,
    )
    if peak.objection:
        return attrs.evolve(candidate, reason=OBJECTIONS[peak.objection][0])
    tries = evidence.tries(evidence.ladder.around(peak.rung))
    confidence = ordering.spread(confidence_in(peak.labels, tries), 1)
    reason = "robust" if peak.p_value is None else "robust and significant"
    return keep(candidate, reason, confidence, peak.sharpened)


def _greatest(values: list[float]) -> int | None:
    """Return the number, from 1, of the greatest value."""
    return int(np.argmax(values)) + 1 if values else None
