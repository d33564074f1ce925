"""Networks held in other libraries' objects."""

import stat
import sys
import warnings
from collections.abc import Hashable, Iterable
from contextlib import ExitStack
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike, parsing
from multiscale.io.networks.assemble import (
    AUTO,
    Choices,
    assemble,
    assemble_graph,
    edge_weights,
    noted,
    positions,
    to_columns,
)
from multiscale.io.networks.matrices import assemble_matrix
from multiscale.model.network import Network

UMAP = "X_umap"


def is_a(value: object, module: str, name: str) -> bool:
    """Test a value's class without importing its library, which is loaded if the test can pass."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def from_networkx(graph: Any, choices: Choices) -> Network:
    # A tuple kept for each edge would keep Python's garbage collector busy for seconds.
    flat, ids = list(chain.from_iterable(graph.edges(data=True))), list(graph)
    nodes, ends = to_columns([*graph.nodes.values()]), positions(ids, flat[::3], flat[1::3])
    return assemble_graph(ids, nodes, ends, to_columns(flat[2::3]), choices, graph.is_directed())


def from_igraph(graph: Any, choices: Choices) -> Network:
    nodes, edges = ({key: each[key] for key in each.attributes()} for each in (graph.vs, graph.es))
    ids, ends = range(graph.vcount()), np.array(graph.get_edgelist(), int).reshape(-1, 2).T
    # Graph.from_networkx keeps the names under a key of its own.
    key = "_nx_name" if "_nx_name" in nodes else "name"
    return assemble_graph(list(ids), nodes, [*ends], edges, choices, graph.is_directed(), key)


def from_tuples(edges: Iterable[Any], choices: Choices) -> Network:
    """Convert pairs of nodes, each perhaps followed by a weight or a dict of attributes."""
    rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in edges]
    # Three lists of three with zeros on the diagonal are a matrix, not weighted edges.
    is_square = len(rows) == 3 and all(isinstance(row, list) and len(row) == 3 for row in rows)
    is_matrix = is_square and all(row[i] == 0 for i, row in enumerate(rows))
    for row in rows:
        is_edge = isinstance(row, tuple | list) and len(row) in (2, 3) and not is_matrix
        if not is_edge or not all(isinstance(end, Hashable) for end in row[:2]):
            raise MultiscaleError(
                f"{row!r:.60} is not an edge. Give (source, target) or (source, target, weight), "
                "or give a matrix as a NumPy array."
            )
    ids = list(dict.fromkeys(end for row in rows for end in row[:2]))
    ends = positions(ids, (row[0] for row in rows), (row[1] for row in rows))
    lasts: list[Any] = [row[2] if len(row) > 2 else {} for row in rows]
    records = [last if isinstance(last, dict) else {"weight": last} for last in lasts]
    weights, notes = edge_weights(to_columns(records), choices)
    return noted(assemble(ids, ends, weights, choices), notes)


def from_anndata(adata: Any, choices: Choices) -> Network:
    """Convert the neighbour graph of an AnnData. A named weight is another key of ``obsp``."""
    entry = adata.uns.get(name := choices.neighbors_key or "neighbors", {})
    usual = "connectivities" if name == "neighbors" else f"{name}_connectivities"
    key = str(choices.weight if choices.names_weight else entry.get("connectivities_key", usual))
    if "distances" in key or key == entry.get("distances_key"):
        raise MultiscaleError(f"obsp[{key!r}] holds distances, not strengths. Use connectivities.")
    if key not in adata.obsp:
        keys = [
            k for k, v in adata.uns.items() if isinstance(v, dict) and "connectivities_key" in v
        ]
        advice = f"Give one of {keys} as neighbors_key (--neighbors-key)"
        raise MultiscaleError(
            f"The AnnData has no obsp[{key!r}]; it has {list(adata.obsp)}. "
            f"{advice if keys else 'Run scanpy.pp.neighbors first'}."
        )
    choices = attrs.evolve(choices, weight=choices.weight and AUTO, neighbors_key=None)
    network = assemble_matrix(adata.obsp[key], choices, adata.obs_names.tolist())
    network = noted(network, [] if key == "connectivities" else [f"from obsp[{key!r}]"])
    columns = {str(name): plain_values(column) for name, column in adata.obs.items()}
    layout = np.array(adata.obsm[UMAP], float)[:, :2] if UMAP in adata.obsm else None
    return attrs.evolve(network, attributes=columns, layout=layout)


def plain_values(column: Any) -> list[Any]:
    """Return a pandas column as a list, with None for what is missing."""
    return list(column.astype(object).where(column.notna(), None))


def read_h5ad(path: PathLike) -> Any:
    """Return the AnnData of an .h5ad file or a zarr folder, if possible without its counts."""
    is_zarr = stat.S_ISDIR((path := Path(path)).stat().st_mode)
    try:
        import anndata

        opener = import_module("zarr").open if is_zarr else import_module("h5py").File
    except ImportError as error:
        raise MultiscaleError(f"Reading it needs a package: pip install {error.name}.") from None
    with parsing("AnnData"), warnings.catch_warnings(action="ignore"), ExitStack() as stack:
        store = opener(path, mode="r") if is_zarr else stack.enter_context(opener(path))
        if "obsp" in store:
            read, keys = anndata.io.read_elem, [k for k in ("obs", "obsp", "uns") if k in store]
            obsm = {UMAP: read(store["obsm"][UMAP])} if UMAP in store.get("obsm", ()) else None
            return anndata.AnnData(**{key: read(store[key]) for key in keys}, obsm=obsm)
        return anndata.read_zarr(path) if is_zarr else anndata.read_h5ad(path, backed="r")
