"""Groups in any usual form, as labels in node order."""

import os
import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.groups.label_files import read_labels
from multiscale.io.groups.label_table import (
    OVERLAPS,
    Attributes,
    LabelTable,
    from_columns,
    from_sets,
    groupings,
)
from multiscale.io.networks.objects import is_a, plain_values
from multiscale.model.arrays import Integers
from multiscale.model.complex import Complex
from multiscale.model.level import Candidate
from multiscale.model.partition import Partition
from multiscale.model.result import Result

SOURCES = (os.PathLike, LabelTable, Partition, Candidate, Result)


def align_truth(truth: Any, nodes: Sequence[Hashable], attributes: Attributes) -> list[Integers]:
    """Return each level of a truth as integer labels in node order, -1 where a node has none."""
    levels = []
    for table in as_tables(truth, len(nodes), attributes):
        rows = table.rows_of(nodes, attributes).tolist()
        levels += [_codes([None if at < 0 else col[at] for at in rows]) for col in table.columns]
    return levels


def as_tables(source: Any, n: int, attributes: Attributes) -> list[LabelTable]:
    """Return the labels in any form of one or several levels. `n` counts the nodes, if known."""
    if isinstance(source, Result):
        return [table for level in source.levels for table in as_tables(level, n, attributes)]
    if isinstance(source, LabelTable):
        return [source]
    if isinstance(source, str | os.PathLike):
        with referring_to("read_labels"):
            return [named_labels(source, attributes)]
    if isinstance(part := source.partition if isinstance(source, Candidate) else source, Partition):
        return [_one(part.labels.tolist(), None if isinstance(part.nodes, range) else part.nodes)]
    if is_a(source, "igraph", "Clustering"):
        return [_one(source.membership)]
    if not np.iterable(source):
        raise MultiscaleError(f"{source!r:.60} is no truth. Give labels, sets of nodes or a file.")
    source = source if isinstance(source, Collection) else list(source)
    if not len(source):
        raise MultiscaleError("The truth is empty. Give a label for some nodes.")
    if sets := as_sets(source):
        return [from_sets(sets.values())]
    if is_a(source, "pandas", "Series"):
        return [_one(plain_values(source), source.index.tolist())]
    if is_a(source, "pandas", "DataFrame"):
        return [groupings(from_frame(source))]
    if isinstance(source, Mapping):
        return [_one(source.values(), source)]
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.shape[0] == n:
        source = source if source.shape[1] == n else source.T
    items = source.tolist() if isinstance(source, np.ndarray) and source.ndim == 1 else list(source)
    are_sources = n not in (0, len(items)) and all(isinstance(item, str) for item in items)
    are_sources = are_sources and (items[0] in attributes or "." in items[0])
    one_of_each_type = {type(item): item for item in items}.values()
    if all(map(_is_name, one_of_each_type)) and not are_sources:
        return [_one(items)]
    return [table for item in items for table in as_tables(item, n, attributes)]


def as_sets(source: Any) -> dict[Hashable, Any] | None:
    """Return the groups by name or position, if the source lists their members."""
    if is_a(source, "pandas", "DataFrame"):
        source = source.get("members", {})
    is_keyed = hasattr(source, "items")
    if not all(_is_list(group) for _, group in (source.items() if is_keyed else enumerate(source))):
        return None
    groups = dict(source.items() if is_keyed else enumerate(source))
    if is_keyed and all(isinstance(group, tuple) for group in groups.values()):
        return groups if len({*groups.values()}) == len(groups) else None  # else they are labels
    sizes, n_names = [*map(len, groups.values())], sum(len({*g}) for g in groups.values())
    # Labels repeat within a level, and levels are equally long.
    are_levels = n_names < sum(sizes) and (len({*sizes}) == 1 or 2 * n_names <= sum(sizes))
    return None if are_levels else groups


def from_frame(frame: Any) -> LabelTable:
    """Return the labels in a DataFrame, whose nodes are its index or one of its columns."""
    if not is_a(frame, "pandas", "DataFrame") or frame.empty:
        raise MultiscaleError("Give labels as a path, an AnnData, or a DataFrame that has some.")
    columns, index = [plain_values(column) for _, column in frame.items()], frame.index.tolist()
    names = ["" if is_a(frame.columns, "pandas", "RangeIndex") else str(name) for name in frame]
    if is_a(frame.index, "pandas", "RangeIndex") and index == [*range(len(index))]:
        return from_columns(columns, names)
    return from_columns([index, *columns], ["node" if frame.index.name else "Unnamed: 0", *names])


def _is_name(item: object) -> bool:
    if isinstance(item, tuple):
        return all(map(_is_name, item))
    return isinstance(item, str | bytes) or not (np.iterable(item) or isinstance(item, SOURCES))


def _is_list(item: Any) -> bool:
    is_keyed = hasattr(item, "items") or isinstance(item, str | bytes)
    is_list = isinstance(item, Collection) and not is_keyed
    return is_list and (isinstance(item, set | frozenset | Complex) or all(map(_is_name, item)))


def _one(labels: Any, nodes: Any = None) -> LabelTable:
    return LabelTable(None if nodes is None else tuple(nodes), [list(labels)], [""])


def named_labels(
    name: Any, attributes: Attributes, sheet: Any = None, encoding: Any = None
) -> LabelTable:
    """Return the labels in the node attribute or the file of this name."""
    if isinstance(name, str) and name in attributes:
        return _one(attributes[name])
    if isinstance(name, str) and not re.search(r"[./\\]|^-$", name) and not os.path.lexists(name):
        error = unknown("file or node attribute", name, attributes)
        raise MultiscaleError(f"{error} Give one of those, or the labels themselves.")
    return read_labels(name, sheet=sheet, encoding=encoding)


@contextmanager
def referring_to(reader: str) -> Iterator[None]:
    """Say whose option an error names, where a path was given to some other function."""
    try:
        yield
    except MultiscaleError as error:
        if not re.search(r"--sheet|--encoding|format=|`organism`", str(error)):
            raise
        raise MultiscaleError(f"{error} Give it to `{reader}`, and pass on the result.") from None


def is_label(cell: Any) -> bool:
    """Tell a label from None, NaN and pandas' NA."""
    return cell is not None and not is_a(cell, "pandas.api.typing", "NAType") and bool(cell == cell)


def _codes(labels: Sequence[Any]) -> Integers:
    try:
        codes = {label: at for at, label in enumerate(filter(is_label, dict.fromkeys(labels)))}
    except TypeError:
        raise MultiscaleError(f"A node has several labels. {OVERLAPS}") from None
    if not codes:
        raise MultiscaleError("The truth labels none of the nodes. Check that it is the right one.")
    return np.array([codes.get(label, -1) for label in labels])
