"""Another tool's partitions across scales, in the columns of a table."""

import os
from collections.abc import Sequence
from typing import Any

import attrs

from multiscale.errors import MultiscaleError, unknown
from multiscale.io.files import naming, suffix_of
from multiscale.io.groups.label_files import read_label_file
from multiscale.io.groups.label_table import LabelTable, from_frame, groupings
from multiscale.io.groups.scale_names import CLUSTERING, scales_of, split_names
from multiscale.io.networks.objects import is_a, read_h5ad


def sweep_table(
    source: Any, *, columns: Sequence[str] | None = None, prefix: str | None = None
) -> LabelTable:
    """Return the partitions in a file, a DataFrame or an AnnData's ``obs``, with their scales.

    `columns` or `prefix` chooses the columns. By default they are the Leiden or Louvain columns,
    or else all that hold groups.
    """
    if isinstance(source, str | os.PathLike):
        with naming(source):
            if suffix_of(source) == ".h5ad":
                return sweep_table(read_h5ad(source), columns=columns, prefix=prefix)
            return _sweep_columns(read_label_file(source), columns, prefix, anything=True)
    is_anndata = is_a(source, "anndata", "AnnData")
    table = from_frame(source.obs if is_anndata else source)
    return _sweep_columns(table, columns, prefix, anything=not is_anndata)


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
            table = groupings(table)
            indices = list(range(len(table.names)))
    if not indices:
        wish = "is a Leiden or Louvain run" if prefix is None else f"starts with {prefix!r}"
        raise MultiscaleError(
            f"None of the columns {names[:20]} {wish}. "
            "Choose with columns (--columns) or prefix (--prefix)."
        )
    table = table.keep(indices)
    return attrs.evolve(table, scales=scales_of(table.names))


def _one_series(names: Sequence[str]) -> list[int]:
    """Return the columns of one tool's sweep, such as leiden_0.5 and leiden_1 but not leiden."""
    runs: list[int] = []
    series: dict[str, list[int]] = {}
    for index, split in enumerate(split_names(names)):
        if CLUSTERING.search(names[index]) or (split and not split[0]):
            runs.append(index)
            if split:
                series.setdefault(split[0], []).append(index)
    sweeps = {stem: indices for stem, indices in series.items() if len(indices) > 1}
    if len(sweeps) > 1:
        raise MultiscaleError(
            f"It holds several sweeps: {', '.join(map(repr, sweeps))}. "
            "Choose one with prefix (--prefix)."
        )
    return next(iter(sweeps.values()), runs)
