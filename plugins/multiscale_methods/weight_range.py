"""Keeping extreme weights from overflowing, for the methods to which their unit means nothing."""

from __future__ import annotations

import sys

import attrs

import multiscale as ms

# Sums and ratios of weights between these are finite and above 0.
LIGHTEST, HEAVIEST = 1e-150, 1e150


def in_range(network: ms.Network) -> ms.Network:
    """Return the network, with its weights as shares of the heaviest if any is extreme."""
    sizes = abs(network.adjacency.data)
    if sizes.min() > LIGHTEST and sizes.max() < HEAVIEST:
        return network
    adjacency = network.adjacency.sign()
    # No edge may round to 0, or a node could be left without strength.
    adjacency.data *= (sizes / sizes.max()).clip(min=sys.float_info.min)
    return attrs.evolve(network, adjacency=adjacency)
