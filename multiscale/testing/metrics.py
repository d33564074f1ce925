"""The checks of a metric."""

from itertools import combinations, product
from typing import Any

import numpy as np

from multiscale.model.arrays import Labels
from multiscale.testing.common import CheckFunction, require, require_number


def checks_for(metric: Any) -> list[CheckFunction]:
    """Return the checks of a metric."""
    return [
        returns_a_number,
        knows_equal_partitions,
        runs_the_declared_way,
        is_symmetric,
        ignores_how_communities_are_numbered,
        leaves_the_labels_unchanged,
    ]


def returns_a_number(metric: Any) -> None:
    for (one, a), (other, b) in product(_partitions().items(), repeat=2):
        require_number(metric(a, b), f"its value between {one} and {other}")


def knows_equal_partitions(metric: Any) -> None:
    wanted = int(metric.kind == "similarity")
    for description, labels in _partitions().items():
        value = metric(labels, labels.copy())
        fault = f"between {description} and the same, a {metric.kind} is {wanted}, not {value}"
        require(np.isclose(value, wanted), fault)


def runs_the_declared_way(metric: Any) -> None:
    partitions = _partitions()
    near, far = (
        metric(partitions["four blocks"], partitions[other])
        for other in ("nearly four blocks", "random labels")
    )
    fault = f"it is {near} for close partitions and {far} for unrelated ones: not a {metric.kind}"
    require(near > far if metric.kind == "similarity" else near < far, fault)


def is_symmetric(metric: Any) -> None:
    for a, b in combinations(_partitions().values(), 2):
        require(np.isclose(metric(a, b), metric(b, a)), "metric(a, b) differs from metric(b, a)")


def ignores_how_communities_are_numbered(metric: Any) -> None:
    for a, b in combinations(_partitions().values(), 2):
        require(np.isclose(metric(a, b), metric(a.max() - a, b)), "renumbering changes its value")


def leaves_the_labels_unchanged(metric: Any) -> None:
    given = list(_partitions().values())
    for a, b in combinations(given, 2):
        metric(a, b)
    require(np.array_equal(given, list(_partitions().values())), "it changed the labels")


def _partitions() -> dict[str, Labels]:
    nodes = np.arange(60)
    partitions = {
        "four blocks": nodes // 15,
        "nearly four blocks": np.roll(nodes // 15, 1),
        "random labels": np.random.default_rng(0).permutation(nodes % 5),
        "one community": nodes * 0,
        "single nodes": nodes,
    }
    return {description: labels.astype(np.int32) for description, labels in partitions.items()}
