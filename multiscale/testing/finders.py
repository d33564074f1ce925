"""The checks of a complex finder."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from multiscale.engine.answers import complexes_from
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.testing import networks
from multiscale.testing.abilities import AbilityChecks
from multiscale.testing.common import CheckFunction, require


def checks_for(finder: Any) -> list[CheckFunction]:
    """Return the checks that apply to this finder."""
    shared = AbilityChecks(_answers).chosen_by(finder.abilities)
    declared = [joins_two_modes] if finder.abilities.two_mode else []
    return [returns_node_names, finds_dense_groups, *shared, *declared]


def returns_node_names(finder: Any) -> None:
    for network in networks.suited_to(finder.abilities):
        for members in complexes_from(finder, network, np.random.default_rng(0)):
            require(members, "it returned an empty complex")


def finds_dense_groups(finder: Any) -> None:
    fault = "it found nothing in a network of six near-cliques with eight nodes each"
    require(_complexes(finder, networks.planted(), 0), fault)


def joins_two_modes(finder: Any) -> None:
    network = networks.two_mode()
    found = _complexes(finder, network, 0)
    for group in Partition(networks.two_mode_groups(), network.nodes).communities():
        best = max(
            (len(each.intersection(group)) / len(each.union(group)) for each in found), default=0
        )
        require(
            best >= 0.75,
            "it declares two_mode=True, but missed a clear group of users with their items (best "
            f"Jaccard index {best:.2f}); complexes must hold both of network.modes",
        )


def _answers(finder: Any, given: list[Network], seed: int) -> list[set[frozenset[Hashable]]]:
    return [_complexes(finder, network, seed) for network in given]


def _complexes(finder: Any, network: Network, seed: int) -> set[frozenset[Hashable]]:
    return {frozenset(members) for members in finder(network, np.random.default_rng(seed))}
