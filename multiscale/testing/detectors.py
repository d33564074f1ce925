"""The checks of a detector."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from multiscale.engine.answers import CheckedPrepared, cost
from multiscale.engine.scale_range import scale_at
from multiscale.model.arrays import Labels
from multiscale.model.network import Network
from multiscale.model.partition import canonical
from multiscale.optimize.overlap import adjusted_rand
from multiscale.testing import networks
from multiscale.testing.abilities import AbilityChecks
from multiscale.testing.common import CheckFunction, require, require_number

# Where along its axis a detector is tried, measured from its typical scale.
OFFSETS = np.arange(-6, 6.1, 0.5).tolist()


def checks_for(detector: Any) -> list[CheckFunction]:
    """Return the checks that apply to this detector."""
    return [
        has_a_consistent_axis,
        labels_every_node,
        runs_fine_to_coarse,
        takes_scales_in_any_order,
        scores_better_partitions_higher,
        *AbilityChecks(_answers).chosen_by(detector.abilities),
        *([joins_two_modes] if detector.abilities.two_mode else []),
        *([is_thread_safe] if detector.abilities.releases_gil else []),
        *([estimates_memory] if hasattr(detector, "memory") else []),
    ]


def has_a_consistent_axis(detector: Any) -> None:
    axis = detector.axis
    least, greatest = sorted(axis.bounds)
    require(least <= axis.start <= greatest, f"the axis starts at {axis.start}, out of its bounds")
    for scale in _scales(detector, None):
        back = axis.scale(axis.position(scale))
        require(np.isclose(back, scale), f"axis.scale(axis.position({scale:g})) is {back:g}")


def labels_every_node(detector: Any) -> None:
    for network in networks.suited_to(detector.abilities):
        prepared = CheckedPrepared(detector, network)
        for scale in _scales(detector, prepared):
            labels = _partition(prepared, 0, scale)
            if prepared.improves:
                prepared.improve(labels, scale, np.random.default_rng(0))


def runs_fine_to_coarse(detector: Any) -> None:
    counts = [max(labels) + 1 for labels in _answers(detector, [networks.planted()], 0)[0]]
    fault = f"it gave {counts[0]} communities at every scale; use the scale, or move axis.start"
    require(len(set(counts)) > 1, fault)
    half = len(counts) // 2
    require(
        sum(counts[:half]) > sum(counts[-half:]),
        f"the communities go from {counts[0]} to {counts[-1]} along the axis, which should run "
        "from fine to coarse; swap Axis.growing and Axis.shrinking",
    )


def takes_scales_in_any_order(detector: Any) -> None:
    network = networks.planted()
    one, other = CheckedPrepared(detector, network), CheckedPrepared(detector, network)
    scales = _scales(detector, one)
    forwards = [_partition(one, 0, scale) for scale in scales]
    backwards = [_partition(other, 0, scale) for scale in reversed(scales)]
    require(np.array_equal(forwards, backwards[::-1]), "a partition depends on earlier calls")


def scores_better_partitions_higher(detector: Any) -> None:
    network, rng = networks.planted(), np.random.default_rng(0)
    prepared = CheckedPrepared(detector, network)
    if not prepared.scored:
        return
    margins = []
    for scale in _scales(detector, prepared):
        labels = _partition(prepared, 0, scale)
        own, renamed, shuffled = (
            prepared.qualities(each, np.array([scale]))[0]
            for each in (labels, labels.max() - labels, rng.permutation(labels))
        )
        require_number(own, f"the quality at scale {scale:g}")
        require(np.isclose(own, renamed), "the quality depends on how communities are numbered")
        margins.append(0 if np.isclose(own, shuffled) else np.sign(own - shuffled))
    require(sum(margins) >= 0, "shuffled labels score higher than its own; higher must be better")


def joins_two_modes(detector: Any) -> None:
    answers, groups = _answers(detector, [networks.two_mode()], 0)[0], networks.two_mode_groups()
    best = max(adjusted_rand(canonical(labels), canonical(groups)) for labels in answers)
    require(
        best >= 0.8,
        "it declares two_mode=True, but at no scale found four clear groups of users with their "
        f"items (best ARI {best:.2f}); communities must hold both of network.modes",
    )


def is_thread_safe(detector: Any) -> None:
    network = networks.planted()
    prepared = CheckedPrepared(detector, network)
    scales, run = _scales(detector, prepared) * 4, partial(_partition, prepared, 0)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(run, scales))
    fault = "it declares releases_gil=True, but threads that share it change its answers"
    require(np.array_equal(together, [run(scale) for scale in scales]), fault)


def estimates_memory(detector: Any) -> None:
    cost(detector, "memory", networks.planted())


def _scales(detector: Any, prepared: Any) -> list[float]:
    """Return scales from fine to coarse, around the typical one."""
    axis = detector.axis
    middle = axis.position(axis.start if prepared is None else prepared.start)
    return list(dict.fromkeys(scale_at(axis, middle + offset) for offset in OFFSETS))


def _answers(detector: Any, given: list[Network], seed: int) -> list[list[list[int]]]:
    """Return each network's labels at each of the first network's scales."""
    prepared = [CheckedPrepared(detector, network) for network in given]
    scales = _scales(detector, prepared[0])
    return [[_partition(each, seed, scale).tolist() for scale in scales] for each in prepared]


def _partition(prepared: CheckedPrepared, seed: int, scale: float) -> Labels:
    return canonical(prepared.partition(scale, np.random.default_rng(seed)))
