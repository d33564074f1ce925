"""Networks held in other libraries' objects."""

import sys
from collections.abc import Hashable, Iterable
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.files import PathLike
from multiscale.io.networks.assemble import (
    AUTO,
    Choices,
    Edges,
    Record,
    assemble_matrix,
    assemble_records,
)
from multiscale.model.network import Network


def is_a(value: object, module: str, name: str) -> bool:
    """Test a value's class without importing its library, which is loaded if the test can pass."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def from_networkx(graph: Any, choices: Choices) -> Network:
    """Convert any of networkx's four kinds of graph."""
    tails, heads, records = [], [], []
    for tail, head, record in graph.edges(data=True):
        tails.append(tail)
        heads.append(head)
        records.append(record)
    nodes = dict(graph.nodes(data=True))
    return assemble_records(nodes, Edges(tails, heads, records), choices, arcs=graph.is_directed())


def from_igraph(graph: Any, choices: Choices) -> Network:
    """Convert an igraph graph. Its nodes are named by their attribute "name", if they have it."""
    nodes: dict[Hashable, Record] = dict(enumerate(_records(graph.vs)))
    pairs = graph.get_edgelist()
    edges = Edges([tail for tail, _ in pairs], [head for _, head in pairs], _records(graph.es))
    # Graph.from_networkx keeps the names under a key of its own.
    key = "_nx_name" if "_nx_name" in graph.vs.attributes() else "name"
    return assemble_records(nodes, edges, choices, arcs=graph.is_directed(), named_by=key)


def from_anndata(adata: Any, choices: Choices) -> Network:
    """Convert the neighbour graph of an AnnData. A named weight is another key of ``obsp``."""
    key = "connectivities" if choices.weight in (AUTO, None, "weight") else choices.weight
    if key not in adata.obsp:
        raise MultiscaleError(
            f"The AnnData has no obsp[{key!r}]; it has {list(adata.obsp)}. "
            "Run scanpy.pp.neighbors first, or name the graph with weight (--weight)."
        )
    choices = attrs.evolve(choices, weight=choices.weight and AUTO)
    network = assemble_matrix(adata.obsp[key], adata.obs_names.tolist(), choices)
    columns = {str(name): plain_values(column) for name, column in adata.obs.items()}
    return attrs.evolve(network, attributes=columns)


def from_tuples(rows: Iterable[Any], choices: Choices) -> Network:
    """Convert pairs of nodes, each perhaps followed by a weight or a dict of attributes."""
    nodes: dict[Hashable, Record] = {}
    tails, heads, records = [], [], []
    rows = list(rows)
    # Three lists of three with zeros on the diagonal are a matrix, not weighted edges.
    is_matrix = len(rows) == 3 and all(
        isinstance(row, list) and len(row) == 3 and row[i] == 0 for i, row in enumerate(rows)
    )
    for row in rows:
        is_edge = (
            isinstance(row, tuple | list | np.ndarray) and len(row) in (2, 3) and not is_matrix
        )
        if not is_edge or not all(isinstance(end, Hashable) for end in row[:2]):
            raise MultiscaleError(
                f"{row!r:.60} is not an edge. Give (source, target) or (source, target, weight), "
                "or give a matrix as a NumPy array."
            )
        tail, head, *rest = row.tolist() if isinstance(row, np.ndarray) else row
        record = {} if not rest else rest[0] if isinstance(rest[0], dict) else {"weight": rest[0]}
        nodes[tail] = nodes[head] = {}
        tails.append(tail)
        heads.append(head)
        records.append(record)
    return assemble_records(nodes, Edges(tails, heads, records), choices)


def plain_values(column: Any) -> list[Any]:
    """Return a pandas column as a list, with None for what is missing."""
    values: list[Any] = column.astype(object).where(column.notna(), None).tolist()
    return values


def read_h5ad(path: PathLike) -> Any:
    """Return an AnnData with the ``obs`` and ``obsp`` of a file, leaving the counts unread."""
    try:
        import anndata
        import h5py
    except ImportError:
        raise MultiscaleError(
            "Reading .h5ad needs the package `anndata`: pip install anndata."
        ) from None
    try:
        with h5py.File(path, "r") as file:
            keys = [key for key in ("obs", "obsp") if key in file]
            parts: dict[str, Any] = {key: anndata.io.read_elem(file[key]) for key in keys}
        return anndata.AnnData(obs=parts["obs"], obsp=parts.get("obsp"))
    except (FileNotFoundError, MemoryError):
        raise
    except Exception as error:  # h5py and anndata have no common error
        raise MultiscaleError("It is not a readable .h5ad file. Write it again.") from error


def _records(sequence: Any) -> list[Record]:
    """Return the attributes of igraph's vertices or edges, where None marks an absent one."""
    records: list[Any] = [{} for _ in range(len(sequence))]
    for key in sequence.attributes():
        for record, value in zip(records, sequence[key], strict=True):
            if value is not None:
                record[key] = value
    return records
