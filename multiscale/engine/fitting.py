"""Giving a method the network in a form that it can take."""

import attrs
import numpy as np

from multiscale.contracts import Detector, Finder
from multiscale.errors import UnsuitedError
from multiscale.model.network import Network


def fit_network(method: Detector | Finder, network: Network) -> tuple[Network, tuple[str, ...]]:
    """Return the network without what the method cannot use, and a note on each thing left out."""
    abilities, notes = method.abilities, []
    if network.signed and not abilities.signed:
        sources, targets, weights = network.edges()
        edge = int(np.argmin(weights))
        raise UnsuitedError(
            f"{method.name} cannot take negative weights, but the edge from "
            f"{network.nodes[sources[edge]]!r} to {network.nodes[targets[edge]]!r} has "
            f"{weights[edge]:g}. Remove such edges, or use the detector 'rb' or 'cpm'."
        )
    if network.modes is not None and abilities.two_mode is False:
        raise UnsuitedError(
            f"{method.name} cannot take a two-mode network. Use the detector 'rb', or the finder "
            "'persistent'."
        )
    if network.modes is not None and abilities.two_mode is None:
        notes.append(
            f"{method.name} does not declare that it handles two modes, and may have treated all "
            "nodes as one kind. The detectors 'rb' and 'cpm' do handle them."
        )
    if network.directed and not abilities.directed:
        network = network.undirected()
        notes.append(f"{method.name} has no use for direction, so arcs were read as edges.")
    if network.weighted and not abilities.weighted:
        signs = network.adjacency.sign()
        network = attrs.evolve(network, adjacency=signs)
        notes.append(f"{method.name} has no use for weights, so all edges count alike.")
    return network, tuple(notes)
