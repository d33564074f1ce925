"""Two-mode networks: their levels, and what knowing the modes costs."""

import time
from functools import partial

import numpy as np

import multiscale as ms
from benchmarks.common import print_head, print_row
from multiscale.datasets import two_mode_blocks

PLANTED = {
    "one level, 300 × 100": partial(two_mode_blocks, 300, 100, groups=[4], mixing=[0.3]),
    "one level, 2,000 × 100": partial(
        two_mode_blocks, 2000, 100, groups=[5], mixing=[0.2], degree=(3, 15)
    ),
    "one level, sparse, hubs": partial(
        two_mode_blocks, 1000, 500, groups=[10], mixing=[0.15], degree=(2, 30), popularity=50
    ),
    "two levels, 1,200 × 400": two_mode_blocks,
    "two levels, faint, hubs": partial(
        two_mode_blocks, 900, 270, groups=[9, 3], mixing=[0.3, 0.1], degree=(6, 60), popularity=50
    ),
}
# The sizes of the modes, the range of degrees, and that of the items' popularity.
RANDOM = [
    (18, 14, (3, 10), 3), (100, 40, (3, 20), 10), (600, 50, (2, 10), 30), (300, 300, (1, 20), 30),
    (1000, 300, (4, 60), 100),
]  # fmt: skip
DETECTORS = ("rb", "cpm")


def levels() -> None:
    """Level F1 on planted two-mode networks, and false levels in random ones."""
    print_head("Networks", *DETECTORS)
    for name, make in PLANTED.items():
        planted = [make(seed=seed) for seed in range(4)]
        print_row(name, *(f"{_mean_f1(planted, method):.2f}" for method in DETECTORS))
    random = [
        two_mode_blocks(
            users, items, groups=[], mixing=[], degree=degree, popularity=popularity, seed=seed
        ).network
        for users, items, degree, popularity in RANDOM
        for seed in range(8)
    ]
    alarms = [sum(bool(ms.detect(each, method).levels) for each in random) for method in DETECTORS]
    print_row(f"random, with a level, of {len(random)}", *alarms)


def speed() -> None:
    """A sweep of a million edges, with two modes and with one."""
    network = two_mode_blocks(83_000, 20_000, groups=[1000, 50], degree=(8, 40)).network
    print_head(f"{network.n_edges:,} edges", "Two modes, CPU s", "One mode, CPU s", "Ratio")
    for method in DETECTORS:
        two, one = (_sweep_seconds(network, method, two_mode) for two_mode in (True, False))
        print_row(method, f"{two:.1f}", f"{one:.1f}", f"{two / one:.2f}")


def _mean_f1(planted: list[ms.datasets.Dataset], method: str) -> float:
    scores = [ms.score_levels(ms.detect(network, method), truth).f1 for network, truth in planted]
    return float(np.mean(scores))


def _sweep_seconds(network: ms.Network, method: str, two_mode: bool) -> float:
    ms.sweep(two_mode_blocks(), method, two_mode=two_mode, n_scales=3)  # Loads the compiled code.
    started = time.process_time()
    ms.sweep(network, method, two_mode=two_mode, workers=1)
    return time.process_time() - started
