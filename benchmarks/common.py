"""What the benchmarks share: networks, isolated measurement and Markdown tables."""

import math
import multiprocessing
import os
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs
import psutil

import multiscale as ms


def data_folder() -> Path | None:
    """Return the folder of public networks, if there is one."""
    folder = os.environ.get("MULTISCALE_DATA")
    return Path(folder).resolve() if folder else None


def real(**files: str) -> dict[str, ms.Network]:
    """Return public networks by name, undirected and unweighted; none without the data folder."""
    folder = data_folder()
    return {
        name: ms.read_network(folder / file, weight=None, repeats="once", directed=False)
        for name, file in (files.items() if folder else ())
    }


def generated(n_nodes: int) -> ms.Network:
    """Return a network with two levels, uneven degrees and sizes, and about 10 edges a node."""
    coarse = min(1000, n_nodes // 5)
    return ms.datasets.nested_lfr(
        n_nodes,
        degree=(12, 40),
        fine_size=(25, 60),
        coarse_size=(coarse // 2, coarse),
        fine_mixing=0.25,
        coarse_mixing=0.1,
    ).network


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    answer = work()
    return time.perf_counter() - started, answer


def seconds(call: Callable[[], Any]) -> str:
    """Return a table's cell for the time of one call."""
    try:
        return f"{timed(call)[0]:.3f}"
    except ms.MultiscaleError:
        return "refused"


@attrs.frozen
class Measurement:
    seconds: float
    peak_bytes: int
    answer: Any

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.peak_bytes / 1e9:.2f} GB"


def measure(
    prepare: Callable[..., Callable[[], Any]], *arguments: Any, limit: float = math.inf
) -> Measurement:
    """Time the work that `prepare` returns, in a fresh process, and watch its peak memory.

    `prepare` imports, warms up and converts the input, none of which is timed. The memory is
    that of the whole process and its children, libraries included. After `limit` seconds they are
    killed, with a TimeoutError.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(os.getpid).result())
        future, peak = pool.submit(_run, prepare, arguments), 0
        deadline = time.perf_counter() + limit
        while wait([future], timeout=0.1).not_done:
            if time.perf_counter() > deadline:
                for member in [*process.children(recursive=True), process]:
                    member.kill()
                raise TimeoutError
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
        seconds, answer = future.result()
        return Measurement(seconds, max(peak, _own_peak(process)), answer)


def _run(
    prepare: Callable[..., Callable[[], Any]], arguments: tuple[Any, ...]
) -> tuple[float, Any]:
    warnings.simplefilter("ignore")
    work = prepare(*arguments)
    runs = [timed(work)]
    # Short work is repeated, and the median kept.
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < 3:
        runs.append(timed(work))
    return sorted(runs, key=lambda run: run[0])[(len(runs) - 1) // 2]


def _own_peak(process: psutil.Process) -> int:
    """Return the high-water mark that Linux keeps, which misses no spike between samples."""
    with suppress(OSError):
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                return 1024 * int(line.split()[1])
    return process.memory_info().rss
