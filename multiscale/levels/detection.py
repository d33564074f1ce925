"""The main job: sweep a network, and select its levels."""

import os
from collections.abc import Iterable
from numbers import Real
from typing import Any, Literal

from multiscale.contracts import Detector, Metric
from multiscale.engine.progress import progress_bar
from multiscale.engine.settings import Settings, checked_seed, worker_count
from multiscale.engine.sweeping import run_sweep
from multiscale.errors import MultiscaleError, unknown
from multiscale.io.networks.graphs import as_network
from multiscale.model.result import Result
from multiscale.model.sweep import Sweep
from multiscale.registry import resolve
from multiscale.selection.selecting import DEFAULT_METRICS, run_selection

Rule = Literal["default", "paper"]


def detect(
    graph: Any,
    method: str | Detector = "rb",
    *,
    rule: Rule = "default",
    metric: str | Metric | None = None,
    significance: float = 0.01,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
    **options: Any,
) -> Result:
    """Find the scales at which a network has communities, and what they are.

    Parameters
    ----------
    graph
        A `Network`, a path, a networkx or igraph graph, a SciPy or NumPy matrix, a pandas table
        of edges or an AnnData.
    method
        A detector, by name or from `method`.
    rule, metric, significance
        As in `select`.
    workers, executor, progress, **options
        As in `sweep`: its keywords, such as `seed`, and the detector's own options.

    Returns
    -------
    Result
        Its `levels` run from fine to coarse, and may be empty. Its `best` is the one to use.

    Examples
    --------
    >>> import multiscale as ms
    >>> result = detect(ms.datasets.karate().network, "isimb", seed=0)
    >>> [level.n_communities for level in result.levels]
    [4, 2]
    """
    measure, significance = _metric(rule, metric), _checked_significance(significance)
    running: dict[str, Any] = {"workers": workers, "executor": executor, "progress": progress}
    swept = sweep(graph, method, **running, **options)
    return select(swept, rule=rule, metric=measure, significance=significance, **running)


def sweep(
    graph: Any,
    method: str | Detector = "rb",
    *,
    scales: Iterable[float] | None = None,
    n_scales: int | None = None,
    tries: int | None = None,
    seed: int | None = 0,
    workers: int | None = None,
    weight: str | None = "auto",
    directed: bool | None = None,
    two_mode: bool | None = None,
    executor: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Sweep:
    """Partition a network at many scales, from fine to coarse.

    Parameters
    ----------
    graph, method
        As in `detect`.
    scales
        Scales in the method's own unit, in any order. By default they run from communities of
        about two nodes to the connected components.
    n_scales
        How many scales the automatic range has. By default they lie on a fixed lattice.
    tries
        Independent runs of a random detector per scale. By default 24 for one that can start
        warm, like ``"rb"``, and 8 for others, falling with the network's size.
    seed
        The same seed gives the same answer, with any number of workers. None draws a new one.
    workers
        How many scales run at once; by default one per core. A dense detector prepares on all.
    weight
        The edge attribute or column that holds the weights. None ignores weights.
    directed
        Whether edges have a direction. By default they have one only if the input says so.
    two_mode
        Whether sources and targets, or rows and columns, are two kinds of node.
    executor
        A Dask client, or the address of a Dask scheduler, to run on.
    checkpoint
        A file in which to keep finished scales. The same call resumes from it.
    progress
        Whether to show a progress bar; by default only on a terminal.
    **options
        The detector's own options.

    Examples
    --------
    >>> import multiscale as ms
    >>> sweep(ms.datasets.karate().network, "rb", scales=[0.1, 0.5, 1]).n_communities.tolist()
    [4, 2, 1]
    """
    detector = resolve(method, "detector", **options)
    settings = Settings(
        scales=scales,
        n_scales=n_scales,
        tries=tries,
        seed=seed,
        workers=workers,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
    )
    network = as_network(graph, weight=weight, directed=directed, two_mode=two_mode)
    return run_sweep(detector, network, settings)


def select(
    sweep: Sweep,
    *,
    rule: Rule = "default",
    metric: str | Metric | None = None,
    significance: float = 0.01,
    seed: int | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
) -> Result:
    """Pick the significant levels out of a sweep.

    Parameters
    ----------
    sweep
        From `sweep`, or from another tool through `Sweep.from_labels`.
    rule
        ``"default"`` keeps the robust partitions that beat chance. ``"paper"`` is the rule of
        Jiao and Jin (2019) as printed, which makes no test.
    metric
        How partitions are compared: ``"ari"`` under the default rule, ``"nvi"`` under the paper's.
    significance
        The greatest p-value that a level may have.
    seed
        Seeds the randomised networks; by default the sweep's.
    workers, executor, progress
        As in `sweep`.

    Examples
    --------
    >>> import multiscale as ms
    >>> swept = ms.sweep(ms.datasets.h_network().network)
    >>> [level.n_communities for level in select(swept).levels]
    [16, 4]
    """
    if not isinstance(sweep, Sweep):
        raise MultiscaleError(
            f"`select` takes a sweep, not a {type(sweep).__name__}. Make one with `sweep` or "
            "`Sweep.from_labels`, or pass a result's `.sweep`."
        )
    measure, significance = _metric(rule, metric), _checked_significance(significance)
    seed = (sweep.seed or 0) if seed is None else checked_seed(seed)
    with progress_bar("testing levels", None, progress):
        return run_selection(
            sweep, rule, measure, significance, seed, worker_count(workers), executor
        )


def _checked_significance(value: object) -> float:
    if isinstance(value, Real) and 0 < float(value) <= 1:
        return float(value)
    raise MultiscaleError(f"`significance` takes a number above 0 and at most 1, not {value!r}.")


def _metric(rule: str, metric: str | Metric | None) -> Metric:
    if rule not in DEFAULT_METRICS:
        raise unknown("rule", rule, DEFAULT_METRICS)
    return resolve(metric or DEFAULT_METRICS[rule], "metric")
