"""Whatever holds a graph becomes a Network."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import numpy as np
import scipy.sparse as sp

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.networks import objects
from multiscale.io.networks.assemble import AUTO, Choices, find_modes
from multiscale.io.networks.matrices import assemble_matrix
from multiscale.io.networks.objects import is_a
from multiscale.io.networks.reader import read_network
from multiscale.model.network import Network


def as_network(
    graph: Any, *, weight: str | None = AUTO, directed: bool | None = None, **options: Any
) -> Network:
    """Return a graph of any usual kind as a `Network`. The input is left unchanged.

    Parameters
    ----------
    graph
        A `Network`, a path, a networkx or igraph graph, a SciPy or NumPy matrix, a pandas table
        of edges or labelled matrix, a list of edge tuples, or an AnnData.
    weight, directed, **options
        As in `read_network`: `two_mode`, `repeats`, `neighbors_key` and the rest.

    Examples
    --------
    >>> as_network([("a", "b", 2.5), ("b", "c", 1)])
    <Network: 3 nodes, 2 edges, undirected, weighted>
    """
    if isinstance(graph, str | os.PathLike):
        return read_network(graph, weight=weight, directed=directed, **options)
    if strange := options.keys() - attrs.fields_dict(Choices):
        raise unknown("option for a graph in memory", min(strange), attrs.fields_dict(Choices))
    choices = Choices(weight=weight, directed=directed, **options)
    if isinstance(graph, Network) or is_a(graph, "multiscale.datasets", "Dataset"):
        return _adjusted(getattr(graph, "network", graph), choices)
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
        return assemble_matrix(graph, choices)
    is_edge_view = is_a(graph, "networkx.classes.reportviews", "OutEdgeView")  # a Mapping
    if is_edge_view or (isinstance(graph, Iterable) and not isinstance(graph, Mapping | bytes)):
        return objects.from_tuples(graph, choices)
    raise MultiscaleError(
        f"A {type(graph).__name__} is not a graph. Give a path, a networkx or igraph graph, a "
        "matrix, a pandas table, a list of edges or an AnnData."
    )


def _adjusted(network: Network, choices: Choices) -> Network:
    choices.refuse("weight")
    if choices.two_mode and network.modes is None:
        ends = network.edges()[:2]
        network = network.with_modes(find_modes(network.n_nodes, network.attributes, ends, True))
    if choices.two_mode is False:
        network = attrs.evolve(network, modes=None, mode_names=None)
    if choices.directed is False:
        network = network.undirected(choices.repeats or "max")
    if choices.directed and not network.directed:
        network = attrs.evolve(network, directed=True)
    return network.unweighted() if choices.weight is None or choices.repeats == "once" else network
