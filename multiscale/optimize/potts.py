"""The two Potts models of a network, for weighted, directed, signed and two-mode ones."""

import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Floats, Integers, Labels, Sparse
from multiscale.model.network import Network
from multiscale.optimize.objective import Objective

# A null, as masses whose sums over a community are squared, and the coefficient of each square.
Terms = list[tuple[Floats, float]]


def modularity(network: Network) -> Objective:
    """Return the modularity of a network that has edges.

    Directed networks get the null of Leicht and Newman (2008). Signed ones get that of Gómez,
    Jensen and Arenas (2009): the positive edges' null minus the negative edges'. Two-mode ones get
    that of Barber (2007), which expects no edge within a mode.

    Examples
    --------
    >>> two_edges = Network.from_edges("abcd", [0, 2], [1, 3])
    >>> modularity(two_edges).qualities([0, 0, 1, 1], [1.0]).tolist()
    [0.5]
    """
    whole = np.zeros(network.n_nodes, np.int32)
    return block_modularity(network.adjacency, whole, network.modes, directed=network.directed)


def block_modularity(
    adjacency: Sparse, blocks: Integers, modes: Labels | None, *, directed: bool
) -> Objective:
    """Return the modularity of a matrix whose blocks share no edge, each with a null of its own."""
    shares = _with_data(adjacency, adjacency.data / np.abs(adjacency.data).sum())
    layers = [(1, shares)]
    if (shares.data < 0).any():
        layers = [(sign, _with_data(shares, np.maximum(sign * shares.data, 0))) for sign in (1, -1)]
    terms = [
        (masses, sign * coefficient)
        for sign, layer in layers
        for masses, coefficient in configuration_null(layer, blocks, modes, directed)
    ]
    return _objective(shares, terms, directed)


def constant_potts(network: Network) -> Objective:
    """Return the constant Potts model, in which the resolution is a density of edge weight.

    With two modes, only the pairs of one node from each count.

    Examples
    --------
    >>> two_edges = Network.from_edges("abcd", [0, 2], [1, 3])
    >>> constant_potts(two_edges).qualities([0, 0, 1, 1], [0.25]).tolist()
    [2.0]
    """
    terms: Terms = [(np.ones(network.n_nodes), 1.0)]
    if network.modes is not None:
        terms = _product(1.0 - network.modes, network.modes, 2)
    return _objective(network.adjacency, terms, network.directed)


def configuration_null(
    layer: Sparse, blocks: Integers, modes: Labels | None, directed: bool
) -> Terms:
    """Return the flow that the nodes' strengths lead one to expect, within each block."""

    def arcs_from(tails: Floats) -> tuple[Floats, Floats]:
        """Return what leaves and enters each node, so that their product is the expected flow."""
        leaving = tails * (layer @ np.ones(len(blocks)))
        totals = np.bincount(blocks, leaving)
        unit = np.sqrt(np.where(totals > 0, totals, 1))[blocks]
        return leaving / unit, tails @ layer / unit

    if modes is None:
        leaving, entering = arcs_from(np.ones(len(blocks)))
        return _product(leaving, entering) if directed else [(leaving, 1.0)]
    if not directed:
        return _product(*arcs_from(1.0 - modes), 2)
    # The arcs that run each way between the modes have a null of their own.
    ways = [arcs_from(1.0 * (modes == mode)) for mode in (0, 1)]
    return [term for way in ways if way[0].any() for term in _product(*way)]


def _product(a: Floats, b: Floats | Labels, times: float = 1) -> Terms:
    """Return the product of two sums over a community, as ((a + b)² − (a − b)²) / 4."""
    return [(a + b, times / 4), (a - b, -times / 4)]


def _objective(flow: Sparse, terms: Terms, directed: bool) -> Objective:
    masses, coefficients = zip(*terms, strict=True)
    symmetric = (flow + flow.T) / 2 if directed else flow
    return Objective(symmetric, np.column_stack(masses), coefficients)


def _with_data(matrix: Sparse, data: Floats) -> Sparse:
    return sp.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
