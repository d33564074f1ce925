"""Sweeps that another tool made."""

import os
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from multiscale.engine.settings import MOST_SCALES, scale_values, whole_number
from multiscale.errors import MultiscaleError
from multiscale.io.files import naming, suffix_of
from multiscale.io.groups.labels import as_tables
from multiscale.io.groups.matching import find_rows
from multiscale.io.groups.sweep_tables import scales_of, sweep_table
from multiscale.io.networks.graphs import as_network
from multiscale.io.networks.objects import is_a, read_h5ad
from multiscale.model.arrays import Floats, Integers
from multiscale.model.complex import Complex
from multiscale.model.network import Network
from multiscale.model.partition import Partition
from multiscale.model.sweep import Sweep

# Partitions without scales are spread evenly over this much of an axis, as in a typical sweep.
NOMINAL_WIDTH = 6.0


def import_sweep(
    labels: Any,
    scales: ArrayLike | None,
    network: Any,
    columns: Sequence[str] | None,
    prefix: str | None,
) -> Sweep:
    """Do the work of `Sweep.from_labels`."""
    if isinstance(labels, str | os.PathLike) and suffix_of(labels) == ".h5ad":
        with naming(labels):
            labels = read_h5ad(labels)
    if network is None and "connectivities" in getattr(labels, "obsp", ()):
        network = labels
    graph = None if network is None else as_network(network)
    nodes = None
    if (
        isinstance(labels, str | os.PathLike)
        or hasattr(labels, "columns")
        or hasattr(labels, "obs")
    ):
        table = sweep_table(labels, columns=columns, prefix=prefix)
        nodes, labels = table.nodes, table.columns
        if graph is not None:
            rows = _all_found(table.rows_of(graph.nodes, graph.attributes), graph.nodes).tolist()
            nodes, labels = graph.nodes, [[column[row] for row in rows] for column in labels]
        scales = scales_of(table.names) if scales is None else scales
    partitions = _partitions(list(labels), nodes, graph)
    values, positions = _axis(scales, [each.n_communities for each in partitions])
    order = np.argsort(positions, kind="stable")
    return Sweep(
        scales=values[order],
        positions=positions[order],
        partitions=tuple(partitions[index] for index in order),
        network=graph,
        imported=True,
    )


def _partitions(
    rows: list[Any], nodes: Sequence[Hashable] | None, network: Network | None
) -> list[Partition]:
    """Return each row of labels as a partition, in the network's node order."""
    whole_number("the number of partitions", len(rows), 1, MOST_SCALES)
    partitions = _in_one_order([_as_partition(row, nodes, n) for n, row in enumerate(rows, 1)])
    if network is None:
        names = tuple(partitions[0].nodes)
        return [Partition(each.labels, names) for each in partitions]
    order = _rows_of(network.nodes, partitions[0].nodes)
    return [Partition(each.labels[order], network.nodes) for each in partitions]


def _in_one_order(partitions: list[Partition]) -> list[Partition]:
    """Return the partitions in the node order of the first. Unnamed ones go by position."""
    nodes = partitions[0].nodes
    return [Partition(each.labels[_rows_of(nodes, each.nodes)], nodes) for each in partitions]


def _as_partition(row: Any, nodes: Sequence[Hashable] | None, number: int) -> Partition:
    if isinstance(row, Partition):
        return row
    is_series = is_a(row, "pandas", "Series") and not is_a(row.index, "pandas", "RangeIndex")
    if is_series or not (hasattr(row, "dtype") or np.isscalar(row)):
        table, *others = as_tables(row, 0, {})
        row, nodes = table.disjoint().columns[0], table.nodes or nodes
        if others:
            raise MultiscaleError(f"Partition {number} holds several levels. Give one a scale.")
        if nodes and not table.is_ordered:  # a set's own order changes between processes
            by_node, nodes = dict(zip(nodes, row, strict=True)), tuple(Complex(nodes))
            row = [by_node[node] for node in nodes]
    labels = _complete(row, number)
    return Partition(labels) if nodes is None else Partition(labels, nodes)


def _complete(row: Any, number: int) -> Any:
    labels = np.fromiter(row, object) if isinstance(row, list) else np.asarray(row)
    if labels.ndim != 1 or not len(labels):
        raise MultiscaleError("Give one array of labels for each scale, with a label per node.")
    if labels.dtype.kind in "fO" and any(label is None or label != label for label in labels):
        raise MultiscaleError(f"Partition {number} leaves nodes without a label. Give each one.")
    return labels


def _rows_of(nodes: Sequence[Hashable], labelled: Sequence[Hashable]) -> Integers | slice:
    """Return each node's row among the labelled ones."""
    if isinstance(labelled, range) or tuple(labelled) == tuple(nodes):
        return slice(None)
    return _all_found(find_rows(labelled, nodes), nodes)


def _all_found(rows: Integers, nodes: Sequence[Hashable]) -> Integers:
    if missing := [nodes[index] for index in np.flatnonzero(rows < 0).tolist()]:
        raise MultiscaleError(
            f"{len(missing):,} of the network's nodes have no labels, such as {missing[:3]}. "
            "Label them, or leave them out of the network."
        )
    return rows


def _axis(scales: ArrayLike | None, counts: list[int]) -> tuple[Floats, Floats]:
    """Return the scales, and their positions on an axis along which the counts fall."""
    values = scale_values(range(len(counts)) if scales is None else scales)
    if values.shape != (len(counts),) or not np.isfinite(values).all():
        raise MultiscaleError(
            f"There are {len(counts)} partitions, so `scales` takes that many finite numbers."
        )
    scale, repeats = Counter(values.tolist()).most_common(1)[0]
    if repeats > 1:
        raise MultiscaleError(f"{repeats} partitions have the scale {scale:g}. Keep one of them.")
    ranks = np.argsort(np.argsort(values))
    logarithmic = scales is not None and values.min() > 0
    positions = np.log(values) if logarithmic else ranks * NOMINAL_WIDTH / len(values)
    trend = (ranks - ranks.mean()) @ np.log(counts)
    return values, -positions if trend > 1e-9 else positions
