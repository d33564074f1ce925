"""A progress bar on a terminal, and silence anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from multiscale.contracts import Detector
from multiscale.engine.answers import cost
from multiscale.model.network import Network

# About how many probes the search for the range makes.
PROBES = 12
# Less work than this, in floating-point operations, is over before a forecast would help.
WORTH_A_FORECAST = 5e11


def is_shown(show: bool | None) -> bool:
    """Whether to show progress: as the user says, or else on a terminal."""
    return show or (show is None and sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def progress_bar(
    title: str, total: int | None, show: bool | None
) -> Iterator[Callable[[int], None]]:
    """Yield a function that marks some steps as done. Without a total, show the time so far."""
    if not is_shown(show):
        yield lambda steps: None
        return

    from rich import progress
    from rich.console import Console

    columns = [
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    ]
    if total is not None:
        columns += [
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("left"),
        ]
    bar = progress.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=3600,
    )
    with bar:
        task = bar.add_task(title, total=total)
        yield lambda steps: bar.advance(task, steps)


def forecast(detector: Detector, network: Network, n_scales: int) -> str:
    """Say how long a sweep will take, from the detector's estimate and this machine's speed.

    A dense method prepares for minutes before its first scale can be timed.
    """
    shared, each = cost(detector, "operations", network) or (0, 0)
    operations = shared + each * (n_scales + PROBES)
    if operations < WORTH_A_FORECAST:
        return ""
    matrix, started = np.ones((1200, 1200)), time.perf_counter()
    np.matmul(matrix, matrix.copy())
    seconds = operations * (time.perf_counter() - started) / (2 * len(matrix) ** 3)
    return f" (about {max(1, round(seconds / 60)):,} min in all)"
