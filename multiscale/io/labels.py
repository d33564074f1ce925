"""Labels made elsewhere: known groups, and another tool's partitions across scales."""

import os
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.files import PathLike, naming, suffix_of
from multiscale.io.label_files import LabelTable, from_sets, read_label_file, with_node_column
from multiscale.io.matching import find_rows, first_number
from multiscale.io.objects import is_a, plain_values, read_h5ad
from multiscale.model.arrays import Integers
from multiscale.model.partition import Partition
from multiscale.model.result import Candidate

# The end of leiden_0.5, leiden_res_0_5, res0p5, 0,5 or gamma_1e-3.
SCALE = re.compile(r"(\d+(?:[._,p]\d+)?(?:e[-+]?\d+)?)$")
CLUSTERING = re.compile(r"(?i)leiden|louvain|(^|[\W_])res(olution)?[\W_]?\d")
Attributes = Mapping[str, Sequence[Any]]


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
        return attrs.evolve(_groupings(read_label_file(path)), from_file=True)


def label_table(
    source: Any, *, columns: Sequence[str] | None = None, prefix: str | None = None
) -> LabelTable:
    """Return the partitions in a file, a DataFrame or an AnnData's ``obs``, with their scales.

    `columns` or `prefix` chooses the columns. By default they are the Leiden or Louvain columns,
    or else all that hold groups.
    """
    if isinstance(source, str | os.PathLike):
        with naming(source):
            if suffix_of(source) == ".h5ad":
                return label_table(read_h5ad(source), columns=columns, prefix=prefix)
            return _sweep_columns(read_label_file(source), columns, prefix, anything=True)
    is_anndata = is_a(source, "anndata", "AnnData")
    table = _from_frame(source.obs if is_anndata else source)
    return _sweep_columns(table, columns, prefix, anything=not is_anndata)


def align_truth(truth: Any, nodes: Sequence[Hashable], attributes: Attributes) -> list[Integers]:
    """Return each level of a truth as integer labels in node order, -1 where a node has none.

    Examples
    --------
    >>> [level.tolist() for level in align_truth([{"7": "x"}, "ab"], (5, 7), {"ab": "ab"})]
    [[-1, 0], [0, 1]]
    """
    levels = []
    for table in _tables(truth, len(nodes), attributes):
        rows = _rows(table, nodes, attributes)
        levels += [_codes(column, rows) for column in table.columns]
    return levels


def _tables(truth: Any, n: int, attributes: Attributes) -> list[LabelTable]:
    if isinstance(truth, Candidate):
        truth = truth.partition
    if isinstance(truth, LabelTable):
        return [truth]
    if isinstance(truth, str | os.PathLike):
        return [_named(truth, attributes)]
    if isinstance(truth, Partition):
        named = not isinstance(truth.nodes, range)
        return [_one(truth.labels.tolist(), truth.nodes if named else None)]
    if is_a(truth, "pandas", "Series"):
        return [_one(plain_values(truth), truth.index.tolist())]
    if is_a(truth, "pandas", "DataFrame"):
        return [_groupings(_from_frame(truth))]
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


def _named(name: PathLike, attributes: Attributes) -> LabelTable:
    if isinstance(name, str) and name in attributes:
        return _one(attributes[name])
    if isinstance(name, str) and not re.search(r"[./\\]|^-$", name) and not os.path.lexists(name):
        raise unknown("node attribute or file", name, attributes)
    return read_labels(name)


def _rows(table: LabelTable, nodes: Sequence[Hashable], attributes: Attributes) -> Integers:
    """Return each node's row in the table, or -1."""
    n, n_rows = len(nodes), len(table.columns[0])
    # pandas numbers rows that have no names.
    is_numbered = table.nodes == tuple(range(n)) and not any(str(node).isdigit() for node in nodes)
    if table.nodes is not None and not is_numbered:
        try:
            return find_rows(table.nodes, nodes)
        except MultiscaleError:
            if "id" not in attributes:
                raise
            return find_rows(table.nodes, attributes["id"])
    if n_rows != n:
        raise MultiscaleError(
            f"The truth has {n_rows:,} labels for {n:,} nodes. Give one for each node in the "
            "network's order, or name the node of each label."
        )
    # An edge list gives numbered nodes in order of appearance, but line i of a file is node i.
    if table.from_file and "id" not in attributes and (start := first_number(nodes)) is not None:
        return np.array([int(str(node)) - start for node in nodes])
    return np.arange(n)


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


def _from_frame(frame: Any) -> LabelTable:
    if not is_a(frame, "pandas", "DataFrame") or frame.empty:
        raise MultiscaleError("Give labels as a path, an AnnData, or a DataFrame that has some.")
    columns = [plain_values(column) for _, column in frame.items()]
    unnamed = is_a(frame.columns, "pandas", "RangeIndex")
    names = ["" if unnamed else str(name) for name in frame.columns]
    if is_a(frame.index, "pandas", "RangeIndex"):
        return with_node_column(columns, names)
    if not frame.index.is_unique:
        raise MultiscaleError("The table's index repeats a name. Give each node one row.")
    return LabelTable(tuple(frame.index.tolist()), columns, names)


def _groupings(table: LabelTable) -> LabelTable:
    """Drop the columns that hold no groups: measurements, confidences and second names."""
    indices = [
        index
        for index, (name, column) in enumerate(zip(table.names, table.columns, strict=True))
        if not re.search(r"(^|_)confidence_\d+$|^flow$", name) and _holds_groups(column)
    ]
    if not indices:
        raise MultiscaleError("No column holds labels. Give whole numbers or words as labels.")
    repeating = [i for i in indices if len({*table.columns[i]}) < len(table.columns[i])]
    return table.keep(indices if _scales(table.keep(indices).names) else repeating or indices)


def _holds_groups(column: Sequence[Any]) -> bool:
    labels = {str(label) for label in column if label is not None}
    fractions = sum(bool(re.fullmatch(r"-?\d*\.\d*[1-9]\d*(e-?\d+)?", label)) for label in labels)
    return bool(labels) and fractions <= len(column) / 2


def _sweep_columns(
    table: LabelTable, columns: Sequence[str] | None, prefix: str | None, *, anything: bool
) -> LabelTable:
    names = table.names
    if columns is not None:
        wanted = [columns] if isinstance(columns, str) else [str(name) for name in columns]
        for name in (name for name in wanted if name not in names):
            raise unknown("column", name, names)
        indices = [names.index(name) for name in wanted]
    elif prefix is not None:
        indices = [index for index, name in enumerate(names) if name.startswith(prefix)]
    else:
        indices = _one_series(names)
        if not indices and anything:
            table = _groupings(table)
            indices = list(range(len(table.names)))
    if not indices:
        wish = "is a Leiden or Louvain run" if prefix is None else f"starts with {prefix!r}"
        raise MultiscaleError(
            f"None of the columns {names[:20]} {wish}. "
            "Choose with columns (--columns) or prefix (--prefix)."
        )
    table = table.keep(indices)
    return attrs.evolve(table, scales=_scales(table.names))


def _one_series(names: Sequence[str]) -> list[int]:
    """Return the columns of one tool's sweep, such as leiden_0.5 and leiden_1 but not leiden."""
    runs = [i for i, name in enumerate(names) if CLUSTERING.search(name) or SCALE.fullmatch(name)]
    series: dict[str, list[int]] = {}
    for index in runs:
        if scale := SCALE.search(names[index]):
            series.setdefault(names[index][: scale.start()], []).append(index)
    sweeps = {stem: indices for stem, indices in series.items() if len(indices) > 1}
    if len(sweeps) > 1:
        raise MultiscaleError(
            f"It holds several sweeps: {', '.join(map(repr, sweeps))}. "
            "Choose one with prefix (--prefix)."
        )
    return next(iter(sweeps.values()), runs)


def _scales(names: Sequence[str]) -> list[float] | None:
    """Return the number that ends each name, unless the numbers only count the columns."""
    found = [SCALE.search(name) for name in names]
    scales = [float(re.sub("[_,p]", ".", match[1])) for match in found if match]
    if len({*scales}) < len(names):
        return None
    counts = any(sorted(scales) == [*range(start, start + len(names))] for start in (0, 1))
    return None if counts and not all(map(CLUSTERING.search, names)) else scales
