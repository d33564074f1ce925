"""Whatever holds a graph becomes a Network."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.errors import MultiscaleError
from multiscale.io.networks import objects
from multiscale.io.networks.assemble import AUTO, Choices, assemble_matrix
from multiscale.io.networks.objects import is_a
from multiscale.model.network import Network


def as_network(graph: Any, *, weight: str | None = AUTO, directed: bool | None = None) -> Network:
    """Return a graph of any usual kind as a `Network`. The input is left unchanged.

    Parameters
    ----------
    graph
        A `Network`, a path, a networkx or igraph graph, a SciPy or NumPy matrix, a pandas table
        of edges or labelled square matrix, a list of edge tuples, or an AnnData.
    weight
        The attribute or column that holds the weights. None ignores weights, and "auto" takes
        the one with a usual name.
    directed
        Whether edges have a direction. By default they have one only if the input says so.

    Examples
    --------
    >>> as_network([("a", "b", 2.5), ("b", "c", 1)])
    <Network: 3 nodes, 2 edges, undirected, weighted>
    """
    choices = Choices(weight=weight, directed=directed)
    if isinstance(graph, Network):
        return _adjusted(graph, choices)
    if is_a(graph, "multiscale.datasets", "Dataset"):
        return _adjusted(graph.network, choices)
    if isinstance(graph, str | os.PathLike):
        from multiscale.io.networks.reader import read_network

        return read_network(graph, weight=weight, directed=directed)
    if is_a(graph, "networkx", "Graph"):
        return objects.from_networkx(graph, choices)
    if is_a(graph, "igraph", "Graph"):
        return objects.from_igraph(graph, choices)
    if is_a(graph, "anndata", "AnnData"):
        return objects.from_anndata(graph, choices)
    if is_a(graph, "pandas", "DataFrame"):
        from multiscale.io.networks.frames import from_frame

        return from_frame(graph, choices)
    if sp.issparse(graph) or isinstance(graph, np.ndarray):
        return assemble_matrix(graph, None, choices)
    is_edge_view = is_a(graph, "networkx.classes.reportviews", "OutEdgeView")  # a Mapping
    if is_edge_view or (isinstance(graph, Iterable) and not isinstance(graph, Mapping | bytes)):
        return objects.from_tuples(graph, choices)
    raise MultiscaleError(
        f"A {type(graph).__name__} is not a graph. Give a path, a networkx or igraph graph, a "
        "matrix, a pandas table, a list of edges or an AnnData."
    )


def _adjusted(network: Network, choices: Choices) -> Network:
    choices.refuse_named_weight("A Network")
    if choices.weight is None:
        network = network.unweighted()
    if choices.directed is None or choices.directed == network.directed:
        return network
    return attrs.evolve(network, directed=True) if choices.directed else network.undirected()
