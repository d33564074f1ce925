"""The small networks on which detectors and finders are checked. Each call makes fresh ones."""

from typing import Any

import numpy as np

from multiscale.contracts import Abilities
from multiscale.model.arrays import Integers
from multiscale.model.modes import nodes_of_modes
from multiscale.model.network import Network

N_NODES = 48
MODE_NAMES = ("user", "item")


def planted() -> Network:
    """Return six groups of eight nodes, which pair up into three."""
    return _named(_planted_edges())


def two_mode() -> Network:
    """Return four groups of eight users and four items. They share names, and come in any order."""
    modes, groups = (np.arange(N_NODES) % 3 == 1) * 1, two_mode_groups()
    chance = np.where(groups == groups[:, None], 0.9, 0.03) * (modes > modes[:, None])
    names = np.where(modes, modes.cumsum(), (1 - modes).cumsum()).tolist()
    nodes = nodes_of_modes(names, modes, MODE_NAMES)
    ends = np.nonzero(_chances(5) < chance)
    return Network.from_edges(nodes, ends[0], ends[1]).with_modes(modes, MODE_NAMES)


def two_mode_groups() -> Integers:
    """Return the group of each node of `two_mode`."""
    return np.arange(N_NODES) // 12


def ambiguous() -> list[Network]:
    """Return networks with many equally good answers, on which chance shows."""
    ring = np.roll(np.eye(N_NODES), 1, axis=1)
    lattice = ring + ring @ ring + ring @ ring @ ring
    return [_named(each) for each in (ring, lattice, np.triu(_chances(1) < 0.2, 1))]


def tiny(abilities: Abilities) -> dict[str, Network]:
    """Return networks that have tripped methods up, by their descriptions."""
    star = np.zeros((6, 6))
    star[0, 1:] = 1
    one_mode = {
        "one edge": _named(np.eye(2, k=1)),
        "a star": _named(star),
        "a complete graph": _named(np.tri(5, k=-1)),
        "two separate triangles": _named(np.kron(np.eye(2), np.tri(3, k=-1))),
    }
    two_modes = {
        "one edge between two modes": one_mode["one edge"].with_modes([1, 0]),
        "a two-mode star": one_mode["a star"].with_modes([0, 1, 1, 1, 1, 1]),
        "a complete two-mode graph": Network.from_two_modes("abc", "xy", [0, 1, 2] * 2, [0, 1] * 3),
    }
    return one_mode | two_modes if abilities.two_mode else one_mode


def weighted() -> list[Network]:
    """Return the same edges under two opposite sets of weights, all between 0 and 1."""
    shares = _chances(2)
    return [_named(_planted_edges() * (0.02 + 0.98 * each**2)) for each in (shares, 1 - shares)]


def directed() -> list[Network]:
    """Return two networks that are one and the same once their arcs are read as edges."""
    edges, chances = _planted_edges(), _chances(3)
    return [
        _named(edges * (draw < 0.7) + (edges * (draw > 0.3)).T, directed=True)
        for draw in (chances, (chances + 0.5) % 1)
    ]


def signed() -> list[Network]:
    """Return a signed network, then the same without its signs and without its negative edges."""
    edges = _planted_edges() * np.where(_chances(4) < 0.25, -1, 1)
    return [_named(each) for each in (edges, np.abs(edges), np.maximum(edges, 0))]


def suited_to(abilities: Abilities) -> list[Network]:
    """Return one network of each type that a method with these abilities is given."""
    makers = {weighted: abilities.weighted, directed: abilities.directed, signed: abilities.signed}
    suited = [planted(), *(make()[0] for make, able in makers.items() if able)]
    return [*suited, two_mode()] if abilities.two_mode else suited


def _chances(seed: int) -> Any:
    return np.random.default_rng(seed).random((N_NODES, N_NODES))


def _planted_edges() -> Any:
    nodes = np.arange(N_NODES)
    same_group, same_pair = (nodes // size == nodes[:, None] // size for size in (8, 16))
    return np.triu(_chances(0) < np.select([same_group, same_pair], [0.85, 0.15], 0.03), 1) * 1.0


def _named(matrix: Any, *, directed: bool = False) -> Network:
    ends = np.nonzero(matrix)
    names = [f"node {position}" for position in range(len(matrix))]
    return Network.from_edges(names, ends[0], ends[1], matrix[ends], directed=directed)
