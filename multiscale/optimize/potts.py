"""The two Potts models of a network, for weighted, directed and signed edges."""

import numpy as np
import scipy.sparse as sp

from multiscale.model.arrays import Floats, Integers, Sparse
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
    whole = np.zeros(network.n_nodes, np.int32)
    return block_modularity(network.adjacency, whole, directed=network.directed)


def block_modularity(adjacency: Sparse, blocks: Integers, *, directed: bool) -> Objective:
    """Return the modularity of a matrix whose blocks share no edge, each with a null of its own."""
    shares = _with_data(adjacency, adjacency.data / np.abs(adjacency.data).sum())
    layers = [(1, shares)]
    if (shares.data < 0).any():
        layers = [(sign, _with_data(shares, np.maximum(sign * shares.data, 0))) for sign in (1, -1)]
    terms = [
        (masses, sign * coefficient)
        for sign, layer in layers
        for masses, coefficient in _configuration_null(layer, blocks, directed)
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


def _configuration_null(
    layer: Sparse, blocks: Integers, directed: bool
) -> list[tuple[Floats, float]]:
    ones = np.ones(len(blocks))
    leaving = layer @ ones
    totals = np.bincount(blocks, leaving)
    unit = np.sqrt(np.where(totals > 0, totals, 1))[blocks]
    if not directed:
        return [(leaving / unit, 1.0)]
    # Within a community, out·in = ((out + in)² − out² − in²) / 2.
    leaving, entering = leaving / unit, ones @ layer / unit
    return [(leaving + entering, 0.5), (leaving, -0.5), (entering, -0.5)]


def _with_data(matrix: Sparse, data: Floats) -> Sparse:
    return sp.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def _symmetric(matrix: Sparse, directed: bool) -> Sparse:
    return (matrix + matrix.T) / 2 if directed else matrix
