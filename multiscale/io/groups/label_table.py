"""A table of labels: which of its columns names the nodes, and which hold groups."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError
from multiscale.io.groups.matching import are_positions, find_rows, first_number
from multiscale.io.groups.scale_names import scales_of
from multiscale.io.networks.objects import is_a, plain_values
from multiscale.io.networks.vocabulary import names_labels, names_nodes
from multiscale.model.arrays import Integers

Attributes = Mapping[str, Sequence[Any]]


@attrs.frozen(eq=False, repr=False)
class LabelTable:
    """Community labels with one row per node and one column per level or scale.

    Attributes
    ----------
    nodes
        The name of each row's node; None if the rows follow the network's order.
    columns
        The labels, column by column, with None where a node has none.
    names
        The name of each column; "" where it has none.
    scales
        The scale in each column's name, if all of them have one.
    from_file
        Whether it was read from a file, whose row i is the node numbered i if it names none.
    index
        The numbers that pandas or R put in front of `nodes`, tried if those name no nodes.
    """

    nodes: tuple[Hashable, ...] | None
    columns: list[list[Any]]
    names: list[str]
    scales: list[float] | None = None
    from_file: bool = False
    index: tuple[Hashable, ...] | None = None

    def keep(self, indices: Sequence[int]) -> "LabelTable":
        """Return the table with these columns only."""
        columns, names = [self.columns[i] for i in indices], [self.names[i] for i in indices]
        return attrs.evolve(self, columns=columns, names=names)

    def rows_of(self, nodes: Sequence[Hashable], attributes: Attributes) -> Integers:
        """Return each node's row, or -1."""
        n, n_rows = len(nodes), len(self.columns[0])
        # pandas numbers rows that have no names.
        if self.nodes is not None and not are_positions(self.nodes, nodes):
            others = [(self.nodes, attributes.get("id")), (self.index, nodes)]
            return _first_match((self.nodes, nodes), others)
        if n_rows != n:
            raise MultiscaleError(
                f"There are {n_rows:,} labels for {n:,} nodes. Give one for each node in the "
                "network's order, or name the node of each label."
            )
        # An edge list gives numbered nodes in order of appearance, but line i of a file is node i.
        if self.from_file and "id" not in attributes and (start := first_number(nodes)) is not None:
            return np.array([int(str(node)) - start for node in nodes])
        return np.arange(n)

    def __repr__(self) -> str:
        counts = ", ".join(str(len({*column} - {None})) for column in self.columns)
        return f"<Labels: {len(self.columns[0]):,} nodes in {counts} groups>"


def from_sets(sets: Iterable[Iterable[Hashable]]) -> LabelTable:
    """Return the labels of communities that are given by their members."""
    labels: dict[Hashable, int] = {}
    for label, members in enumerate(sets):
        for node in members:
            if labels.setdefault(node, label) != label:
                raise _overlap(node)
    return LabelTable(tuple(labels), [list(labels.values())], [""])


def from_frame(frame: Any) -> LabelTable:
    """Return the labels in a DataFrame, whose nodes are its index or one of its columns."""
    if not is_a(frame, "pandas", "DataFrame") or frame.empty:
        raise MultiscaleError("Give labels as a path, an AnnData, or a DataFrame that has some.")
    columns = [plain_values(column) for _, column in frame.items()]
    unnamed = is_a(frame.columns, "pandas", "RangeIndex")
    names = ["" if unnamed else str(name) for name in frame.columns]
    if is_a(frame.index, "pandas", "RangeIndex") and frame.index.equals(
        type(frame.index)(len(frame))
    ):
        return from_columns(columns, names)
    if frame.index.dtype.kind in "iu" and frame.index.name is None and _named(columns, names):
        return attrs.evolve(from_columns(columns, names), index=tuple(frame.index.tolist()))
    if not frame.index.is_unique:
        raise MultiscaleError("The table's index repeats a name. Give each node one row.")
    return LabelTable(tuple(frame.index.tolist()), columns, names)


def from_columns(columns: list[list[Any]], names: list[str]) -> LabelTable:
    """Return the labels in columns, of which one may name the nodes."""
    is_index = names[0] in ("", "Unnamed: 0", "index") and all(
        map(str.isdigit, map(str, columns[0]))
    )
    if is_index and len(columns) > 2 and _named(columns[1:], names[1:]):
        return attrs.evolve(from_columns(columns[1:], names[1:]), index=tuple(columns[0]))
    if (at := _node_column(columns, names)) is None:
        return LabelTable(None, columns, names)
    rows: dict[Hashable, tuple[Any, ...]] = {}
    others = [i for i in range(len(columns)) if i != at]
    for node, row in zip(columns[at], zip(*(columns[i] for i in others), strict=True), strict=True):
        if rows.setdefault(node, row) != row:
            raise _overlap(node)
    kept = [list(column) for column in zip(*rows.values(), strict=True)]
    return LabelTable(tuple(rows), kept, [names[i] for i in others])


def groupings(table: LabelTable) -> LabelTable:
    """Drop the columns that hold no groups: measurements, confidences and second names."""
    indices = [
        index
        for index, (name, column) in enumerate(zip(table.names, table.columns, strict=True))
        if not re.search(r"(^|_)confidence_\d+$|^flow$", name) and _holds_groups(column)
    ]
    if not indices:
        raise MultiscaleError("No column holds labels. Give whole numbers or words as labels.")
    if "level_1" in table.names:  # in an export, the components are no level
        indices = [index for index in indices if table.names[index] != "component"]
    repeating = [i for i in indices if len({*table.columns[i]}) < len(table.columns[i])]
    return table.keep(indices if scales_of(table.keep(indices).names) else repeating or indices)


def _holds_groups(column: Sequence[Any]) -> bool:
    labels = {str(label) for label in column if label is not None}
    fractions = sum(bool(re.fullmatch(r"-?\d*\.\d*[1-9]\d*(e-?\d+)?", label)) for label in labels)
    return bool(labels) and fractions <= len(column) / 2


def _node_column(columns: list[list[Any]], names: list[str]) -> int | None:
    if len(columns) == 1:
        return None
    named = [0] if names_nodes(names[0]) else _named(columns, names)
    if named and names[0]:
        return named[0]
    if _is_distinct(columns[0]) and not names_labels(names[0]):
        return 0
    for at, column in enumerate(columns):
        # Among a sweep's columns, one of distinct numbers is the partition into single nodes.
        may_be_labels = len(columns) > 2 and all(str(cell).isdigit() for cell in column)
        if len({*column}) == len(column) > 2 and not names_labels(names[at]) and not may_be_labels:
            return at if _holds_groups(column) else None
    return None


def _named(columns: list[list[Any]], names: list[str]) -> list[int]:
    """Return the columns of nodes by their names. One such as "sample" may group them instead."""
    return [at for at, name in enumerate(names) if names_nodes(name) and _is_distinct(columns[at])]


def _is_distinct(column: list[Any]) -> bool:
    return len({*column}) > 0.9 * len(column)


def _first_match(usual: tuple[Any, Any], others: list[tuple[Any, Any]]) -> Integers:
    """Return the rows by the first pair of lists that agree, or the usual pair's error."""
    try:
        return find_rows(*usual)
    except MultiscaleError:
        for names, nodes in others:
            if names is not None and nodes is not None:
                with suppress(MultiscaleError):
                    return find_rows(names, nodes)
        raise


def _overlap(node: Hashable) -> MultiscaleError:
    return MultiscaleError(
        f"The node {node!r} is in two groups. Give each node one label a level, or score "
        "overlapping sets with evaluate."
    )
