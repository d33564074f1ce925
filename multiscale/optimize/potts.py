"""The two Potts models of a network, for weighted, directed and signed edges."""

import numpy as np

from multiscale.model.arrays import Floats, Sparse
from multiscale.model.network import Network
from multiscale.optimize.objective import Objective


def modularity(network: Network) -> Objective:
    """Return the modularity of a network that has edges.

    Directed networks get the null of Leicht and Newman (2008). Signed ones get that of Gómez,
    Jensen and Arenas (2009): the positive edges' null minus the negative edges'.

    Examples
    --------
    >>> two_edges = Network.from_edges("abcd", [0, 2], [1, 3])
    >>> modularity(two_edges).qualities([0, 0, 1, 1], [1.0]).tolist()
    [0.5]
    """
    return matrix_modularity(network.adjacency, directed=network.directed)


def matrix_modularity(adjacency: Sparse, *, directed: bool) -> Objective:
    """Return the modularity of a matrix, whose diagonal counts towards its strengths."""
    shares = adjacency / np.abs(adjacency.data).sum()
    layers = [(1, shares)]
    if (shares.data < 0).any():
        layers = [(sign, (sign * shares).maximum(0)) for sign in (1, -1)]
    terms = [
        (masses, sign * coefficient)
        for sign, layer in layers
        if layer.nnz
        for masses, coefficient in _configuration_null(layer, directed)
    ]
    masses, coefficients = zip(*terms, strict=True)
    return Objective(_symmetric(shares, directed), np.column_stack(masses), coefficients)


def constant_potts(network: Network) -> Objective:
    """Return the constant Potts model, in which the resolution is a density of edge weight.

    Examples
    --------
    >>> two_edges = Network.from_edges("abcd", [0, 2], [1, 3])
    >>> constant_potts(two_edges).qualities([0, 0, 1, 1], [0.25]).tolist()
    [2.0]
    """
    return Objective(_symmetric(network.adjacency, network.directed), np.ones(network.n_nodes))


def _configuration_null(layer: Sparse, directed: bool) -> list[tuple[Floats, float]]:
    leaving = layer.sum(axis=1)
    total = float(leaving.sum())
    if not directed:
        return [(leaving, 1 / total)]
    # Within a community, out·in = ((out + in)² − out² − in²) / 2.
    entering, half = layer.sum(axis=0), 0.5 / total
    return [(leaving + entering, half), (leaving, -half), (entering, -half)]


def _symmetric(matrix: Sparse, directed: bool) -> Sparse:
    return (matrix + matrix.T) / 2 if directed else matrix
