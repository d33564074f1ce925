"""The checks of a complex finder."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from multiscale.engine.answers import complexes_from
from multiscale.model.network import Network
from multiscale.testing import networks
from multiscale.testing.abilities import AbilityChecks
from multiscale.testing.common import CheckFunction, require


def checks_for(finder: Any) -> list[CheckFunction]:
    """Return the checks that apply to this finder."""
    shared = AbilityChecks(_answers).chosen_by(finder.abilities)
    return [returns_node_names, finds_dense_groups, *shared]


def returns_node_names(finder: Any) -> None:
    for network in networks.suited_to(finder.abilities):
        for members in complexes_from(finder, network, np.random.default_rng(0)):
            require(members, "it returned an empty complex")


def finds_dense_groups(finder: Any) -> None:
    fault = "it found nothing in a network of six near-cliques with eight nodes each"
    require(_complexes(finder, networks.planted(), 0), fault)


def _answers(finder: Any, given: list[Network], seed: int) -> list[set[frozenset[Hashable]]]:
    return [_complexes(finder, network, seed) for network in given]


def _complexes(finder: Any, network: Network, seed: int) -> set[frozenset[Hashable]]:
    return {frozenset(members) for members in finder(network, np.random.default_rng(seed))}
