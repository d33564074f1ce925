"""Known groups, in any usual form, as labels in node order."""

import os
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.files import PathLike, naming
from multiscale.io.groups.label_files import read_label_file
from multiscale.io.groups.label_table import (
    Attributes,
    LabelTable,
    from_frame,
    from_sets,
    groupings,
)
from multiscale.io.networks.objects import is_a, plain_values
from multiscale.model.arrays import Integers
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate


def read_labels(path: PathLike) -> LabelTable:
    """Read known groups, to give as `truth`.

    Parameters
    ----------
    path
        A Pajek .clu file, one label a line, one group a line, GMT, or a table of nodes with one
        column of labels for each level.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "truth.csv"
    >>> _ = path.write_text("node,club\\nAda,chess\\nBob,go\\nEve,go\\n")
    >>> labels = read_labels(path)
    >>> labels.nodes, labels.columns
    (('Ada', 'Bob', 'Eve'), [['chess', 'go', 'go']])
    """
    with naming(path):
        return _with_groups(read_label_file(path))


def align_truth(truth: Any, nodes: Sequence[Hashable], attributes: Attributes) -> list[Integers]:
    """Return each level of a truth as integer labels in node order, -1 where a node has none.

    Examples
    --------
    >>> [level.tolist() for level in align_truth([{"7": "x"}, "ab"], (5, 7), {"ab": "ab"})]
    [[-1, 0], [0, 1]]
    """
    levels = []
    for table in _tables(truth, len(nodes), attributes):
        rows = table.rows_of(nodes, attributes)
        levels += [_codes(column, rows) for column in table.columns]
    return levels


def _tables(truth: Any, n: int, attributes: Attributes) -> list[LabelTable]:
    if isinstance(truth, Candidate):
        truth = truth.partition
    if isinstance(truth, LabelTable):
        return [truth]
    if isinstance(truth, str | os.PathLike):
        return [named_truth(truth, attributes)]
    if isinstance(truth, Partition):
        named = not isinstance(truth.nodes, range)
        return [_one(truth.labels.tolist(), truth.nodes if named else None)]
    if is_a(truth, "pandas", "Series"):
        return [_one(plain_values(truth), truth.index.tolist())]
    if is_a(truth, "pandas", "DataFrame"):
        return [_with_groups(from_frame(truth))]
    if is_a(truth, "igraph", "Clustering"):
        return [_one(truth.membership)]
    if isinstance(truth, Mapping):
        by_group = truth and all(isinstance(v, set | frozenset | list) for v in truth.values())
        return [from_sets(truth.values()) if by_group else _one(truth.values(), truth)]
    if isinstance(truth, np.ndarray) and truth.ndim == 2 and truth.shape[1] != n:
        truth = truth.T
    if not np.iterable(truth):
        raise MultiscaleError(f"{truth!r:.60} is no truth. Give labels, sets of nodes or a file.")
    return _from_items(list(truth), n, attributes)


def _from_items(items: list[Any], n: int, attributes: Attributes) -> list[LabelTable]:
    """Tell apart a list of labels, of communities and of levels."""
    if not items:
        raise MultiscaleError("The truth is empty. Give a label for some nodes.")
    if all(isinstance(item, set | frozenset) for item in items):
        return [from_sets(items)]
    if all(map(_is_flat, items)) and all(len(item) < n for item in items):
        members = [member for item in items for member in item]
        if len({*members}) > len(members) / 2:  # not labels, which would repeat
            return [from_sets(items)]
    if all(map(_is_label, items)):
        are_names = isinstance(items[0], str) and (items[0] in attributes or "." in items[0])
        if len(items) == n or not are_names:
            return [_one(items)]
    return [table for item in items for table in _tables(item, n, attributes)]


def _is_label(item: object) -> bool:
    is_missing = item is None or is_a(item, "pandas.api.typing", "NAType")
    return is_missing or np.isscalar(item)


def _is_flat(item: Any) -> bool:
    return isinstance(item, list | tuple | range | np.ndarray) and all(map(_is_label, item))


def _one(labels: Any, nodes: Any = None) -> LabelTable:
    return LabelTable(None if nodes is None else tuple(nodes), [list(labels)], [""])


def named_truth(name: PathLike, attributes: Attributes) -> LabelTable:
    """Return the labels in the node attribute or the file of this name."""
    if isinstance(name, str) and name in attributes:
        return _one(attributes[name])
    if isinstance(name, str) and not re.search(r"[./\\]|^-$", name) and not os.path.lexists(name):
        if attributes:
            raise unknown("file or node attribute", name, attributes)
        raise MultiscaleError(
            f"There is no file {name!r}, and no node attributes are at hand. Give a file's path, "
            "or the labels themselves."
        )
    return read_labels(name)


def _with_groups(table: LabelTable) -> LabelTable:
    table = groupings(table)
    if all(len({*column}) == len(column) > 2 for column in table.columns):
        raise MultiscaleError(
            "No two nodes have the same label. Give a row for each node with its group, or a row "
            "for each group with its members."
        )
    return table


def _codes(labels: Sequence[Any], rows: Integers) -> Integers:
    def is_missing(label: Any) -> bool:
        return label is None or is_a(label, "pandas.api.typing", "NAType") or label != label

    codes: dict[Hashable, int] = {}
    picked = (None if row < 0 else labels[row] for row in rows.tolist())
    try:
        found = [-1 if is_missing(x) else codes.setdefault(x, len(codes)) for x in picked]
    except (TypeError, ValueError):
        raise MultiscaleError("A node has several labels. Give each one label a level.") from None
    if not codes:
        raise MultiscaleError("The truth labels none of the nodes. Check that it is the right one.")
    return np.array(found)
